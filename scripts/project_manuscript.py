# %% [markdown]
# # A project's manuscript, as an archive of plain LaTeX that compiles alone

# %%
from pathlib import Path

from lagnet.pipeline.archive import write_archive
from lagnet.pipeline.job import current_job
from lagnet.pipeline.quoted import add_step, add_study, general_settings
from lagnet.report.manuscript import users_manuscript
from lagnet.report.quotable import Quotable
from lagnet.report.sources import read_source

job = current_job("project_manuscript")
results, files = Quotable(), [*map(Path, job.input["numbers"] + job.input["captions"])]

# %%
for name, study in job.arguments["studies"].items():
    own = [file for file in files if file.parts[1] == name]
    add_study(results, name, general_settings(study["settings"]), own, prefix=f"{name}.")
    absent = {f"{name}.{table}" for table in study["tables"]} - results.exhibits.keys()
    results.left_out |= dict.fromkeys(absent, "")
for folder in job.input["steps"]:
    add_step(results, Path(folder))

# %%
source = read_source(Path(job.input["manuscript"][0]))
write_archive(job.output["archive"], users_manuscript(source, results))

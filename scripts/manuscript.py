# %% [markdown]
# # The manuscript as an archive that compiles alone
# The prose, with this study's number macros, tables, figures and captions.

# %%
from pathlib import Path

from lagnet.pipeline.archive import write_archive
from lagnet.pipeline.job import current_job
from lagnet.pipeline.paths import HOME
from lagnet.report.findings import read_json
from lagnet.report.latex import escape, macros

job = current_job("manuscript")
files = {name: (HOME / "paper" / name).read_bytes() for name in job.arguments["prose"]}

# %%
for folder in "figures", "tables":
    files |= {f"{folder}/{path.name}": path.read_bytes() for path in map(Path, job.input[folder])}
for path in job.input["captions"]:
    for name, caption in read_json(path).items():
        files[f"captions/{name}.tex"] = escape(caption or "Left out.").encode()
stages = {Path(path).stem: read_json(path) for path in job.input["numbers"]}
stages["study"] = {"status": "done", "numbers": job.arguments["study"]}
files["numbers.tex"] = "".join(macros(*stage) for stage in stages.items()).encode()

# %%
write_archive(job.output["archive"], files)

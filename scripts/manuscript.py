# %% [markdown]
# # The report or the replication, as an archive that compiles alone

# %%
from pathlib import Path

from lagnet.analyses.settings import General
from lagnet.pipeline.archive import write_archive
from lagnet.pipeline.job import current_job
from lagnet.pipeline.paths import HOME
from lagnet.pipeline.quoted import add_study
from lagnet.report.manuscript import shipped_manuscript
from lagnet.report.nouns import Noun
from lagnet.report.quotable import Quotable
from lagnet.report.sources import read_source

job = current_job("manuscript")
general, results = job.settings(General), Quotable()

# %%
add_study(results, job.study, general, map(Path, job.input["quoted"]), prefix="")
source = read_source(HOME / "paper" / f"{general.document}.tex")
write_archive(job.output["archive"], shipped_manuscript(source, results, Noun.of(general.series)))

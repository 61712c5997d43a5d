# %% [markdown]
# # Refresh a study's reference
# Its numbers, for `verify`; its figures, if its data is real; its paper, if it has prices too.

# %%
from pathlib import Path

from lagnet.pipeline.job import current_job
from lagnet.pipeline.reference import record, save_reference

job = current_job("snapshot")
findings = record(Path(job.input["provenance"]).parent)
save_reference(job.study, findings, job.input.get("figures", []), job.input.get("paper"))

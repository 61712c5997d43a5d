# %% [markdown]
# # Refresh a study's reference
# Its numbers, for `verify`; its figures, if its data is real; its paper, if it has prices too.

# %%
from pathlib import Path

from lagnet.pipeline.job import current_job
from lagnet.pipeline.reference import save_reference

job = current_job("snapshot")
save_reference(
    Path(job.input["provenance"]).parent, job.input.get("figures", []), job.input.get("paper")
)

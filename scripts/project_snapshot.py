# %% [markdown]
# # Refresh a project's reference: its numbers and its PDF

# %%
from lagnet.pipeline.job import current_job
from lagnet.pipeline.reference import save_reference
from lagnet.report.findings import read_json

job = current_job("project_snapshot")
save_reference("main", read_json(job.input["record"]), [], job.input["paper"])

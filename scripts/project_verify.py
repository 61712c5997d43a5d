# %% [markdown]
# # Verify a project: rebuild its manuscript's numbers in a clean folder

# %%
from lagnet.pipeline.job import current_job
from lagnet.pipeline.reference import verify_project

job = current_job("project_verify")
verify_project(job.arguments["config"], job.threads)

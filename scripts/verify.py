# %% [markdown]
# # Verify a study
# Rebuild its numbers in a clean folder, and compare each with the reference.

# %%
from lagnet.pipeline.job import current_job
from lagnet.pipeline.reference import verify_study

job = current_job("verify")
verify_study(job.study, job.arguments["config"], job.threads)

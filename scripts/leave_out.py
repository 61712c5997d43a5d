# %% [markdown]
# # The status of a stage that the study leaves out

# %%
from lagnet.pipeline.findings import write_json
from lagnet.pipeline.job import current_job

job = current_job("leave_out")
write_json(job.output["numbers"], {"status": "left out", "reason": job.settings["reason"]})

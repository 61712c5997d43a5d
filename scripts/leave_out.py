# %% [markdown]
# # The status of a stage that the study leaves out

# %%
from lagnet.errors import LeftOut
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import save_left_out

job = current_job("leave_out")
save_left_out(job.output["numbers"], LeftOut(job.arguments["reason"]))

# %% [markdown]
# # Compile the paper

# %%
from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.report.engines import compile_archive

job = current_job("paper")
compile_archive(job.input["archive"], job.output["pdf"], job.settings(General).engine)

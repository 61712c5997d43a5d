# %% [markdown]
# # A provider's capitalisations
# From a shipped study's ready table where the data folder has it, and else from Coin Metrics.

# %%
from lagnet.analyses.returns.downloads import provided_capitalisations
from lagnet.analyses.returns.quality import Quality
from lagnet.analyses.returns.settings import CapitalisationSettings, DownloadSettings
from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import save_manifest
from lagnet.pipeline.store import load, save_table

job = current_job("download_capitalisation")
asked, download = job.settings(CapitalisationSettings), job.settings(DownloadSettings)
quality = load(job.input["quality"], Quality)

# %%
table, files = provided_capitalisations(
    job.settings(General).data, quality, asked, download, **job.arguments
)

# %%
save_table(job.output["table"], table)
save_manifest(job.output["manifest"], files, "capitalisations, in the data folder")

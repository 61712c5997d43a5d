# %% [markdown]
# # Six weeks of minute bars
# From the folder minute2021 where the data folder has it, and else from Binance's archive.

# %%
from lagnet.analyses.residuals.minute import binance_minutes
from lagnet.analyses.returns.settings import DownloadSettings
from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import save_manifest
from lagnet.pipeline.store import save

job = current_job("download_minutes")
bars, files = binance_minutes(job.settings(General).data, job.settings(DownloadSettings))

# %%
save(job.output["bars"], bars)
save_manifest(job.output["manifest"], files, "Binance spot bars, in the data folder")

# %% [markdown]
# # Binance's prices
# From a shipped study's ready panel where the data folder has it, and else from Binance's archive.

# %%
from lagnet.analyses.returns.downloads import binance_prices
from lagnet.analyses.returns.settings import BinanceSettings, DownloadSettings
from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import save_manifest
from lagnet.pipeline.store import save

job = current_job("download_prices")
asked, download = job.settings(BinanceSettings), job.settings(DownloadSettings)

# %%
market, files = binance_prices(job.settings(General).data, asked, download, **job.arguments)

# %%
save(job.output["market"], market)
save_manifest(job.output["manifest"], files, "Binance spot prices, in the data folder")

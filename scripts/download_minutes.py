# %% [markdown]
# # Six weeks of minute bars
# From the folder minute2021 where the data folder has it, and else from Binance's archive.
# That folder has no trade counts, so none are taken and both routes give the same results.

# %%
from pathlib import Path

from lagnet.io.download.binance import download_bars
from lagnet.io.download.client import otherwise
from lagnet.market.read import read_bars
from lagnet.pipeline.inputs import save_manifest
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import save

job = current_job("download_minutes")
settings, ready = job.settings, Path(job.settings["ready"])
request = {key: settings[key] for key in ("data", "symbols", "start", "end")}

# %%
if ready.exists():
    bars, files = read_bars(ready), [ready]
else:
    with otherwise(
        f"Run again to resume, or put minute bars in G-Research's layout at {ready.absolute()}. "
        "To go without them, set residuals.bars to none."
    ):
        fields = ["close", "high", "low", "volume"]
        download = download_bars(
            **request, interval="1m", settings=settings["download"], fields=fields
        )
    bars, files = download.bars, download.files

# %%
save(job.output["bars"], bars)
save_manifest(job.output["manifest"], dict.fromkeys(files, "Binance spot bars, in the data folder"))

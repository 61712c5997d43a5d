# %% [markdown]
# # A provider's capitalisations
# From a shipped study's ready table where the data folder has it, and else from Coin Metrics.

# %%
from pathlib import Path

from lagnet.io.download.client import otherwise
from lagnet.io.download.coinmetrics import download_capitalisation
from lagnet.market.capitalisation import read_capitalisation
from lagnet.pipeline.inputs import save_manifest
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save

job = current_job("download_capitalisation")
settings, ready = job.settings, job.settings["ready"]

# %%
if ready and Path(ready).exists():
    table, files = read_capitalisation(ready), [ready]
else:
    screening = load(job.input["screening"])
    dates = {*settings["dates"], settings["date"]} - {None} or {screening["numbers"]["start"]}
    place = Path(ready or Path(settings["data"], "coinmetrics", "<DATE>.csv")).absolute()
    with otherwise(
        f"Run again to resume, or put a table of symbol, date and market_cap_usd at {place}. To "
        "use only your own --capitalisation, or none, set market_cap.download to false."
    ):
        table, files = download_capitalisation(
            settings["data"],
            screening["coverage"].index,
            sorted(dates),
            settings["aliases"],
            settings["download"],
        )

# %%
save(job.output["table"], table)
save_manifest(job.output["manifest"], dict.fromkeys(files, "capitalisations, in the data folder"))

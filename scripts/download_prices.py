# %% [markdown]
# # Binance's prices
# From a shipped study's ready panel where the data folder has it, and else from Binance's archive.
# Opens and volumes, where there are any, help the screen to tell real moves from false ones.

# %%
from pathlib import Path

from lagnet.io.download.binance import download_bars
from lagnet.io.download.client import otherwise
from lagnet.market.read import EVIDENCE, read_prices
from lagnet.market.screening.bars import within
from lagnet.pipeline.inputs import save_manifest
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import save

job = current_job("download_prices")
settings, panel = job.settings, job.settings["panel"]
request = {key: settings[key] for key in ("data", "symbols", "start", "end", "interval", "quote")}

# %%
if panel and Path(panel).exists():
    prices, files = within(read_prices(panel), settings["start"], settings["end"]), [panel]
    prices = prices.loc[:, prices.columns.isin([symbol.upper() for symbol in settings["symbols"]])]
    evidence = {}
    if Path(volumes := settings["volumes"]).exists():
        evidence["volumes"], files = read_prices(volumes).reindex_like(prices), [panel, volumes]
else:
    folder = Path(settings["data"], "binance", settings["interval"], "<PAIR>").absolute()
    advice = f"Run again to resume, or put Binance's zip files in {folder}"
    if panel:
        advice += f", or a table of closing prices, one column a coin, at {Path(panel).absolute()}"
    with otherwise(advice + ". --data chooses that folder."):
        fields = ["close", *EVIDENCE.values()]
        download = download_bars(**request, settings=settings["download"], fields=fields)
    prices, files = download.bars["close"], download.files
    evidence = {name: download.bars[field] for name, field in EVIDENCE.items()}
for symbol, last in settings["until"].items():
    if symbol in prices:
        prices[symbol] = within(prices[[symbol]], None, last)[symbol]

# %%
save(job.output["prices"], prices)
save(job.output["evidence"], evidence)
save_manifest(
    job.output["manifest"], dict.fromkeys(files, "Binance spot prices, in the data folder")
)

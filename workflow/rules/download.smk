# Raw data: what the data folder has is used, and what it lacks is fetched.

from lagnet.analyses.returns.settings import BinanceSettings, CapitalisationSettings
from lagnet.analyses.returns.sources import ready_file, ready_folder
from lagnet.pipeline.study import shipped_studies

READY = None
if SOURCE == "binance":
    shipped = {name: load_study({"study": name}, HOME)[BinanceSettings] for name in shipped_studies()}
    READY = ready_folder(GENERAL.data, STUDY[BinanceSettings], shipped)
    READY_PRICES = ready_file(READY, "prices.csv.gz", "prices.parquet")
    READY_VOLUMES = ready_file(READY, "volumes.csv.gz", "volumes.parquet")
    ARCHIVES = GENERAL.data / "binance" / STUDY[BinanceSettings].interval

    rule download_prices:
        localrule: True
        input:
            restart=RESTART,
        output:
            market="results/<study>/inputs/market.pkl",
            manifest="results/<study>/inputs/downloaded_prices.json",
        log:
            "results/<study>/logs/download_prices.log",
        params:
            settings=settings("data", "binance", ready_prices=READY_PRICES, ready_volumes=READY_VOLUMES),
            raw=download_checksums(READY_PRICES, READY_VOLUMES, ARCHIVES),
            files=named_files,
        shell:
            script("download_prices")


DOWNLOADS_CAPITALISATION = STUDY[CapitalisationSettings].download
if DOWNLOADS_CAPITALISATION is None or SOURCE == "simulated":
    DOWNLOADS_CAPITALISATION = SOURCE == "binance"

if DOWNLOADS_CAPITALISATION:
    READY_TABLE = ready_file(READY, "capitalisation.csv")

    rule download_capitalisation:
        localrule: True
        input:
            quality="results/<study>/returns/result.pkl",
        output:
            table="results/<study>/inputs/capitalisation.parquet",
            manifest="results/<study>/inputs/provided_capitalisation.json",
        log:
            "results/<study>/logs/download_capitalisation.log",
        params:
            settings=settings("data", "market_cap", ready=READY_TABLE),
            raw=download_checksums(READY_TABLE, GENERAL.data / "coinmetrics"),
            files=named_files,
        shell:
            script("download_capitalisation")

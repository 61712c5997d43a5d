"""A Binance study's prices and capitalisations: from the data folder, or else downloaded."""

from pathlib import Path

import pandas as pd

from lagnet.analyses.returns.analysis import MarketData
from lagnet.analyses.returns.quality import Quality
from lagnet.analyses.returns.settings import (
    BinanceSettings,
    CapitalisationSettings,
    DownloadSettings,
)
from lagnet.io.download.binance import download_bars
from lagnet.io.download.client import otherwise
from lagnet.io.download.coinmetrics import download_capitalisation
from lagnet.market.capitalisation import read_capitalisation
from lagnet.market.read import read_prices
from lagnet.market.screening.bars import within


def binance_prices(
    data: Path,
    asked: BinanceSettings,
    download: DownloadSettings,
    ready_prices: str | None,
    ready_volumes: str | None,
) -> tuple[MarketData, list[Path]]:
    """The prices, and the files that they came from."""
    opens = volumes = None
    if ready_prices and Path(ready_prices).exists():
        prices, files = (
            within(read_prices(ready_prices), asked.start, asked.end),
            [Path(ready_prices)],
        )
        prices = prices.loc[:, prices.columns.isin([symbol.upper() for symbol in asked.symbols])]
        if ready_volumes and Path(ready_volumes).exists():
            volumes = read_prices(ready_volumes).reindex_like(prices)
            files.append(Path(ready_volumes))
    else:
        folder = Path(data, "binance", asked.interval, "<PAIR>").absolute()
        advice = f"Run again to resume, or put Binance's zip files in {folder}"
        if ready_prices:
            place = Path(ready_prices).absolute()
            advice += f", or a table of closing prices, one column a coin, at {place}"
        with otherwise(advice + ". --data chooses that folder."):
            fetched = download_bars(
                data,
                **asked.model_dump(exclude={"until"}),
                settings=dict(download),
                fields=["close", "open", "volume"],
            )
        prices, opens, volumes = (fetched.bars[field] for field in ("close", "open", "volume"))
        files = fetched.files
    for symbol, last in asked.until.items():
        if symbol in prices:
            prices[symbol] = within(prices[[symbol]], None, last)[symbol]
    return MarketData(prices, opens=opens, volumes=volumes), files


def provided_capitalisations(
    data: Path,
    quality: Quality,
    asked: CapitalisationSettings,
    download: DownloadSettings,
    ready: str | None,
) -> tuple[pd.DataFrame, list[Path]]:
    """A table by coin and date, and the files that it came from."""
    if ready and Path(ready).exists():
        return read_capitalisation(ready), [Path(ready)]
    dates = sorted({*asked.dates, *filter(None, [asked.date])} or {quality.start})
    place = Path(ready or Path(data, "coinmetrics", "<DATE>.csv")).absolute()
    with otherwise(
        f"Run again to resume, or put a table of symbol, date and market_cap_usd at {place}. To "
        "use only your own --capitalisation, or none, set market_cap.download to false."
    ):
        return download_capitalisation(
            data, quality.coverage.index, dates, asked.aliases, dict(download)
        )

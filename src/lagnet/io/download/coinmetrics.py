"""Capitalisations from Coin Metrics' community API."""

import json
import logging
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.download.client import Client, DownloadError
from lagnet.io.download.receipts import store
from lagnet.io.tickers import base

METRIC = "CapMrktEstUSD"  # price times reported circulating supply
LIMIT = 10, 6.1  # requests in so many seconds: the service's 10 in 6, with a margin
SETTLED = pd.Timedelta(days=30)  # a date that has no values by then will get none
COLUMNS = ["symbol", "date", "market_cap_usd"]
KNOWN = {  # the ids of Binance's coins, best first, where they are not the ticker in lower case
    **{"ONE": ["one_harmony"], "WIN": ["win_wink"], "HOT": ["hot_holo"], "MTL": ["mtl_metal"]},
    **{"NANO": ["xno", "nano"], "XNO": ["xno", "nano"], "IOTA": ["iota", "miota"]},
    "LUNC": ["lunc", "luna"],
}
NAMESAKES = {"luna2": "luna"}  # ids that share a ticker without a suffix to show it
CHAINS = {"eth", "trx", "omni", "eos", "sol", "avaxc"}  # usdt_eth is a part of usdt, and no rival

logger = logging.getLogger(__name__)


def download_capitalisation(
    data: str | Path,
    coins: Sequence[str],
    dates: Sequence[str],
    aliases: dict[str, str],
    settings: dict[str, Any],
) -> tuple[pd.DataFrame, list[Path]]:
    """Coins' capitalisations at the start of each date, NaN where unknown, and the files used.

    `aliases` gives Coin Metrics' ids by ticker. Without one, a ticker that several of its coins
    share gets no value.
    """
    client = Client(settings, LIMIT)
    files = {date: Path(data, "coinmetrics", f"{date}.csv") for date in dates}

    def fetch(date: str) -> None:
        day = f"{pd.Timestamp(date) - pd.Timedelta(days=1):%F}"  # a day's value is that at its end
        query = {"assets": "*", "metrics": METRIC, "frequency": "1d", "page_size": 10000}
        query |= {"start_time": day, "end_time": day}
        query |= {"ignore_forbidden_errors": "true", "ignore_unsupported_errors": "true"}
        url = (
            f"{settings['coinmetrics_url'].rstrip('/')}/timeseries/asset-metrics?{urlencode(query)}"
        )
        rows = [(row["asset"], date, row.get(METRIC)) for row in _rows(client, url)]
        if any(value for *_, value in rows) or pd.Timestamp(date) + SETTLED < pd.Timestamp.now():
            table = pd.DataFrame(rows, columns=COLUMNS)
            store(files[date], table.to_csv(index=False).encode(), url)

    client.each(fetch, [date for date, file in files.items() if not file.exists()], "Coin Metrics")
    held = {date: _values(file) for date, file in files.items() if file.exists()}
    table = pd.DataFrame(held, columns=[*files], dtype=float)
    if empty := [*table.columns[table.count() == 0]]:
        logger.warning(f"Coin Metrics has no capitalisations for {listing(empty)}.")
    ids = _ids(coins, {*table.index}, aliases)
    return table.reindex(ids).set_axis(coins), [files[date] for date in held]


def _values(file: Path) -> pd.Series:
    """A date's capitalisations by id. Zero stands for an unknown value."""
    try:
        table = pd.read_csv(file, dtype=str, keep_default_na=False, index_col="symbol")
        values = pd.to_numeric(table["market_cap_usd"]).rename(str.lower)
    except (KeyError, ValueError):
        raise InputError(f"{file} must be a table of {listing(COLUMNS)}.") from None
    return values.where(values > 0).groupby(level=0).max()


def _ids(coins: Sequence[str], held: Collection[str], aliases: dict[str, str]) -> list[str]:
    """Each coin's id, which is empty if there is none or more than one."""
    rivals: dict[str, list[str]] = {}
    for asset in sorted(held):
        ticker, _, suffix = NAMESAKES.get(asset, asset).partition("_")
        if suffix not in CHAINS:
            rivals.setdefault(base(ticker), []).append(asset)
    rivals |= {ticker: [k for k in ids if k in held][:1] for ticker, ids in KNOWN.items()}
    rivals |= {base(coin): [asset.lower()] for coin, asset in aliases.items()}
    found = [rivals.get(base(coin), []) for coin in coins]
    pairs = zip(coins, found, strict=True)
    if unclear := [f"{coin} ({' or '.join(ids)})" for coin, ids in pairs if len(ids) > 1]:
        logger.warning(
            f"Coin Metrics has several coins for {listing(unclear)}, so none is taken. Give the "
            "right id in market_cap.aliases."
        )
    return [ids[0] if len(ids) == 1 else "" for ids in found]


def _rows(client: Client, url: str) -> list[dict[str, Any]]:
    rows, tokens = [], [""]
    while True:
        more = f"&{urlencode({'next_page_token': tokens[-1]})}" if tokens[-1] else ""
        page = _page(client.need(url + more, _page))
        rows += page["data"]
        if not (token := page.get("next_page_token")):
            return rows
        if token in tokens:
            raise DownloadError(f"{url} repeats a page.")
        tokens.append(token)


def _page(body: bytes) -> dict[str, Any]:
    page = json.loads(body)
    if not isinstance(page, dict) or "data" not in page:
        raise ValueError("it holds no data")
    return page

"""Capitalisations from Coin Metrics' community API."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import pandas as pd

from lagnet.io.download.client import Client, DownloadError
from lagnet.io.download.receipts import store
from lagnet.io.tickers import base
from lagnet.market.capitalisation import read_capitalisation

METRIC = "CapMrktEstUSD"  # price times reported circulating supply
ALIASES = {"IOTA": "miota", "LUNC": "luna", "XNO": "nano"}


def download_capitalisation(
    data: str | Path,
    coins: Sequence[str],
    dates: Sequence[str],
    aliases: dict[str, str],
    settings: dict[str, Any],
) -> tuple[pd.DataFrame, list[Path]]:
    """Coins' capitalisations at the start of each date, NaN where unknown, and the files used.

    A coin's id is its ticker in lower case, unless `aliases` or `ALIASES` gives another.
    """
    client = Client(settings)
    files = {date: Path(data, "coinmetrics", f"{date}.csv") for date in dates}

    def fetch(date: str) -> None:
        day = f"{pd.Timestamp(date) - pd.Timedelta(days=1):%F}"  # a day's value is that at its end
        query = {"assets": "*", "metrics": METRIC, "frequency": "1d", "page_size": 10000}
        query |= {"start_time": day, "end_time": day}
        query |= {"ignore_forbidden_errors": "true", "ignore_unsupported_errors": "true"}
        url = (
            f"{settings['coinmetrics_url'].rstrip('/')}/timeseries/asset-metrics?{urlencode(query)}"
        )
        rows = [(row["asset"], date, row[METRIC]) for row in _rows(client, url) if row.get(METRIC)]
        if not rows:
            raise DownloadError(f"Coin Metrics has no capitalisations for {date}.")
        table = pd.DataFrame(rows, columns=["symbol", "date", "market_cap_usd"])
        store(files[date], table.to_csv(index=False).encode(), url)

    client.each(fetch, [date for date, file in files.items() if not file.exists()], "Coin Metrics")
    table = pd.concat(map(read_capitalisation, files.values()), axis=1).rename(index=str.lower)
    named = {coin.upper(): asset.lower() for coin, asset in aliases.items()}
    assets = []
    for ticker in map(base, coins):
        usual = ticker.lower() if ticker.lower() in table.index else ALIASES.get(ticker, "")
        assets.append(named.get(ticker, usual))
    return table.reindex(assets).set_axis(coins), [*files.values()]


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

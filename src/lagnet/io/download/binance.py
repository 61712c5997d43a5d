"""Spot bars from Binance's public archive: one zip file a pair and month, or day."""

import hashlib
import io
import logging
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote as escaped
from urllib.parse import urlencode
from xml.etree import ElementTree

import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.assemble import check_size
from lagnet.io.download.client import Client, DownloadError
from lagnet.io.download.receipts import origin, store
from lagnet.io.tables import read_files
from lagnet.market.read import BAR_FIELDS
from lagnet.panel.grid import bar_length

SETTLED = pd.Timedelta(days=10)  # a month's archive appears on the next month's first Monday
PAIRS = "data/spot/monthly/klines/"


@dataclass(frozen=True)
class Archive:
    symbol: str
    url: str
    path: Path
    overdue: bool  # if it is not there by now, it will not come


@dataclass(frozen=True)
class Download:
    bars: dict[str, pd.DataFrame]  # by field: time of the bar's open x symbol
    files: list[Path]


def download_bars(
    data: str | Path,
    symbols: Sequence[str],
    start: str,
    end: str,
    interval: str,
    settings: dict[str, Any],
    quote: str = "USDT",
    fields: Sequence[str] = BAR_FIELDS,
) -> Download:
    """Bars of the days from `start` to `end`, both included, fetching what `data`/binance lacks.

    `settings` is a study's `download` section. With no `symbols`, every pair of `quote` is taken.
    A symbol that was not traded then has an empty column.
    """
    client, folder = Client(settings), Path(data, "binance")
    first, stop = _period(start, end)
    length = bar_length(interval)
    names = [symbol.upper() for symbol in symbols] or _listed(client, folder, settings, quote, end)
    if odd := [name for name in [*names, quote] if not name.isalnum()]:
        raise InputError(
            f"Binance's symbols are letters and digits, such as BTC, not {listing(odd)}."
        )
    check_size("The download", len(names), (stop - first) // length)
    archives = [
        Archive(
            name,
            f"{settings['binance_url'].rstrip('/')}/data/spot/{kind}/klines/"
            + escaped(f"{name}{quote}/{interval}/{name}{quote}-{interval}-{period}.zip"),
            folder / interval / f"{name}{quote}" / f"{name}{quote}-{interval}-{period}.zip",
            overdue,
        )
        for kind, period, overdue in _pieces(first, stop, daily=length <= pd.Timedelta(days=1))
        for name in dict.fromkeys(names)
    ]
    wanted = [a for a in archives if not a.path.exists() and origin(a.path) != a.url]
    client.each(partial(_fetch, client), wanted, f"Binance {interval} bars")
    files: dict[str, list[Path]] = {}
    for archive in archives:
        if archive.path.exists():
            files.setdefault(archive.symbol, []).append(archive.path)
    if not files:
        raise DownloadError(
            f"{settings['binance_url']} has no {interval} bars of {listing(names)} against {quote} "
            f"from {start} to {end}. A symbol is the coin alone, such as BTC."
        )
    read = {name: read_files(paths, fields, folder) for name, paths in files.items()}
    bars = {
        field: pd.concat(
            {name: got[field].iloc[:, 0] for name, got in read.items()}, axis=1, sort=True
        )
        for field in fields
    }
    times = bars[fields[0]].index
    grid = times = times[(times >= first) & (times < stop)]
    if length <= pd.Timedelta(days=1):
        grid = pd.date_range(first, stop, freq=length, inclusive="left", name="time", unit="us")
    if stray := len(times.difference(grid)):
        logging.getLogger(__name__).warning(
            f"Dropped {stray} times that are off the {interval} grid."
        )
    tables = {
        field: table.reindex(grid, columns=[*dict.fromkeys(names)]) for field, table in bars.items()
    }
    return Download(tables, sorted(path for paths in files.values() for path in paths))


def _period(start: str, end: str) -> tuple[pd.Timestamp, pd.Timestamp]:
    first, last = pd.to_datetime([start, end], format="ISO8601", utc=True, errors="coerce").floor(
        "D"
    )
    if not pd.Timestamp("2017", tz="UTC") <= first <= last < pd.Timestamp.now("UTC").floor("D"):
        raise InputError(
            "A download needs a start and an end, in that order, between 2017-01-01 and yesterday, "
            f"not {start} and {end}."
        )
    return first, last + pd.Timedelta(days=1)


def _pieces(first: pd.Timestamp, stop: pd.Timestamp, daily: bool) -> list[tuple[str, str, bool]]:
    """Whole months where their archives are due, and else single days."""
    due = (pd.Timestamp.now("UTC") - SETTLED).tz_localize(None)
    days = pd.date_range(first, stop, inclusive="left").tz_localize(None)
    pieces = []
    for month, within in days.groupby(days.to_period("M")).items():
        if not daily or (len(within) == month.days_in_month and month.end_time < due):
            pieces.append(("monthly", str(month), month.end_time < due))
        else:
            pieces += [("daily", f"{day:%F}", day < due) for day in within]
    return pieces


def _fetch(client: Client, archive: Archive) -> None:
    def check(content: bytes) -> None:
        try:
            if zipfile.ZipFile(io.BytesIO(content)).testzip():
                raise zipfile.BadZipFile
        except (zipfile.BadZipFile, zlib.error, EOFError):
            raise ValueError("it is no whole zip file") from None
        stated = client.get(archive.url + ".CHECKSUM", _digest)  # a few archives have none
        if stated is not None and _digest(stated) != hashlib.sha256(content).hexdigest():
            raise ValueError("its SHA-256 differs from the published checksum")

    content = client.get(archive.url, check)
    if content is not None or archive.overdue:
        store(archive.path, content, archive.url)


def _digest(checksum_file: bytes) -> str:
    if not (match := re.match(rb"[0-9a-f]{64}\b", checksum_file.lower())):
        raise ValueError("it holds no checksum")
    return match[0].decode()


def _listed(
    client: Client, folder: Path, settings: dict[str, Any], quote: str, end: str
) -> list[str]:
    """Every coin that has had a pair with `quote`. The list is kept for rebuilds."""
    path, address = folder / f"pairs-{end[:10]}.txt", settings["listing_url"]
    if not path.exists():
        pairs: list[str] = []
        marker, more = "", True
        while more:
            query = {"delimiter": "/", "prefix": PAIRS} | ({"marker": marker} if marker else {})
            page = _xml(client.need(f"{address}?{urlencode(query)}", _xml))
            found = [entry.text or "" for entry in page.iterfind("{*}CommonPrefixes/{*}Prefix")]
            if not found or found[-1] <= marker:
                raise DownloadError(f"{address} gives no whole list of pairs.")
            pairs += [prefix.removeprefix(PAIRS).strip("/") for prefix in found]
            marker = page.findtext("{*}NextMarker") or found[-1]
            more = page.findtext("{*}IsTruncated") == "true"
        store(path, "\n".join(pairs).encode(), address)
    coins = [p.removesuffix(quote) for p in path.read_text("utf-8").split() if p.endswith(quote)]
    if not (coins := [coin for coin in coins if coin.isalnum()]):
        raise InputError(f"Binance lists no pair that is quoted in {quote}.")
    return coins


def _xml(body: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(body)
    except ElementTree.ParseError as error:
        raise ValueError(error) from None

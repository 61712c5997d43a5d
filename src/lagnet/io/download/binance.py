"""Spot bars from Binance's public archive: one zip file a pair and month, or day.

A monthly archive can come weeks late or hold a part of its month. Daily archives fill those days.
"""

import hashlib
import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from xml.etree import ElementTree

import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.assemble import check_size
from lagnet.io.download.archives import DAY, LONG_BARS, Archive, Gap, Pair, Shelf
from lagnet.io.download.client import Client, DownloadError
from lagnet.io.download.receipts import store
from lagnet.io.layouts import BAR_FIELDS

DUE = 10 * DAY  # a month's archive usually appears on the next month's first Monday
PAIRS = "data/spot/monthly/klines/"

logger = logging.getLogger(__name__)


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
    A symbol that was not traded then has an empty column. A warning names the days without bars.
    """
    client, folder = Client(settings), Path(data, "binance")
    first, stop = _period(start, end)
    names = [symbol.upper() for symbol in symbols] or _listed(client, folder, settings, quote, end)
    if odd := [name for name in [*names, quote] if not name.isalnum()]:
        raise InputError(
            f"Binance's symbols are letters and digits, such as BTC, not {listing(odd)}."
        )
    pairs = {name: Pair(name + quote, interval, settings["binance_url"], folder) for name in names}
    length = DAY if interval in LONG_BARS else pd.Timedelta(interval.replace("d", "D"))
    check_size("The download", len(pairs), (stop - first) // length)
    grid = pd.date_range(first, stop, freq=length, inclusive="left", name="time", unit="us")
    shelf = Shelf(pairs, grid, fields)

    planned = [archive for pair in pairs.values() for archive in _plan(pair, shelf.days)]
    tried: set[Archive] = set()

    def fetch(archives: Iterable[Archive], label: str) -> None:
        tried.update(wanted := [*dict.fromkeys(a for a in archives if a not in tried)])
        client.each(partial(_fetch, client), wanted, f"Binance {interval} bars{label}")

    fetch((archive for archive in planned if not archive.asked_for), "")
    shelf.read()
    try:
        for ask in _late_months, _some_days, _other_days:
            gaps = [(pairs[name], gap) for name in pairs for gap in shelf.gaps(name)]
            fetch((a for pair, gap in gaps for a in ask(pair, gap)), ", for the gaps")
            shelf.read()
    except (DownloadError, OSError) as error:
        if client.served and isinstance(error, DownloadError):
            raise
        logger.warning(f"The data folder's gaps stay as they are. {error}")  # as when offline
    if not shelf.bars:
        raise DownloadError(
            f"{settings['binance_url']} has no {interval} bars of {listing(names)} against {quote} "
            f"from {start} to {end}. A symbol is the coin alone, such as BTC."
        )
    shelf.warn_of_gaps()
    return Download(
        shelf.tables(), sorted(path for paths in shelf.files.values() for path in paths)
    )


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


def _plan(pair: Pair, days: pd.PeriodIndex) -> list[Archive]:
    """Whole months where their archives are due, and else single days. What is here comes first."""
    archives = []
    for month, within in days.groupby(days.asfreq("M")).items():
        monthly = pair.archive(month)
        if pair.interval in LONG_BARS or monthly.asked_for:
            archives.append(monthly)
            continue
        due = len(within) == month.days_in_month and month.end_time + DUE < pd.Timestamp.now()
        if not all(pair.archive(day).asked_for for day in within):
            archives += [monthly] if due else map(pair.archive, within)
    return archives


def _late_months(pair: Pair, gap: Gap) -> list[Archive]:
    """A month that was absent is asked for again while it may come, or if trading went on."""
    monthly = pair.archive(gap.days[0].asfreq("M"))
    absent = monthly.asked_for and not monthly.path.exists()
    return [monthly] if absent and (monthly.may_come or gap.inside) else []


def _some_days(pair: Pair, gap: Gap) -> list[Archive]:
    """Most gaps lie before a listing or after a delisting, so three days stand for the rest."""
    return _daily(pair, gap.days[[0, len(gap.days) // 2, -1]])


def _other_days(pair: Pair, gap: Gap) -> list[Archive]:
    """Every day of a gap inside a pair's history, or of a month that has any daily archive."""
    month = gap.days[0].asfreq("M")
    has_days = pair.files(map(str, pd.period_range(month.start_time, month.end_time, freq="D")))
    return _daily(pair, gap.days) if gap.inside or has_days else []


def _daily(pair: Pair, days: pd.PeriodIndex) -> list[Archive]:
    archives = [] if pair.interval in LONG_BARS else map(pair.archive, days)
    return [archive for archive in archives if archive.may_come]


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

    store(archive.path, client.get(archive.url, check), archive.url)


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

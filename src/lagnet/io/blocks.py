"""A sheet's numbers with their times and series, once the columns' roles are known."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.io import layouts
from lagnet.io.assemble import Block
from lagnet.io.columns import Roles, Time
from lagnet.io.formats import sheets_of
from lagnet.io.options import Account, ReadOptions
from lagnet.io.parsing import BadCell, as_text
from lagnet.io.sheets import Sheet
from lagnet.io.tickers import base, plain, spelt, ticker
from lagnet.io.times import joined, to_times

TICKS = "ticks"
MINUTE = 60_000_000  # in microseconds


def blocks_of(
    sheet: Sheet, roles: Roles, file: Path, account: Account
) -> Iterator[tuple[str, Block]]:
    """Each field's blocks. The account gains what was used and what was not."""
    main, *others = roles.values
    priced = sheet.keys[next(iter(roles.values[main]))] in layouts.RAW_PRICES
    values = {
        f: roles.values[f] for f in (main, *others) if priced or f not in ("growth", "factor")
    }
    columns = [k for named in values.values() for k in named]
    numbers = dict(zip(columns, sheet.numbers(columns), strict=True))
    _give_account(sheet, roles, values, account)
    if main == "value":
        _check_returns(sheet, numbers, account)
    elif priced and layouts.CRSP in sheet.keys:
        numbers |= {k: np.abs(numbers[k]) for k in values[main]}
    if not roles.times:
        yield main, _with_dates_as_headings(sheet, roles, file, numbers)
    for time in dict.fromkeys(roles.times.values()):
        own = {f: [k for k in named if roles.times[k] == time] for f, named in values.items()}
        used = np.zeros(len(numbers[columns[0]]), bool)
        for k in (k for part in own.values() for k in part):
            used |= np.isfinite(numbers[k])
        block = _stamped(sheet, time, roles.symbol, used, file, counters=main == "value")
        if roles.symbol is not None:
            block.coins, block.columns = _symbols(
                sheet, roles.symbol, used & (block.rows >= 0), file
            )
        if main == "close" and _holds_ticks(sheet, block, own[main]):
            account.add("layout", TICKS)
            block, own = _last_trades(block, numbers[own[main][0]]), {main: own[main]}
        for field, part in own.items():
            coins = block.coins or [values[field][k] for k in part]
            if part:
                yield field, replace(block, coins=coins, values=[numbers[k] for k in part])


def _give_account(
    sheet: Sheet, roles: Roles, values: dict[str, dict[int, str]], account: Account
) -> None:
    main, *others = values
    parts = {
        "time": [k for time in dict.fromkeys(roles.times.values()) for k in time],
        "symbol": [] if roles.symbol is None else [roles.symbol],
        "value": [*values[main]],
        "other fields": [k for field in others for k in values[field]],
    }
    used = {k for columns in parts.values() for k in columns}
    rest = (k for k in range(len(sheet.names)) if k not in used)
    parts["ignored"] = [
        k for k in rest if sheet.names[k] or (k in sheet.columns and sheet.sample(k))
    ]
    for part, columns in parts.items():
        account.add(part, *(sheet.names[k] or f"column {k + 1}" for k in columns))
    account.add("layout", roles.layout)
    account.add("ignored", *sheet.passed_over)
    if adjusters := [k for field in ("growth", "factor") for k in values.get(field, [])]:
        price = sheet.names[parts["value"][0]]
        account.add(
            "warning",
            f"{price} is adjusted for splits by {sheet.names[adjusters[0]]}. To take it as it is, "
            f"{sheet.options.advice(value=price)}.",
        )


def _check_returns(sheet: Sheet, numbers: dict[int, np.ndarray], account: Account) -> None:
    if layouts.CRSP in sheet.keys:
        account.add(
            "warning",
            "CRSP's returns are simple ones, which are taken for log returns here. Given as "
            "prices, a file with PRC and RET has them compounded exactly.",
        )
    for k, values in numbers.items() if sheet.options.missing is None else ():
        if len(codes := np.intersect1d(values[values <= -99], layouts.MISSING_CODES)):
            raise InputError(
                f"under {sheet.names[k]}, {codes[0]:g} looks like a code for a missing value. If "
                f"so, {sheet.options.advice(missing=codes.tolist())}. If not, give an empty list."
            )


def _with_dates_as_headings(
    sheet: Sheet, roles: Roles, file: Path, numbers: dict[int, np.ndarray]
) -> Block:
    assert roles.symbol is not None
    table = np.stack([*numbers.values()])
    stamps = to_times(pd.Index([sheet.names[k] for k in numbers]), sheet.options)
    if stamps.times.hasnans:
        raise InputError(
            f"{sheet.names[[*numbers][stamps.times.isna().argmax()]]!r} is not a time."
        )
    used = np.isfinite(table).any(axis=0) & ~_is_total(sheet, roles.symbol, len(table.T))
    coins, columns = _symbols(sheet, roles.symbol, used, file)
    rows = np.where(used, np.arange(len(table))[:, None], -1).ravel()
    return Block(file, *stamps, rows, coins, np.tile(columns, len(table)), [table.ravel()])


def _is_total(sheet: Sheet, symbol: int, rows: int) -> np.ndarray:
    """True for a last row that sums up a table with no column of times."""
    return (np.arange(rows) == rows - 1) & (
        plain(str(sheet.cells(symbol).iloc[-1])) in layouts.TOTALS
    )


def _stamped(
    sheet: Sheet, time: Time, symbol: int | None, used: np.ndarray, file: Path, counters: bool
) -> Block:
    """A block with the rows' times, and as yet no numbers."""
    rows = np.arange(len(used), dtype=np.int32)
    if not time:  # a series in the order of its rows, or one number a coin
        rows = rows if symbol is None else -_is_total(sheet, symbol, len(used)).astype(np.int32)
        times = pd.RangeIndex(max(rows.max(), 0) + 1)
        return Block(file, times, np.full(len(times), np.nan), rows, [], None, [])
    key, cells = sheet.keys[time[0]], sheet.cells(time[0])
    if len(time) > 1 or key == "year":
        cells = joined([sheet.cells(k) for k in time], "quarter" in [sheet.keys[k] for k in time])
    distinct = pd.Index(cells)
    if symbol is not None:
        places, distinct = pd.factorize(cells, use_na_sentinel=False)
        rows = places.astype(np.int32)
    try:
        times, offsets = to_times(distinct, sheet.options, counters)
        skipped = np.asarray(times.isna())
        for row in np.flatnonzero(skipped[rows] & used):
            labels = (str(sheet.cells(k).iloc[row]) for k in {0, time[0], symbol or 0})
            if layouts.TOTALS.isdisjoint(map(plain, labels)):
                if pd.isna(cells.iloc[row]) or not str(cells.iloc[row]).strip():
                    raise InputError(f"row {row + 1} of the table has numbers but no time.")
                raise BadCell(rows[row], "is not a time. Write times as 2021-01-31 14:00+00:00")
    except BadCell as bad:
        raise InputError(f"{sheet.where(as_text(distinct[bad.position]))} {bad}.") from None
    if key == layouts.FINER_TIME_WINS:
        fine = pd.to_numeric(distinct, errors="coerce") >= 1e11
        skipped = skipped | (~fine & times.isin(times[fine]))
    block = Block(file, times, offsets, rows, [], None, [], key == layouts.DAY_START)
    block = block.without(skipped)
    if block.times.dtype.kind == "f" and (block.times % 1 == 0).all():
        block.times = block.times.astype(int)
    return block


def _symbols(sheet: Sheet, k: int, used: np.ndarray, file: Path) -> tuple[list[str], np.ndarray]:
    """The distinct coins, with one spelling each, and each row's position among them."""
    columns, distinct = pd.factorize(sheet.cells(k), use_na_sentinel=False)
    names = [*map(_name, distinct)]
    if (bad := np.array([not name for name in names])[columns] & used).any():
        raise InputError(
            f"row {bad.argmax() + 1} of the table has numbers but no {sheet.names[k]}."
        )
    if sheet.keys[k] == "assetname":
        names = [*map(ticker, names)]
    elif layouts.FINER_TIME_WINS in sheet.keys:  # CryptoDataDownload names pairs
        names = [*map(base, names)]
    elif not sheet.options.symbol and (tickers := _tickers(sheet, k, file)):
        names = [tickers.get(name, name) for name in names]
    spelling = {spelt(name): name for name in sorted(names, reverse=True)}
    present = np.bincount(columns[used], minlength=len(names)) > 0
    coins = [
        spelling[spelt(name)] if kept else "" for name, kept in zip(names, present, strict=True)
    ]
    return coins, columns.astype(np.int32)


def _name(cell: object) -> str:
    return "" if pd.isna(cell) else normalize("NFC", as_text(cell).removeprefix("'"))


def _tickers(sheet: Sheet, k: int, file: Path) -> dict[str, str]:
    """Tickers for numbered series: G-Research's from its details, and a CRSP firm's last one.

    Among several files a firm keeps its number, since its last ticker may differ between them.
    """
    if sheet.keys[k] == "assetid" and (details := file.with_name(layouts.DETAILS)).exists():
        sheet = sheets_of(details, ReadOptions(), Account())[""]()
        if not {"assetid", "assetname"} <= {*sheet.keys}:
            raise InputError(f"{details} needs the columns Asset_ID and Asset_Name.")
        numbers, names = (sheet.cells(sheet.keys.index(key)) for key in ("assetid", "assetname"))
        return dict(zip(map(_name, numbers), map(ticker, names), strict=True))
    if sheet.keys[k] != layouts.CRSP or "ticker" not in sheet.keys or sheet.one_of_many:
        return {}
    names = sheet.cells(sheet.keys.index("ticker")).replace("", None)
    last = names.groupby(sheet.cells(k)).last().dropna().drop_duplicates(keep=False)
    return dict(zip(map(_name, last.index), map(_name, last), strict=True))


def _holds_ticks(sheet: Sheet, block: Block, columns: list[int]) -> bool:
    """Trades have one column of prices, and come within minutes of each other at any second."""
    if sheet.options.ticks and len(columns) > 1:
        raise InputError(f"{sheet.options.key}.ticks needs a table with one column of prices.")
    if sheet.options.ticks is not None:
        return sheet.options.ticks
    bars = "high" in sheet.keys or "close" in sheet.keys[columns[0]]
    if bars or len(columns) > 1 or block.times.dtype.kind != "M" or len(block.times) < 2:
        return False
    times = block.times.asi8
    return np.ptp(times % MINUTE) > 0 and np.median(np.diff(np.unique(times))) < 30 * MINUTE


def _last_trades(block: Block, prices: np.ndarray) -> Block:
    """Of a series' trades at one time, the last. A file may run from the newest to the oldest."""
    known = np.flatnonzero(np.isfinite(prices) & (block.rows >= 0))
    times = block.times.asi8[block.rows[known]]
    series = 0 if block.columns is None else block.columns[known]
    keep = "first" if np.sign(np.diff(times)).sum() < 0 else "last"
    earlier = pd.DataFrame({"time": times, "series": series}).duplicated(keep=keep).to_numpy()
    rows = block.rows.copy()
    rows[known[earlier]] = -1
    return replace(block, rows=rows)

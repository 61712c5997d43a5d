"""Prices and other numbers by time and coin, from a wide table, a long table or a folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.market import layouts
from lagnet.market.cells import BadCell, to_times
from lagnet.market.columns import find_roles
from lagnet.market.grid import intervals, spacing
from lagnet.market.sheet import SUFFIXES, Sheet, open_sheet, reading

BAR_FIELDS = "close", "high", "low", "volume", "count"
MOST_COINS, MOST_STEPS, MOST_CELLS = 20_000, 20_000_000, 500_000_000


def read_prices(path: str | Path) -> pd.DataFrame:
    """Prices with an ascending UTC index and one float column per coin."""
    return read_bars(path, ["close"])["close"]


def read_bars(path: str | Path, fields: Sequence[str] = BAR_FIELDS) -> dict[str, pd.DataFrame]:
    """Those of `fields` that the files hold, each as a table like that of `read_prices`."""
    tables = read_fields(path, fields)
    for table in tables.values():
        _check_span(table.index, path)
    return tables


def read_panel(path: str | Path) -> pd.DataFrame:
    """Any numbers by time and series, such as returns, counts or controls.

    The index holds UTC times, or the file's own counter, or else the rows' numbers.
    """
    table = read_fields(path, ["value"])["value"]
    _check_span(table.index, path)
    return table


def read_weights(path: str | Path) -> pd.Series:
    """Weights by ticker, from G-Research's asset_details.csv or a file of two columns."""
    table = read_fields(path, ["weight"])["weight"]
    if len(table) > 1:
        raise InputError(f"{path} must hold one weight a coin, under the headings symbol, weight.")
    return table.iloc[0].rename("weight")


@dataclass
class Block:
    """One file's numbers, with the position of each among `times` and `coins`."""

    file: Path
    times: pd.Index
    rows: np.ndarray
    coins: list[str]
    columns: np.ndarray
    values: np.ndarray


def read_fields(path: str | Path, fields: Sequence[str]) -> dict[str, pd.DataFrame]:
    """A table by time and coin for each of `fields` that a file or folder holds."""
    path = Path(path).expanduser()
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    return read_files(_tables_in(path) if path.is_dir() else [path], fields, path)


def read_files(files: list[Path], fields: Sequence[str], path: Path) -> dict[str, pd.DataFrame]:
    """As `read_fields`, for some files of the folder `path`."""
    blocks: dict[str, list[Block]] = {}
    for file in files:
        with reading(file):
            for field, block in _read_file(file, fields, path.is_dir()).items():
                blocks.setdefault(field, []).append(block)
    return {field: _assemble(blocks.pop(field), path) for field in list(blocks)}


def _tables_in(folder: Path) -> list[Path]:
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in SUFFIXES
        and file.is_file()
        and not any(part.startswith((".", "~$", "__")) for part in file.relative_to(folder).parts)
        and file.name.lower() not in (layouts.DETAILS, "readme.txt", "license.txt")
    ]
    if not files:
        raise InputError(
            f"{folder} holds no table. Its files must end in {listing(sorted(SUFFIXES), 20)}."
        )
    return files


def _read_file(file: Path, fields: Sequence[str], in_folder: bool) -> dict[str, Block]:
    sheet = open_sheet(file)
    roles = find_roles(sheet, fields, layouts.coin_of(file), in_folder)
    wanted = [k for columns in roles.values.values() for k in columns]
    check_size(file, len(wanted), 1)
    labels, numbers = sheet.read([*roles.time, *roles.coin], wanted)
    last = {layouts.plain(str(cell)) for cells in labels for cell in cells.iloc[-1:]}
    if last & layouts.TOTALS and (len(labels) == 1 or last & {"", "nan"}):
        labels, numbers = [cells.iloc[:-1] for cells in labels], [cells[:-1] for cells in numbers]
    if not len(numbers[0]):
        raise InputError("the file has a header but no rows.")
    used = np.zeros(len(numbers[0]), bool)
    for cells in numbers:
        used |= np.isfinite(cells)
    finer = any(layouts.plain(sheet.names[k]) == layouts.FINER_TIME_WINS for k in roles.time)
    if roles.time:
        stamps = labels[0] if len(roles.time) == 1 else labels[0] + " " + labels[1].astype(str)
        times, rows = _times(sheet, stamps, used, "value" in fields, finer)
    else:  # a series in the order of its rows, or one number a coin
        rows = np.zeros(len(used), int) if roles.coin else np.arange(len(used))
        times = pd.RangeIndex(rows[-1] + 1)
    if roles.coin:
        coins, columns = _coins(labels[-1], used, file, sheet.names[roles.coin[0]])
        coins = [*map(layouts.base, coins)] if finer else coins  # CryptoDataDownload names pairs
    del labels
    blocks = {}
    for field, named in roles.values.items():
        values = [numbers.pop(0) for _ in named]
        if not roles.coin:
            coins, columns = list(named.values()), np.arange(len(named))[:, None]
        cells = values[0] if roles.coin else np.stack(values)
        blocks[field] = Block(file, times, rows, coins, columns, cells)
    return blocks


def _times(
    sheet: Sheet, cells: pd.Series, used: np.ndarray, counters: bool, finer_wins: bool
) -> tuple[pd.Index, np.ndarray]:
    """The distinct times, and each row's position among them, which is -1 for a row to skip."""
    rows, distinct = pd.factorize(cells, use_na_sentinel=False)
    try:
        times = to_times(distinct, counters)
        if (bad := np.asarray(times.isna())[rows] & used).any():
            raise BadCell(
                rows[bad.argmax()], "is not a time. Write times as 2021-01-31 14:00+00:00"
            )
    except BadCell as bad:
        cell = distinct[bad.position]
        if pd.isna(cell) or not str(cell).strip():
            row = np.flatnonzero((rows == bad.position) & used)[0]
            raise InputError(f"row {row + 1} of the table has numbers but no time.") from None
        raise InputError(f"{sheet.where(str(cell))} {bad}.") from None
    skip = np.asarray(times.isna())
    if finer_wins:
        fine = pd.to_numeric(distinct, errors="coerce") >= 1e11
        skip = skip | (~fine & times.isin(times[fine]))
    times = times[~skip]
    if times.dtype.kind == "f" and (times % 1 == 0).all():
        times = times.astype(int)
    return times, np.where(skip, -1, (~skip).cumsum() - 1).astype(np.int32)[rows]


def _coins(
    cells: pd.Series, used: np.ndarray, file: Path, heading: str
) -> tuple[list[str], np.ndarray]:
    """The distinct coins, with one spelling each, and each row's position among them."""
    columns, distinct = pd.factorize(cells, use_na_sentinel=False)
    names = ["" if pd.isna(name) else str(name).strip() for name in distinct]
    if (bad := np.array([not name for name in names])[columns] & used).any():
        raise InputError(f"row {bad.argmax() + 1} of the table has numbers but no {heading}.")
    if layouts.plain(heading) == "assetname":
        names = [*map(layouts.ticker, names)]
    elif (
        layouts.plain(heading) == "assetid"
        and (details := file.with_name(layouts.DETAILS)).exists()
    ):
        known = read_fields(details, ["assetid"])["assetid"].iloc[0]
        tickers = {f"{number:.0f}": name for name, number in known.items()}
        names = [tickers.get(name, name) for name in names]
    spelling = {layouts.spelt(name): name for name in sorted(names, reverse=True)}
    present = np.bincount(columns[used], minlength=len(names)) > 0
    coins = [
        spelling[layouts.spelt(name)] if kept else ""
        for name, kept in zip(names, present, strict=True)
    ]
    return coins, columns.astype(np.int32)


def _assemble(blocks: list[Block], path: Path) -> pd.DataFrame:
    """One table from all blocks. Repeated numbers collapse, and different ones are refused."""
    if len({block.times.dtype.kind == "M" for block in blocks}) > 1:
        raise InputError(f"Some files of {path} have a column of times and some have none.")
    index = blocks[0].times.append([block.times for block in blocks[1:]]).unique().sort_values()
    names = [coin for block in blocks for coin in block.coins if coin]
    wide = len(blocks) == 1 and blocks[0].columns.ndim == 2
    coins = pd.Index(dict.fromkeys(names) if wide else sorted(set(names)), dtype=str)
    if not len(coins) or not len(index):
        raise InputError(f"{path} holds no numbers.")
    check_size(path, len(coins), len(index))
    table = np.full(len(coins) * len(index), np.nan)
    for k, block in enumerate(blocks):
        known = np.isfinite(block.values) & (block.rows >= 0)
        starts = coins.get_indexer(block.coins) * len(index)
        rows = np.append(index.searchsorted(block.times), 0)
        places = (starts[block.columns] + rows[block.rows])[known]
        values = block.values[known]
        other = table[places] if k else values
        table[places] = values
        clash = (other != values) & ~np.isnan(other)
        if not clash.any():
            other = table[places]
            clash = other != values
        if clash.any():
            at = clash.argmax()
            column, row = divmod(places[at], len(index))
            files = [
                b.file
                for b in blocks[: k + 1]
                if coins[column] in b.coins and index[row] in b.times
            ]
            when = f" at {index[row]}" if index.dtype.kind == "M" or len(index) > 1 else ""
            raise InputError(
                f"{listing(files)}: {coins[column]} has two values{when}, {values[at]:.15g} and "
                f"{other[at]:.15g}. Keep one of them."
            )
    index = index.rename("time" if index.dtype.kind == "M" else None)
    return pd.DataFrame(table.reshape(len(coins), -1).T, index, coins, copy=False)


def check_size(what: str | Path, coins: int, rows: int) -> None:
    if coins > MOST_COINS or rows > MOST_STEPS or coins * rows > MOST_CELLS:
        raise InputError(
            f"{what} has {coins:,} coins at {rows:,} times. The limits are {MOST_COINS:,} coins, "
            f"{MOST_STEPS:,} times and {MOST_CELLS:,} values. Use fewer coins or longer bars."
        )


def _check_span(index: pd.Index, path: str | Path) -> None:
    """Refuse a grid that is too long, or a few times far from the rest: a mistyped year."""
    if index.dtype.kind != "M" or len(index) < 3:
        return
    bars = intervals(index) / spacing(index)
    widest = int(bars.argmax())
    before, after = widest + 1, len(bars) - widest
    stray = min(before, after) <= max(1, len(index) // 100) and bars[widest] > max(
        300, 3 * len(index)
    )
    if stray or bars.sum() > MOST_STEPS:
        size = "" if stray else f" The grid would pass its limit of {MOST_STEPS:,} steps."
        raise InputError(
            f"{path}: nothing lies between {index[widest]} and {index[widest + 1]}, which are "
            f"{bars[widest]:,.0f} bars apart.{size} Is one of them mistyped?"
        )

"""A table by time and series for each field of a wide file, a long file or a folder."""

from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io import layouts
from lagnet.io.assemble import Block, assemble, check_size
from lagnet.io.columns import find_roles
from lagnet.io.formats import SUFFIXES, Sheet, open_sheet, reading
from lagnet.io.parsing import BadCell, to_times
from lagnet.io.tickers import base, plain, spelt, ticker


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
    return {field: assemble(blocks.pop(field), path) for field in list(blocks)}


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
    last = {plain(str(cell)) for cells in labels for cell in cells.iloc[-1:]}
    if last & layouts.TOTALS and (len(labels) == 1 or last & {"", "nan"}):
        labels, numbers = [cells.iloc[:-1] for cells in labels], [cells[:-1] for cells in numbers]
    if not len(numbers[0]):
        raise InputError("the file has a header but no rows.")
    used = np.zeros(len(numbers[0]), bool)
    for cells in numbers:
        used |= np.isfinite(cells)
    finer = any(plain(sheet.names[k]) == layouts.FINER_TIME_WINS for k in roles.time)
    if roles.time:
        stamps = labels[0] if len(roles.time) == 1 else labels[0] + " " + labels[1].astype(str)
        times, rows = _times(sheet, stamps, used, "value" in fields, finer, bool(roles.coin))
    else:  # a series in the order of its rows, or one number a coin
        rows = np.zeros(len(used), int) if roles.coin else np.arange(len(used))
        times = pd.RangeIndex(rows[-1] + 1)
    coins: list[str] = []
    columns = None
    if roles.coin:
        coins, columns = _coins(labels[-1], used, file, sheet.names[roles.coin[0]])
        coins = [*map(base, coins)] if finer else coins  # CryptoDataDownload names pairs
    return {
        field: Block(
            file, times, rows, coins or [*named.values()], columns, [numbers.pop(0) for _ in named]
        )
        for field, named in roles.values.items()
    }


def _times(
    sheet: Sheet,
    cells: pd.Series,
    used: np.ndarray,
    counters: bool,
    finer_wins: bool,
    repeats: bool,
) -> tuple[pd.Index, np.ndarray]:
    """The times, and each row's position among them, which is -1 for a row to skip."""
    rows, distinct = np.arange(len(cells)), pd.Index(cells)
    if repeats:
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
    if skip.any():
        times, rows = times[~skip], np.where(skip, -1, (~skip).cumsum() - 1)[rows]
    if times.dtype.kind == "f" and (times % 1 == 0).all():
        times = times.astype(int)
    return times, rows.astype(np.int32)


def _coins(
    cells: pd.Series, used: np.ndarray, file: Path, heading: str
) -> tuple[list[str], np.ndarray]:
    """The distinct coins, with one spelling each, and each row's position among them."""
    columns, distinct = pd.factorize(cells, use_na_sentinel=False)
    names = ["" if pd.isna(name) else normalize("NFC", str(name).strip()) for name in distinct]
    if (bad := np.array([not name for name in names])[columns] & used).any():
        raise InputError(f"row {bad.argmax() + 1} of the table has numbers but no {heading}.")
    if plain(heading) == "assetname":
        names = [*map(ticker, names)]
    elif plain(heading) == "assetid" and (details := file.with_name(layouts.DETAILS)).exists():
        known = read_fields(details, ["assetid"])["assetid"].iloc[0]
        tickers = {f"{number:.0f}": name for name, number in known.items()}
        names = [tickers.get(name, name) for name in names]
    spelling = {spelt(name): name for name in sorted(names, reverse=True)}
    present = np.bincount(columns[used], minlength=len(names)) > 0
    coins = [
        spelling[spelt(name)] if kept else "" for name, kept in zip(names, present, strict=True)
    ]
    return coins, columns.astype(np.int32)

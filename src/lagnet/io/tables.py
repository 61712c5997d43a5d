"""A table by time and series for each field of a wide file, a long file or a folder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io import layouts
from lagnet.io.assemble import Block, Conflict, assemble
from lagnet.io.blocks import TICKS, blocks_of
from lagnet.io.columns import Roles, find_roles
from lagnet.io.days import place_in_time
from lagnet.io.formats import GUESSED, reading, sheets_of, tables_in
from lagnet.io.headers import NoTable
from lagnet.io.options import Account, ReadOptions
from lagnet.io.sheets import Sheet
from lagnet.io.tickers import base, plain

_QUOTE = r"(.+?)([-/_ ][A-Za-z]{3,4}|USDT)"


@dataclass
class Reading:
    tables: dict[str, pd.DataFrame]  # by field
    account: Account

    @property
    def ticks(self) -> bool:
        return TICKS in self.account["layout"]


def read_fields(
    path: str | Path, fields: Sequence[str], options: ReadOptions | None = None
) -> Reading:
    """The first of `fields`, and those of the others that a file or folder holds."""
    path, account = Path(path).expanduser(), Account()
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    files = tables_in(path, account) if path.is_dir() else [path]
    try:
        tables = _read(files, fields, path, options or ReadOptions(), account)
    except InputError as error:
        hints = [line for line in account["warning"] if line.startswith(GUESSED)]
        raise InputError(" ".join([*hints, str(error)])) from None
    if labels := _without_shared_quote(tables[fields[0]].columns):
        tables = {field: table.rename(columns=labels) for field, table in tables.items()}
    return Reading(tables, account)


def read_files(files: list[Path], fields: Sequence[str], path: Path) -> dict[str, pd.DataFrame]:
    """The tables of some files of the folder `path`, by field."""
    return _read(files, fields, path, ReadOptions(), Account())


def _read(
    files: list[Path], fields: Sequence[str], path: Path, options: ReadOptions, account: Account
) -> dict[str, pd.DataFrame]:
    blocks: dict[str, list[Block]] = {}
    adjusters = ["growth", "factor"] if fields[0] == "close" and not options.value else []
    for file in files:
        for place, sheet, roles in _sheets(file, [*fields, *adjusters], path, options, account):
            with reading(place, options):
                for field, block in blocks_of(sheet, roles, file, account):
                    blocks.setdefault(field, []).append(block)
            sheet.columns.clear()
    sort = len(files) > 1 or any(block.columns is not None for block in blocks[fields[0]])
    tables = {}
    for field in list(blocks):
        placed = place_in_time(blocks.pop(field), options, account)
        try:
            tables[field] = assemble(placed, path, sort, mark=field == "capitalisation")
        except Conflict as conflict:
            raise InputError(f"{conflict}{_remedy(placed, options, account)}") from None
    if not tables.keys().isdisjoint(adjusters):
        growth, factor = (tables.pop(field, None) for field in adjusters)
        tables["close"] = _adjusted(tables["close"], growth, factor)
    return tables


def _sheets(
    file: Path, fields: Sequence[str], path: Path, options: ReadOptions, account: Account
) -> Iterator[tuple[str, Sheet, Roles]]:
    """Each sheet that holds values. The others must be notes, or be named after another field."""
    with reading(file, options):
        openers = sheets_of(file, options, account)
    several = len(openers) > 1
    found, failures = {}, []
    for name, opener in openers.items():
        place = f"{file}, sheet {name}" if several else str(file)
        other = plain(name) in layouts.VALUES - {*layouts.FIELDS.get(fields[0], [])}
        if several and other and not name.isupper() and not options.sheet:
            account.add("ignored", f"sheet {name}")
            continue
        with reading(place, options):
            try:
                sheet = opener()
                own_name = name if several else layouts.coin_of(file)
                sheet.one_of_many = several or path.is_dir()
                roles = find_roles(sheet, fields, own_name)
            except NoTable as error:
                if not several or options.sheet:
                    raise
                failures.append(f"{place}: {error}")
                account.add("ignored", f"sheet {name}")
            else:
                found[name] = place, sheet, roles
    kinds = {tuple(s.keys) if len(r.values[fields[0]]) > 1 else () for _, s, r in found.values()}
    if not found or (len(kinds) > 1 and not options.sheet):
        raise InputError(
            failures[0]
            if failures and not found
            else f"{file}: the sheets {listing(found or openers)} hold tables of different kinds. "
            f"To choose one or a list, {options.advice(sheet=next(iter(found or openers)))}."
        )
    account.add("sheet", *(found if several else ()))
    yield from found.values()


def _remedy(blocks: list[Block], options: ReadOptions, account: Account) -> str:
    """The setting that most likely ends a conflict."""
    if sheets := account["sheet"]:
        return f" To read one sheet, {options.advice(sheet=sheets[0])}."
    if len({block.file for block in blocks}) > 1:
        if "a wide table" not in account["layout"]:
            return ""
        advice = options.advice(value=account["value"][0])
        return f" If each file holds one series, name its column of values: {advice}."
    if len(account["value"]) > 1 and not account["symbol"]:
        return ""
    return (
        f" If the rows are of several series, {options.key}.symbol must name a column that tells "
        f"them apart. If they are trades, of which the last counts, {options.advice(ticks=True)}."
    )


def _adjusted(
    close: pd.DataFrame, growth: pd.DataFrame | None, factor: pd.DataFrame | None
) -> pd.DataFrame:
    """Prices without splits: each series' first, compounded by its returns or over its divisor."""
    close = close.where(close > 0)
    if factor is not None:
        close = close / factor.reindex_like(close).fillna(1).where(lambda divisor: divisor > 0)
    if growth is None:
        return close
    before = close.ffill().shift()
    ratios = (1 + growth.reindex_like(close)).fillna(close / before).where(before.notna(), close)
    return ratios.cumprod().where(close.notna())


def _without_shared_quote(labels: pd.Index) -> dict[str, str]:
    """BTC/USD and ETH/USD become BTC and ETH, by which the settings know them too."""
    if len(labels) < 2 or not re.fullmatch(_QUOTE, labels[0]):
        return {}
    pairs = [match for label in labels if (match := re.fullmatch(_QUOTE, label))]
    shared = len(pairs) == len(labels) and len({match[2] for match in pairs}) == 1
    same = shared and all(base(match[0]) == base(match[1]) for match in pairs)
    return {match[0]: match[1] for match in pairs} if same else {}

"""Which of a table's columns hold the time, the coin and each field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lagnet.errors import InputError, listing
from lagnet.io import layouts
from lagnet.io.formats import Sheet
from lagnet.io.parsing import is_number, is_time
from lagnet.io.tickers import plain

BY_COIN = {"capitalisation", "weight", "assetid"}  # fields that need no time
UNHEADED = {"close", "value", *BY_COIN}  # fields that a table may hold without saying so


@dataclass
class Roles:
    time: list[int]  # none, one, or a date and a time of day
    coin: list[int]  # one in a long table
    values: dict[str, dict[int, str]]  # by field: its columns, and their coins unless it is long


def find_roles(sheet: Sheet, fields: Sequence[str], file_coin: str, in_folder: bool) -> Roles:
    """`file_coin` names the coin of a table that holds only one."""
    names = [re.sub(r"^Unnamed: \d+$", "", name.strip()) for name in sheet.names]
    keys = [*map(plain, names)]
    time = _time_columns(sheet, keys, fields)
    rest = [k for k, name in enumerate(names) if name and k not in time]
    numeric = [k for k in rest if not _is_text(sheet.sample[k])]
    coin = [] if sheet.coins else _coin_column(sheet, keys, rest, numeric, time)
    numeric = [k for k in numeric if k not in coin]
    found = {field: k for field in fields if (k := _best(keys, numeric, field)) is not None}
    main = next((field for field in fields if field in UNHEADED), None)
    priced = _best(keys, numeric, "close") is not None
    tickers = sum(names[k].isupper() and keys[k] not in layouts.HEADINGS for k in numeric)
    values: dict[str, dict[int, str]] = {}
    if sheet.coins:
        values = {
            f: {k: sheet.coins[k] for k in numeric if keys[k] == keys[at]}
            for f, at in found.items()
        }
    elif coin or (in_folder and len(numeric) == 1 and keys[numeric[0]] in layouts.HEADINGS):
        if main and main not in found:
            found = {main: numeric[0]} if len(numeric) == 1 else {}
        values = {field: {k: file_coin} for field, k in found.items()}
    elif main != "value" and (priced or BY_COIN & {*found}) and 2 * tickers <= len(numeric):
        values = {field: {k: file_coin} for field, k in found.items()}
    elif main and numeric:  # a wide table, in which LOW and LAST are tickers too
        values = {main: {k: names[k] for k in numeric}}
    if not values:
        heading = {"capitalisation": "market_cap"}.get(fields[0], fields[0])
        raise InputError(
            f"none of the columns {listing(map(repr, dict.fromkeys(names)))} is known to hold the "
            f"{fields[0]}. Head a column of numbers with {heading!r}."
        )
    return Roles(time, coin, values)


def _is_text(cells: list[str]) -> bool:
    """Whether a column holds words or dates. Mistyped numbers, such as 1.2K, are not words."""
    return not any(map(is_number, cells)) and not all(
        re.match(r"\W?[\d.,]+ ?\w?$", cell) for cell in cells
    )


def _best(keys: list[str], among: list[int], field: str) -> int | None:
    by_key = {keys[k]: k for k in reversed(among)}
    headings = layouts.FIELDS.get(field, field).split()
    if field == "volume":  # CryptoDataDownload: Volume BTC, then Volume USDT
        headings += [key for k in among if (key := keys[k]).startswith("volume")]
    return next((by_key[heading] for heading in headings if heading in by_key), None)


def _time_columns(sheet: Sheet, keys: list[str], fields: Sequence[str]) -> list[int]:
    sample, by_coin = sheet.sample, bool(BY_COIN.intersection(fields))
    named = [k for k, key in enumerate(keys) if key in layouts.TIMES]
    epochs = not by_coin and _counts_up(sample[0])
    others = [
        k
        for k, key in enumerate(keys[:8])
        if _is_text(sample[k]) or "date" in key or "time" in key or (k == 0 and epochs)
    ]
    for k in named + others:
        if 2 * sum(map(is_time, sample[k])) > len(sample[k]):
            clocks = [c for c in named if sample[c] and re.match(r"\d\d?:\d\d", sample[c][0])]
            return [k] if ":" in sample[k][0] else [k, *clocks[:1]]
    if "date" in keys or "time" in keys[:1]:
        return [keys.index("date") if "date" in keys else 0]
    if by_coin:
        return []
    if "value" in fields:
        return [0] if keys[0] in ("", *layouts.TIMES) and _counts_up(sample[0]) else []
    raise InputError(
        f"no column holds times. The columns are {listing(map(repr, sheet.names))}; "
        "separate them by commas, semicolons or tabs, and head the times with 'time'."
    )


def _counts_up(cells: list[str]) -> bool:
    """Whether cells are numbers in order, either way up."""
    numbers = [float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d*)?", cell)]
    return len(numbers) == len(cells) > 0 and sorted(numbers) in (numbers, numbers[::-1])


def _coin_column(
    sheet: Sheet, keys: list[str], rest: list[int], numeric: list[int], time: list[int]
) -> list[int]:
    """The column that names each row's coin: by its heading, or as the only one of words."""
    for heading in layouts.COINS:
        numbered = heading in layouts.NUMBERED_COINS and (time or heading in ("symbol", "ticker"))
        for k in rest:
            if keys[k] == heading and (numbered or not all(map(is_number, sheet.sample[k]))):
                return [k]
    if not time and not keys[0] and _is_text(sheet.sample[0]):
        return [0]
    words = [k for k in {*rest} - {*numeric} if not is_time(sheet.sample[k][0])]
    stamps = sheet.sample[time[0]] if time else []
    repeats = len(set(stamps)) < len(stamps) and _best(keys, numeric, "close") is not None
    return words if len(words) == 1 and (len(numeric) == 1 or repeats) else []

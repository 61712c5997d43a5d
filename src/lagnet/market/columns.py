"""Which of a table's columns hold the time, the coin and each field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lagnet.errors import InputError, listing
from lagnet.market import layouts
from lagnet.market.cells import is_number, is_time
from lagnet.market.layouts import plain
from lagnet.market.sheet import Sheet

BY_COIN = {"capitalisation", "weight", "assetid"}  # fields that need no time


@dataclass
class Roles:
    time: list[int]  # none, one, or a date and a time of day
    coin: list[int]  # one in a long table
    values: dict[str, dict[int, str]]  # by field: its columns, and their coins unless it is long


def find_roles(sheet: Sheet, fields: Sequence[str], file_coin: str, in_folder: bool) -> Roles:
    """`file_coin` names the coin of a table that holds only one."""
    keys = [re.sub(r"^unnamed\d+$", "", plain(name)) for name in sheet.names]
    time = _time_columns(sheet, keys, fields)
    rest = [
        k
        for k, name in enumerate(sheet.names)
        if k not in time and (keys[k] or name[:7] not in ("", "Unnamed"))
    ]
    text = [k for k in rest if _is_text(sheet.sample[k])]
    if sheet.coins:
        by_field = {f: _best(keys, rest, "close" if f == "value" else f) for f in fields}
        values = {
            field: {k: sheet.coins[k] for k in rest if keys[k] == keys[best]}
            for field, best in by_field.items()
            if best is not None
        }
        return Roles(time, [], values or _lacking(sheet, fields))
    coin = _coin_column(sheet, keys, rest, text, time)
    numeric = [k for k in rest if k not in text and k not in coin]
    found = {f: k for f in fields if (k := _best(keys, numeric, f)) is not None}
    if not coin and ("value" in fields or _best(keys, numeric, "close") is None):
        found = found if set(found) & BY_COIN else {}  # LOW and HIGH are tickers, too
    main = next((f for f in fields if f in {"close", "value", *BY_COIN}), None)
    if (
        main
        and not found
        and len(numeric) == 1
        and (coin or (in_folder and keys[numeric[0]] in layouts.HEADINGS))
    ):
        found = {main: numeric[0]}
    if found:
        return Roles(time, coin, {field: {k: file_coin} for field, k in found.items()})
    if (
        coin
        or not main
        or not numeric
        or (main != "value" and _best(keys, numeric, "close") is not None)
    ):
        _lacking(sheet, fields)
    return Roles(time, [], {main: {k: sheet.names[k].strip() for k in numeric}})  # type: ignore[dict-item]


def _is_text(cells: list[str]) -> bool:
    """Whether a column holds words or dates, which a few mistyped numbers do not make it."""
    return (
        bool(cells)
        and not any(map(is_number, cells))
        and not all(re.match(r"\W?[\d.,]+ ?\w?$", c) for c in cells)
    )


def _best(keys: list[str], among: list[int], field: str) -> int | None:
    by_key = {keys[k]: k for k in reversed(among)}
    headings = layouts.FIELDS.get(field, field).split()
    if field == "volume":  # CryptoDataDownload: Volume BTC, then Volume USDT
        headings += [key for k in among if (key := keys[k]).startswith("volume")]
    return next((by_key[heading] for heading in headings if heading in by_key), None)


def _time_columns(sheet: Sheet, keys: list[str], fields: Sequence[str]) -> list[int]:
    def mostly_times(k: int) -> bool:
        return 2 * sum(map(is_time, sheet.sample[k])) > len(sheet.sample[k])

    named = [k for k, key in enumerate(keys) if key in layouts.TIMES]
    by_coin = bool(BY_COIN.intersection(fields))
    dated = [k for k in named if mostly_times(k)] or [
        k
        for k in range(min(len(keys), 8))
        if mostly_times(k)
        and (_is_text(sheet.sample[k]) or (k == 0 and not by_coin) or "date" in keys[k])
    ]
    if dated:
        clocks = [
            k for k in named if sheet.sample[k] and re.match(r"\d\d?:\d\d", sheet.sample[k][0])
        ]
        return dated[:1] + (clocks[:1] if ":" not in sheet.sample[dated[0]][0] else [])
    if named[:1] == [0] or ("value" in fields and not sheet.names[0]):
        return [0]
    if by_coin and "date" in keys:
        return [keys.index("date")]
    if "value" in fields or by_coin:
        return []
    raise InputError(
        f"no column holds times. The columns are {listing(map(repr, sheet.names))}; "
        "separate them by commas, semicolons or tabs, and head the times with 'time'."
    )


def _coin_column(
    sheet: Sheet, keys: list[str], rest: list[int], text: list[int], time: list[int]
) -> list[int]:
    for heading in sorted(layouts.COINS, key=lambda h: h in ("assetid", "permno") and not time):
        for k in rest:
            if keys[k] == heading and (
                heading in layouts.NUMBERED_COINS or not all(map(is_number, sheet.sample[k]))
            ):
                return [k]
    stamps = sheet.sample[time[0]] if time else []
    if not time and not keys[0] and _is_text(sheet.sample[0]):
        return [0]
    long = not time or len(set(stamps)) < len(stamps) or len(rest) == 2 or "close" in keys
    words = [k for k in text if not is_time(sheet.sample[k][0])]
    return words[:1] if long and len(words) == 1 and len(rest) - len(text) == 1 else []


def _lacking(sheet: Sheet, fields: Sequence[str]) -> dict[str, dict[int, str]]:
    heading = {"capitalisation": "market_cap"}.get(fields[0], fields[0])
    raise InputError(
        f"none of the columns {listing(map(repr, dict.fromkeys(sheet.names)))} is known to hold the "
        f"{fields[0]}. Head it with {heading!r}."
    )

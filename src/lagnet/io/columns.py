"""The role of each column: time, symbol, values, or something known not to matter.

A setting decides first and a known heading second. A column that is left over and might change
the table's meaning is a reason to stop.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io import layouts
from lagnet.io.headers import NoTable
from lagnet.io.parsing import as_text
from lagnet.io.sheets import Sheet
from lagnet.io.times import is_time

UNTIMED = {"capitalisation", "weight", "assetid"}  # fields that need no time
Time = tuple[int, ...]  # the columns that make up a time


@dataclass
class Roles:
    layout: str
    symbol: int | None  # in a long table
    values: dict[str, dict[int, str]]  # by field: its columns, and their series unless it is long
    times: dict[int, Time]  # by column of values


def find_roles(sheet: Sheet, fields: Sequence[str], own_name: str) -> Roles:
    """`own_name` is for a table of one series. The first of `fields` must be there."""
    options, keys = sheet.options, sheet.keys
    everything = range(len(keys))
    wanted = {heading for field in fields for heading in layouts.FIELDS.get(field, [])}
    spare = {k for k in everything if keys[k] in layouts.VALUES and keys[k] not in wanted}
    if options.value or fields[0] == "value" or not wanted.intersection(keys) or len(keys) > 30:
        spare = set()  # else the other fields of a table of bars, which are not worth reading
    sheet.read([k for k in everything if k not in spare])
    kinds = ["number" if k in spare else sheet.kind(k) for k in everything]
    times = _times(sheet, kinds, spare, fields[0])
    timed = {k for time in times for k in time}
    for k in timed - {len(keys) - 1} if len(times) > 1 else ():
        if not sheet.names[k + 1] and keys[k] not in layouts.TIMES:  # a name above its own dates
            sheet.names[k + 1] = sheet.names[k] if sheet.sample(k + 1) else ""
    rest = [k for k in everything if k not in timed and kinds[k] != "time"]
    words = [k for k in rest if kinds[k] == "word"]
    numeric = [k for k in rest if kinds[k] == "number" and not _is_filler(sheet, k, times, spare)]
    wide = isinstance(options.value, list) or options.value == "all"
    symbol = None if wide or sheet.series else _symbol(sheet, words, numeric, times, fields[0])
    if not (numeric := [k for k in numeric if k != symbol]):
        raise NoTable(f"none of the columns {listing(map(repr, sheet.names))} holds numbers.")
    found = {field: at for field in fields if (at := _best(keys, numeric, field)) is not None}
    main = fields[0]
    if isinstance(options.value, str) and not wide:
        found[main] = sheet.find(options.value, "value")
    if sheet.series and not wide:
        if main not in found and len({keys[k] for k in numeric}) > 1:
            raise _unknown_value(sheet, numeric, main)
        found = {main: found.get(main, numeric[0])} | found
        layout = "a table of fields by series"
        values = {
            field: {k: sheet.series[k] for k in numeric if keys[k] == keys[first]}
            for field, first in found.items()
        }
    elif symbol is not None and not times and all(is_time(sheet.names[k]) for k in numeric):
        return Roles("a column a date", symbol, {main: dict.fromkeys(numeric, "")}, {})
    elif not wide and (symbol is not None or _is_one_series(sheet, numeric, found, main)):
        if main not in found and len(numeric) > 1:
            raise _unknown_value(sheet, numeric, main)
        found = {main: found.get(main, numeric[0])} | found
        if keys.count(keys[found[main]]) > 1 and not str(options.value).isdecimal():
            raise InputError(
                f"several columns are headed {sheet.names[found[main]]!r}. Name each after its "
                f"series or, to read one, {options.advice(value=found[main] + 1)}."
            )
        layout = "one series a table" if symbol is None else "a long table"
        values = {field: {k: own_name} for field, k in found.items()}
        times = [_best_time(sheet, times)] if times else []
    else:
        layout, values = "a wide table", {main: _wide(sheet, numeric, main)}
    columns = [k for named in values.values() for k in named]
    own = _own_times(sheet, times, columns)
    if len({*own.values()}) > 1:
        layout += ", where each series has its own dates"
    return Roles(layout, symbol, values, own)


def _times(sheet: Sheet, kinds: list[str], spare: set[int], main: str) -> list[Time]:
    """Every column of times, each with its column of the time of day if it has one."""
    options, keys = sheet.options, sheet.keys
    if options.time:
        return [tuple(sheet.find(name, "time") for name in options.time)]
    found: list[int] = []
    for k, key in enumerate(keys):
        if k in spare or key in layouts.BESIDE or key in layouts.NUMBERED_COINS:
            continue
        if kinds[k] != "number":
            found += [k] * (kinds[k] == "time")
        elif _are_more_times(sheet, k, found[0], main) if found else _are_times(sheet, k, main):
            found.append(k)
    if found:
        return [(k, k + 1) if _is_clock(sheet, k + 1, spare, found) else (k,) for k in found]
    if "year" in keys:
        parts = [part for part in layouts.CALENDAR if part in keys]
        return [tuple(keys.index(p) for p in parts if p != "quarter" or "month" not in keys)]
    if "date" in keys or keys[0] == "time":
        return [(keys.index("date") if "date" in keys else 0,)]
    if main == "value" and keys[0] in ("", *layouts.TIMES) and _in_order(sheet.sample(0)):
        return [(0,)]
    if main == "value" or main in UNTIMED or sum(map(is_time, sheet.names)) > 2:
        return []
    raise NoTable(
        f"no column holds times. The columns are {listing(map(repr, sheet.names))}. To name the "
        f"times, {options.advice(time=sheet.names[0] or 1)}."
    )


def _are_times(sheet: Sheet, k: int, main: str) -> bool:
    """Whether numbers are times. Prices and sizes can look the same, so the heading must agree."""
    key = sheet.keys[k]
    dated = "date" in key or "time" in key
    if ((key in layouts.VALUES or k > 7) and not dated) or not (cells := sheet.sample(k)):
        return False
    serial = r"\d{5}(\.\d+)?" if "date" in key else "$^"  # a spreadsheet's days
    if 2 * sum(is_time(cell) or bool(re.fullmatch(serial, cell)) for cell in cells) <= len(cells):
        return False
    days = all(re.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d", cell) for cell in cells)
    leads = k == 0 and main not in UNTIMED and _in_order(cells)
    return dated or key in layouts.TIMES or leads or (days and len(cells) > 2)


def _are_more_times(sheet: Sheet, k: int, first: int, main: str) -> bool:
    """Numbers in order, which are headed as times or written like the first column of times."""
    if "date" in sheet.keys[k] or "time" in sheet.keys[k]:
        return _are_times(sheet, k, main) and _in_order(sheet.sample(k))
    own, model = (as_text(sheet.columns[column][0]) for column in (k, first))
    if not (own.isdecimal() and len(own) == len(model) > 4 and own[0] == model[0]):
        return False
    cells = sheet.sample(k)
    return len({*cells}) > 4 and _whole(cells) and _in_order(cells)


def _is_clock(sheet: Sheet, k: int, spare: set[int], times: list[int]) -> bool:
    """Whether a column holds the times of day for the dates on its left."""
    if k == len(sheet.keys) or k in spare or k in times:
        return False
    digits = sheet.keys[k] == "time" and "date" in sheet.keys[k - 1]
    if isinstance(sheet.columns[k], np.ndarray) and not digits:
        return False
    cells, form = sheet.sample(k), r"\d\d?:\d\d.*" + digits * r"|\d{1,6}"
    clocks = bool(cells) and all(re.fullmatch(form, cell) for cell in cells)
    return clocks and not re.search(r":(?!00)", " ".join(sheet.sample(k - 1)))


def _in_order(cells: list[str]) -> bool:
    """Whether cells are numbers in order, either way up."""
    numbers = [float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d*)?", cell)]
    return len(numbers) == len(cells) > 0 and sorted(numbers) in (numbers, numbers[::-1])


def _best_time(sheet: Sheet, times: list[Time]) -> Time:
    """Of several times for the same values, such as a bar's start and end."""
    keys = [sheet.keys[time[0]] for time in times]
    known = [key for key in layouts.TIMES if key in keys] or [key for key in keys if "date" in key]
    if len(times) > 1 and not (known and (len(known) == 1 or known[0] in layouts.TIMES)):
        names = [sheet.names[time[0]] for time in times]
        raise InputError(
            f"the columns {listing(map(repr, names))} all hold times. To choose one, "
            f"{sheet.options.advice(time=names[0] or times[0][0] + 1)}."
        )
    return times[keys.index(known[0]) if known else 0]


def _own_times(sheet: Sheet, times: list[Time], columns: list[int]) -> dict[int, Time]:
    """Values belong to the nearest times on their left, or on their right if they lead the row."""
    if len(times) < 2:
        return dict.fromkeys(columns, times[0] if times else ())
    runs: dict[int, list[Time]] = {}  # by the number of columns of values before them
    ordered = sorted(columns)
    for time in times:
        runs.setdefault(int(np.searchsorted(ordered, time[0])), []).append(time)
    best = [_best_time(sheet, run) for run in runs.values()]
    places = np.searchsorted([*runs], range(len(ordered)), "right") - (0 in runs)
    return {k: best[min(place, len(best) - 1)] for k, place in zip(ordered, places, strict=True)}


def _is_filler(sheet: Sheet, k: int, times: list[Time], spare: set[int]) -> bool:
    """Whether a column is blank with no heading, numbers the rows or repeats a part of the date."""
    key = sheet.keys[k]
    counts = k == 0 and key in ("", "index", "no", "n", "nr", "row", "id", "x", "obs")
    if k in spare or not (counts or not key or (times and key in (*layouts.CALENDAR, "week"))):
        return False
    cells = sheet.sample(k)
    if sheet.names[k] and not cells:
        return False
    return not cells or (bool(times or not key) and (k == 0 or bool(key)) and _whole(cells))


def _whole(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells))


def _symbol(
    sheet: Sheet, words: list[int], numeric: list[int], times: list[Time], main: str
) -> int | None:
    """The column that names each row's series: by its heading, or as the times repeat."""
    options, keys = sheet.options, sheet.keys
    if options.symbol:
        return sheet.find(options.symbol, "symbol")
    for heading in layouts.COINS:
        numbered = heading in layouts.NUMBERED_COINS and (times or heading != main)
        for k in words + (numeric if numbered else []):
            if keys[k] == heading and sheet.sample(k):
                return k
    words = [k for k in words if keys[k] not in layouts.BESIDE]
    if not times:
        return words[0] if words and (len(words) == 1 or not keys[words[0]]) else None
    codes = [k for k in numeric[:8] if keys[k] not in layouts.VALUES and len(numeric) > 1]
    codes = [k for k in codes if all(as_text(cell).isdecimal() for cell in sheet.columns[k][:3])]
    varied = {k: n for k in words + codes if (n := sheet.cells(k).nunique()) > 1}
    if not varied:
        return None
    stamps = pd.DataFrame({k: sheet.cells(k) for k in times[0]})
    count = len(stamps.drop_duplicates())
    series = {  # how many a time would have on average
        k: len(stamps.assign(by=sheet.cells(k)).drop_duplicates()) / count
        for k, distinct in varied.items()
        if count < len(stamps) and 2 * distinct <= len(stamps)
    }
    splits = [k for k in series if series[k] > 1.05]
    named = [k for k in splits if k in words and series[k] >= 1.5]
    if named and len({varied[k] for k in named}) == 1:
        return named[0]
    price = numeric[0] if len(numeric) == 1 else _best(keys, numeric, "close")
    full = [k for k in varied if k in words and (sheet.cells(k).fillna("") != "").all()]
    if doubt := splits or (full if price is not None and not options.value else []):
        name = sheet.names[doubt[0]] or doubt[0] + 1
        cause = "the times repeat, and " if splits else ""
        otherwise = "" if splits else f" If not, {options.advice(value=sheet.names[price or 0])}."
        raise InputError(
            f"{cause}the column {name!r} may name each row's series. If it does, "
            f"{options.advice(symbol=name)}.{otherwise}"
        )
    return None


def _best(keys: list[str], among: list[int], field: str) -> int | None:
    by_key = {keys[k]: k for k in reversed(among)}
    headings = layouts.FIELDS.get(field, [field])
    if field == "volume":  # CryptoDataDownload: Volume BTC, then Volume USDT
        headings = headings + [key for k in among if (key := keys[k]).startswith("volume")]
    return next((by_key[heading] for heading in headings if heading in by_key), None)


def _is_one_series(sheet: Sheet, numeric: list[int], found: dict[str, int], main: str) -> bool:
    """Whether the columns are one series' fields. If not, each is a series, as LOW and LAST are."""
    names, keys = sheet.names, sheet.keys
    known = [k for k in numeric if keys[k] in layouts.VALUES or keys[k].startswith("volume")]
    unknown = [k for k in numeric if k not in known and keys[k] not in layouts.COINS]
    if sheet.options.value:
        return True
    if main == "value":
        return sheet.one_of_many and not unknown and (main in found or len(known) == 1)
    if not unknown:
        return bool(known)
    if len(keys) < 40 and {"open", "high", "low", "close"} <= {*keys} and main in found:
        return True
    tickers = all(names[k].isupper() for k in known)
    if main not in found and (tickers or 4 * len(known) < len(numeric)):
        return False
    if tickers and 2 * len(unknown) > len(numeric):
        return False
    ranged = all(_best(keys, known, field) is not None for field in ("high", "low"))
    if main in found and (ranged or len(known) > len(unknown)):
        return True
    raise InputError(
        f"{listing(repr(names[k]) for k in known)} may be a field of one series, or a series like "
        f"{listing((repr(names[k]) for k in unknown), 3)}. If every column is a series, "
        f"{sheet.options.advice(value='all')}. To read one column, "
        f"{sheet.options.advice(value=names[found.get(main, unknown[0])])}."
    )


def _wide(sheet: Sheet, numeric: list[int], main: str) -> dict[int, str]:
    """The series of a wide table, by column."""
    options, names = sheet.options, sheet.names
    if isinstance(options.value, list):
        return {(k := sheet.find(name, "value")): names[k] or name for name in options.value}
    if unnamed := [k for k in numeric if not names[k]]:
        raise InputError(
            f"column {unnamed[0] + 1} has numbers but no heading. Name it or, to choose the "
            f"series, {options.advice(value=[names[k] for k in numeric if names[k]][:3])}."
        )
    if main == "close" and not options.value and (inner := _inside_a_range(sheet, numeric)):
        raise InputError(
            f"the columns {listing(repr(names[k]) for k in numeric)} look like one series' open, "
            f"high, low and close. To say whether {' or '.join(names[k] for k in inner)} is the "
            f"close, {options.advice(value=names[inner[-1]])}. If each column is a series, "
            f"{options.advice(value='all')}."
        )
    return {k: names[k] for k in numeric}


def _inside_a_range(sheet: Sheet, numeric: list[int]) -> list[int]:
    """Columns that always lie between two neighbours which are about one move apart."""
    if not 3 <= len(numeric) <= 16 or all(_is_ticker(sheet.names[k]) for k in numeric):
        return []
    table = np.stack(sheet.numbers(numeric))
    for size, least in (4, 5), (3, 30):
        for first in range(len(numeric) - size + 1):
            bars = table[first : first + size]
            if (bars := bars[:, (bars > 0).all(axis=0)]).shape[1] < least:
                continue
            high, low = bars.max(axis=0), bars.min(axis=0)
            outer = [((bars == edge).mean(axis=1) > 0.98).nonzero()[0] for edge in (high, low)]
            tight = 0 < (high - low).mean() < 6 * np.abs(np.diff(bars)).mean()
            if tight and all(map(len, outer)):
                inner = {*range(size)} - {outer[0][0], outer[1][0]}
                return [numeric[first + k] for k in sorted(inner)]
    return []


def _is_ticker(name: str) -> bool:
    return len(name) > 1 and bool(re.fullmatch(r"[A-Z\d]{1,5}([-/_.=]?[A-Z]{1,4})?", name))


def _unknown_value(sheet: Sheet, numeric: list[int], main: str) -> InputError:
    names = [*dict.fromkeys(sheet.names[k] for k in numeric)]
    return InputError(
        f"none of the columns {listing(map(repr, names))} is known to hold the {main}. To name "
        f"it, {sheet.options.advice(value=names[-1])}."
    )

"""Where a text's table begins, and what the rows above it call its columns."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

from lagnet.errors import InputError
from lagnet.io import layouts
from lagnet.io.options import ReadOptions
from lagnet.io.parsing import is_missing, is_number
from lagnet.io.tickers import plain
from lagnet.io.times import is_time

Row = list[str]
_FIELD = r"(?:adj[._ ]?)?close|adjusted|open|high|low|volume|px_last|px_volume"


class NoTable(InputError):
    """A sheet has no times or no numbers, which in a workbook marks a sheet of notes."""


@dataclass
class Top:
    """The rows of a file that come before its table's first values."""

    header: list[Row]
    lines: list[int]  # those of the header
    body: int  # the line of the first values
    numeric: list[int]  # some of the columns that hold numbers or times


def kind_of(cell: str) -> str:
    if is_missing(cell):
        return ""
    return "number" if is_number(cell) else "time" if is_time(cell) else "word"


def find_top(rows: dict[int, Row], options: ReadOptions) -> Top:
    """Split the first rows that are not blank, given by line, into titles, header and values."""
    stated = [line for line in options.header or [] if line]
    if absent := [line for line in stated if line not in rows]:
        raise InputError(f"{options.key}.header is {absent[0]}, but that line holds nothing.")
    below = [line for line in rows if line > max(stated, default=0)]
    usual = _usual_kinds([rows[line] for line in below])
    numeric = [k for k, kind in usual.items() if kind != "word"]
    starts = (line for line in below if _holds_values(rows[line], usual, line == min(rows)))
    if (body := next(starts, None)) is None:
        raise NoTable("the file has no rows of numbers.")
    lines = [line for line in below if line < body]
    while len(lines) > (not stated) and _is_odd_row(rows[lines[-1]], usual):
        if not stated and sum(map(bool, rows[lines[-2]])) < 2:
            break  # it stands under a title, and so is the header
        body = lines.pop()
    if options.header is not None:
        return Top([rows[line] for line in stated], stated, body, numeric)
    block = [line for k, line in enumerate(lines) if lines[-1] - line == len(lines) - 1 - k]
    if len(lines) > len(block) and _is_spaced(rows):
        block = lines
    dated = [line for line in lines if {"time", "number"} <= {*map(kind_of, rows[line][:12])}]
    if len(dated) > 2:
        raise InputError(
            f"another table begins on line {dated[0]}, above that of line {body}. To choose one, "
            f"{options.advice(header=lines[-1])}."
        )
    return Top([rows[line] for line in block], block, body, numeric)


def _is_spaced(rows: dict[int, Row]) -> bool:
    """Whether every row has a blank line after it, as when line ends were doubled."""
    return not any(line + 1 in rows for line in rows)


def _usual_kinds(rows: list[Row]) -> dict[int, str]:
    """What the first columns that are mostly filled hold, well below any titles."""
    rows = [row for row in rows if sum(map(bool, row)) > 1] or rows
    rows = rows[len(rows) // 2 :: 1 + len(rows) // 14]
    usual: dict[int, str] = {}
    for k, cells in enumerate(zip_longest(*rows, fillvalue="")):
        counts = Counter(map(kind_of, cells))
        if 2 * counts[""] <= len(rows):
            usual[k] = max(("time", "number", "word"), key=counts.__getitem__)
        if len(usual) >= 8 and "number" in usual.values():
            break
    return usual


def _holds_values(row: Row, usual: dict[int, str], is_first: bool) -> bool:
    found = {k: kind_of(row[k]) if k < len(row) else "" for k in usual}
    lead, *rest = usual or [-1]
    if not found.get(lead) or (found[lead] == "word" and usual[lead] != "word"):
        return False
    if is_first and (row == [*map(str, range(len(row)))] or plain(row[lead]) in layouts.COINS):
        return False  # pandas' own headings, or dates as headings
    pairs = [(found[k], usual[k]) for k in rest or [lead] if found[k] and usual[k] != "word"]
    if usual[lead] == "time" and not pairs:
        return all(usual[k] == "word" for k in rest) and any(found[k] for k in rest)
    return 2 * sum(kind == expected for kind, expected in pairs) > len(pairs)


def _is_odd_row(row: Row, usual: dict[int, str]) -> bool:
    """Whether a row under a header belongs to the table, though its cells are gaps or mistyped."""
    lead = next(iter(usual))
    if lead >= len(row) or not row[lead] or plain(row[lead]) in layouts.HEADINGS:
        return False
    if usual[lead] == "word":
        return any(re.search(r"\d", cell) for cell in row[lead + 1 :])
    decimals = any(re.fullmatch(r"-?\d+[.,]\d+", cell) for cell in row)
    return decimals or kind_of(row[lead]) in ("time", "number")


def headings(header: list[Row], options: ReadOptions) -> tuple[Row, Row | None]:
    """Each column's heading and, if the header gives both fields and series, its series."""
    width = max(map(len, header))
    header = [
        [re.sub(r"^Unnamed: \d+.*", "", cell) for cell in row] + [""] * (width - len(row))
        for row in header
    ]
    if len(header) == 1:
        return _split(header[0])
    headed = [k for k in range(width) if any(row[k] for row in header)]
    main = {plain(options.value)} if isinstance(options.value, str) else set()
    main.update(*(layouts.FIELDS[field] for field in ("close", "capitalisation", "value")))
    main.update(plain(row[1]) for row in header if row[0] and row[0] in row[2:])  # Date,X,Date,X
    for fields in reversed(header):
        if not main.intersection(map(plain, fields[1:])):
            continue
        spread = _spread(fields, headed)
        places = [k for k in headed[1:] if plain(spread[k]) in main]
        repeats = len({spread[k] for k in places}) < len(places)
        long = any(plain(name) in layouts.COINS for name in fields)
        for row in header:
            series = _spread(row, headed)
            pairs = {(series[k], spread[k]) for k in places if series[k]}
            bare = not row[0] and (not fields[0] or header.index(row) < header.index(fields))
            labelled = any(row[1:]) and (bare or plain(row[0]) in layouts.COINS) and not long
            named = not any(plain(name) in main or is_time(name) for name, _ in pairs)
            if len(pairs) == len(places) > 0 and named and (repeats or labelled):
                return [_first_heading(header, fields), *spread[1:]], series
        return fields, None
    names = header[max(range(len(header)), key=lambda k: _fitness(k, header[k], headed))]
    return _split([_first_heading(header, names), *names[1:]])


def _spread(row: Row, headed: list[int]) -> Row:
    """A merged cell counts for the columns to its right."""
    spread, last = [""] * len(row), ""
    for k in headed:
        spread[k] = last = row[k] or last
    return spread


def _first_heading(header: list[Row], row: Row) -> str:
    """pandas writes the heading of the times on a row of its own."""
    alone = header[-1][0] and not any(header[-1][1:])
    return header[-1][0] if alone else row[0]


def _fitness(position: int, row: Row, headed: list[int]) -> tuple[int, ...]:
    """The row that names the most columns is best, then one with a known heading, then the last."""
    keys = {*map(plain, row)}
    timed, known = (not keys.isdisjoint(words) for words in (layouts.TIMES, layouts.HEADINGS))
    names = {row[k] for k in headed[1:]} - {""}
    dates = any(kind_of(name) == "time" for name in [*names][:3])
    return len(names), not dates, timed, known, -position if known and not timed else position


def _split(names: Row) -> tuple[Row, Row | None]:
    """Headings such as AAA.Open and AAA.Close, or Close_AAA, give both a series and a field."""
    fielded = re.search("close|px_last", " ".join(names).lower())
    if not fielded or any(plain(name) in layouts.FIELDS["close"] for name in names):
        return names, None
    for form in (
        rf"(?P<series>.+?)[\W_]+(?P<field>{_FIELD})",
        rf"(?P<field>{_FIELD})[\W_]+(?P<series>.+)",
    ):
        found = [re.fullmatch(form, name.strip("()'"), re.IGNORECASE) for name in names]
        fields = {plain(match["field"]) for match in found if match}
        if len(fields) > 1 and 2 * sum(map(bool, found)) > len(names):
            return (
                [m["field"] if m else name for m, name in zip(found, names, strict=True)],
                [m["series"] if m else "" for m in found],
            )
    return names, None


def usual_headings(row: Row, options: ReadOptions) -> Row:
    """The columns of a file that has no header, from its first row."""
    clock = ["time"] if len(row) > 2 and re.fullmatch(r"\d\d?:\d\d(:\d\d)?", row[1]) else []
    values = row[1 + len(clock) :]
    if len(values) == 1 and (is_time(row[0]) or not is_number(row[0])):
        return ["date" if is_time(row[0]) else "symbol", *clock, "close"]
    if is_time(row[0]) and (names := layouts.HEADLESS.get(1 + len(values))):
        with suppress(ValueError):
            bar = [float(cell.replace(",", ".")) for cell in values[:4]]
            if (bar[1], bar[2]) == (max(bar), min(bar)):
                return [names[0], *clock, *names[1:]]
    if options.header is None and options.value is None:
        raise (InputError if is_time(row[0]) else NoTable)(
            "the table has no header. Add a first row that names each column or, to call the "
            f"columns by their numbers, {options.advice(header=0)}."
        )
    return [str(k + 1) for k in range(len(row))]

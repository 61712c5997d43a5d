"""Numbers and times as people and programs write them."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from lagnet.errors import InputError

MISSING = ["", "-", "--", "–", "—", ".", "?", "#N/A", "#VALUE!", "#DIV/0!", "#NUM!", "#REF!", "\\N"]
MISSING += ["NA", "N/A", "n/a", "n.a.", "NaN", "nan", "NULL", "null", "None", "<NA>", "missing"]

_DECORATION = "[\\s\u00a0\u202f\u2009'’$€£¥₹]|^(?:USDT?|EUR|US)|(?:USDT?|EUR)$"
_NUMBER = r"[+-]?(?:(?:[1-9]\d{{0,2}}(?:\{0}\d{{2,3}})*\{0}\d{{3}}|\d+)(?:\{1}\d*)?|\{1}\d+)"
_WRITTEN = {
    mark: _NUMBER.format(other, mark) + r"(?:[eE][+-]?\d+)?%?" for mark, other in (".,", ",.")
}
_DAY_AND_MONTH = r"^(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(\d{4}|\d\d)\b,?(.*)$"
_TIME = re.compile(
    r"[1-9]\d{7,18}([.,]\d*)?$|\d{4}[-/.]\d\d?([-/.]|$)|\d\d?[-/.] ?\d\d?[-/.] ?\d\d|\d{8}[T ]\d"
    r"|.*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\d\d",
    re.IGNORECASE,
)


class BadCell(InputError):
    """A cell that cannot be read, by its position among those given."""

    def __init__(self, position: int, problem: str) -> None:
        super().__init__(problem)
        self.position = int(position)


def is_number(cell: str) -> bool:
    if cell.replace(".", "", 1).isdecimal():
        return True
    bare = re.sub(_DECORATION, "", cell).replace("−", "-")
    return any(re.fullmatch(pattern, bare) for pattern in _WRITTEN.values())


def is_time(cell: str) -> bool:
    return bool(_TIME.match(cell))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first cell that can be read with only one of them."""
    for cell in cells:
        marks = [mark for mark, pattern in _WRITTEN.items() if re.fullmatch(pattern, cell)]
        if len(marks) == 1:
            return marks[0]
    return None


def to_numbers(cells: pd.Series, semicolons: bool = False) -> np.ndarray:
    """Text as floats, with one decimal mark for all of it and NaN for what is marked missing."""
    text = cells.fillna("").str.replace(_DECORATION, "", regex=True).str.replace("−", "-")
    text = text.str.replace(r"^\((.+)\)$", r"-\1", regex=True)
    absent = text.str.lower().isin([*map(str.lower, MISSING), "inf", "-inf"]).to_numpy()
    point, comma = (text.str.fullmatch(pattern).to_numpy() for pattern in _WRITTEN.values())
    if (bad := ~(point | comma | absent)).any():
        raise BadCell(bad.argmax(), "is not a number. Correct it or leave the cell empty")
    points, commas = point & ~comma, comma & ~point
    if points.any() and commas.any():
        odd = min(points, commas, key=np.count_nonzero)
        raise BadCell(odd.argmax(), "has another decimal mark than the other numbers. Use one mark")
    mark = "," if commas.any() else "."
    if not points.any() and not commas.any():
        dotted, other = (text.str.contains(m, regex=False).to_numpy() for m in ".,")
        unsure = other | (dotted & semicolons)
        if semicolons and (other | absent).all():
            mark = ","
        elif unsure.any() and not (dotted | absent).all():
            raise BadCell(
                unsure.argmax(), "may have decimals or thousands. Leave out thousands separators"
            )
    text = text.str.replace("," if mark == "." else ".", "").str.replace(",", ".")
    values = pa.array(text.str.rstrip("%").mask(absent)).cast(pa.float64())
    return values.to_numpy(zero_copy_only=False) / np.where(text.str.endswith("%"), 100, 1)


def to_times(cells: pd.Index, counters: bool = False) -> pd.Index:
    """Cells as UTC times, NaT where one is no time. A time with no zone is in UTC.

    Numbers too small for epoch times are a spreadsheet's days or, if `counters`, stay numbers.
    """
    if cells.dtype.kind == "M":
        return pd.DatetimeIndex(pd.to_datetime(cells, utc=True, cache=False)).as_unit("us")
    if cells.dtype.kind in "iuf":
        return _from_numbers(cells.to_numpy(float), counters)
    written = pa.array(cells.astype(str))
    for kind in pa.float64(), pa.timestamp("us", "UTC"), pa.timestamp("us"):
        with suppress(pa.ArrowInvalid):
            written[:1].cast(kind)  # fails at once, where the whole column would fail at its end
            return to_times(pd.Index(np.asarray(written.cast(kind))), counters)
    text = cells.astype(str).fillna("").str.strip()
    numeric = text.str.fullmatch(r"-?\d+([.,]\d*)?([eE]\+?\d+)?")
    if numeric.sum() > len(text) / 2:
        numbers = text.where(numeric).str.replace(",", ".").astype(float)
        return _from_numbers(numbers.to_numpy(), counters)
    return _from_text(pd.Series(text))


def _from_numbers(numbers: np.ndarray, counters: bool) -> pd.Index:
    known = numbers[np.isfinite(numbers)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    for form in "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S":
        scale = 10 ** (len(form) - 2)
        if 1900 * scale < low and high < 2100 * scale:
            with suppress(ValueError):
                digits = pd.Series(numbers).astype("Int64").astype(str)
                return to_times(pd.Index(pd.to_datetime(digits, format=form)))
    if high < 1e8 and counters:
        return pd.Index(numbers)
    if 1e4 < low <= high < 1e5:
        micros = np.rint((numbers - 25569) * 86400) * 1e6
    else:
        unit = np.select([numbers < 1e11, numbers < 1e14, numbers < 1e17], [1e6, 1e3, 1], 1e-3)
        micros = np.where((high >= 1e8) & (np.abs(numbers) < 9e18), np.rint(numbers * unit), np.nan)
    return pd.DatetimeIndex(micros.astype("M8[us]"), tz="UTC")


def _from_text(text: pd.Series) -> pd.Index:
    text = text.where(text.map(is_time), "")
    text = text.str.replace(r"\s*(?:UTC|GMT)\s*([+-])(\d)$", r"\g<1>0\2:00", regex=True)
    text = text.str.replace(r"\s*(?:UTC|GMT)", "", regex=True)
    text = text.str.replace(r" (\d\d)-([AP]M)$", r" \1:00 \2", regex=True)
    parts = text.str.extract(_DAY_AND_MONTH).dropna()
    if len(parts):
        first, second, year = (parts[k].astype(int) for k in (0, 2, 3))
        day_first = (first > 12).any() or (parts[1] == ".").all()
        if (first > 12).any() and (second > 12).any():
            odd = min(first > 12, second > 12, key=sum).idxmax()
            raise BadCell(
                odd, "has day and month in another order than other dates. Use YYYY-MM-DD"
            )
        if not day_first and not (second > 12).any() and (first != second).any():
            raise BadCell(
                (first != second).idxmax(), "may be day/month or month/day. Write it as YYYY-MM-DD"
            )
        year += np.select([year < 69, year < 100], [2000, 1900])
        day, month = (parts[k].str.zfill(2) for k in ((0, 2) if day_first else (2, 0)))
        text[parts.index] = year.astype(str) + "-" + month + "-" + day + parts[4]
    times = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce").dt.as_unit("us")
    rest = times.isna() & ~text.str.match(r"\d{4}[-/.](1[3-9]|[2-9]\d)")  # never year, day, month
    times[rest] = pd.to_datetime(text[rest], format="mixed", utc=True, errors="coerce")
    return pd.DatetimeIndex(times)

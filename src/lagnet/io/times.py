"""Times as people and programs write them."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lagnet.io.options import ReadOptions
from lagnet.io.parsing import BadCell

_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_TIME = re.compile(
    r"[1-9]\d{7,18}([.,]\d*)?$|(19|20)\d\d(0[1-9]|1[0-2])$|\d{8}[T ]\d"
    r"|\d{4} ?[-/.年] ?\d\d?([-/.月]|$)|\d\d?[-/.] ?\d\d?[-/.] ?\d\d|\d\d?[-/]\d{4}$"
    rf"|\d{{4}}\W?(Q[1-4]|M\d\d?)$|Q[1-4]\W?\d{{4}}$|(.*[^a-z])?({_MONTH})(?![a-z]).*\d\d",
    re.IGNORECASE,
)
_DAY_AND_MONTH = r"^(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?(\d{4}|\d\d)\b,?(.*)$"
_RESPELLINGS = {  # in this order, towards ISO 8601
    r"\s*(?:UTC|GMT)\s*([+-])(\d)$": r"\g<1>0\2:00",
    r"(:\d\d(?:\.\d+)?)\s*(?:UTC|GMT)$": r"\1Z",
    r"\s*(?:UTC|GMT)": "",
    r" (\d\d)-([AP]M)$": r" \1:00 \2",
    r"^(\d{4})年(\d\d?)月(\d\d?)日": r"\1-\2-\3",
    r"(?i)^(Q\d)\W?(\d{4})$": r"\2\1",
    **{rf"(?i)^(\d{{4}})\W?Q{k + 1}$": rf"\1-{3 * k + 1:02}" for k in range(4)},
    r"^(\d\d?)[-/](\d{4})$": r"\2-\1",
    r"(?i)^(\d{4})\W?M?(\d\d?)月?$": r"\1-\2-01",
    rf"(?i)^({_MONTH})\W?(\d\d|\d{{4}})$": r"01 \1 \2",
}


class Stamps(NamedTuple):
    times: pd.Index  # in UTC, which a time with no zone is taken to be; or a counter's numbers
    offsets: np.ndarray  # each time's seconds ahead of UTC as it was written, or NaN for no zone


def is_time(cell: str) -> bool:
    return bool(_TIME.match(cell))


def joined(parts: list[pd.Series], quarters: bool) -> pd.Series:
    """One column from a date and a time of day, or from a year, a month or quarter, and so on."""
    first, *rest = (part.astype(str).str.strip().str.removesuffix(".0") for part in parts)
    if not first.dropna().str.fullmatch(r"\d{4}").any():
        if not rest:
            return parts[0]
        clock = rest[0]
        if not clock.str.contains(":").any():  # 93000 or 930
            clock = clock.str.zfill(4 if clock.str.len().max() <= 4 else 6).str.pad(6, "right", "0")
            clock = clock.str.replace(r"(..)(..)(..)", r"\1:\2:\3", regex=True)
        return first.str.removesuffix(" 00:00:00") + " " + clock
    if quarters:
        return first + "Q" + rest[0].str[-1]
    month, day, hour, minute = [*rest, *["01", "01", "00", "00"][len(rest) :]][:4]
    return first + "-" + month + "-" + day + " " + hour + ":" + minute


def to_times(cells: pd.Index, options: ReadOptions, counters: bool = False) -> Stamps:
    """Cells as times, NaT where one is no time.

    Numbers too small for epoch times are years or a spreadsheet's days or, if `counters`, numbers.
    """
    if isinstance(cells, pd.DatetimeIndex):
        written = cells.as_unit("us").tz_localize(None)
        if cells.tz is None:
            return Stamps(written.tz_localize("UTC"), np.full(len(cells), np.nan))
        times = cells.as_unit("us").tz_convert("UTC")
        return Stamps(times, (written.asi8 - times.asi8) / 1e6)
    if cells.dtype.kind in "iuf":
        return _from_numbers(cells.to_numpy(float, na_value=np.nan), options, counters)
    text = cells.astype(str)
    written = pa.array(text)
    for kind in pa.float64(), pa.timestamp("us", "UTC"), pa.timestamp("us"):
        with suppress(pa.ArrowInvalid):
            written[:1].cast(kind)  # fails at once, where the whole column would fail at its end
            stamps = to_times(pd.Index(np.asarray(written.cast(kind))), options, counters)
            return stamps._replace(offsets=_offsets(text)) if getattr(kind, "tz", "") else stamps
    text = text.fillna("").str.strip()
    numeric = text.str.fullmatch(r"-?\d+([.,]\d*)?([eE]\+?\d+)?")
    if numeric.sum() > (text != "").sum() / 2:
        numbers = text.where(numeric).str.replace(",", ".").astype(float)
        return _from_numbers(numbers.to_numpy(), options, counters)
    return _from_text(pd.Series(text), options)


def _from_numbers(numbers: np.ndarray, options: ReadOptions, counters: bool) -> Stamps:
    known = numbers[np.isfinite(numbers)]
    usual = np.median(known) if len(known) else 0
    unzoned = np.full(len(numbers), np.nan)
    for form in ["%Y", "%Y%m", "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S"][counters:]:
        scale = 10 ** (len(form) - 2)
        if 1800 * scale < usual < 2100 * scale:
            whole = (numbers % 1 == 0) & (numbers > 1000 * scale) & (numbers < 9999 * scale)
            digits = pd.Series(numbers).where(whole).astype("Int64").astype(str)
            times = pd.Index(pd.to_datetime(digits, format=form, errors="coerce"))
            if times.notna().sum() >= 0.8 * len(known):
                return to_times(times, options)
    if usual < 1e8 and counters:
        return Stamps(pd.Index(numbers), unzoned)
    if 1e4 < usual < 1e5:
        micros = np.where(numbers < 1e5, np.rint((numbers - 25569) * 86400) * 1e6, np.nan)
        return Stamps(pd.DatetimeIndex(micros.astype("M8[us]"), tz="UTC"), unzoned)
    unit = np.select([numbers < 1e11, numbers < 1e14, numbers < 1e17], [1e6, 1e3, 1], 1e-3)
    micros = np.where((usual >= 1e8) & (np.abs(numbers) < 9e18), np.rint(numbers * unit), np.nan)
    return Stamps(pd.DatetimeIndex(micros.astype("M8[us]"), tz="UTC"), np.zeros(len(numbers)))


def _from_text(text: pd.Series, options: ReadOptions) -> Stamps:
    text = text.where(text.map(is_time), "")
    for spelling, plainer in _RESPELLINGS.items():
        if (found := text.str.count(spelling) > 0).any():
            text[found] = text[found].str.replace(spelling, plainer, regex=True)
    parts = text.str.extract(_DAY_AND_MONTH).dropna()
    if len(parts):
        order = (0, 2) if _day_first(parts, options) else (2, 0)
        day, month = (parts[k].str.zfill(2) for k in order)
        year = parts[3].astype(int)
        year += np.select([year < 69, year < 100], [2000, 1900])
        text[parts.index] = year.astype(str) + "-" + month + "-" + day + parts[4]
    times = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce").dt.as_unit("us")
    rest = times.isna() & ~text.str.match(r"\d{4}[-/.](1[3-9]|[2-9]\d)")  # never year, day, month
    times[rest] = pd.to_datetime(text[rest], format="mixed", utc=True, errors="coerce")
    return Stamps(pd.DatetimeIndex(times), _offsets(text.where(text.str.contains(":"), "")))


def _day_first(parts: pd.DataFrame, options: ReadOptions) -> bool:
    if options.day_first is not None:
        return options.day_first
    first, second = parts[0].astype(int), parts[2].astype(int)
    if (first > 12).any() and (second > 12).any():
        odd = min(first > 12, second > 12, key=sum).idxmax()
        raise BadCell(odd, "has day and month in another order than other dates. Use YYYY-MM-DD")
    if (second > 12).any():
        return False
    if (first > 12).any() or (parts[1] == ".").all() or (first == second).all():
        return True
    raise BadCell(
        (first != second).idxmax(),
        f"may be day/month or month/day. For day/month, {options.advice(day_first=True)}. For "
        "month/day, set it to false",
    )


def _offsets(text: pd.Series | pd.Index) -> np.ndarray:
    """The seconds ahead of UTC that end some times of day."""
    if text.str.endswith("Z").all():
        return np.zeros(len(text))
    places, endings = pd.factorize(text.str[-6:], use_na_sentinel=False)
    seconds = np.full(len(endings), np.nan)
    for k, ending in enumerate(map(str, endings)):
        if zone := re.search(r"Z$|([+-])(\d\d):?(\d\d)?$", ending):
            size = 3600 * int(zone[2] or 0) + 60 * int(zone[3] or 0)
            seconds[k] = -size if zone[1] == "-" else size
    return seconds[places]

"""The regular time grid that a table's rows lie on.

Bars are neighbours when they are one usual spacing apart. Bars of a day or more may vary by a
fifth, for daylight saving and the lengths of months. A daily market that closes at weekends has
a grid of trading days, without its holidays.
The night between two sessions of shorter bars is a gap.
"""

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.panel.closures import holidays_among

DAY, ONE_DAY = 86400.0, np.timedelta64(1, "D")
UNITS = {"year": 365.25 * DAY, "month": 30.4375 * DAY, "week": 7 * DAY, "day": DAY}
UNITS |= {"hour": 3600.0, "minute": 60.0, "second": 1.0, "millisecond": 1e-3}


def steps(index: pd.Index) -> np.ndarray:
    """Each row's position on the grid of an ascending index: neighbours in time differ by one."""
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if not isinstance(index, pd.DatetimeIndex) and index.dtype.kind not in "iuf":
        raise InputError(
            "The index must hold times or whole numbers. Convert it with pandas.to_datetime."
        )
    if index.hasnans:
        raise InputError("The index has a missing time.")
    if len(index) < 2:
        return np.arange(len(index))
    if index.dtype.kind in "iu":
        offsets = index.to_numpy(dtype=np.int64) - int(index[0])
        return offsets // max(np.gcd.reduce(offsets), 1)
    spans = intervals(index)
    if 0 < spans.min() == spans.max():
        return np.arange(len(index))
    step = _usual(spans)
    months = round(step / UNITS["month"])
    if (
        isinstance(index, pd.DatetimeIndex)
        and months
        and abs(step / UNITS["month"] - months) < 0.04
    ):
        step = months * UNITS["month"]  # so that a gap of many months is counted rightly
    ratios = spans / step
    moves = np.rint(ratios).astype(np.int64)
    slack = 0.2 if step > 0.8 * DAY else 0.05
    moves[(moves < 2) & (np.abs(ratios - 1) > slack)] = 2  # a row off the grid has no neighbour
    if week := trading_week(index):
        days, mask = week
        due = np.arange(days[0], days[-1] + ONE_DAY)
        due = due[np.is_busday(due, mask)]
        holidays = due[holidays_among(due, ~np.isin(due, days))]
        at = np.flatnonzero(ratios > 1.5)
        moves[at] = 1 + np.busday_count(days[at] + ONE_DAY, days[at + 1], mask, holidays)
    return np.concatenate([[0], moves.cumsum()])


def spacing(index: pd.Index) -> float:
    """The usual time from one row to the next, in seconds."""
    return _usual(intervals(index))


def closes_at_weekends(index: pd.Index) -> bool:
    """Whether the index holds the days of a market that does not trade all week."""
    return trading_week(index) is not None


def step_name(index: pd.Index) -> str:
    """The length of a bar in words, such as "hour" or "5 minutes"."""
    if not isinstance(index, pd.DatetimeIndex) or len(index) < 2:
        return "step"
    step = spacing(index)
    for unit, size in UNITS.items():
        count = round(step / size)
        if count and abs(step / size - count) < (0.04 if size > 7 * DAY else 0.02):
            return unit if count == 1 else f"{count} {unit}s"
    return f"{step:g} seconds"


def check_same_bars(step: str, later: pd.Index) -> None:
    """Refuse later times whose bars are not the `step_name` of those that a model was fitted to."""
    if len({step, later_step := step_name(later)} - {"step"}) > 1:
        raise InputError(f"The fit's bar is {step}, but that of later_returns is {later_step}.")


def intervals(index: pd.Index) -> np.ndarray:
    """From each row to the next: in seconds, if the index holds times."""
    if isinstance(index, pd.DatetimeIndex):
        return np.diff(index.asi8) / (np.timedelta64(1, "s") / np.timedelta64(1, index.unit))
    return np.diff(index)


def _usual(spans: np.ndarray) -> float:
    """The shortest span that is common, so that neither gaps nor a few stray rows decide it."""
    short = np.partition(spans, len(spans) // 10)[len(spans) // 10]
    if short <= 0:
        raise InputError("The index must ascend, with each time once.")
    near = spans[(spans >= short) & (spans < 1.2 * short)]
    return float(np.partition(near, len(near) // 2)[len(near) // 2])


def trading_week(index: pd.Index) -> tuple[np.ndarray, np.ndarray] | None:
    """The dates of daily rows and the days of the week that are traded, if some are not."""
    if not isinstance(index, pd.DatetimeIndex) or len(index) < 2:
        return None
    if abs(_usual(spans := intervals(index)) / DAY - 1) > 0.05:
        return None
    first = index[0].tz_localize(None).to_datetime64().astype("M8[D]")
    days = first + np.rint(np.r_[0, spans.cumsum()] / DAY).astype(int) * ONE_DAY
    counts = np.bincount((days.astype(int) + 3) % 7, minlength=7)  # from Monday
    closed = np.flatnonzero(counts <= counts.max() // 10).tolist()
    if closed == [4, 5] and index[0].hour > 9:  # midnight far east is the day before in UTC
        days, closed = days + ONE_DAY, [5, 6]
    weeks_needed = {(5, 6): 1, (4, 5): 1, (4, 5, 6): 4, (5,): 8, (6,): 8}
    if counts.max() >= weeks_needed.get(tuple(closed), np.inf):
        return days, ~np.isin(np.arange(7), closed)
    return None


def bar_length(interval: str) -> pd.Timedelta:
    """The length of a bar that is written as exchanges do: 1s, 5m, 4h, 1d, 1w or 1mo."""
    units = {"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week", "mo": "month"}
    count = interval.rstrip("smhdwo")
    return pd.Timedelta(seconds=int(count) * UNITS[units[interval.removeprefix(count)]])

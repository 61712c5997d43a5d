"""Choosing a study's bars: its period, and their length."""

import re

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.panel.grid import DAY, bar_length, intervals, spacing, step_name, steps

INTERVAL = r"[1-9]\d{0,3}[smhd]|1w|(1|3|12)mo"
PERIODS = {"1w": "W", "1mo": "M", "3mo": "Q", "12mo": "Y"}
STRETCH = 20  # rows that show a bar's length


def within(table: pd.DataFrame, start: str | None, end: str | None) -> pd.DataFrame:
    """The rows from `start` to `end`. An end that is a date includes its whole day."""
    if not start and not end:
        return table
    _need_times(table, "A start or an end")
    try:
        part = table.loc[start:end]  # type: ignore[misc]
    except (TypeError, ValueError):
        raise InputError(
            f"The period from {start} to {end} has a date that does not exist."
        ) from None
    if len(part) < 2:
        raise InputError(
            f"The period from {start or 'the start'} to {end or 'the end'} has no returns: the "
            f"data runs from {table.index[0]:%F} to {table.index[-1]:%F}."
        )
    return part


def check_length(table: pd.DataFrame, interval: str | None) -> list[str]:
    """Refuse bars whose length changes, and ticks. If that costs little, return a warning."""
    times = table.index[table.notna().any(axis=1)]
    if not isinstance(times, pd.DatetimeIndex) or len(times) <= STRETCH:
        return []
    spans = intervals(times)
    stretches = spans[: len(spans) // STRETCH * STRETCH].reshape(-1, STRETCH)
    lengths = stretches.min(axis=1)
    even = np.flatnonzero((stretches < 1.2 * lengths[:, None]).mean(axis=1) >= 0.7)
    longest = lengths[even].max(initial=0)
    if interval and _length(interval).total_seconds() > 0.8 * longest:
        return []
    if len(changes := np.flatnonzero(np.abs(np.diff(np.log(lengths[even]))) > np.log(1.5))):
        before, after = even[changes[0] + np.array([0, 1])]
        old, new = (step_name(times[k * STRETCH :][: STRETCH + 1]) for k in (before, after))
        later = np.abs(np.log(spans[before * STRETCH :] / lengths[after])) < np.log(1.2)
        time = times[before * STRETCH + later.argmax()]
        problem = (
            f"The bar's length changes from {old} to {new} at {time:%Y-%m-%d %H:%M}, and returns "
            "are taken at one length only. Choose a part with screen.start or screen.end, or set "
            "screen.resample to the longest bars."
        )
        other = even[np.abs(np.log(lengths[even] / spacing(table.index))) > np.log(1.5)]
        cost = max(len(other) / len(stretches), stretches[other].sum() / spans.sum())
        grave = cost > 0.1
    elif not interval and (share := np.mean(np.diff(steps(times)) == 1)) < 0.5:
        problem = (
            f"The times are irregular, as those of ticks are: only {share:.0%} of the rows lie one "
            "bar after the row before. Set screen.resample, such as 1m, to take each bar's last "
            "price."
        )
        grave = share < 0.2
    else:
        return []
    if grave:
        raise InputError(problem)
    return [problem]


def last_ticks(table: pd.DataFrame) -> pd.DataFrame:
    """Of several prices at one time, the last."""
    return table if table.index.is_unique else table.groupby(level=0).last()


def resample(table: pd.DataFrame, interval: str | None, prices: bool) -> pd.DataFrame:
    """Longer bars, stamped at their start: the last price in each, or the sum of its returns."""
    if not interval:
        return table
    if prices:
        return table.where(table > 0).groupby(starts(table, interval)).last()
    groups = table.groupby(starts(table, interval))
    sizes = groups.size().to_numpy()[:, None]
    return groups.sum().where((groups.count() == sizes) & (sizes >= 0.8 * np.median(sizes)))


def starts(table: pd.DataFrame, interval: str) -> pd.DatetimeIndex:
    """For each row, the start of the longer bar that it falls in."""
    _need_times(table, "screen.resample")
    times, length = table.index, _length(interval)
    if length.total_seconds() < 0.8 * spacing(times):
        raise InputError(
            f"screen.resample is {interval}, which is shorter than the data's bars "
            f"({step_name(times)})."
        )
    if period := PERIODS.get(interval):
        return times.tz_localize(None).to_period(period).start_time.tz_localize(times.tz)
    return times.floor(length)


def traded_value(prices: pd.DataFrame, volumes: pd.DataFrame | None) -> pd.Series:
    """Each series' median, over its days, of the day's volume times price."""
    if volumes is None or not isinstance(prices.index, pd.DatetimeIndex) or len(prices) < 2:
        return pd.Series(np.nan, prices.columns, name="traded")
    value = prices.where(prices > 0) * volumes.reindex_like(prices)
    daily = value.groupby(prices.index.normalize()).sum(min_count=1).median()
    return (daily / max(1, round(spacing(prices.index) / DAY))).rename("traded")


def _length(interval: str) -> pd.Timedelta:
    if not re.fullmatch(INTERVAL, str(interval)):
        raise InputError(
            f"screen.resample must be like 5m, 4h, 1d, 1w, 1mo, 3mo or 12mo, not {interval!r}."
        )
    return bar_length(interval)


def _need_times(table: pd.DataFrame, what: str) -> None:
    if not isinstance(table.index, pd.DatetimeIndex) or len(table) < 2:
        raise InputError(f"{what} needs data with a column of times.")

"""Choosing a study's bars: its period, their length, and the days that its market trades."""

import re

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.panel.grid import DAY, bar_length, closes_at_weekends, spacing, step_name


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


def trading_days(table: pd.DataFrame, prices: bool) -> pd.DataFrame:
    """Without the blank or repeated rows that a weekday market's file has for closed days."""
    if not isinstance(table.index, pd.DatetimeIndex) or step_name(table.index) != "day":
        return table
    change = table - table.ffill().shift() if prices else table
    moved = (table.notna() & (change != 0)).sum(axis=1)
    listed = (table.ffill().notna() & table.bfill().notna()).sum(axis=1)
    traded = (2 * moved > listed).to_numpy()
    if closes_at_weekends(table.index[traded]) and not closes_at_weekends(table.index):
        return table[traded]
    return table[table.notna().any(axis=1)] if closes_at_weekends(table.index) else table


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
    if not re.fullmatch(r"[1-9]\d{0,3}[smhd]|1w|1mo", str(interval)):
        raise InputError(f"screen.resample must be like 5m, 4h, 1d, 1w or 1mo, not {interval!r}.")
    times, length = table.index, bar_length(interval)
    if length.total_seconds() < 0.8 * spacing(times):
        raise InputError(
            f"screen.resample is {interval}, which is shorter than the data's bars "
            f"({step_name(times)})."
        )
    if period := {"1w": "W", "1mo": "M"}.get(interval):
        return times.tz_localize(None).to_period(period).start_time.tz_localize(times.tz)
    return times.floor(length)


def traded_value(prices: pd.DataFrame, volumes: pd.DataFrame | None) -> pd.Series:
    """Each series' median, over its days, of the day's volume times price."""
    if volumes is None or not isinstance(prices.index, pd.DatetimeIndex) or len(prices) < 2:
        return pd.Series(np.nan, prices.columns, name="traded")
    value = prices.where(prices > 0) * volumes.reindex_like(prices)
    daily = value.groupby(prices.index.normalize()).sum(min_count=1).median()
    return (daily / max(1, round(spacing(prices.index) / DAY))).rename("traded")


def _need_times(table: pd.DataFrame, what: str) -> None:
    if not isinstance(table.index, pd.DatetimeIndex) or len(table) < 2:
        raise InputError(f"{what} needs data with a column of times.")

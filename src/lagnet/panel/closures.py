"""The days on which exchanges close, from the `holidays` package."""

import warnings
from functools import lru_cache

import numpy as np

MAIN = ["XNYS", "XLON", "XECB", "XETR"]  # New York, London, the euro area and Frankfurt
MOST = 0.8  # the share of a calendar's holidays on which a market that keeps it must be shut


def holiday_table(days: np.ndarray) -> np.ndarray:
    """Whether each day is a holiday, as day x calendar. The calendars of `MAIN` come first."""
    first, last = days[[0, -1]].astype("M8[Y]")
    start = first.astype("M8[D]")
    return _table(start, (last + np.timedelta64(1, "Y")).astype("M8[D]"))[
        (days - start).astype(int)
    ]


def day_of_year(days: np.ndarray) -> np.ndarray:
    """A number under 372 that is the same for a date in every year."""
    months = days.astype("M8[M]")
    return months.astype(int) % 12 * 31 + (days - months).astype(int)


def holidays_among(days: np.ndarray, shut: np.ndarray) -> np.ndarray:
    """Which of a market's weekdays were holidays, given those on which it was `shut`.

    They are the holidays of `MAIN`, those of any exchange whose calendar the market kept, in that
    year or throughout, and the dates on which it was shut in every year, and at least three times.
    """
    if not shut.any():
        return shut
    table, dates = holiday_table(days), day_of_year(days)
    _, starts, year = np.unique(days.astype("M8[Y]"), return_index=True, return_inverse=True)
    met = table & shut[:, None]
    begun = met & ~np.r_[False, shut[:-1]][:, None]  # one long gap is no proof of a calendar
    counts = np.add.reduceat(np.stack([table, met, begun]), starts, axis=1, dtype=int)
    kept = _proven(*counts) | _proven(*counts.sum(axis=1))
    kept[:, : len(MAIN)] = True
    yearly = np.bincount(dates, shut) >= np.maximum(np.bincount(dates), 3)
    return shut & ((table & kept[year]).any(axis=1) | yearly[dates])


def _proven(due: np.ndarray, met: np.ndarray, closures: np.ndarray) -> np.ndarray:
    return (closures >= 3) & (met >= MOST * due)


@lru_cache(maxsize=8)
def _table(start: np.datetime64, stop: np.datetime64) -> np.ndarray:
    import holidays  # only daily data with a missing weekday pays for its import

    days = np.arange(start, stop)
    years = range(int(str(start)[:4]), int(str(days[-1])[:4]) + 1)
    markets = dict.fromkeys([*MAIN, *holidays.list_supported_financial(include_aliases=False)])
    with warnings.catch_warnings(action="ignore"):  # some calendars warn of years that they lack
        found = [[*holidays.financial_holidays(market, years=years)] for market in markets]
    return np.column_stack([np.isin(days, np.array(dates, "M8[D]")) for dates in found])

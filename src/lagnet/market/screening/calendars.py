"""The days that series with different calendars share, such as coins and shares.

A calendar is a recurring closure: days of the week, and holidays. A listing, a halt or a missing
cell is a gap in one series, and costs the others nothing.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from lagnet.market.screening.kinds import holds_levels
from lagnet.panel.closures import MAIN, MOST, day_of_year, holiday_table
from lagnet.panel.grid import step_name, steps, trading_week

LONGEST_CLOSURE = 10  # days; a longer absence is a halt


def on_shared_days(
    table: pd.DataFrame, prices: bool, ignored: Collection[str] = ()
) -> tuple[pd.DataFrame, int]:
    """Daily prices or returns without the days on which a market is closed, and the days lost.

    A closed day may be blank or repeat the last price. The returns of a day that is given up are
    added to those of the next shared day. The `ignored` series have no say.
    """
    if not isinstance(table.index, pd.DatetimeIndex) or step_name(table.index) != "day":
        return table, 0
    known = table.where(table > 0) if prices else table
    change = known - known.ffill().shift() if prices else known
    voting = ~table.columns.isin(ignored)
    present = known.notna().to_numpy()
    moved = present & (change != 0).to_numpy()
    weekday = table.index.day_of_week.to_numpy()

    closed = np.zeros_like(present)
    shared = np.ones(len(table), bool)
    for active in present, moved:
        rests, regular = _weekly_rest(active, weekday)
        closed |= rests[weekday]
        due = (rests & regular & voting)[weekday]
        shared &= ~due.any(axis=1) | (2 * (due & active).sum(axis=1) > due.sum(axis=1))
    shared &= (present if trading_week(table.index) else moved)[:, voting].any(axis=1)
    if not (week := trading_week(table.index[shared])):
        return table, 0

    holidays = _holidays(present[shared], moved[shared], week[0])
    closed[shared] |= holidays
    closed[~moved[:, voting].any(axis=1)] = True
    shared[shared] = ~_bridged(table.index[shared], np.asarray(holidays[:, voting].any(axis=1)))
    lost = int(moved[:, voting][~shared].any(axis=1).sum())
    if prices or not lost or holds_levels(table):
        return table[shared], lost
    values = table.mask(closed & ~present & ~shared[:, None], 0).to_numpy()
    ends = np.flatnonzero(shared) + 1
    sums = np.add.reduceat(values[: ends[-1]], np.r_[0, ends[:-1]])
    return pd.DataFrame(sums, table.index[shared], table.columns), lost


def _weekly_rest(active: np.ndarray, weekday: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each series' days of rest, as weekday x series, and whether its history proves them."""
    by_day = np.equal.outer(np.arange(7), weekday).astype(np.float32)
    counts, possible = by_day @ active, by_day @ _alive(active)
    weeks = counts.max(axis=0)
    rests = (counts <= weeks // 10) & (np.arange(7) >= 4)[:, None]  # Friday to Sunday
    steady = (counts * ~rests).sum(axis=0) >= 0.75 * (possible * ~rests).sum(axis=0)
    return rests, steady & rests[5:].any(axis=0) & (weeks * rests.sum(axis=0) >= 8)


def _alive(active: np.ndarray) -> np.ndarray:
    """Where a series is neither unlisted nor halted."""
    rows = np.arange(len(active))[:, None]
    last = np.maximum.accumulate(np.where(active, rows, -np.inf))
    following = np.minimum.accumulate(np.where(active, rows, np.inf)[::-1])[::-1]
    return following - last <= LONGEST_CLOSURE + 1


def _holidays(present: np.ndarray, moved: np.ndarray, days: np.ndarray) -> np.ndarray:
    """The cells in which a series stands still for a holiday of a calendar that it keeps."""
    alive = _alive(moved)
    if not (idle := alive & ~moved).any():
        return idle
    calendars = np.c_[holiday_table(days), np.eye(372, dtype=bool)[day_of_year(days)]]
    due, met, blank = (
        cells.T.astype(np.float32) @ calendars for cells in (alive, idle, alive & ~present)
    )
    elsewhere = (idle.sum(axis=0)[:, None] - met + 1) / (alive.sum(axis=0)[:, None] + 1)
    keeps = (met >= MOST * due) & (elsewhere < 0.1) & (met * np.log10(elsewhere) < -7)
    # A blank on a holiday of a main exchange needs less proof, since a short sample has few.
    main = np.s_[:, : len(MAIN)]
    seldom = ((alive & ~present).sum(axis=0)[:, None] - blank) < 0.05 * alive.sum(axis=0)[:, None]
    keeps[main] |= ((blank >= MOST * due) & (blank > 0) & seldom)[main]
    repeats = 2 * (blank * keeps).sum(axis=1) < (met * keeps).sum(axis=1)  # or else it is blank
    return idle & (repeats | ~present) & (calendars @ keeps.T.astype(np.float32) > 0)


def _bridged(index: pd.Index, dropped: np.ndarray) -> np.ndarray:
    """Those of the `dropped` rows that the time grid takes for holidays, and not for gaps."""
    if not dropped.any() or dropped.all():
        return np.zeros_like(dropped)
    neighbours = np.r_[True, np.diff(steps(index[~dropped])) == 1, True]
    return dropped & neighbours[np.cumsum(~dropped)]

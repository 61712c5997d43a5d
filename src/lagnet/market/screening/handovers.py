"""Tickers that pass to another coin, as LUNA did in May 2022. Each coin is a series of its own.

A redenomination also ends a halt with a jump. But its halt lasts days, its jump is close to a
power of ten, and the coin was in ordinary health before it.
"""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.io.tickers import find_series

JUMP, COLLAPSE = np.log([3, 100])  # the least jump, and the fall within a month that ends a coin
SHORT_HALT, LONG_HALT, MONTH = (pd.Timedelta(days=days) for days in (2, 14, 30))
NEAR_TEN = 0.25  # how far a redenomination's log jump may lie from a power of ten
FEWEST_MOVES = 5  # of the earlier coin. A price that was filled backwards has none


class Handover(NamedTuple):
    ticker: str
    time: Any  # of the new coin's first bar
    series: str  # the new coin's name, such as LUNA-2


def find_handovers(
    table: pd.DataFrame, prices: bool, stated: Mapping[str, Sequence[Any]] | None
) -> list[Handover]:
    """The `stated` times for the tickers that it names, and what prices show for the others."""
    rows = _found(table) if prices and isinstance(table.index, pd.DatetimeIndex) else {}
    for name, times in (stated or {}).items():
        for ticker in find_series([name], table.columns, "screen.handovers"):
            rows[ticker] = _stated(table[ticker], times)
    names, found = {*table.columns}, []
    for ticker, starts in rows.items():
        for row in starts:
            names.add(name := next(n for k in count(2) if (n := f"{ticker}-{k}") not in names))
            found.append(Handover(ticker, table.index[row], name))
    return found


def split(table: pd.DataFrame, handovers: Sequence[Handover]) -> pd.DataFrame:
    """The table with each new coin in a column of its own, after that of the coin before it."""
    latest: dict[str, str] = {}
    for ticker, time, series in handovers:
        if (earlier := latest.get(ticker, ticker)) in table:
            values, before = table[earlier], table.index < time
            old = values.where(before)
            last_move = old.where(old != old.ffill().shift())  # a halt may be filled with it
            both = old.where(last_move.bfill().notna()), values.mask(before).rename(series)
            at, latest[ticker] = [*table].index(earlier), series
            parts = [table.iloc[:, :at], *both, table.iloc[:, at + 1 :]]
            table = pd.concat(parts, axis=1).rename_axis(columns=table.columns.name)
    return table


def _stated(values: pd.Series, times: Sequence[Any]) -> list[int]:
    """The rows of the series' first values from each time on, where it also has earlier ones."""
    known = np.flatnonzero(values.notna())
    try:
        earlier = {
            int((values.index[known] < time).sum())
            for time in (times if pd.api.types.is_list_like(times) else [times])
        }
    except (TypeError, ValueError):
        raise InputError(f"screen.handovers gives {times} for {values.name}: no time.") from None
    return [known[k] for k in sorted(earlier) if 0 < k < len(known)]


def _found(prices: pd.DataFrame) -> dict[str, list[int]]:
    values, times = prices.to_numpy(), prices.index
    priced = (values > 0) & (values < np.inf)
    clock = priced.any(axis=1).cumsum()  # it stops while the whole market is shut
    found: dict[str, list[int]] = {}
    for k, ticker in enumerate(prices):
        rows = np.flatnonzero(priced[:, k])
        logs = np.log(values[rows, k])
        moved = np.diff(logs, prepend=np.nan) != 0  # a halt may be filled with the last price
        rows, logs = rows[moved], logs[moved]
        sizes, bars = np.abs(np.diff(logs)), np.diff(clock[rows])
        for at in np.flatnonzero((sizes > JUMP) & (bars > 1)):
            if at < FEWEST_MOVES:
                continue
            last, halt = times[rows[at]], times[rows[at + 1]] - times[rows[at]]
            fall = logs[rows.searchsorted(times.searchsorted(last - MONTH)) : at + 1].max()
            collapsed = fall - logs[at] > COLLAPSE and logs[at + 1] > logs[at] and halt > SHORT_HALT
            # Six median moves are four standard deviations of what the halt could have hidden.
            unrelated = sizes[at] > 6 * np.median(sizes) * bars[at] ** 0.5
            off_ten = abs(sizes[at] - np.log(10) * round(sizes[at] / np.log(10)))
            if collapsed or (halt > LONG_HALT and unrelated and off_ten > NEAR_TEN):
                found.setdefault(ticker, []).append(rows[at + 1])
    return found

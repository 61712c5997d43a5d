"""Which large moves of a price are no moves of the market, and which are in doubt.

Size alone proves nothing: coins do quadruple in an hour, and shares do halve in a day. A move is
refuted only by evidence. All sizes here are those of log returns.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.panel.grid import closes_at_weekends, step_name, steps

SPIKE, SPLIT, DOUBLING = np.log([1.25, 1.45, 1.8])  # least sizes; SPLIT admits three for two
NEIGHBOURS = 10  # the moves, or bars, on either side that show what is usual
HISTORY = 100  # the earlier moves that show how often a price stands still
HEAVY, SURGE = 3, 10  # multiples of the usual volume that protect a move, and that confirm it
BAD_TICK = "spike that reverses exactly"


@dataclass(frozen=True)
class Moves:
    """Large moves, one entry each. A move runs from a series' last price to its next other one."""

    row: np.ndarray
    column: np.ndarray
    move: np.ndarray
    earlier: np.ndarray  # move x neighbour, nearest first, NaN beyond the series' ends
    later: np.ndarray
    usual: np.ndarray  # the median size of all its series' moves
    next_row: np.ndarray  # where its series moves next
    halted: np.ndarray  # whether its series was idle before it, as it seldom is


class Verdict(NamedTuple):
    row: int
    column: int
    move: float
    next_row: int  # the price of a `BAD_TICK` is wrong until this row
    fault: str  # the evidence against the move, or nothing if it is only in doubt


def judge(
    logs: pd.DataFrame, opens: pd.DataFrame | None, volumes: pd.DataFrame | None
) -> list[Verdict]:
    """The refuted and the doubtful moves of log prices."""
    if (moves := _large_moves(logs.to_numpy())) is None:
        return []
    size = np.abs(moves.move)
    before, after = (_median(np.abs(side)) for side in (moves.earlier, moves.later))
    before = np.fmax(before, moves.usual)
    calm = np.fmax(before, after)
    unstirred = ~(after > 4 * before)  # after real news, a market is wild for a while
    beside = np.fmax(np.abs(moves.earlier[:, 0]), np.abs(moves.later[:, 0]))
    # A change of unit is one step, with ordinary moves beside it.
    apart = unstirred & ~(beside > np.fmin(size / 4, 20 * before))
    alone = apart & (size > SPLIT) & (size > 20 * calm)
    surge = _surge(moves, logs, volumes)
    heavy, ordinary = surge > HEAVY, surge <= np.where(size > DOUBLING, HEAVY, 1.5)
    at_open, within_bar = _opening(moves, logs, opens)

    evidence = {
        "jump after a halt": moves.halted & (size > SPLIT),
        BAD_TICK: _reverses(moves, before) & (size > 12 * calm) & unstirred & ~heavy,
        "jump by a power of ten": _is_power_of_ten(moves, before, after)
        & np.where(size < np.log(30), alone & ~heavy & ~within_bar, apart & (size > 10 * calm)),
        "jump between two bars": alone & at_open & ~heavy,
        "jump on ordinary volume": alone & ordinary & ~np.isnan(after),
    }
    fault = np.select([*evidence.values()], [*evidence], "")
    undone = np.fmin(*(np.abs(moves.move + side[:, 0]) for side in (moves.earlier, moves.later)))
    suspect = (size > DOUBLING) | ((size > SPLIT) & (undone < size / 10))
    doubtful = (alone | (suspect & (size > 10 * calm))) & ~(surge > SURGE)
    cell = moves.column * len(logs)
    ends_spike = np.isin(cell + moves.row, (cell + moves.next_row)[fault == BAD_TICK])
    told = ((fault != "") | doubtful) & ~ends_spike
    fields = moves.row, moves.column, moves.move, moves.next_row, fault
    return [*map(Verdict, *(field[told].tolist() for field in fields))]


def _reverses(moves: Moves, before: np.ndarray) -> np.ndarray:
    """Whether the next move leaves no more of each than ordinary bars would.

    Real pumps of a third do fall back by nine tenths, so small moves must be more exact.
    """
    size = np.abs(moves.move)
    most = size * np.interp(size, [SPIKE, SPLIT, DOUBLING], [0.01, 0.03, 0.08])
    left = np.abs(moves.move + moves.later[:, 0])
    build_up = (moves.earlier[:, 0] * np.sign(moves.move)) > size / 4
    return (left <= np.minimum(most, np.maximum(6 * before, 0.03 * size))) & ~build_up


def _is_power_of_ten(moves: Moves, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Up to the market's own move in that bar. Coins do crash a hundredfold, but do not so rise."""
    size, tenfold = np.abs(moves.move), np.log(10)
    most = np.select([moves.move > np.log(30), np.isnan(after)], [0.4, 0.03], 0.15)
    off = np.abs(size - tenfold * np.maximum(np.rint(size / tenfold), 1))
    return off <= np.minimum(5 * before, most)


def _large_moves(logs: np.ndarray) -> Moves | None:
    clock = np.cumsum(~np.isnan(logs).all(axis=1))  # it stops while the whole market is shut
    parts = []
    for column, series in enumerate(logs.T):
        changes = np.diff(series[known := ~np.isnan(series)])
        if len(changes) and max(changes.max(), -changes.min()) > SPIKE:
            parts.append(_of_series(column, np.flatnonzero(known), changes, clock))
    return Moves(*map(np.concatenate, zip(*parts, strict=True))) if parts else None


def _of_series(
    column: int, priced: np.ndarray, changes: np.ndarray, clock: np.ndarray
) -> tuple[np.ndarray, ...]:
    """The fields of `Moves` for one series, which has prices at the rows `priced`."""
    moving = np.flatnonzero(changes)
    moves, rows = changes[moving], priced[moving + 1]
    sizes = np.abs(moves)
    usual = np.partition(sizes, (len(sizes) - 1) // 2)[(len(sizes) - 1) // 2]
    at = np.flatnonzero(sizes > max(SPIKE, 5 * usual))
    padded = np.concatenate([np.full(NEIGHBOURS, np.nan), moves, np.full(NEIGHBOURS, np.nan)])
    centre, reach = at[:, None] + NEIGHBOURS, np.arange(1, NEIGHBOURS + 1)

    idle = np.diff(clock[rows], prepend=clock[priced[0]]) - 1  # bars still or empty before a move
    pauses = np.concatenate([[0], np.cumsum(idle > 0)])
    since = np.maximum(at - HISTORY, 0)
    often = (pauses[at] - pauses[since] + 0.5) / (at - since + 1)
    absent = clock[rows[at]] - clock[priced[moving[at]]] > 1
    as_long = len(idle) - np.sort(idle).searchsorted(idle[at])  # many, if it is a night or weekend
    halted = (absent | (often ** idle[at] < 1e-4)) & (as_long <= 3 + len(idle) // 500)
    return (
        rows[at],
        np.full(len(at), column),
        moves[at],
        padded[centre - reach],
        padded[centre + reach],
        np.full(len(at), usual),
        rows.take(at + 1, mode="clip"),
        halted,
    )


def _surge(moves: Moves, logs: pd.DataFrame, volumes: pd.DataFrame | None) -> np.ndarray:
    """Trading at each move or the next bar, as a multiple of that before. NaN if it is unknown.

    It is the lesser of the multiples in units and in money, since a split multiplies the units.
    """
    if volumes is None:
        return np.full(len(moves.row), np.nan)
    near = _around(moves, logs, volumes, "volumes", np.arange(-NEIGHBOURS, 2))
    usual, traded = _median(near[:, :-2]), np.maximum(near[:, -2], np.nan_to_num(near[:, -1]))
    varies = np.fmax.reduce(near, axis=1) > np.fmin.reduce(near, axis=1)  # else it is a filler
    in_units = traded / np.where(varies & (usual > 0), usual, np.nan)
    return in_units * np.exp(np.minimum(moves.move, 0))


def _opening(
    moves: Moves, logs: pd.DataFrame, opens: pd.DataFrame | None
) -> tuple[np.ndarray, np.ndarray]:
    """Which moves the open shows to be changes of unit, and which were traded within their bar."""
    if opens is None:
        return np.zeros(len(moves.row), bool), np.zeros(len(moves.row), bool)
    span = np.arange(-NEIGHBOURS, 1)
    opened = _around(moves, logs, opens, "opens", span)
    closed = _around(moves, logs, logs, "prices", span - 1)
    gaps = np.abs(np.log(np.where(opened > 0, opened, np.nan)) - closed)
    gap, usual_gap, size = gaps[:, -1], _median(gaps[:, :-1]), np.abs(moves.move)
    # Where a market shuts, news moves the open too. Only a ratio such as 2 or 3/2 is then a split.
    shuts = closes_at_weekends(logs.index) or step_name(logs.index) in ("week", "month", "step")
    adjacent = np.diff(steps(logs.index))[moves.row - 1] == 1
    ratio = np.maximum(np.rint(2 * np.exp(gap)), 3) / 2
    split = np.abs(gap - np.log(ratio)) <= np.minimum(0.01, 1e-3 + 4 * usual_gap)
    telling = usual_gap < 0.7 * _median(np.abs(np.diff(closed)))  # not a copy of its own close
    at_open = telling & (gap > 0.8 * size) & (split | (adjacent & (not shuts)))
    return at_open, gap < 0.2 * size


def _around(
    moves: Moves, logs: pd.DataFrame, table: pd.DataFrame, what: str, offsets: np.ndarray
) -> np.ndarray:
    """A table's values at some bars from each move, as move x offset, matched by their labels."""
    rows, columns = table.index.get_indexer(logs.index), table.columns.get_indexer(logs.columns)
    if rows.max() < 0 or columns.max() < 0:
        raise InputError(f"{what} must have the times and the series' names of the prices.")
    at = moves.row[:, None] + offsets
    rows = np.where((at >= 0) & (at < len(logs)), rows.take(at, mode="clip"), -1)
    columns = columns[moves.column, None]
    return np.where((rows >= 0) & (columns >= 0), table.to_numpy(float)[rows, columns], np.nan)


def _median(values: np.ndarray) -> np.ndarray:
    """Of each row's known values, and NaN if it has none."""
    ordered, count = np.sort(values), np.count_nonzero(~np.isnan(values), axis=1)
    each = np.arange(len(values))
    return (ordered[each, (count - 1) // 2] + ordered[each, count // 2]) / 2

"""Faults in prices and returns: the cells that are not believed, and the moves left in doubt."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.io.tickers import find_series
from lagnet.market.screening.moves import BAD_TICK, judge
from lagnet.panel.grid import steps

SHORTEST_FREEZE = 10  # bars
MOST_NAMED = 8  # doubtful moves in a warning
FROZEN, CHOSEN = "frozen price", "move that the settings drop"
Chosen = Mapping[Any, Sequence[Any]]  # by series, the times of some of its moves


@dataclass(frozen=True)
class Cleaned:
    values: pd.DataFrame  # log prices or returns, NaN where they are not believed
    breaks: np.ndarray  # the cells of prices that cannot be compared with the price before
    faults: dict[str, np.ndarray]  # the cells of either sort, by kind of fault
    doubtful: pd.DataFrame  # the moves that stay in doubt: coin, time and log_return, largest first


def clean_prices(
    prices: pd.DataFrame,
    drop_faults: bool,
    chosen: np.ndarray,
    opens: pd.DataFrame | None,
    volumes: pd.DataFrame | None,
) -> Cleaned:
    """Log prices without their faults. `chosen` marks the moves that the user drops."""
    values = prices.to_numpy(float, na_value=np.nan)
    unusable = values <= 0
    cells = np.full(values.shape, np.nan, order="F")
    np.log(values, out=cells, where=~unusable & (values < np.inf))
    logs = pd.DataFrame(cells, prices.index, prices.columns, copy=False)
    faults, breaks = {"zero or negative price": unusable, CHOSEN: chosen}, chosen.copy("F")
    doubtful = []
    if drop_faults:
        moves, returns = judge(logs, opens, volumes), differences(logs).to_numpy()
        faults[FROZEN] = frozen(returns)
        kinds = sorted({move.fault for move in moves} - {""})
        faults |= {kind: np.zeros(cells.shape, bool) for kind in kinds}
        cells[faults[FROZEN] & (returns == 0)] = np.nan
        for row, column, move, next_row, fault in moves:
            if fault == BAD_TICK:
                faults[fault][row:next_row, column], cells[row:next_row, column] = True, np.nan
            elif fault:
                faults[fault][row, column] = breaks[row, column] = True
            elif not chosen[row, column]:
                doubtful.append((prices.columns[column], prices.index[row], move))
    return Cleaned(logs, breaks, faults, _by_size(doubtful))


def clean_returns(returns: pd.DataFrame, drop_faults: bool, chosen: np.ndarray) -> Cleaned:
    """Returns without their frozen stretches, and without the moves that the user drops."""
    faults = {CHOSEN: chosen} | ({FROZEN: frozen(returns.to_numpy())} if drop_faults else {})
    believed = returns.mask(np.logical_or.reduce([*faults.values()]))
    return Cleaned(believed, np.zeros_like(chosen), faults, _by_size([]))


def differences(logs: pd.DataFrame, breaks: np.ndarray | None = None) -> pd.DataFrame:
    """The changes of log prices between neighbouring bars, NaN at gaps and `breaks`."""
    values = logs.to_numpy()
    changes = np.empty_like(values)
    np.subtract(values[1:], values[:-1], out=changes[1:])
    changes[np.diff(steps(logs.index), prepend=-2) != 1] = np.nan
    if breaks is not None:
        changes[breaks] = np.nan
    return pd.DataFrame(changes, logs.index, logs.columns, copy=False)


def frozen(returns: np.ndarray) -> np.ndarray:
    """Where a price stands still for far longer than is usual for it, and the move that ends that.

    If a share p of a coin's moves are followed by a still bar, a run of -60 / ln p is too long.
    """
    found = np.zeros_like(returns, bool)
    for k in np.flatnonzero(np.count_nonzero(returns == 0, axis=0) >= SHORTEST_FREEZE):
        rows = np.flatnonzero(~np.isnan(returns[:, k]))
        still = returns[rows, k] == 0
        if still.all():  # a constant series is no fault of a few bars
            continue
        starts, stops = np.flatnonzero(np.diff(still, prepend=False, append=False)).reshape(-1, 2).T
        share = np.clip((len(starts) - 1) / np.count_nonzero(~still), 1e-9, 0.9)
        long = stops - starts >= max(SHORTEST_FREEZE, -60 / np.log(share))
        for start, stop in zip(starts[long], stops[long], strict=True):
            found[rows[start] : rows[stop - 1] + 2, k] = True
    return found & ~np.isnan(returns)


def chosen_cells(table: pd.DataFrame, drop_moves: Chosen | None) -> pd.DataFrame:
    """True at the moves that `drop_moves` names."""
    cells = np.zeros(table.shape, bool, order="F")
    for coin, times in (drop_moves or {}).items():
        columns = table.columns.get_indexer(find_series([coin], table.columns, "screen.drop_moves"))
        for time in times if pd.api.types.is_list_like(times) else [times]:
            try:
                row = table.index.get_loc(_label(time, table.index))
                known = any(pd.notna(table.iat[row, column]) for column in columns)
            except (KeyError, ValueError, TypeError):
                known = False
            if not known:
                raise InputError(
                    f"screen.drop_moves names {coin} at {time}, but the data has no such bar. Give "
                    "the series' name and the time of its own bar, before any resampling."
                )
            cells[row, columns] = True
    return pd.DataFrame(cells, table.index, table.columns, copy=False)


def carried(doubtful: pd.DataFrame, returns: pd.DataFrame) -> pd.DataFrame:
    """The doubtful moves that are among `returns`, and not lost in a gap."""
    if doubtful.empty:
        return doubtful
    places = returns.index.get_indexer(doubtful.time), returns.columns.get_indexer(doubtful.coin)
    return doubtful[~np.isnan(returns.to_numpy()[places])]


def warn_of(doubtful: pd.DataFrame) -> None:
    """Name the largest doubtful moves, with the value of `drop_moves` that removes them."""
    if doubtful.empty:
        return
    named, setting = [], dict[str, list[str]]()
    for coin, time, move in doubtful.head(MOST_NAMED).itertuples(index=False):
        setting.setdefault(str(coin), []).append(written := _written(time))
        named.append(f"{coin} {np.expm1(move):+,.0%} at {written}")
    rest = f" and {len(doubtful) - MOST_NAMED} smaller" if len(doubtful) > MOST_NAMED else ""
    logging.getLogger(__name__).warning(
        f"Kept as real, though a split or a wrong price could look the same: {', '.join(named)}"
        f"{rest}. To remove any, give it in screen.drop_moves (drop_moves= in Python): "
        + json.dumps(setting, ensure_ascii=False)
    )


def _by_size(moves: list[tuple[Any, Any, float]]) -> pd.DataFrame:
    moves = sorted(moves, key=lambda move: -abs(move[2]))
    return pd.DataFrame(moves, columns=["coin", "time", "log_return"])


def _written(time: Any) -> str:
    if not isinstance(time, pd.Timestamp):
        return str(time)
    return str(time.tz_localize(None)).removesuffix(":00").removesuffix(" 00:00")


def _label(time: Any, index: pd.Index) -> Any:
    """A time as `_written` gives it, or any other form of it, as a label of `index`."""
    if not isinstance(index, pd.DatetimeIndex):
        return float(time) if index.dtype.kind in "iuf" else time
    stamp = pd.Timestamp(time)
    return stamp if stamp.tz else stamp.tz_localize(index.tz)

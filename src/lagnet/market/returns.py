"""Log returns, and the faults in prices that must not become returns."""

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.market.grid import closes_at_weekends, steps

SHORTEST_FREEZE = 10  # bars
JUMP, SPLIT = np.log(3.5), np.log(1.8)
NEIGHBOURS = 5  # the bars on either side that show how calm the market was


def log_returns(prices: pd.DataFrame, drop_faults: bool = True) -> pd.DataFrame:
    """Log returns on the prices' own index, NaN where one would span a gap. Nothing is filled.

    A price of zero or less is a gap. With `drop_faults`, so are the returns that `frozen` and
    `jumps` find.
    """
    table = pd.DataFrame(prices).sort_index()
    if not table.index.is_unique:
        raise InputError(
            f"The prices repeat the times {listing(table.index[table.index.duplicated()])}."
        )
    if text := [name for name, dtype in table.dtypes.items() if dtype.kind not in "fiu"]:
        raise InputError(f"Not numeric: {listing(text)}. Times belong in the index.")
    values = table.to_numpy(float, na_value=np.nan)
    logs = np.log(values, out=np.full_like(values, np.nan), where=(values > 0) & (values < np.inf))
    logs[1:] = np.diff(logs, axis=0)
    logs[np.diff(steps(table.index), prepend=-2) != 1] = np.nan
    returns = pd.DataFrame(logs, table.index, table.columns, copy=False)
    if drop_faults:
        logs[frozen(returns) | jumps(returns)] = np.nan
    return returns


def frozen(returns: pd.DataFrame) -> np.ndarray:
    """Where a price stands still for far longer than is usual for it, and the move that ends that.

    If a share p of a coin's moves are followed by a still bar, a run of -60 / ln p is too long.
    """
    values = returns.to_numpy()
    found = np.zeros_like(values, bool)
    for k in np.flatnonzero(np.count_nonzero(values == 0, axis=0) >= SHORTEST_FREEZE):
        rows = np.flatnonzero(~np.isnan(values[:, k]))
        still = values[rows, k] == 0
        if still.all():  # a constant series is no fault of a few bars
            continue
        starts, stops = np.flatnonzero(np.diff(still, prepend=False, append=False)).reshape(-1, 2).T
        share = np.clip((len(starts) - 1) / np.count_nonzero(~still), 1e-9, 0.9)
        long = stops - starts >= max(SHORTEST_FREEZE, -60 / np.log(share))
        for start, stop in zip(starts[long], stops[long], strict=True):
            found[rows[start : stop + 1], k] = True
    return found


def jumps(returns: pd.DataFrame) -> np.ndarray:
    """Where a price changes its unit: a huge move among calm bars, or a split by a whole number.

    A crash is kept, since the bars beside it are wild too.
    """
    values = returns.to_numpy()
    found = np.zeros_like(values, bool)
    rows, columns = np.nonzero((values > SPLIT) | (values < -SPLIT))
    if not len(rows):
        return found
    sides = []
    for side in -1, 1:
        near = rows[:, None] + side * np.arange(1, NEIGHBOURS + 1)
        sizes = np.abs(values[near % len(values), columns[:, None]])
        sides.append(pd.DataFrame(sizes).where((near >= 0) & (near < len(values))).median(axis=1))
    calm, size = np.fmax(*sides).to_numpy(), np.abs(values[rows, columns])
    whole = np.abs(size - np.log(np.rint(np.exp(np.minimum(size, JUMP))))) <= 4 * calm
    standing_out = 12 if closes_at_weekends(returns.index) else 40  # coins do double in an hour
    found[rows, columns] = ((size > JUMP) & (size > 5 * calm)) | (
        whole & (size > standing_out * calm)
    )
    return found

"""Every public function on small, real-sized and large panels, in floors: `run.py sizes`.

It is left out of a run of everything, since it takes a quarter of an hour.
"""

from functools import partial

import numpy as np
import pandas as pd
from harness import Row, floor, megabytes, panel, seconds

import lagnet

SIZES = [(10, 8760), (171, 8760), (2610, 8760), (261, 87600), (261, 525600)]
METHODS = [
    "var",
    "correlation",
    "transfer_entropy",
    "weighted_var",
    "rank_var",
    "causation_entropy",
]


def tasks(returns):
    """Networks at every size. The rest stop short of a year of minutes."""
    hours = len(returns)
    for method in METHODS[: 3 if hours > 100_000 else None]:
        yield f"`network`, {method}", partial(lagnet.network, returns, method)
    if hours > 100_000:
        return
    prices, few = np.exp(returns.cumsum()), returns.iloc[:, :4]
    counts = pd.concat(
        {"up": (returns > 0.01).sum(axis=1), "down": (returns.abs() > 0.01).sum(axis=1)}, axis=1
    )
    yield "`log_returns`", partial(lagnet.log_returns, prices)
    yield (
        "`residualise`",
        partial(lagnet.residualise, returns, pd.Series(1.0, returns.columns), 720),
    )
    yield "`fit_var`", partial(lagnet.fit_var, returns)
    yield "`select_order`, 2 lags", partial(lagnet.select_order, returns, 2)
    yield "`search_var`, at most 300 coins", partial(lagnet.search_var, returns.iloc[:, :300])
    yield (
        "`fit_svar`, 4 coins, 200 draws",
        lambda: lagnet.fit_svar(lagnet.fit_var(few)).irf(10, 200),
    )
    yield "`fit_trawl`, 2 counts", partial(lagnet.fit_trawl, counts)


def rows():
    for coins, hours in SIZES:
        returns = panel(coins, hours)
        repeat = 3 if returns.size < 2e6 else 1
        base = floor(returns, repeat)
        for task, work in tasks(returns):
            ours = seconds(work, repeat)
            memory = megabytes(work) if "network" in task else None
            yield Row(f"{task}, {coins:,} x {hours:,}", ours, "X'X and X'Y", base, "", True, memory)

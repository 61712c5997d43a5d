"""The further estimators beside the floor, and the weighted VAR beside tigramite's PCMCI.

tigramite is under the GPL and is no dependency. Install it elsewhere and put it on PYTHONPATH.
"""

import sys
import time
from functools import partial

import numpy as np
from harness import Row, floor, megabytes, panel, real_returns, seconds

import lagnet
from lagnet.analyses.estimators import planted


def beside_pcmci():
    try:
        from tigramite.data_processing import DataFrame
        from tigramite.independence_tests.parcorr import ParCorr
        from tigramite.pcmci import PCMCI
    except ImportError:
        print("tigramite is not installed, so PCMCI is left out.", file=sys.stderr)
        return
    source, returns = real_returns()
    noise = planted.benchmark_noise(returns)[:, :50]
    markets = list(planted.planted_markets(noise, "random", 3, seed=90210))
    found, start = [], time.process_time()
    for returns, _ in markets:
        search = PCMCI(DataFrame(returns.to_numpy()), ParCorr())
        result = search.run_pcmci(tau_min=1, tau_max=1, pc_alpha=0.01)
        found.append(result["val_matrix"][..., 1] * np.sqrt(len(returns)))
    theirs = (time.process_time() - start) / len(markets)
    ours = [lagnet.network(returns, "weighted_var").t_values for returns, _ in markets]
    truth = np.array([effects for _, effects in markets])
    recalls = [planted.score(np.array(t), truth).recall for t in (ours, found)]
    yield Row(
        f"`weighted_var`, 50 coins, {source} noise: recall {recalls[0]:.2f} at 90% precision",
        seconds(partial(lagnet.network, markets[0][0], "weighted_var")),
        f"tigramite's PCMCI: recall {recalls[1]:.2f}",
        theirs,
        "20",
    )


def rows():
    for coins, hours in (10, 8760), (261, 8760):
        returns = panel(coins, hours)
        base = floor(returns)
        for method in "weighted_var", "rank_var", "causation_entropy", "volatility":
            work = partial(lagnet.network, returns, method)
            task, ours = f"`{method}`, {coins} x {hours:,}", seconds(work, 1 + (hours < 10_000))
            target = "100" if (method, coins, hours) == ("weighted_var", 261, 8760) else ""
            yield Row(task, ours, "X'X and X'Y", base, target, True, megabytes(work))
    yield from beside_pcmci()

"""The further estimators beside the floor, and the weighted VAR beside tigramite's PCMCI.

tigramite is under the GPL and is no dependency. Install it elsewhere and put it on PYTHONPATH.
"""

import sys
import time
from collections import deque
from functools import partial

import numpy as np
from harness import Row, floor, megabytes, panel, real_returns, seconds

import lagnet
from lagnet.analyses.estimators import planted
from lagnet.networks.registry import METHODS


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


def null_market(returns, base, count=100):
    method = METHODS["weighted_var"]
    sample = method.sample(returns)
    total = seconds(lambda: deque(method.null(sample, "robust", 0, range(count)), maxlen=0), 1)
    task = "A null market for `weighted_var`, {1} x {0:,}".format(*returns.shape)
    return Row(task, total / count, "X'X and X'Y", base, "4", True)


def ragged(returns):
    """A fifth of the coins is listed late or delisted, as in the real panels."""
    hours, coins = returns.shape
    before = np.arange(hours)[:, None] < np.random.default_rng(0).integers(hours, size=coins)
    gaps = returns.mask((np.arange(coins) % 5 == 0) & (before == np.arange(coins) % 2))
    for method in "weighted_var", "correlation", "transfer_entropy":
        ours, complete = (seconds(partial(lagnet.network, r, method)) for r in (gaps, returns))
        task = f"`{method}`, {coins} x {hours:,}, ragged"
        yield Row(task, ours, "the complete panel", complete, "2", True)


def rows():
    for coins, hours in (10, 8760), (261, 8760):
        returns = panel(coins, hours)
        base = floor(returns)
        for method in "weighted_var", "rank_var", "causation_entropy", "volatility":
            work = partial(lagnet.network, returns, method)
            task, ours = f"`{method}`, {coins} x {hours:,}", seconds(work, 5)
            target = "7" if (method, coins, hours) == ("weighted_var", 261, 8760) else ""
            yield Row(task, ours, "X'X and X'Y", base, target, True, megabytes(work))
    yield null_market(returns, base)
    yield from ragged(returns)
    yield from beside_pcmci()

"""CPU seconds of every public function by the panel's size: `python benchmarks/sizes.py`."""

import logging
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import floor, seconds
from threadpoolctl import threadpool_limits

import lagnet
from lagnet.market.simulate import simulate_market
from lagnet.networks.registry import METHODS

SIZES = [(10, 8760), (171, 8760), (1710, 8760), (171, 87600)]


def of_any_panel(prices, returns):
    half = len(returns) // 2
    yield "`screen`", partial(lagnet.screen, prices)
    yield "`network`", partial(lagnet.network, returns)
    yield "`market_delay`", partial(lagnet.market_delay, returns)
    yield "`horizons`, 1h and 4h", partial(lagnet.horizons, prices, ["1h", "4h"])
    yield (
        "`fit_forecast`, `predict`",
        lambda: lagnet.fit_forecast(returns[:half]).predict(returns[half:]),
    )


def of_a_complete_panel(returns, folder):
    few, net = returns.iloc[:, :4], lagnet.network(returns)
    counts = pd.DataFrame({"up": (returns > 0.01).sum(axis=1)})
    for method in METHODS.keys() - {"weighted_var"}:
        yield f"`network`, {method}", partial(lagnet.network, returns, method)
    yield "`net.replicate`", partial(net.replicate, -returns)
    yield "`net.plot`", net.plot
    yield "`net.explore`", partial(net.explore, folder / "explorer.html")
    yield "`connectedness`", partial(lagnet.connectedness, returns)
    yield "`residualise`", partial(lagnet.residualise, returns, None, 720)
    yield "`fit_var`", partial(lagnet.fit_var, returns)
    yield "`search_var`, at most 300 coins", partial(lagnet.search_var, returns.iloc[:, :300])
    yield "`fit_svar`, 4 coins", lambda: lagnet.fit_svar(lagnet.fit_var(few)).irf(10, 200)
    yield "`fit_trawl`", partial(lagnet.fit_trawl, counts)


def measure(coins, hours, folder):
    prices = simulate_market(coins, hours).prices
    returns, repeat = lagnet.log_returns(prices), 3 if coins < 100 else 1
    late = np.arange(hours)[:, None] < np.linspace(-3.6, 0.9, coins) * hours  # a fifth of them
    tasks = [*of_any_panel(prices, returns), *sorted(of_a_complete_panel(returns, folder))]
    ragged = of_any_panel(prices.mask(late), returns.mask(late))
    times = {"One floor": f"{floor(returns.dropna(), repeat):.3g}"}
    times |= {name: f"{seconds(work, repeat):.3g}" for name, work in tasks}
    return times | {name: f"{times[name]} ({seconds(work, repeat):.3g})" for name, work in ragged}


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        table = {f"{n:,} x {t:,}": measure(n, t, Path(scratch)) for n, t in SIZES}
    print(f"| Function | {' | '.join(table)} |\n|---{'|--:' * len(table)}|")
    for name, row in pd.DataFrame(table).iterrows():
        print(f"| {name} | {' | '.join(row)} |")

"""Timing for the benchmarks: CPU seconds on one thread, so that only ratios need to travel."""

import os
import time
import tracemalloc
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import lagnet
from lagnet.market.screen import screen
from lagnet.market.simulate import market_noise

SHARED = Path(os.environ.get("LAGNET_SHARED", Path(__file__).parents[2] / "shared"))


@dataclass
class Row:
    """One line of the report: our time beside a peer's, or beside a floor."""

    task: str
    ours: float
    against: str
    theirs: float
    target: str = ""
    floor: bool = False  # report ours / theirs, not theirs / ours
    megabytes: float | None = None


def seconds(work, repeat=3):
    """The best of several runs."""
    times = []
    for _ in range(repeat):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def megabytes(work):
    """The most memory that `work` allocates at once."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def panel(coins=261, hours=8760, seed=0):
    """Simulated hourly returns."""
    times = pd.date_range("2021-01-01", periods=hours, freq="h", tz="UTC")
    noise = 0.01 * market_noise(np.random.default_rng(seed), hours, coins)
    return pd.DataFrame(noise, times, [f"C{k}" for k in range(coins)])


def real_returns():
    """The 171 coins of 2021, or as many simulated ones where the prices are not at hand."""
    if not (SHARED / "data").is_dir():
        return "simulated", panel(171)
    return "real", screen(lagnet.read_prices(SHARED / "data/crypto2021/prices.csv.gz")).complete


def floor(returns, repeat=5):
    """Seconds for the two products that any lag-1 network needs, X'X and X'Y."""
    values = np.ascontiguousarray(returns)
    x, y = values[:-1], values[1:]
    return seconds(lambda: (x.T @ x, x.T @ y), repeat)

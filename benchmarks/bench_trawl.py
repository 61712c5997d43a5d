"""Trawl simulation and fits, beside R's trawl 0.2.2.

R's times are fixed figures: CPU seconds on one thread of a 2-core AMD EPYC.
"""

from functools import partial

import numpy as np
import pandas as pd
from harness import Row, megabytes, seconds

import lagnet
from lagnet.trawl.model import TrawlModel
from lagnet.trawl.shapes import Exponential

R = "R trawl 0.2.2 (recorded)"
ORDERS = TrawlModel(
    (Exponential(1.2), Exponential(1.5)), 2.1, np.array([0, 0.2]), np.array([27.3, 35.3])
)


def rows():
    task = "Simulate two negative binomial series, {:,} steps"
    for n, theirs, target in (720, 0.34, ""), (10_000, 31, "200"):
        short = seconds(partial(ORDERS.simulate, n), 5)
        yield Row(task.format(n), short, R, theirs, target)
    work = partial(ORDERS.simulate, 1_000_000)
    beside = "100 runs of 10,000 steps"
    yield Row(
        task.format(1_000_000), seconds(work), beside, 100 * short, "1", True, megabytes(work)
    )

    paths = [pd.DataFrame(ORDERS.simulate(720, seed)) for seed in range(10)]

    def fit_seconds(trawl, columns):
        fits = (partial(lagnet.fit_trawl, path[columns], trawl, lags=5) for path in paths)
        return np.mean([*map(seconds, fits)])

    for trawl, theirs in {
        "exp": 3e-4,
        "sup_ig": 0.24,
        "long_memory": 0.24,
        "double_exp": 8.1,
    }.items():
        target = "50" if trawl == "double_exp" else ""
        yield Row(f"Fit `{trawl}`, 1 x 720", fit_seconds(trawl, [0]), R, theirs, target)
    both = fit_seconds("double_exp", [0, 1])
    yield Row("Fit `double_exp` with the joint step, 2 x 720", both, R, 2 * 8.1, "50")

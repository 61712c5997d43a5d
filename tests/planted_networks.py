"""Networks with the edges that a test asks for, made without estimating anything."""

import numpy as np
import pandas as pd

from lagnet.inference.wald import Estimate
from lagnet.networks.result import Network

HOSTILE = [
    "$\\frac{a}$",
    "</script><b>&amp;",
    "<img src=x onerror=alert(1)>",
    "=1+1",
    'a,"b"\nc',
    "比特币",
    "🚀MOON",
    "A very long name, first of two classes",
    "A very long name, second of two classes",
    "__proto__",
    "%{x}<!--",
    7,
]


def from_t_values(names, t_values):
    estimate = Estimate(t_values[None] / 100, np.full(t_values.shape, 0.01), t_values)
    selected = estimate.discoveries(0.05)
    return Network(
        "weighted_var", "robust", 1000, pd.Index(names), estimate, selected, "fdr", 0.05, 2.57
    )


def planted(names, effects):
    """`effects` maps (source, target) places to coefficients, whose standard error is 0.01."""
    t_values = np.zeros((len(names),) * 2)
    for pair, effect in effects.items():
        t_values[pair] = 100 * effect
    return from_t_values(names, t_values)


def scattered(coins, edges, seed=0):
    rng = np.random.default_rng(seed)
    cells = rng.choice(np.flatnonzero(~np.eye(coins, dtype=bool)), edges, replace=False)
    effects = rng.uniform(0.07, 0.2, edges) * rng.choice([1, 1, -1], edges)
    pairs = (divmod(cell, coins) for cell in cells)
    return planted([f"C{k}" for k in range(coins)], dict(zip(pairs, effects, strict=True)))

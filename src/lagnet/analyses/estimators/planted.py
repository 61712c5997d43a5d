"""A benchmark with real noise and known truth: a planted VAR, driven by a panel's own returns.

Each step's demeaned returns take one random sign. That keeps their tails, volatility and same-step
correlation, and removes any lagged effect on the mean that they had.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.inference.multiple_testing import p_values, q_values
from lagnet.market.simulate import OWN_LAG, planted_effects
from lagnet.networks.registry import METHODS, PAPER_METHODS, TITLES
from lagnet.panel.recursions import propagate
from lagnet.regression.sample import make_sample

VARIANTS = {
    "random": "Random signs",
    "positive": "All positive",
    "hub": "One hub",
    "small": "Fewer coins",
}
ESTIMATORS = {  # by title: the method and its errors
    "VAR, classical": ("var", "classical"),
    "VAR, robust": ("var", "robust"),
    **{
        TITLES[method]: (method, "robust")
        for method in sorted(METHODS)
        if method not in [*PAPER_METHODS, "volatility"]  # which looks for another kind of edge
    },
}
MOST_COINS, MOST_STEPS = 200, 8760
LEAST_COINS, LEAST_STEPS = 10, 1000
HUB_REACH, PRECISION, THRESHOLD, LEVEL = 0.8, 0.9, 2.57, 0.1
RECALLS = np.linspace(0, 1, 201)


@dataclass(frozen=True)
class Score:
    """How well t-values find the planted edges between different coins, over several markets."""

    recall: float  # the most that any one threshold finds with PRECISION
    false_edge_rate: float  # the share of absent edges with |t| above THRESHOLD
    false_discovery_rate: float  # of Benjamini-Hochberg at LEVEL: the mean over markets
    precisions: np.ndarray  # the best with at least each of RECALLS, or NaN if out of reach


def benchmark_noise(returns: pd.DataFrame, seed: int = 0) -> np.ndarray:
    """The latest usable steps of a random choice of coins, standardised."""
    sample = make_sample(returns)
    if len(sample.names) < LEAST_COINS or sample.n < LEAST_STEPS:
        raise InputError(
            f"The planted benchmark needs at least {LEAST_COINS} series and {LEAST_STEPS:,} "
            f"observations, but there are {len(sample.names)} and {sample.n:,}."
        )
    coins = np.random.default_rng(seed).permutation(sample.names.argsort())
    noise = sample.values[np.ix_(sample.rows[-MOST_STEPS:], coins[:MOST_COINS])]
    noise = noise[:, np.ptp(noise, axis=0) > 0]
    return (noise - noise.mean(axis=0)) / noise.std(axis=0)


def density(coins: int) -> float:
    """The share of pairs that are edges: 3%, or more where that would leave too few to count."""
    return max(0.03, 1.5 / coins)


def small_panel(coins: int) -> int:
    """How many coins the variant "small" keeps."""
    return max(min(LEAST_COINS, coins), coins // 3)


def planted_markets(
    noise: np.ndarray, variant: str, replicates: int, seed: int = 0
) -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
    """Returns and their true effects. Small panels are repeated more, in proportion."""
    steps, everyone = noise.shape
    coins = small_panel(everyone) if variant == "small" else everyone
    for number in range(replicates * (everyone // coins)):
        rng = np.random.default_rng([seed, list(VARIANTS).index(variant), number])
        positive = variant in ("positive", "hub")
        effects = planted_effects(rng, coins, density(coins), positive=positive)
        if variant == "hub":
            effects[0] = (rng.random(coins) < HUB_REACH) * rng.uniform(0.02, 0.06, coins)
            effects[0, 0] = OWN_LAG
        shocks = noise.take(rng.permutation(everyone)[:coins], axis=1)
        shocks *= rng.choice([-1.0, 1.0], (steps, 1))
        yield pd.DataFrame(propagate(shocks, effects[None])), effects


def score(t_values: np.ndarray, effects: np.ndarray) -> Score:
    """Both arrays are market x source x target."""
    cross = ~np.eye(effects.shape[1], dtype=bool)
    size, real = np.abs(t_values[:, cross]), effects[:, cross] != 0
    found = np.array([q_values(p_values(t))[cross] <= LEVEL for t in t_values])
    false_shares = (found & ~real).sum(axis=1) / np.maximum(found.sum(axis=1), 1)
    ranked = real.ravel()[np.argsort(-size.ravel())][: np.count_nonzero(size)]
    hits = ranked.cumsum()
    recall, precision = hits / max(real.sum(), 1), hits / np.arange(1, len(hits) + 1)
    best = np.r_[np.maximum.accumulate(precision[::-1])[::-1], np.nan]
    return Score(
        recall=recall[precision >= PRECISION].max(initial=0),
        false_edge_rate=(size[~real] > THRESHOLD).mean(),
        false_discovery_rate=false_shares.mean(),
        precisions=best[np.searchsorted(recall, RECALLS)],
    )


def compare(noise: np.ndarray, variant: str, replicates: int, seed: int = 0) -> dict[str, Score]:
    """Every estimator's score on the same markets."""
    truths, estimates = [], []
    for returns, effects in planted_markets(noise, variant, replicates, seed):
        truths.append(effects)
        sample = make_sample(returns)
        estimates.append([METHODS[m].estimate(sample, e).t_values for m, e in ESTIMATORS.values()])
    by_estimator = zip(ESTIMATORS, np.swapaxes(estimates, 0, 1), strict=True)
    return {title: score(t_values, np.array(truths)) for title, t_values in by_estimator}

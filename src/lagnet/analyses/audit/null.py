"""Markets with no lagged effect between coins, each measured as the observed one is."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.analyses.networks.analysis import PAPER_ESTIMATORS
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.statistics.headline import Curve, headline
from lagnet.inference.bootstrap import wild_bootstrap
from lagnet.inference.multiple_testing import largest_cross
from lagnet.inference.rank_correlation import spearman
from lagnet.inference.wald import Estimate
from lagnet.networks.metrics.degrees import cross, gini, ratio
from lagnet.networks.registry import METHODS
from lagnet.progress import Progress
from lagnet.regression.moments import lagged_moments
from lagnet.regression.sample import Sample


@dataclass(frozen=True)
class NullMarkets:
    """The headline of the three classical networks and of a robust one, which is named "robust"."""

    numbers: pd.DataFrame  # one row a market
    curves: dict[Curve, np.ndarray]  # market x removals
    largest_t: np.ndarray  # of the robust network's cross-coin pairs, by market


def null_markets(
    complete: Sample,
    audited: Sample,
    capitalisations: Capitalisations,
    method: str,
    threshold: float,
    seed: int,
    replicates: range,
) -> NullMarkets:
    """The classical networks' null is of the `complete` sample, and the method's of the `audited`.

    A replicate depends on the seed and its number alone, so batches can be joined.
    """
    markets = wild_bootstrap(complete, seed, replicates)
    draws = zip(markets, METHODS[method].null(audited, "robust", seed, replicates), strict=True)
    sizes, all_sizes = capitalisations.of(complete.names), capitalisations.of(audited.names)
    numbers, curves, largest = [], [], []
    for market, robust in Progress(draws, "Null markets", len(replicates)):
        estimates = classical_estimates(market)
        edges = {name: np.abs(found.t_values) > threshold for name, found in estimates.items()}
        classical = headline(edges, sizes)
        numbers.append(classical.numbers | robust_headline(robust.t_values, threshold, all_sizes))
        curves.append(classical.curves)
        largest.append(largest_cross(robust.t_values))
    by_curve = {key: np.array([found[key] for found in curves]) for key in curves[0]}
    return NullMarkets(pd.DataFrame(numbers), by_curve, np.array(largest))


def robust_headline(
    t_values: np.ndarray, threshold: float, capitalisation: np.ndarray
) -> dict[str, float]:
    """What is set against the null, among the series that are in any tested pair."""
    tested, edges = cross(~np.isnan(t_values)), np.abs(t_values) > threshold
    coins = tested.any(axis=0) | tested.any(axis=1)
    targets = cross(edges).sum(axis=1)[coins]
    return {
        "robust_cross_edges": targets.sum(),
        "robust_cross_rate": ratio(targets.sum(), tested.sum()),
        "robust_cross_gini": gini(targets),
        "robust_cross_max": targets.max(),
        "robust_size_out_rho": spearman(capitalisation[coins], edges.sum(axis=1)[coins])[0],
    }


def joined(batches: list[NullMarkets]) -> NullMarkets:
    return NullMarkets(
        pd.concat([batch.numbers for batch in batches], ignore_index=True),
        {
            key: np.concatenate([batch.curves[key] for batch in batches])
            for key in batches[0].curves
        },
        np.concatenate([batch.largest_t for batch in batches]),
    )


def classical_estimates(sample: Sample) -> dict[str, Estimate]:
    """The paper's three, from one pass over the data."""
    moments = lagged_moments(sample)
    return {name: fit(sample, "classical", moments) for name, fit in PAPER_ESTIMATORS.items()}


def false_edge_rates(markets: Iterable[Sample], threshold: float) -> pd.DataFrame:
    """The share of cross-coin pairs that each classical test flags in each null market."""
    rates = []
    for market in markets:
        pairs = len(market.names) * (len(market.names) - 1)
        sizes = {name: np.abs(e.t_values) for name, e in classical_estimates(market).items()}
        rates.append({name: cross(size > threshold).sum() / pairs for name, size in sizes.items()})
    return pd.DataFrame(rates)

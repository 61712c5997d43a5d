"""Which estimator finds the most true edges: in planted networks, and in the data as they are."""

from dataclasses import dataclass

import pandas as pd

from lagnet.analyses.estimators import planted
from lagnet.analyses.estimators.settings import EstimatorSettings
from lagnet.networks.estimate import network
from lagnet.networks.registry import METHODS, PAPER_METHODS
from lagnet.networks.result import Network
from lagnet.progress import Progress


@dataclass(frozen=True)
class Comparison:
    steps: int
    coins: int
    replicates: int
    scores: dict[str, dict[str, planted.Score]]  # by variant of the market, then by estimator
    discoveries: dict[str, int]  # by method: cross-coin edges in the data, at a rate of 5%
    weighted: Network


def run(
    returns: pd.DataFrame,
    settings: EstimatorSettings,
    lags: int = 1,
    controls: pd.DataFrame | None = None,
    seed: int = 0,
) -> Comparison:
    """The study's own returns, with random signs, are the planted networks' noise."""
    with settings.optional("replicates"):
        noise = planted.benchmark_noise(returns, seed)
        scores = {
            variant: planted.compare(noise, variant, settings.replicates, seed)
            for variant in planted.VARIANTS
        }
        networks = {
            method: network(returns, method, lags=lags, exog=controls, check_kind=False)
            for method in Progress([m for m in METHODS if m not in PAPER_METHODS[1:]], "Estimators")
        }
    discoveries = {method: len(net.edges()) for method, net in networks.items()}
    steps, coins = noise.shape
    return Comparison(
        steps, coins, settings.replicates, scores, discoveries, networks["weighted_var"]
    )

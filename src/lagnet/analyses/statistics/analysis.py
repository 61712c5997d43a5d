"""Degrees, concentration, capitalisation, classification and reduction, with the classical test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.analyses.networks.analysis import Adjacencies
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.statistics.headline import Headline, headline
from lagnet.analyses.statistics.surrogates import Surrogates, surrogates
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.result import Network


@dataclass(frozen=True)
class Statistics:
    adjacencies: Adjacencies
    capitalisations: Capitalisations
    threshold: float
    headline: Headline
    moments: pd.DataFrame | None  # of each coin's returns, where the study has them
    surrogates: Surrogates | None
    planted: np.ndarray | None  # the true cross-coin edges of a simulated market

    @property
    def networks(self) -> dict[str, np.ndarray]:
        return reported(self.adjacencies)

    @property
    def robust(self) -> dict[str, np.ndarray]:
        by_method = self.adjacencies.networks.items()
        return {method: kinds["robust"] for method, kinds in by_method if "robust" in kinds}

    @property
    def known_capitalisations(self) -> np.ndarray:
        """The values that are known. Undated ones are only ranks, so there are none."""
        values = self.capitalisations.of(self.adjacencies.names)
        return values[~np.isnan(values) & bool(self.capitalisations.date)]


def run(
    adjacencies: Adjacencies,
    capitalisations: Capitalisations,
    threshold: float,
    returns: pd.DataFrame | None = None,
    var: Network | None = None,
    effects: pd.DataFrame | None = None,
) -> Statistics:
    """`var` is the classical VAR network of `returns`, and `effects` a simulated market's truth."""
    names, networks = adjacencies.names, reported(adjacencies)
    return Statistics(
        adjacencies,
        capitalisations,
        threshold,
        headline(networks, capitalisations.of(names)),
        None if returns is None else _moments(returns),
        None if returns is None or var is None else surrogates(returns, var, networks, threshold),
        None if effects is None else cross(effects.loc[names, names].to_numpy() != 0),
    )


def reported(adjacencies: Adjacencies) -> dict[str, np.ndarray]:
    """Each method's classical network, or its robust one if it has no other."""
    return {
        method: kinds["classical" if "classical" in kinds else "robust"]
        for method, kinds in adjacencies.networks.items()
    }


def _moments(returns: pd.DataFrame) -> pd.DataFrame:
    complete = returns.dropna()
    return pd.DataFrame(
        {
            "mean": returns.mean(),
            "std": returns.std(),
            "skewness": returns.skew(),
            "kurtosis": returns.kurt(),
            "largest": returns.abs().max(),
            "market_correlation": complete.corrwith(complete.mean(axis=1)),
        }
    )

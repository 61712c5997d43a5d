"""The paper's findings beside those of markets with no lagged effect between coins."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from lagnet.inference.bootstrap import wild_bootstrap
from lagnet.inference.multiple_testing import exceedance, largest_cross
from lagnet.inference.wald import Estimate
from lagnet.networks.estimators.pairwise import correlation, transfer_entropy
from lagnet.networks.estimators.var import var
from lagnet.networks.headline import headline
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.registry import METHODS, PAPER_METHODS
from lagnet.regression.moments import Moments, lagged_moments
from lagnet.regression.sample import Sample


def classical_estimates(sample: Sample, moments: Moments) -> dict[str, Estimate]:
    """The paper's three, from one pass over the data."""
    estimators = zip(PAPER_METHODS, (var, correlation, transfer_entropy), strict=True)
    return {method: estimate(sample, "classical", moments) for method, estimate in estimators}


@dataclass(frozen=True)
class Audit:
    """Measures the three classical networks and the robust one of `method`, named "robust"."""

    method: str
    threshold: float
    size: np.ndarray

    def measure(self, sample: Sample, robust: Estimate) -> tuple[dict, dict]:
        estimates = classical_estimates(sample, lagged_moments(sample)) | {"robust": robust}
        edges = {name: np.abs(found.t_values) > self.threshold for name, found in estimates.items()}
        numbers, curves = headline(edges, self.size)
        return numbers | {"largest_t": largest_cross(robust.t_values)}, curves

    def null(self, sample: Sample, seed: int, replicates: range) -> Iterator[tuple[dict, dict]]:
        robust = METHODS[self.method].null(sample, "robust", seed, replicates)
        return map(self.measure, wild_bootstrap(sample, seed, replicates), robust)


def false_edge_rates(draws: Iterable[Sample], threshold: float) -> pd.DataFrame:
    """The share of cross-coin pairs that each classical test flags in each null market."""
    rates = []
    for draw in draws:
        pairs = len(draw.names) * (len(draw.names) - 1)
        estimates = classical_estimates(draw, lagged_moments(draw))
        rates.append(
            {m: cross(np.abs(e.t_values) > threshold).sum() / pairs for m, e in estimates.items()}
        )
    return pd.DataFrame(rates)


def against_null(observed: dict[str, float], null: pd.DataFrame) -> pd.DataFrame:
    """Each statistic with the null's mean, its central 95% band, and the upper-tail p-value."""
    table = null.quantile([0.025, 0.975]).set_axis(["low", "high"]).T
    p = [float(exceedance(null[key].to_numpy(dtype=float), observed[key])) for key in null]
    return table.assign(observed=pd.Series(observed), mean=null.mean(), p=p)


def detectable_effect(std_errors: np.ndarray, scale: np.ndarray, level: float) -> float:
    """The standardised effect that a two-sided test at `level` finds 80% of the time.

    It is for the median cross-coin pair. `scale` is each coin's standard deviation.
    """
    errors = cross(std_errors * scale[:, None] / scale)
    typical = np.median(errors[errors > 0]) if (errors > 0).any() else np.nan
    return float((special.ndtri(1 - level / 2) + special.ndtri(0.8)) * typical)

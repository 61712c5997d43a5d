"""Why pairwise networks have edges that the VAR lacks: correlated coins stand in for a source."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.networks.estimators.pairwise import correlation
from lagnet.networks.metrics.degrees import cross, ratio
from lagnet.networks.result import Network
from lagnet.regression.moments import Moments, lagged_moments
from lagnet.regression.sample import Sample, make_sample
from lagnet.var.autocovariance import implied_moments

FEWEST_PAIRS = 11


@dataclass(frozen=True)
class SurrogateEffect:
    """Rates by the likeness of a source to the true one (x) and that one's strength (y)."""

    rates: np.ndarray
    x_edges: np.ndarray
    y_edges: np.ndarray
    x_median: float
    y_median: float
    corner_rate: float  # above both medians
    elsewhere_rate: float


@dataclass(frozen=True)
class Surrogates:
    effects: dict[str, SurrogateEffect]  # by pairwise method
    implied: np.ndarray | None  # the correlation edges that the VAR implies, if it is stable


def surrogates(
    returns: pd.DataFrame, var: Network, networks: dict[str, np.ndarray], threshold: float
) -> Surrogates:
    sample = make_sample(returns, var.lags)
    moments = lagged_moments(sample)
    scale = np.sqrt(np.diag(moments.yy))
    same_step, t_values = moments.yy / np.outer(scale, scale), var.estimate.t_values
    effects = {
        method: surrogate_effect(t_values, networks["var"], networks[method], same_step, own)
        for method, own in (("correlation", True), ("transfer_entropy", False))
    }
    try:
        implied = implied_correlation_t(sample, moments, networks["var"])
    except InputError:
        return Surrogates(effects, None)
    return Surrogates(effects, cross(np.abs(implied) > threshold))


def surrogate_effect(
    var_t: np.ndarray, var_edges: np.ndarray, edges: np.ndarray, same_step: np.ndarray, own: bool
) -> SurrogateEffect:
    """False-positive rates against the VAR, by same-step correlation and strength of source.

    For each target j, k is its strongest VAR source, which may be j itself only if `own`. Each pair
    (i, j) with no VAR edge and i other than k is placed by the correlation of i with k and by |t|
    of k on j. A cell's rate is the share of its pairs in `edges`.
    """
    size = np.abs(var_t if own else cross(var_t))
    strongest = size.argmax(axis=0)
    sources, targets = np.nonzero(~var_edges & (np.arange(len(size))[:, None] != strongest))
    likeness, strength = same_step[sources, strongest[targets]], size.max(axis=0)[targets]
    flagged = edges[sources, targets]
    bins = int(np.clip(np.sqrt(len(flagged) / 50), 3, 20))
    pairs, x_edges, y_edges = np.histogram2d(likeness, strength, bins)
    false, _, _ = np.histogram2d(likeness, strength, (x_edges, y_edges), weights=flagged)
    x_median, y_median = (np.median(v) if len(v) else np.nan for v in (likeness, strength))
    corner = (likeness > x_median) & (strength > y_median)
    return SurrogateEffect(
        false / np.where(pairs < FEWEST_PAIRS, np.nan, pairs),
        x_edges,
        y_edges,
        float(x_median),
        float(y_median),
        ratio(flagged[corner].sum(), corner.sum()),
        ratio(flagged[~corner].sum(), (~corner).sum()),
    )


def implied_correlation_t(sample: Sample, moments: Moments, var_edges: np.ndarray) -> np.ndarray:
    """The correlation network's t-values that the VAR's edges alone would lead one to expect.

    Each equation is refitted on its edges, since a source's coefficient beside hundreds of
    correlated coins is not the one that it has without them.
    """
    slopes = np.zeros_like(moments.xy)
    for target, sources in enumerate(np.tile(var_edges, (sample.lags, 1)).T):
        gram = moments.xx[np.ix_(sources, sources)]
        slopes[sources, target] = np.linalg.solve(gram, moments.xy[sources, target])
    explained = slopes.T @ moments.xy
    sigma = (moments.yy - explained - explained.T + slopes.T @ moments.xx @ slopes) / sample.n
    implied = implied_moments(slopes.reshape(sample.lags, *sigma.shape), sigma, sample.n)
    return correlation(sample, "classical", implied).t_values

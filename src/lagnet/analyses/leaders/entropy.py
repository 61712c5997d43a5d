"""How much of the transfer entropy network bid-ask bounce accounts for."""

import numpy as np
import pandas as pd

from lagnet.leaders.bounce import NoisyMarkets
from lagnet.leaders.market import long_enough, require_series
from lagnet.networks.estimators.pairwise import transfer_entropy
from lagnet.networks.metrics.degrees import cross
from lagnet.progress import Progress
from lagnet.regression.moments import lagged_moments
from lagnet.regression.sample import make_sample

ERRORS = ["classical", "robust"]


def entropy_and_bounce(
    returns: pd.DataFrame, threshold: float, replicates: int, seed: int
) -> pd.DataFrame:
    """By kind of errors: cross-coin edges in the data, and in null markets with and without noise.

    `share` is the part of the excess over the plain null that the noise adds, and `share_error`
    its standard error from the simulation. Both are NaN if there is no clear excess.
    """
    require_series(len(long_enough(returns)), 2, returns, "A noisy null market")
    observed, markets = _edges(returns, threshold), NoisyMarkets(returns, weighted=False)
    counts = [
        [_edges(markets.draw(seed, replicate, noisy), threshold) for noisy in (False, True)]
        for replicate in Progress(range(replicates), desc="Noisy null markets")
    ]
    plain, noisy = np.swapaxes(counts, 0, 1)
    excess = np.where(observed > plain.max(axis=0), observed - plain.mean(axis=0), np.nan)
    share = (noisy - plain).mean(axis=0) / excess
    spread = (noisy - (1 - share) * plain).std(axis=0, ddof=1)
    table = {
        "observed": observed,
        "plain": plain.mean(axis=0),
        "noisy": noisy.mean(axis=0),
        "noisy_low": noisy.min(axis=0),
        "noisy_high": noisy.max(axis=0),
        "share": share,
        "share_error": spread / np.sqrt(replicates) / excess,
    }
    return pd.DataFrame(table, ERRORS)


def _edges(returns: pd.DataFrame, threshold: float) -> np.ndarray:
    moments = lagged_moments(sample := make_sample(returns))
    t_values = (transfer_entropy(sample, errors, moments).t_values for errors in ERRORS)
    return np.array([cross(np.abs(t) > threshold).sum() for t in t_values])

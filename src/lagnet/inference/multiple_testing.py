"""P-values, and their adjustment for the number of pairs that are tested."""

import numpy as np
import scipy
from scipy import special


def p_values(t_values: np.ndarray, df: float | np.ndarray = np.inf) -> np.ndarray:
    """Two-sided p-values."""
    size = -np.abs(t_values, dtype=float)
    return 2 * (special.ndtr(size) if np.isinf(df).all() else special.stdtr(df, size))


def q_values(p: np.ndarray, up_to: float = 1) -> np.ndarray:
    """Benjamini-Hochberg adjusted p-values. Cross-coin pairs and own lags are separate families.

    An untested pair, whose p-value is NaN, belongs to neither. A cross-coin value above `up_to` may
    be too high, since only the p-values up to it are sorted.
    """
    own, tested = np.eye(len(p), dtype=bool), ~np.isnan(p)
    q = np.where(tested, 1.0, np.nan)
    for family in own & tested, ~own & tested:
        if count := np.count_nonzero(small := family & (own | (p <= up_to))):
            adjusted = scipy.stats.false_discovery_control(p[small])
            q[small] = np.minimum(adjusted * (np.count_nonzero(family) / count), 1)
    return q


def exceedance(null: np.ndarray, observed: np.ndarray | float) -> np.ndarray:
    """Monte Carlo p-values: how often the null's draws, and the observation, are as large."""
    draws = np.sort(null[~np.isnan(null)])
    p = (1 + len(draws) - np.searchsorted(draws, observed)) / (1 + len(draws))
    return np.where(np.isnan(observed) | (len(draws) == 0), np.nan, p)


def largest_cross(t_values: np.ndarray) -> float:
    """The statistic behind family-wise control: the largest |t| between different coins."""
    size = np.abs(t_values)
    np.fill_diagonal(size, 0)
    return float(np.nanmax(size))

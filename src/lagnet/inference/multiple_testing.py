"""P-values, and their adjustment for the number of pairs that are tested."""

import numpy as np
from scipy import special


def p_values(t_values: np.ndarray, df: float | np.ndarray = np.inf) -> np.ndarray:
    """Two-sided p-values."""
    size = -np.abs(t_values, dtype=float)
    return 2 * (special.ndtr(size) if np.isinf(df).all() else special.stdtr(df, size))


def q_values(p: np.ndarray, wanted: np.ndarray | bool = True) -> np.ndarray:
    """Benjamini-Hochberg adjusted p-values. Cross-coin pairs and own lags are separate families.

    An untested pair, whose p-value is NaN, belongs to neither. Only the `wanted` pairs get a value,
    which is much faster when they are few.
    """
    q = np.full_like(p, np.nan)
    own, tested = np.eye(len(p), dtype=bool), ~np.isnan(p)
    for family in own & tested, ~own & tested:
        ordered = np.sort(p[family])
        rates = ordered * (len(ordered) / np.arange(1, len(ordered) + 1))
        least = np.minimum.accumulate(rates[::-1])[::-1]
        q[family & wanted] = least[np.searchsorted(ordered, p[family & wanted])]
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

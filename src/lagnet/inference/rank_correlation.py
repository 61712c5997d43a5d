"""Spearman's rank correlation and its test."""

import numpy as np
from scipy import special


def spearman(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The rank correlation of the pairs with both values, and its two-sided p-value."""
    known = ~(np.isnan(x) | np.isnan(y))
    rho, p = rank_correlation(midranks(x[known]), midranks(y[known]), known.sum())
    return float(rho), float(p)


def midranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 1, of which ties share their mean. It is several times faster than `rankdata`."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[places]


def rank_correlation(x: np.ndarray, y: np.ndarray, n: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Spearman's test along the last axis, from `n` midranks and zeros for the absent."""
    centre = n * (n + 1.0) ** 2 / 4
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.sqrt((np.vecdot(x, x) - centre) * (np.vecdot(y, y) - centre))
        rho = np.where(n > 2, np.clip((np.vecdot(x, y) - centre) / spread, -1, 1), np.nan)
        return rho, 2 * special.stdtr(n - 2, -np.abs(rho) * np.sqrt((n - 2) / (1 - rho**2)))

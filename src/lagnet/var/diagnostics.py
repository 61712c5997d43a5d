"""Tests of what a VAR assumes of its residuals."""

import numpy as np
import pandas as pd
from scipy import special

from lagnet.errors import check_count
from lagnet.panel.grid import steps
from lagnet.regression.sample import MOST_LAGS


def residual_diagnostics(residuals: pd.DataFrame, lags: int = 10) -> pd.DataFrame:
    """For each series: p-values against autocorrelation and changing variance, and its kurtosis.

    `autocorrelation_p` is a portmanteau test that stays valid under changing variance (Diebold's).
    `arch_p` is Ljung and Box's test on the squares. Neither pairs residuals across a gap.
    """
    check_count("lags", lags, most=MOST_LAGS)
    at, n = steps(residuals.index), len(residuals)
    lags = min(lags, max(1, n // 5))
    errors = (residuals - residuals.mean()).to_numpy()
    squares = errors**2
    excess = squares - squares.mean(axis=0)
    portmanteau, arch = np.zeros((2, errors.shape[1]))
    for lag in range(1, lags + 1):
        joined = (at[lag:] - at[:-lag] == lag).astype(float)
        level, spread, clustering = (
            np.einsum("t,tj,tj->j", joined, x[lag:], x[:-lag]) for x in (errors, squares, excess)
        )
        portmanteau += level**2 / np.where(spread > 0, spread, np.inf)
        arch += clustering**2 * n * (n + 2) / max(1, joined.sum())
    total = np.einsum("tj,tj->j", excess, excess)
    tests = {
        "autocorrelation_p": special.chdtrc(lags, portmanteau),
        "arch_p": special.chdtrc(lags, arch / total**2),
        "excess_kurtosis": total / n / squares.mean(axis=0) ** 2 - 2,
    }
    return pd.DataFrame(tests, residuals.columns)

"""Series that are built from their own past: autoregressions and moving averages."""

from functools import cache

import numpy as np
from scipy.linalg import blas


def propagate(
    series: np.ndarray, coefficients: np.ndarray, rows: np.ndarray | None = None
) -> np.ndarray:
    """Turn shocks into an autoregression, in place, and return it.

    `series` is time x ... x variable. It holds shocks at `rows` (by default all that have their
    lags) and initial values elsewhere. `coefficients` is lag x source x target, or lag x variable
    for own lags alone.
    """
    apply = np.matmul if coefficients.ndim == 3 else np.multiply
    at, lags = list(series), list(enumerate(coefficients, 1))
    for t in range(len(lags), len(at)) if rows is None else rows.tolist():
        for lag, block in lags:
            at[t] += apply(at[t - lag], block)
    return series


BLOCK = 16  # steps whose moving averages are one matrix product


def moving_average(
    values: np.ndarray, half_life: float, start: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """Exponential means of the steps before each one (series x time), and the mean after the last.

    `start` is the mean before the first step.
    """
    (series, steps), keep = values.shape, 0.5 ** (1 / half_life)
    padded = np.pad(values, ((0, 0), (0, -steps % BLOCK))) if steps % BLOCK else values
    blocks, decays = padded.reshape(-1, BLOCK), _decays(keep)
    gains = (blocks @ decays[:, -1]).reshape(series, -1).T
    starts = np.empty(gains.shape)
    for block, gain in enumerate(gains):
        starts[block] = start
        start = gain + keep**BLOCK * starts[block]
    means = (starts.T.reshape(-1, 1) * keep ** np.arange(BLOCK)).T
    means = blas.dgemm(1, decays[:, :-1].T, blocks.T, 1, means, overwrite_c=True)
    means = means.T.reshape(series, -1)[:, :steps]
    return means, keep * means[:, -1] + (1 - keep) * values[:, -1]


@cache
def _decays(keep: float) -> np.ndarray:
    """The weight of each step of a block in the mean before each step, and after the last."""
    age = np.arange(BLOCK + 1) - np.arange(BLOCK)[:, None] - 1
    return np.where(age >= 0, (1 - keep) * keep ** np.abs(age), 0)

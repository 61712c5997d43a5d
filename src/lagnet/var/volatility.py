"""Forecasts of volatility from earlier steps, as weights for a regression."""

from functools import cache

import numpy as np
from scipy.linalg import blas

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


class VolatilityForecast:
    """Weights from earlier steps alone, for series of about unit size that arrive in pieces.

    A series' size is forecast by moving averages of its own, with half-lives of 2 and 24 steps,
    and of all the series', with a half-life of 1. A constant bounds the weight of a stale price.
    """

    def __init__(self) -> None:
        self._latest: dict[int, np.ndarray] = {}

    def inverse(self, errors: np.ndarray) -> np.ndarray:
        """One over the forecast, for the next piece (series x time)."""
        size = np.abs(errors)
        forecast = self._before(size, 2)
        forecast *= 0.37 / 0.25
        forecast += self._before(size, 24)
        forecast += (0.33 * self._before(size.mean(axis=0, keepdims=True), 1) + 0.05) / 0.25
        return np.divide(1 / 0.25, forecast, out=forecast)

    def _before(self, size: np.ndarray, half_life: int) -> np.ndarray:
        start = self._latest.get(half_life, 1.0)
        means, self._latest[half_life] = moving_average(size, half_life, start)
        return means

"""Forecasts of volatility from earlier steps, as weights for a regression.

`VolatilityForecast` is a fixed blend for each series. `shared_weights` fits one blend for all of
them by maximum likelihood, which a search needs so that its scores stay likelihoods.
"""

import numpy as np

from lagnet.panel.recursions import blended_average, moving_average


class VolatilityForecast:
    """Weights from earlier steps alone, for series of about unit size that arrive in pieces.

    A series' size is forecast by moving averages of its own, with half-lives of 2 and 24 steps,
    and of all the series', with a half-life of 1. A constant bounds the weight of a stale price.
    """

    def __init__(self) -> None:
        self._own: np.ndarray | float = 1.0  # the latest averages
        self._shared: np.ndarray | float = 1.0

    def inverse(self, errors: np.ndarray, present: np.ndarray | None = None) -> np.ndarray:
        """One over the forecast, for the next piece (series x time).

        Where a series is not `present` its error is zero, and its size counts as the others' mean.
        """
        size = np.abs(errors)
        mean = size.mean(axis=0, keepdims=True)
        if present is not None:
            mean *= len(size) / np.maximum(np.count_nonzero(present, axis=0), 1)
            np.copyto(size, mean, where=~present)
        forecast, self._own = blended_average(size, {2: 0.37, 24: 0.25}, self._own)
        shared, self._shared = blended_average(mean, {1: 0.33}, self._shared)
        forecast += shared + 0.05
        return np.reciprocal(forecast, out=forecast)


HALF_LIVES = (2, 12, 72)  # in rows


def shared_weights(errors: np.ndarray) -> np.ndarray | None:
    """One over a forecast of the variance that all series share, or None if it is not worth having.

    The forecast mixes a constant with earlier rows' mean square and squared mean. The weights have
    a geometric mean of 1, so weighted and unweighted criteria are likelihoods of the same data.
    """
    units, count = np.array([1 / np.abs(own).mean() for own in errors.T]), errors.shape[1]
    size = np.einsum("tj,tj,j->t", errors, errors, units**2 / count)
    market = (errors @ (units / count)) ** 2
    recent = [_mean_so_far(size, half_life) for half_life in HALF_LIVES]
    known = np.column_stack([np.ones(len(size)), market, size, *recent])
    past = np.vstack([known.mean(axis=0), known[:-1]])
    shares = np.full(past.shape[1], 1 / past.shape[1])
    for _ in range(100):  # multiplicative steps to the Gaussian likelihood's non-negative maximum
        weights = 1 / (past @ shares)
        shares *= ((size * weights**2) @ past) / (weights @ past)
    weights /= np.exp(np.log(weights).mean())
    # Judged by BIC as if for one series, since the series move together.
    gain = len(size) * np.log(size.sum() / (size @ weights))
    return weights if gain > (len(shares) - 1) * np.log(len(size)) else None


def _mean_so_far(values: np.ndarray, half_life: float) -> np.ndarray:
    """The exponential mean up to and including each row, over the rows that there have been."""
    sums = np.pad([values, np.ones(len(values))], ((0, 0), (0, 1)))
    total, weight = moving_average(sums, half_life, 0)[0][:, 1:]
    return total / weight

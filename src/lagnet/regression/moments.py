"""Lagged cross-products: the one pass over the data that every linear estimator starts from."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from lagnet.regression.sample import CHUNK_ROWS, Sample


@dataclass(frozen=True)
class Moments:
    """X'X, X'Y and Y'Y about the means, for a sample's regressors X and responses Y."""

    xx: np.ndarray
    xy: np.ndarray
    yy: np.ndarray
    x_mean: np.ndarray
    y_mean: np.ndarray
    n: int

    def about_zero(self) -> "Moments":
        """The raw cross-products, for a model with no intercept."""
        x, y = self.x_mean, self.y_mean
        return Moments(
            self.xx + self.n * _outer(x, x),
            self.xy + self.n * _outer(x, y),
            self.yy + self.n * _outer(y, y),
            np.zeros_like(x),
            np.zeros_like(y),
            self.n,
        )


def pooled(a: Moments, b: Moments) -> Moments:
    """The moments of two sets of rows together."""
    n, x, y = a.n + b.n, b.x_mean - a.x_mean, b.y_mean - a.y_mean
    weight = a.n * b.n / n
    return Moments(
        a.xx + b.xx + weight * _outer(x, x),
        a.xy + b.xy + weight * _outer(x, y),
        a.yy + b.yy + weight * _outer(y, y),
        a.x_mean + x * b.n / n,
        a.y_mean + y * b.n / n,
        n,
    )


def lagged_moments(sample: Sample, weights: np.ndarray | None = None) -> Moments:
    """A sample's moments, in chunks over time. `weights`, one a response, gives weighted ones."""
    # Sums are taken about a typical value, so that levels far from zero lose no digits.
    probe = sample.rows[:: max(1, sample.n // 15)]
    level = np.median(sample.values[..., probe, :], axis=-2, keepdims=True)
    exog_level = np.median(sample.exog[probe], axis=0)
    exog_level = np.broadcast_to(exog_level, (*level.shape[:-1], len(exog_level)))
    x_level = np.concatenate([*[level] * sample.lags, exog_level], axis=-1)
    if weights is None:
        total = float(sample.n)
        xx, xy, yy, x_sum, y_sum = _toeplitz_sums(sample, level, exog_level)
    else:
        total = float(weights.sum())
        xx, xy, yy, x_sum, y_sum = _weighted_sums(sample, x_level, level, weights)
    x_mean, y_mean = x_sum / total, y_sum / total
    xx -= _outer(x_sum, x_mean)
    xy -= _outer(x_sum, y_mean)
    yy -= _outer(y_sum, y_mean)
    return Moments(xx, xy, yy, x_mean + x_level[..., 0, :], y_mean + level[..., 0, :], sample.n)


def _toeplitz_sums(
    sample: Sample, level: np.ndarray, exog_level: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Multiply the responses by each lag once; X'X is the same sums, shifted in time.

    Moving both factors one step back changes a sum only at the ends of each unbroken run of rows.
    """
    values, rows, lags = sample.values, sample.rows, sample.lags
    *batch, length, width = values.shape
    controls, size = sample.exog.shape[1], lags * width
    used = np.zeros(length, bool)
    used[rows] = True
    at = [slice(lag * width, (lag + 1) * width) for lag in range(lags)]
    yy, xy = np.zeros((*batch, width, width)), np.zeros((*batch, size + controls, width))
    products = [yy, *(xy[..., part, :] for part in at)]  # lag k's transpose times lag 0
    exog_products = np.zeros((lags + 1, *batch, width, controls))
    y_sum = np.zeros((*batch, width))
    for start in range(rows[0], rows[-1] + 1, CHUNK_ROWS):
        stop = min(start + CHUNK_ROWS, rows[-1] + 1)
        block, keep = values[..., start - lags : stop, :] - level, used[start:stop]
        y, exog = block[..., lags:, :], sample.exog[start:stop] - exog_level
        if not keep.all():
            needed = np.convolve(keep, np.ones(lags + 1)) > 0
            block[..., ~needed, :] = exog[..., ~keep, :] = 0
            y = y * keep[:, None]
        y_sum += np.ones(stop - start) @ y
        for lag in range(lags + 1):
            lagged = block[..., lags - lag : stop - start + lags - lag, :] if lag else y
            products[lag] += lagged.mT @ y
            exog_products[lag] += lagged.mT @ exog

    breaks = np.flatnonzero(np.diff(rows) != 1)
    firsts, lasts = rows[np.r_[0, breaks + 1]], rows[np.r_[breaks, -1]]
    heads, tails = (
        (values[..., ends[:, None] - np.arange(lags), :] - level[..., None, :]).reshape(
            *batch, len(ends), size
        )
        for ends in (firsts - 1, lasts)
    )
    xx = np.empty((*batch, size + controls, size + controls))
    xx[..., :size, :size] = np.concatenate([heads, tails], -2).mT @ np.concatenate(
        [heads, -tails], -2
    )
    for i in range(lags):
        for j in range(i + 1):
            xx[..., at[i], at[j]] += xx[..., at[i - 1], at[j - 1]] if j else products[i]
            xx[..., at[j], at[i]] = xx[..., at[i], at[j]].mT
        xx[..., at[i], size:] = exog_products[i + 1]
    exog = sample.exog[rows] - exog_level
    xx[..., size:, :size] = xx[..., :size, size:].mT
    xx[..., size:, size:] = exog.mT @ exog
    xy[..., size:, :] = exog_products[0].mT
    moved = (heads - tails).sum(axis=-2).reshape(*batch, lags, width).cumsum(axis=-2)
    x_sum = (y_sum[..., None, :] + moved).reshape(*batch, size)
    return xx, xy, yy, np.concatenate([x_sum, exog.sum(axis=-2)], -1), y_sum


def _weighted_sums(
    sample: Sample, x_level: np.ndarray, y_level: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, ...]:
    sums: list[np.ndarray] = []
    for place, x, y in sample.chunks():
        root = np.sqrt(weights[place])
        for values, level in (x, x_level), (y, y_level):
            values -= level
            values *= root[:, None]
        for k, (left, right) in enumerate([(x.mT, x), (x.mT, y), (y.mT, y), (root, x), (root, y)]):
            if place.start:
                sums[k] += left @ right
            else:
                sums.append(left @ right)
    return tuple(sums)


def _outer(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., :, None] * b[..., None, :]


def first_component(correlation: np.ndarray) -> np.ndarray:
    """The leading eigenvector."""
    return eigh(correlation, subset_by_index=[len(correlation) - 1] * 2)[1][:, 0]

"""What the weighted VAR starts from: volatility forecasts, a sparse VAR and a market factor."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.networks.selection import Selection, first_component
from lagnet.var.moments import lagged_moments
from lagnet.var.sample import CHUNK_ROWS, Sample
from lagnet.var.solve import check_varies, checked_inverse

SELECTION_LEVEL = 1e-4
LEAST_OWN_SHARE = 0.05  # of a coin's variance, so that no single coin becomes the market


class VolatilityForecast:
    """Weights from earlier steps alone, for series of about unit size that arrive in pieces.

    A series' size is forecast by moving averages of its own, with half-lives of 2 and 24 steps,
    and of all the series', with a half-life of 1. A constant bounds the weight of a stale price.
    """

    def __init__(self) -> None:
        self._latest: dict[int, np.ndarray] = {}

    def weights(self, errors: np.ndarray) -> np.ndarray:
        """The inverse square of the forecast, for the next piece (time x series)."""
        size = np.abs(errors)
        forecast = 0.37 * self._before(size, 2) + 0.25 * self._before(size, 24)
        forecast += 0.33 * self._before(size.mean(axis=1, keepdims=True), 1) + 0.05
        return 1 / forecast**2

    def _before(self, size: np.ndarray, half_life: int) -> np.ndarray:
        start = self._latest.get(half_life, np.ones(size.shape[1]))
        series = pd.DataFrame(np.vstack([start, size]), copy=False)
        means = series.ewm(halflife=half_life, adjust=False).mean().to_numpy()
        self._latest[half_life] = means[-1].copy()
        return means[:-1]


@dataclass(frozen=True)
class Market:
    """One factor of the residuals, each divided by its `scale`."""

    scale: np.ndarray
    portfolio: np.ndarray  # the market is this combination of the coins
    betas: np.ndarray
    sizes: np.ndarray  # standard deviations of each coin's own part and, last, of the market
    impurity: float  # the share of the portfolio's variance that is its coins' own noise
    overlap: np.ndarray  # that noise's correlation from coin to coin, with a zero diagonal

    def split(self, residuals: np.ndarray) -> np.ndarray:
        """Each coin's own part and then the market, all of about unit size."""
        residuals = residuals / self.scale
        market = residuals @ self.portfolio
        residuals -= np.outer(market, self.betas)
        return np.column_stack([residuals, market]) / self.sizes


@dataclass(frozen=True)
class FirstFit:
    """A stepwise VAR with one set of weights for all equations."""

    weights: np.ndarray
    x_mean: np.ndarray
    y_mean: np.ndarray
    inverse: np.ndarray  # of the weighted X'X
    slopes: np.ndarray  # regressor x target, mostly zero
    df: np.ndarray  # by target
    market: Market


def first_fit(sample: Sample) -> FirstFit:
    weights = _common_weights(sample)
    moments = lagged_moments(sample, weights)
    inverse = checked_inverse(moments.xx, sample.regressors)
    selection = Selection(sample, moments, SELECTION_LEVEL)
    slopes, df = np.zeros_like(moments.xy), np.empty(len(sample.names))
    for target in range(len(df)):
        sources = selection.forward(target)
        slopes[selection.columns(sources), target] = selection.solve(target, sources)[0]
        df[target] = selection.df(len(sources))
    products = slopes.T @ (moments.xx @ slopes / 2 - moments.xy)
    products += products.T + moments.yy
    market = _market(products, sample.n)
    return FirstFit(weights, moments.x_mean, moments.y_mean, inverse, slopes, df, market)


def _common_weights(sample: Sample) -> np.ndarray:
    """From the forecast size of the average coin's move. Their mean is 1."""
    values, pieces = sample.values, np.split(sample.rows, range(CHUNK_ROWS, sample.n, CHUNK_ROWS))
    level = np.median(values[sample.rows[:: max(1, sample.n // 500)]], axis=0)
    scale = np.sum([np.abs(values[rows] - level).sum(axis=0) for rows in pieces], axis=0) / sample.n
    check_varies(scale, list(sample.names))
    size = np.concatenate([np.abs(values[rows] - level) @ (1 / scale) for rows in pieces])
    weights = VolatilityForecast().weights(size[:, None] / len(scale))[:, 0]
    return weights / weights.mean()


def _market(products: np.ndarray, n: int) -> Market:
    """Factor analysis by EM, from the residuals' cross-products."""
    root = np.sqrt(np.diag(products))
    correlation = products / root / root[:, None]
    loadings = first_component(correlation)
    loadings *= 0.7 / np.abs(loadings).max()
    for _ in range(30):
        ratios = loadings / np.maximum(1 - loadings**2, LEAST_OWN_SHARE)
        strength = ratios @ loadings
        scores = ratios / (1 + strength)
        moved = correlation @ scores
        loadings = moved / (1 / (1 + strength) + scores @ moved)
    portfolio = ratios / strength
    variance = portfolio @ correlation @ portfolio
    betas = correlation @ portfolio / variance
    sizes = np.sqrt(np.r_[np.maximum(1 - betas**2 * variance, 1e-12), variance])
    correlation -= np.outer(betas, betas * variance * strength / (1 + strength))
    own = np.sqrt(np.diag(correlation))
    correlation /= np.outer(own, own)
    np.fill_diagonal(correlation, 0)
    return Market(root / np.sqrt(n), portfolio, betas, sizes, 1 / (1 + strength), correlation)

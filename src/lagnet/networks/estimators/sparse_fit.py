"""What the weighted VAR starts from: volatility forecasts, a sparse VAR and a market factor."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import blas

from lagnet.regression.dependence import check_distinct, check_varies, checked_inverse
from lagnet.regression.moments import first_component, lagged_moments
from lagnet.regression.ragged import count_true
from lagnet.regression.sample import Sample
from lagnet.regression.stepwise import Selection
from lagnet.regression.volatility import VolatilityForecast

SELECTION_LEVEL = 1e-4
LEAST_OWN_SHARE = 0.05  # of a coin's variance, so that no single coin becomes the market
LEAST_MARKET_SHARE = 1e-3  # that a row counts as having, whichever coins are absent
SERIES_AT_ONCE = 8


@dataclass(frozen=True)
class Market:
    """One factor of the residuals, each divided by its `scale`."""

    scale: np.ndarray
    portfolio: np.ndarray  # the market is this combination of the coins
    betas: np.ndarray
    sizes: np.ndarray  # standard deviations of each coin's own part and, last, of the market
    impurity: float  # the share of the portfolio's variance that is its coins' own noise
    overlap: np.ndarray  # that noise's correlation from coin to coin, with a zero diagonal

    def split(self, residuals: np.ndarray, present: np.ndarray | None = None) -> np.ndarray:
        """Each coin's own part and then the market (series x time), all of about unit size.

        In each row the market is made of the coins that are `present`.
        """
        parts = np.empty((len(self.sizes), residuals.shape[1]))
        parts[-1] = self.portfolio / self.scale / self.sizes[-1] @ residuals
        if present is not None:
            parts[-1] /= self.share(present)
        np.multiply(residuals, (1 / (self.scale * self.sizes[:-1]))[:, None], out=parts[:-1])
        loadings = self.betas * self.sizes[-1] / self.sizes[:-1]
        blas.dger(-1, parts[-1], loadings, a=parts[:-1].T, overwrite_a=True)
        if present is not None:
            parts[:-1] *= present
        return parts

    def share(self, present: np.ndarray) -> np.ndarray:
        """How much of the portfolio's exposure to the market each row has."""
        return np.maximum((self.portfolio * self.betas) @ present, LEAST_MARKET_SHARE)


@dataclass(frozen=True)
class FirstFit:
    """A stepwise VAR with one set of weights for all equations."""

    sample: Sample
    weights: np.ndarray
    x_mean: np.ndarray
    y_mean: np.ndarray
    inverse: np.ndarray  # of the weighted X'X
    slopes: sparse.csr_array  # target x regressor
    df: np.ndarray  # by target
    market: Market

    def pieces(self, size: int) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """Stretches of the rows, with their centred regressors and residuals (series x time)."""
        for place, x, y in self.sample.chunks(size):
            x -= self.x_mean
            y -= self.y_mean
            y -= (self.slopes @ x.T).T
            yield place, x.T, y.T


def parameters(sample: Sample) -> int:
    """About what an equation spends on its own lags, controls, weights and the market."""
    return 2 * (sample.lags + len(sample.exog_names)) + 7


def first_fit(sample: Sample) -> FirstFit:
    sample.require(parameters(sample), "The weighted VAR")
    weights = common_weights(sample)
    moments = lagged_moments(sample, weights)
    ridge = max(0, 2 * len(moments.xx) / sample.n - 1)
    check_distinct(moments.yy, sample.names)
    inverse = checked_inverse(moments.xx + np.diag(ridge * np.diag(moments.xx)), sample.regressors)
    selection = Selection(sample, moments, SELECTION_LEVEL)
    slopes, df = np.zeros_like(moments.xy), np.empty(len(sample.names))
    for target, sources in enumerate(selection.forward(np.arange(len(df)))):
        slopes[selection.columns(sources), target] = selection.solve(target, sources)[0]
        df[target] = selection.df(len(sources))
    chosen = sparse.csr_array(slopes.T)
    products = chosen @ ((chosen @ moments.xx).T / 2 - moments.xy)
    products += products.T + moments.yy
    market = fit_market(products, sample.n)
    return FirstFit(sample, weights, moments.x_mean, moments.y_mean, inverse, chosen, df, market)


def common_weights(sample: Sample, present: np.ndarray | None = None) -> np.ndarray:
    """From the forecast size of the average `present` coin's move. Their mean is 1."""
    level = np.median(sample.values[sample.rows[:: max(1, sample.n // 100)]], axis=0)
    size, scale = np.zeros(sample.n), np.empty(len(level))
    for start in range(0, len(level), SERIES_AT_ONCE):
        some = slice(start, start + SERIES_AT_ONCE)
        moves = sample.at(sample.values.T[some])
        moves -= level[some, None]
        np.abs(moves, out=moves)
        if present is not None:
            moves *= present[some]
        counts = sample.n if present is None else count_true(present[some])
        scale[some] = moves.sum(axis=1) / counts
        size += 1 / np.where(scale[some] > 0, scale[some], 1) @ moves
    check_varies(scale, list(sample.names))
    size /= len(level) if present is None else np.count_nonzero(present, axis=0)
    weights = VolatilityForecast().inverse(size[None])[0] ** 2
    return weights / weights.mean()


def fit_market(products: np.ndarray, n: int) -> Market:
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

"""The VAR network: each coin regressed on the past of all of them."""

from itertools import combinations_with_replacement

import numpy as np

from lagnet.networks.result import Estimate, wald_test
from lagnet.var.moments import Moments, lagged_moments
from lagnet.var.sample import Sample
from lagnet.var.solve import Solution, check_residuals, least_squares

EXACT = 1e9  # the HC2 weight of a row that is fitted exactly, as by a series that moves once


def var(sample: Sample, robust: bool, moments: Moments | None = None) -> Estimate:
    """Classical or HC2 tests of each source's lags in each target's equation."""
    parameters, lags, coins = len(sample.regressors) + 1, sample.lags, len(sample.names)
    sample.require(parameters, f"A VAR of {coins} series")
    moments = moments or lagged_moments(sample)
    solution = least_squares(moments, sample)
    check_residuals(solution.rss, np.diag(moments.yy), sample.names)
    effects = solution.coefficients[: lags * coins].reshape(lags, coins, coins)
    df, means = sample.n - parameters, (moments.x_mean, moments.y_mean)
    del moments  # which is half the memory on a wide panel
    if robust:
        return wald_test(effects, _hc2(sample, solution, *means), df)
    inverse = solution.inverse[: lags * coins, : lags * coins].reshape(lags, coins, lags, coins)
    return wald_test(effects, np.einsum("aibi,j->abij", inverse, solution.rss / df), df)


def _hc2(sample: Sample, solution: Solution, x_mean: np.ndarray, y_mean: np.ndarray) -> np.ndarray:
    """Sandwich covariances of every equation at once: influences' products times squared errors."""
    lags, coins = sample.lags, len(sample.names)
    covariance = np.zeros((lags, lags, coins, coins))
    for _, x, y in sample.chunks():
        x -= x_mean
        influence = x @ solution.inverse
        y -= y_mean
        y -= x @ solution.coefficients
        y *= y
        weights = hc2_weights(1 / sample.n + np.einsum("tk,tk->t", influence, x))
        y *= weights[:, None]
        y[weights > EXACT] = solution.rss / sample.n  # no residual is left to measure its error by
        by_lag = np.split(influence[:, : lags * coins], lags, axis=1)
        for a, b in combinations_with_replacement(range(lags), 2):
            covariance[a, b] += (by_lag[a] * by_lag[b]).T @ y
            covariance[b, a] = covariance[a, b]
    return covariance


def hc2_weights(leverage: np.ndarray) -> np.ndarray:
    """1 / (1 - leverage), kept finite where a row is fitted exactly."""
    return 1 / np.maximum(1 - leverage, 1e-10)

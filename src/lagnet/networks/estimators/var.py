"""The VAR network: each coin regressed on the past of all of them."""

import numpy as np

from lagnet.inference.wald import Estimate, score_test, wald_test
from lagnet.regression.dependence import check_residuals
from lagnet.regression.least_squares import Solution, least_squares
from lagnet.regression.moments import Moments, lagged_moments
from lagnet.regression.robust import Sandwich, leverage_weights, moderated
from lagnet.regression.sample import Sample

EXACT = 1e9  # the leverage weight of a row that is fitted exactly, as by a series that moves once


def var(sample: Sample, errors: str, moments: Moments | None = None) -> Estimate:
    """Test each source's lags in each target's equation."""
    parameters = len(sample.regressors) + 1
    sample.require(parameters, f"A VAR of {len(sample.names)} series")
    moments = moments or lagged_moments(sample)
    solution = least_squares(sample, moments)
    check_residuals(solution.rss, np.diag(moments.yy), list(sample.names))
    del moments  # which is half the memory on a wide panel
    return source_tests(sample, solution, errors, sample.n - parameters)


def source_tests(sample: Sample, solution: Solution, errors: str, df: int) -> Estimate:
    """The tests of a solved VAR that has `df` residual degrees of freedom."""
    lags, coins = sample.lags, len(sample.names)
    size = lags * coins
    effects = solution.coefficients[:size].reshape(lags, coins, coins)
    blocks = np.einsum("aibi->abi", solution.inverse[:size, :size].reshape(lags, coins, lags, -1))
    variances = solution.rss / df
    if errors == "classical":
        return wald_test(effects, blocks[..., None] * variances, df)
    sandwich, grams = Sandwich(effects), np.linalg.inv(blocks.T).T
    for _, x, y in sample.chunks():
        x -= solution.x_mean
        y -= solution.y_mean
        residuals = y.T - solution.coefficients.T @ x.T
        influence = solution.inverse @ x.T
        leverage = 1 / sample.n + np.einsum("kt,tk->t", influence, x)
        weights, influence = leverage_weights(leverage), influence[:size].reshape(lags, coins, -1)
        if errors == "hc2":
            residuals *= np.sqrt(weights)
            residuals[:, weights > EXACT] = np.sqrt(variances)[:, None]  # none is left to go by
            sandwich.add(influence, residuals)
            continue
        # A source's lags net of the other regressors, and the leverage without them.
        partial = np.einsum("abi,bit->ait", grams, influence)
        rest = leverage_weights(leverage - np.einsum("ait,ait->it", partial, influence))
        influence *= np.sqrt(rest * _turbulence(residuals, variances, weights))
        sandwich.add(influence, residuals, partial)
    if errors == "hc2":
        return wald_test(effects, sandwich.total, df)
    without = solution.rss + np.einsum("aij,abi,bij->ij", effects, grams, effects)
    classical = np.einsum("aai,ij->aij", blocks, without / (df + lags))
    return score_test(effects, moderated(sandwich.total, classical, sample.n), df)


def _turbulence(residuals: np.ndarray, variances: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """How far HC2 understates each row's variance, judged by all the equations together.

    A residual is mixed with other rows' errors in proportion to its leverage, which dilutes a
    turbulent row. The factor runs from 1 in an ordinary row up to that of HC3.
    """
    size = np.maximum(weights * ((1 / variances) @ residuals**2) / len(variances), 1)
    return np.where(weights > EXACT, 1, weights - (weights - 1) / size)

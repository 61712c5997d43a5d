"""The paper's networks on returns net of the market, beside the raw ones on the same rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.inference.wald import Estimate
from lagnet.market.residuals import residualise
from lagnet.market.screening.kinds import check_returns
from lagnet.market.weights import Weights, market_weights
from lagnet.networks.estimators.pairwise import correlation, transfer_entropy
from lagnet.networks.estimators.var import source_tests, var
from lagnet.panel.blocks import complete_rows
from lagnet.regression.dependence import check_residuals, check_varies, checked_inverse
from lagnet.regression.least_squares import Solution
from lagnet.regression.moments import Moments, lagged_moments
from lagnet.regression.sample import Sample, make_sample

ERRORS = ("classical", "robust")

ByMethod = dict[str, dict[str, Estimate]]  # by method, then by kind of errors


@dataclass(frozen=True)
class ResidualNetworks:
    raw: ByMethod
    residual: ByMethod
    nobs: int
    market_share: float  # of a coin's sum of squared returns, averaged over coins


def residual_networks(
    returns: pd.DataFrame, weights: Weights, window: int, *, check_kind: bool = True
) -> ResidualNetworks:
    """The three one-lag networks of residual and of raw returns, from the complete rows."""
    if returns.shape[1] < 3:
        raise InputError(
            "Residual networks need three coins: with two, one residual determines the other."
        )
    if check_kind:
        check_returns(returns)
    returns = complete_rows(returns)  # the market is then always the same coins
    shares = market_weights(weights, returns.columns).to_numpy()
    filtered = without_own_lags(returns, shares)
    sample = make_sample(residualise(filtered, weights, window, check_kind=False).residuals)
    raw = replace(sample, values=returns.reindex(sample.index).to_numpy(dtype=float))
    sample.require(len(sample.names) + 1, f"After the window of {window} steps, the VAR")
    raw_moments, moments = lagged_moments(raw), lagged_moments(sample)
    solution = dependent_least_squares(sample, shares, moments)
    df = sample.n - len(shares)  # the intercept takes the place of the lost dimension
    left = np.diag(moments.about_zero().yy) / np.diag(raw_moments.about_zero().yy)
    return ResidualNetworks(
        {"var": {errors: var(raw, errors, raw_moments) for errors in ERRORS}}
        | _pairwise(raw, raw_moments),
        {"var": {errors: source_tests(sample, solution, errors, df) for errors in ERRORS}}
        | _pairwise(sample, moments),
        sample.n,
        1 - left.mean(),
    )


def without_own_lags(returns: pd.DataFrame, shares: np.ndarray) -> pd.DataFrame:
    """Returns less what each coin's own last return predicts, given the market's.

    Every coin is part of the market that is taken from the others. Left in, its own lag would
    reach all their residuals and show as links.
    """
    sample = make_sample(returns)
    sample.require(3, "A coin's own autoregression")
    moments = lagged_moments(sample)
    on_market = moments.xx @ shares / (shares @ moments.xx @ shares)
    squares = np.diag(moments.xx) - on_market * (moments.xx @ shares)
    check_varies(squares, list(sample.names))
    slopes = (np.diag(moments.xy) - on_market * (shares @ moments.xy)) / squares
    values = np.array(sample.values)
    for series, mean, slope in zip(values.T, moments.x_mean, slopes, strict=True):
        series[sample.rows] -= (series[sample.rows - 1] - mean) * slope
    return pd.DataFrame(values, sample.index, sample.names)


def dependent_least_squares(sample: Sample, null: np.ndarray, moments: Moments) -> Solution:
    """A one-lag VAR of series whose sum, weighted by `null`, is zero.

    Adding a multiple of `null` to an equation's coefficients leaves its fit unchanged. Each
    equation takes those whose standardised size is smallest, so no column is singled out.
    """
    tie = np.diag(moments.xx) * null
    size = tie @ null
    inverse = checked_inverse(moments.xx + np.outer(tie, tie) / size, sample.regressors)
    inverse -= np.outer(null, null) / size
    slopes, total = inverse @ moments.xy, np.diag(moments.yy)
    check_residuals(rss := total - (slopes * moments.xy).sum(axis=0), total, list(sample.names))
    return Solution(slopes, inverse, rss, moments.x_mean, moments.y_mean)


def _pairwise(sample: Sample, moments: Moments) -> ByMethod:
    return {
        method.__name__: {errors: method(sample, errors, moments) for errors in ERRORS}
        for method in (correlation, transfer_entropy)
    }

"""The weighted VAR: quiet steps count for more, and the market's noise is taken out.

A sparse first fit is corrected by one weighted step for every pair at once, as in the debiased
lasso. So each equation has weights of its own, at the cost of a few matrix products. The step is
taken separately for each coin's own part of the residual and for the market's.
"""

from itertools import combinations_with_replacement

import numpy as np

from lagnet.errors import InputError
from lagnet.networks.first_fit import FirstFit, VolatilityForecast, first_fit
from lagnet.networks.market_error import market_error
from lagnet.networks.result import Estimate, wald_test
from lagnet.var.sample import Sample

CLIP = 10.0  # standard deviations: a source's largest moves count as no more than this
EFFECTS_AT_ONCE = 1_000_000


def weighted_var(sample: Sample, robust: bool) -> Estimate:
    """Classical errors take the volatility forecasts to be right. Robust ones do not."""
    lags, coins = sample.lags, len(sample.names)
    if coins < 2:
        raise InputError(f"weighted_var needs at least two series, not {sample.names[0]} alone.")
    sample.require(len(sample.regressors) + 1, f"A VAR of {coins} series")
    first = first_fit(sample)
    found = Estimate(np.empty((lags, coins, coins)), *np.empty((2, coins, coins)))
    together = max(1, EFFECTS_AT_ONCE // (coins * lags))
    for sources in np.split(np.arange(coins), range(together, coins, together)):
        test = _test_sources(sample, first, sources, robust)
        found.effects[:, sources] = test.effects
        found.std_errors[sources], found.t_values[sources] = test.std_errors, test.t_values
    return found


def _test_sources(sample: Sample, first: FirstFit, sources: np.ndarray, robust: bool) -> Estimate:
    """Arrays here have a row for each lag of each source, and are in standardised units."""
    market, coins = first.market, len(sample.names)
    columns = (coins * np.arange(sample.lags)[:, None] + sources).ravel()
    units = np.sqrt(sample.n * np.diag(first.inverse)[columns])[:, None]
    start = first.slopes[columns] / market.scale / units
    step, variance, correlation = _step(sample, first, columns, units[:, 0], start, robust)
    effects = start + step[:, :-1] + step[:, -1:] * market.betas
    shared = np.sqrt(variance[:, -1:]) * market.betas
    errors = np.sqrt((variance[:, :-1] + market.impurity * shared**2) * sample.n / first.df)
    shared *= np.sqrt(1 - market.impurity)
    cross = columns[:, None] % coins != np.arange(coins)
    noise, doubt = market_error(effects / errors, shared / errors, cross, market.overlap)
    effects = (effects - errors * noise) * market.scale * units
    errors *= np.sqrt(1 + doubt) * market.scale * units
    errors = errors.reshape(sample.lags, -1, coins)
    return wald_test(effects.reshape(errors.shape), correlation * errors * errors[:, None])


def _step(
    sample: Sample,
    first: FirstFit,
    columns: np.ndarray,
    units: np.ndarray,
    start: np.ndarray,
    robust: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The correction to `start`, its variance, and its correlation from lag to lag.

    The first two have a column for each coin's own part, then one for the market. A regressor's
    instrument is its `news`: the part of it that the other regressors do not explain.
    """
    lags, sizes = sample.lags, first.market.sizes
    partial = first.inverse[:, columns] * (sample.n / units)
    score, slope, linear, square = np.zeros((4, len(columns), len(sizes)))
    meat = np.zeros((lags, lags, len(columns) // lags, len(sizes)))
    forecast, dispersion = VolatilityForecast(), np.zeros(len(sizes))
    for place, x, y in sample.chunks():
        x -= first.x_mean
        y -= first.y_mean
        y -= x @ first.slopes
        errors = first.market.split(y)
        weights = forecast.weights(errors)
        dispersion += np.einsum("tj,tj,tj->j", weights, errors, errors) / sample.n
        errors *= weights
        news, limit = x @ partial, CLIP / np.sqrt(first.weights[place, None])
        instrument = news.clip(-limit, limit)
        score += instrument.T @ errors
        slope += (instrument * x[:, columns]).T @ weights
        squares, by_lag = errors**2 if robust else weights, np.split(instrument, lags, axis=1)
        for a, b in combinations_with_replacement(range(lags), 2):
            meat[a, b] += (by_lag[a] * by_lag[b]).T @ squares
            meat[b, a] = meat[a, b]
        if robust:
            news *= instrument
            linear += (news * instrument).T @ (errors * weights)
            square += (news**2).T @ weights**2
    root = np.sqrt(np.einsum("aaij->aij", meat))
    variance = root.reshape(score.shape) ** 2
    if robust:
        # Put the tested effect back into the errors. Otherwise one coincidence of two large
        # moves would be fitted exactly, leave no residual, and pass for a precise estimate.
        own = start / sizes[:-1]
        variance[:, :-1] += np.maximum(2 * own * linear[:, :-1] + own**2 * square[:, :-1], 0)
    else:
        variance *= dispersion
    gain = sizes / (slope * units[:, None])
    return score * gain, variance * gain**2, (meat / root / root[:, None])[..., :-1]

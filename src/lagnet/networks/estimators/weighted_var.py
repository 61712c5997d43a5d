"""The weighted VAR: quiet steps count for more, and the market's noise is taken out.

A sparse first fit is corrected by one weighted step for every pair at once, as in the debiased
lasso. So each equation has weights of its own, at the cost of a few matrix products. The step is
taken separately for each coin's own part of the residual and for the market's.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lagnet.inference.bootstrap import random_signs
from lagnet.inference.wald import Estimate, score_test
from lagnet.networks.estimators.market_noise import market_error
from lagnet.networks.estimators.sparse_fit import FirstFit, first_fit
from lagnet.networks.estimators.var import var
from lagnet.regression.robust import Sandwich, moderated
from lagnet.regression.sample import Sample
from lagnet.regression.volatility import VolatilityForecast

# Moves count as no more than this: a source's in standard deviations, and a residual in
# multiples of its forecast size, as in Huber's estimator.
LARGEST_SOURCE, LARGEST_RESIDUAL = 10.0, 3.0
EFFECTS_AT_ONCE = 1_000_000
NULL_EFFECTS_AT_ONCE = 8_000_000
ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Step:
    """The correction of some sources' effects, in standardised units.

    Arrays are lag x source x part. The parts are each coin's own, and then the market.
    """

    sources: np.ndarray
    units: np.ndarray  # of each regressor
    start: np.ndarray  # the first fit's effects, by target
    moves: np.ndarray
    covariance: np.ndarray  # of the moves, with a further axis of lags
    null_moves: np.ndarray  # the same in each null market


class Weigher:
    """Weights residuals, which arrive in pieces, by their forecast size, and clips the largest."""

    def __init__(self, parts: int) -> None:
        self.forecast, self.steps = VolatilityForecast(), 0
        self.total, self.squares, self.unclipped = np.zeros((3, parts))

    def weigh(self, residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weighted residuals and the weights, part x time. It overwrites its argument."""
        inverse = self.forecast.inverse(residuals)
        residuals *= inverse
        clipped = residuals.clip(-LARGEST_RESIDUAL, LARGEST_RESIDUAL)
        self.steps += residuals.shape[1]
        self.unclipped += np.count_nonzero(clipped == residuals, axis=1)
        self.total += clipped.sum(axis=1)
        clipped -= self.total[:, None] / self.steps  # clipping moves the mean of a skewed series
        self.squares += np.vecdot(clipped, clipped)
        clipped *= inverse
        inverse *= inverse
        return clipped, inverse


def weighted_var(sample: Sample, errors: str) -> Estimate:
    """Classical errors take the volatility forecasts to be right. Robust ones do not."""
    if len(sample.names) == 1:  # one series has no market to take out
        return var(sample, errors)
    first = first_fit(sample)
    return _joined([_test(first, step) for step in _steps(sample, first, errors)])


def weighted_null(sample: Sample, errors: str, seed: int, replicates: range) -> Iterator[Estimate]:
    """The estimates when each step's residuals take one random sign, and the regressors stay.

    Signs change neither weights nor standard errors, so a null market costs one matrix product.
    Own lags keep their observed values.
    """
    first = first_fit(sample)
    own = np.arange(len(sample.names))
    together = max(1, NULL_EFFECTS_AT_ONCE // (sample.lags * len(own) ** 2))
    for start in range(0, len(replicates), together):
        numbers = replicates[start : start + together]
        signs = np.array([random_signs(sample, seed, number)[sample.rows] for number in numbers])
        steps = list(_steps(sample, first, errors, signs))
        observed = _joined([_test(first, step) for step in steps])
        for k in range(len(numbers)):
            nulls = [replace(s, start=0 * s.start, moves=s.null_moves[k]) for s in steps]
            null = _joined([_test(first, step) for step in nulls])
            null.t_values[own, own] = observed.t_values[own, own]
            yield null


def _joined(tests: list[Estimate]) -> Estimate:
    arrays = zip(*((test.effects, test.std_errors, test.t_values) for test in tests), strict=True)
    effects, std_errors, t_values = (np.concatenate(parts, axis=-2) for parts in arrays)
    return Estimate(effects, std_errors, t_values, tests[0].df)


def _test(first: FirstFit, step: Step) -> Estimate:
    """Add each coin's share of the market's step to its own, less the noise that they all share."""
    market, (lags, _, coins) = first.market, step.start.shape
    spread = np.sqrt(np.einsum("aaij->aij", step.covariance))
    correlation = (step.covariance / spread / spread[:, None])[..., :-1]
    effects = step.start + step.moves[..., :-1] + step.moves[..., -1:] * market.betas
    shared = spread[..., -1:] * market.betas
    errors = np.sqrt(spread[..., :-1] ** 2 + market.impurity * shared**2)
    shared *= np.sqrt(1 - market.impurity)
    cross = np.tile(step.sources[:, None] != np.arange(coins), (lags, 1))
    z, loading = ((part / errors).reshape(-1, coins) for part in (effects, shared))
    noise, variance = np.reshape(
        market_error(z, loading, cross, market.overlap), (2, *errors.shape)
    )
    effects = (effects - errors * noise) * market.scale * step.units
    errors *= np.sqrt(variance) * market.scale * step.units
    return score_test(effects, correlation * errors * errors[:, None], first.df.max() - lags)


def _steps(
    sample: Sample, first: FirstFit, errors: str, signs: np.ndarray | None = None
) -> Iterator[Step]:
    coins = len(sample.names)
    together = max(1, EFFECTS_AT_ONCE // (coins * sample.lags))
    signs = np.empty((0, sample.n)) if signs is None else signs
    for sources in np.split(np.arange(coins), range(together, coins, together)):
        yield _step(sample, first, sources, errors == "robust", signs)


def _step(
    sample: Sample, first: FirstFit, sources: np.ndarray, robust: bool, signs: np.ndarray
) -> Step:
    """A regressor's instrument is its `news`: the part that the other regressors do not explain."""
    lags, coins, market = sample.lags, len(sample.names), first.market
    columns = (coins * np.arange(lags)[:, None] + sources).ravel()
    units = np.sqrt(sample.n * np.diag(first.inverse)[columns])[:, None]
    partial = first.inverse[columns] * (sample.n / units)
    start = (first.slopes[:, columns].T.toarray() / market.scale / units).reshape(lags, -1, coins)
    sandwich = Sandwich(np.pad(start / market.sizes[:-1], ((0, 0), (0, 0), (0, 1))))
    scores = np.zeros((1 + len(signs), len(columns), coins + 1))
    slope, weigher = np.zeros(scores.shape[1:]), Weigher(coins + 1)
    for place, x, y in sample.chunks(ROWS_AT_ONCE):
        x -= first.x_mean
        y -= first.y_mean
        y -= (first.slopes @ x.T).T
        errors, weights = weigher.weigh(market.split(y.T))
        news, limit = partial @ x.T, LARGEST_SOURCE / np.sqrt(first.weights[place])
        instrument = np.minimum(news, limit)
        np.maximum(instrument, -limit, out=instrument)
        slope += (instrument * x.T[columns]) @ weights.T
        scores[0] += instrument @ errors.T
        for score, sign in zip(scores[1:], signs[:, place], strict=True):
            score += instrument @ (errors * sign).T
        instrument, news = (part.reshape(lags, len(sources), -1) for part in (instrument, news))
        if robust:
            sandwich.add(instrument, errors, news, weights)
        else:
            sandwich.add(instrument, np.sqrt(weights))
    slope = (slope * units).reshape(lags, -1, coins + 1)
    dispersion = weigher.squares / sample.n + (sandwich.fitted**2).sum(axis=0)
    if robust:
        meat = moderated(sandwich.total, np.abs(slope) * dispersion, sample.n)
    else:
        meat = sandwich.total * dispersion
    gain = market.sizes / (slope * weigher.unclipped / sample.n)
    meat *= gain * gain[:, None] * sample.n / np.r_[first.df, first.df.mean()]
    moves = scores.reshape(-1, *gain.shape) * gain
    return Step(sources, units.reshape(lags, -1, 1), start, moves[0], meat, moves[1:])

"""The weighted VAR: quiet steps count for more, and the market's noise is taken out.

A sparse first fit is corrected by one weighted step for every pair at once, as in the debiased
lasso. So each equation has weights of its own, at the cost of a few matrix products. The step is
taken separately for each coin's own part of the residual and for the market's.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
from scipy.linalg import blas

from lagnet.inference.bootstrap import random_signs, wild_bootstrap
from lagnet.inference.wald import Estimate, score_test
from lagnet.networks.estimators.market_noise import market_error
from lagnet.networks.estimators.ragged_fit import RaggedFit, ragged_fit
from lagnet.networks.estimators.sparse_fit import FirstFit, first_fit, parameters
from lagnet.networks.estimators.var import var
from lagnet.progress import Progress
from lagnet.regression.ragged import count_true
from lagnet.regression.robust import SHORT, Sandwich, moderated
from lagnet.regression.sample import Sample
from lagnet.regression.volatility import VolatilityForecast

# Moves count as no more than this: a source's in standard deviations, and a residual in
# multiples of its forecast size, as in Huber's estimator.
LARGEST_SOURCE, LARGEST_RESIDUAL = 10.0, 3.0
EFFECTS_AT_ONCE = 1_000_000
NULL_EFFECTS_AT_ONCE, FEWEST_NULLS = 8_000_000, 10  # null markets share one pass over the data
ROWS_AT_ONCE = 512

# A stretch of the rows, with its regressors, weighted residuals and weights (series x time).
Piece = tuple[slice, np.ndarray, np.ndarray, np.ndarray]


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
        self.forecast = VolatilityForecast()
        self.steps, self.total, self.squares, self.clipped = np.zeros((4, parts))

    def weigh(
        self, residuals: np.ndarray, present: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The weighted residuals and the weights, part x time. It overwrites the residuals."""
        inverse = self.forecast.inverse(residuals, present)
        residuals *= inverse
        clipped = residuals.clip(-LARGEST_RESIDUAL, LARGEST_RESIDUAL)
        self.steps += residuals.shape[1] if present is None else count_true(present)
        self.clipped += count_true(clipped != residuals)
        self.total += clipped.sum(axis=1)
        # Clipping moves the mean of a skewed series.
        clipped -= (self.total / np.maximum(self.steps, 1))[:, None]
        if present is not None:
            clipped[absent := ~present] = 0
            inverse[absent] = 0
        self.squares += np.vecdot(clipped, clipped)
        clipped *= inverse
        inverse *= inverse
        return clipped, inverse


def weighted_var(sample: Sample, errors: str) -> Estimate:
    """Classical errors take the volatility forecasts to be right. Robust ones do not."""
    if not _suits(sample):
        return var(sample, errors)
    first = _first_fit(sample)
    return _tests(first, _steps(first, errors))


def weighted_null(sample: Sample, errors: str, seed: int, replicates: range) -> Iterator[Estimate]:
    """The estimates when each step's residuals take one random sign, and the regressors stay.

    Signs change neither weights nor standard errors, so a null market costs half a matrix product.
    Own lags keep their observed values.
    """
    if not _suits(sample):
        yield from (var(draw, errors) for draw in wild_bootstrap(sample, seed, replicates))
        return
    first = _first_fit(sample)
    own = np.arange(len(sample.names))
    together = max(FEWEST_NULLS, NULL_EFFECTS_AT_ONCE // (sample.lags * len(own) ** 2))
    for start in range(0, len(replicates), together):
        numbers = replicates[start : start + together]
        signs = np.array([random_signs(sample, seed, number)[sample.rows] for number in numbers])
        steps = list(_steps(first, errors, signs))
        observed = _tests(first, steps)
        for k in range(len(numbers)):
            nulls = [replace(s, start=0 * s.start, moves=s.null_moves[k]) for s in steps]
            null = _tests(first, nulls)
            null.t_values[own, own] = observed.t_values[own, own]
            yield null


def _suits(sample: Sample) -> bool:
    """One series has no market to take out, and a handful of rows gives no weights."""
    rows = sample.present is not None or sample.n > parameters(sample)
    return len(sample.names) > 1 and rows


def _first_fit(sample: Sample) -> FirstFit:
    return first_fit(sample) if sample.present is None else ragged_fit(sample)


def _tests(first: FirstFit, steps: Iterable[Step]) -> Estimate:
    tests = [_test(first, step) for step in steps]
    arrays = zip(*((test.effects, test.std_errors, test.t_values) for test in tests), strict=True)
    effects, std_errors, t_values = (np.concatenate(parts, axis=-2) for parts in arrays)
    df = np.vstack([test.df for test in tests]) if np.ndim(tests[0].df) else tests[0].df
    found = Estimate(effects, std_errors, t_values, df)
    return found.only(first.tested, first.overlaps) if isinstance(first, RaggedFit) else found


def _test(first: FirstFit, step: Step) -> Estimate:
    """Add each coin's share of the market's step to its own, less the noise that they all share."""
    market, (lags, _, coins) = first.market, step.start.shape
    cross = step.sources[:, None] != np.arange(coins)
    impurity: np.ndarray | float = market.impurity
    df = first.df.max() - lags
    if isinstance(first, RaggedFit):
        cross &= first.tested[step.sources]
        impurity = first.impurity[step.sources, None]
        df = np.maximum(first.overlaps[step.sources] - first.parameters - lags, 1)
    spread = np.sqrt(np.einsum("aaij->aij", step.covariance))
    correlation = (step.covariance / spread / spread[:, None])[..., :-1]
    effects = step.start + step.moves[..., :-1] + step.moves[..., -1:] * market.betas
    shared = spread[..., -1:] * market.betas
    errors = np.sqrt(spread[..., :-1] ** 2 + impurity * shared**2)
    shared *= np.sqrt(1 - impurity)
    z, loading = ((part / errors).reshape(-1, coins) for part in (effects, shared))
    noise, variance = np.reshape(
        market_error(z, loading, np.tile(cross, (lags, 1)), market.overlap), (2, *errors.shape)
    )
    effects = (effects - errors * noise) * market.scale * step.units
    errors *= np.sqrt(variance) * market.scale * step.units
    return score_test(effects, correlation * errors * errors[:, None], df)


def _steps(first: FirstFit, errors: str, signs: np.ndarray | None = None) -> Iterator[Step]:
    coins = len(first.sample.names)
    together = max(1, EFFECTS_AT_ONCE // (coins * first.sample.lags))
    signs = np.empty((0, first.sample.n)) if signs is None else signs
    weigher = Weigher(coins + 1)
    pieces: Iterable[Piece] = _weighted_pieces(first, weigher)
    if together < coins:  # each group of sources passes over the same pieces
        pieces = list(pieces)
    for start in Progress(range(0, coins, together), "Sources"):
        sources = np.arange(coins)[start : start + together]
        yield _step(first, pieces, weigher, sources, errors == "robust", signs)


def _step(
    first: FirstFit,
    pieces: Iterable[Piece],
    weigher: Weigher,
    sources: np.ndarray,
    robust: bool,
    signs: np.ndarray,
) -> Step:
    sample, market = first.sample, first.market
    lags, coins = sample.lags, len(sample.names)
    columns = coins * np.arange(lags)[:, None] + sources
    units = np.sqrt(sample.n * np.diag(first.inverse)[columns])[..., None]
    start = first.slopes[:, columns.ravel()].T.toarray().reshape(lags, -1, coins)
    start /= market.scale * units
    fitted = np.pad(start / market.sizes[:-1], ((0, 0), (0, 0), (0, 1)))
    sandwich, partial = Sandwich(fitted), first.inverse[columns] * (sample.n / units)
    score, slope, squares, other_lags = np.zeros((4, *fitted.shape))
    changes = np.zeros((len(signs), columns.size, coins + 1))
    # In a few of the rows an instrument may say little of its source. The slope then understates
    # the classical variance, which only matters in a short sample.
    needs_squares = isinstance(first, RaggedFit) and sample.n < 10 * SHORT
    for place, x, errors, weights in pieces:
        instrument, past = _instrument(first, partial @ x, sources, place), x[columns]
        past *= units
        score += instrument @ errors.T
        slope += instrument * past @ weights.T
        for a, b in permutations(range(lags), 2):  # zero on average, but not around a huge move
            other_lags[a] += fitted[b] * (instrument[a] * past[b] @ weights.T)
        if needs_squares:
            squares += instrument**2 @ weights.T
        _add_flipped(changes, instrument.reshape(columns.size, -1), errors, signs[:, place])
        if robust:
            sandwich.add(instrument, errors, past, weights)
        else:
            sandwich.add(instrument, np.sqrt(weights))
    if isinstance(first, RaggedFit):  # an untested pair gets harmless numbers until it is blanked
        untested = np.pad(~first.tested[sources], ((0, 0), (0, 1)))
        slope[:, untested], sandwich.total[..., untested] = 1, np.eye(lags)[..., None]
    dispersion = weigher.squares / weigher.steps + (fitted**2).sum(axis=0)
    if robust:
        meat = moderated(sandwich.total, np.maximum(np.abs(slope), squares) * dispersion, sample.n)
    else:
        meat = sandwich.total * dispersion
    gain = market.sizes / (slope * (1 - weigher.clipped / weigher.steps))
    if isinstance(first, RaggedFit):
        gain[..., :-1] *= first.own_gain[sources]
    freedom = first.df / weigher.steps[:-1]
    meat *= gain * gain[:, None] / np.r_[freedom, freedom.mean()]
    null_moves = changes.reshape(-1, *gain.shape)
    null_moves += score
    null_moves *= gain
    return Step(sources, units, start, (score + other_lags) * gain, meat, null_moves)


def _weighted_pieces(first: FirstFit, weigher: Weigher) -> Iterator[Piece]:
    sample, market = first.sample, first.market
    for place, x, residuals in first.pieces(ROWS_AT_ONCE):
        if sample.present is None:
            yield place, x, *weigher.weigh(market.split(residuals), None)
        else:
            present = np.pad(sample.targets[:, place], ((0, 1), (0, 0)), constant_values=True)
            yield place, x, *weigher.weigh(market.split(residuals, present[:-1]), present)


def _instrument(first: FirstFit, news: np.ndarray, sources: np.ndarray, place: slice) -> np.ndarray:
    """Clip, in place, each regressor's news: the part that the other regressors do not explain."""
    if first.sample.present is not None:
        news[:, ~first.sample.sources[sources, place]] = 0
    limit = LARGEST_SOURCE / np.sqrt(first.weights[place])
    return np.maximum(np.minimum(news, limit, out=news), -limit, out=news)


def _add_flipped(
    changes: np.ndarray, instruments: np.ndarray, errors: np.ndarray, signs: np.ndarray
) -> None:
    """Add to each null market what its signs change in a score: minus twice the flipped rows."""
    if len(signs):
        instruments, errors = instruments.T.copy(), errors.T.copy()
    for change, flipped in zip(changes, signs < 0, strict=True):
        left, right = (table.compress(flipped, axis=0).T for table in (errors, instruments))
        blas.dgemm(-2, left, right, 1, change.T, trans_b=True, overwrite_c=True)

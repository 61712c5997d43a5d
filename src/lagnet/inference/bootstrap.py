"""Markets like the observed one, but with no lagged effect of one coin on another."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lagnet.errors import InputError
from lagnet.panel.recursions import propagate
from lagnet.regression.moments import lagged_moments
from lagnet.regression.own_lags import own_lags
from lagnet.regression.ragged import centred, own_regressions, own_terms
from lagnet.regression.sample import Sample, pieces

# Markets share one pass over time, up to so many series and so many values in all.
SERIES_AT_ONCE, VALUES_AT_ONCE = 600, 30_000_000


def wild_bootstrap(sample: Sample, seed: int, replicates: range) -> Iterator[Sample]:
    """Each coin's AR residuals times one random sign a time step, rebuilt recursively.

    This keeps own autocorrelation, volatility and same-step correlation. A replicate depends on
    the seed and its own number alone.
    """
    return _rebuilt(sample, seed, replicates, None)


def random_signs(sample: Sample, seed: int, replicate: int) -> np.ndarray:
    """One sign for each time step."""
    return np.random.default_rng([seed, replicate]).choice([-1.0, 1.0], len(sample.values))


def shuffle_within_days(sample: Sample, seed: int, replicates: range) -> Iterator[Sample]:
    """The same, with the residuals' rows shuffled within each day instead of changed in sign."""
    days = sample.days
    if np.median(np.bincount(days)) < 4:
        raise InputError("Shuffling within days needs at least four observations a day.")
    return _rebuilt(sample, seed, replicates, days)


def _rebuilt(
    sample: Sample, seed: int, replicates: range, days: np.ndarray | None
) -> Iterator[Sample]:
    values, residuals, coefficients = _autoregressions(sample)
    rows, (length, coins) = sample.rows, values.shape
    parts = np.zeros((length, 2, coins))  # the errors, and the rest of each step's shock
    errors, fixed = parts.swapaxes(0, 1)
    fixed[:] = values
    for place in reversed([*pieces(sample.n)]):  # so that the lags are still as observed
        at = rows[place]
        errors[at] = residuals.T[place]
        past = sum(fixed[at - lag] * slopes for lag, slopes in enumerate(coefficients, 1))
        fixed[at] -= past + errors[at]  # leaves the constant and the controls' part
    del residuals
    together = max(1, min(SERIES_AT_ONCE // coins, VALUES_AT_ONCE // errors.size))
    for start in range(0, len(replicates), together):
        numbers = replicates[start : start + together]
        if days is None:
            factors = np.ones((length, len(numbers), 2))
            factors[..., 0] = np.transpose([random_signs(sample, seed, k) for k in numbers])
            series = factors @ parts
        else:
            drawn = np.tile(np.arange(length)[:, None], len(numbers))
            for k, number in enumerate(numbers):
                rng = np.random.default_rng([seed, number])
                drawn[rows, k] = rows[np.argsort(days + rng.random(len(rows)))]
            series = errors[drawn]
            series += fixed[:, None]
        propagate(series.reshape(length, -1), np.tile(coefficients, len(numbers)), rows)
        if sample.present is not None:
            np.copyto(series, np.nan, where=~sample.present.T[:, None])
        for k in range(len(numbers)):
            yield replace(sample, values=series[:, k])


def _autoregressions(sample: Sample) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values with each absent one at its mean, the residuals by series, and the own slopes."""
    if sample.present is None:
        own = own_lags(sample, lagged_moments(sample))
        residuals = np.hstack([own.residuals(past, now) for past, now, _ in own.chunks()])
        return sample.values, residuals, own.coefficients
    values, means = centred(sample)
    terms, now = own_terms(sample, values, sample.at(sample.present), sample.lags)
    residuals, slopes, _ = own_regressions(terms, now)
    return values.T + means, residuals, slopes[-sample.lags :]

"""Markets like the observed one, but with no lagged effect of one coin on another."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lagnet.errors import InputError
from lagnet.panel.recursions import propagate
from lagnet.regression.moments import lagged_moments
from lagnet.regression.own_lags import own_lags
from lagnet.regression.sample import Sample

VALUES_AT_ONCE = 4_000_000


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
    own = own_lags(sample, lagged_moments(sample))
    rows, (length, coins) = sample.rows, sample.values.shape
    errors, fixed = np.zeros((length, coins)), np.array(sample.values, order="C")
    errors[rows] = np.hstack([own.residuals(past, now) for past, now, _ in own.chunks()]).T
    for lag, slopes in enumerate(own.coefficients, 1):  # leaves the constant and controls' part
        fixed[rows] -= sample.values[rows - lag] * slopes
    fixed -= errors
    together = max(1, VALUES_AT_ONCE // errors.size)  # small markets share one pass over time
    for start in range(0, len(replicates), together):
        numbers = replicates[start : start + together]
        series = np.empty((length, len(numbers), coins))
        for k, number in enumerate(numbers):
            if days is None:
                np.multiply(errors, random_signs(sample, seed, number)[:, None], out=series[:, k])
            else:
                rng = np.random.default_rng([seed, number])
                series[:, k] = 0
                series[rows, k] = errors[rows[np.argsort(days + rng.random(len(rows)))]]
        series += fixed[:, None]
        propagate(series.reshape(length, -1), np.tile(own.coefficients, len(numbers)), rows)
        for k in range(len(numbers)):
            yield replace(sample, values=series[:, k])

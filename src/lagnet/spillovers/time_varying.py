"""The time-varying VAR: a Kalman filter with forgetting, which sees no row before its time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from scipy.linalg import blas, lapack

from lagnet.errors import InputError
from lagnet.regression.dependence import check_varies, checked_cholesky, checked_inverse
from lagnet.regression.moments import lagged_moments
from lagnet.regression.sample import Sample
from lagnet.spillovers.model import CALL, PASS, Fit, Model
from lagnet.spillovers.windows import constant_series, design

MOST_STATES = 10_000  # their covariance then takes 800 MB
SHRINK = 0.99  # of the coefficients, when an update would make the VAR explosive
STALE = 50  # rows for which a series may stand still before the filter waits for it
TIDY = 32  # rows between two repairs of the covariance's symmetry


@dataclass(frozen=True)
class Prior:
    """Where the time-varying filter starts, in place of a training span.

    Parameters
    ----------
    mean : array of N
        Is subtracted from the N series. The model has no intercept.
    coefficients : array of N x Np
        One row an equation: lag 1 of every series, then lag 2, and so on.
    covariance : array of N²p x N²p
        Of the coefficients, taken row after row.
    sigma : array of N x N
        The errors' covariance at the first row.
    start_up : float, optional
        Until there are forecast errors, each row's own products, times this, update `sigma`.
        R's ConnectednessApproach uses 0.1. By default `sigma` waits for the first error.
    """

    mean: Any
    coefficients: Any
    covariance: Any
    sigma: Any
    start_up: float | None = None

    def checked(self, width: int, lags: int) -> "Prior":
        size, arrays = width * lags, dict[str, Any]()
        shapes = {"mean": (width,), "coefficients": (width, size), "sigma": (width, width)}
        for name, shape in (shapes | {"covariance": (width * size,) * 2}).items():
            arrays[name] = part = np.asarray(getattr(self, name), float)
            if part.shape != shape or not np.isfinite(part).all():
                raise InputError(f"prior.{name} must be finite and of shape {shape}.")
            if name in ("sigma", "covariance") and lapack.dpotrf(part)[1]:
                raise InputError(f"prior.{name} must be positive definite.")
        return replace(self, **arrays)


@dataclass(frozen=True)
class TimeVarying(Model):
    forgetting: float  # of the coefficients
    decay: float  # of the errors' covariance
    start: Prior | int  # or the equations to train on
    weights: np.ndarray | None = None  # of the data's rows, in a bootstrap

    title = "time-varying VAR"
    instead = 'Use model="var" or model="lasso" with a window, or fewer series or lags.'

    def spans(self, sample: Sample) -> np.ndarray:
        """Each filtered equation, with the recent ones in which every series must have moved."""
        stops = np.arange(0 if isinstance(self.start, Prior) else self.start, sample.n) + 1
        return np.c_[stops - np.where(stops >= STALE, STALE, 1), stops]

    def fits(self, sample: Sample, spans: np.ndarray) -> Iterator[Fit | None]:
        weights = np.ones(len(sample.values)) if self.weights is None else self.weights
        prior = self.start
        if not isinstance(prior, Prior):
            prior = _trained(sample.subset(slice(prior)), weights)
        every = self.spans(sample)
        moving = np.zeros(sample.n, bool)
        moving[every[:, 1] - 1] = ~constant_series(sample, every).any(axis=1)
        fits, done = self._filter(sample.subset(moving), prior, weights), 0
        for last, due in zip(
            spans[:, 1] - 1, moving.cumsum()[spans[:, 1] - 1].tolist(), strict=True
        ):
            if moving[last]:
                yield next(islice(fits, due - done - 1, None))
                done = due
            else:
                yield None

    def work(self, sample: Sample, spans: np.ndarray) -> float:
        width = len(sample.names)
        states = width * len(sample.regressors)
        return sample.n * (states**2 * (2 * width + PASS) + 25 * CALL)

    def _filter(self, sample: Sample, prior: Prior, weights: np.ndarray) -> Iterator[Fit]:
        """Antonakakis, Chatziantoniou and Gabauer's recursion, on one covariance in place."""
        width, size = prior.coefficients.shape
        state = updated = reported = prior.coefficients
        spread, sigma = np.array(prior.covariance, order="C"), prior.sigma
        if prior.start_up is not None:
            for row in sample.values[sample.rows[0] - sample.lags + 1 : sample.rows[0] + 1]:
                own = prior.start_up * np.outer(row - prior.mean, row - prior.mean)
                sigma = self.decay * sigma + (1 - self.decay) * own
        companion, flat = np.eye(size, k=-width), spread.reshape(-1, size)
        for t, row in enumerate(_equations(sample, prior.mean, weights)):
            x, y, growth = row[:size], row[size:], 1 / self.forgetting if t else 1.0
            if t:
                miss = y - updated.dot(x)
                sigma = blas.dger(1 - self.decay, miss, miss, a=self.decay * sigma)
            cross = flat.dot(growth * x).reshape(-1, width)  # of the state and the forecast
            factor, failed = lapack.dpotrf(x @ cross.reshape(width, size, width) + sigma, lower=1)
            if failed:
                raise InputError(
                    "The time-varying filter breaks down, since some series move as one for a "
                    "long stretch. Leave one of them out, or move forgetting and decay nearer to 1."
                )
            root = lapack.dtrtri(factor, lower=1)[0]
            gain = cross.dot(root.T)
            updated = state + gain.dot(root.dot(y - state.dot(x))).reshape(width, size)
            blas.dgemm(-1, gain.T, gain.T, growth, spread.T, trans_a=1, overwrite_c=1)
            if t % TIDY == 0:  # forgetting would magnify any asymmetry without limit
                spread[:] = (spread + spread.T) / 2
            companion[:width] = updated
            if _explodes(companion):
                state = SHRINK * state
            else:
                state = reported = updated
            yield Fit(reported.T, sigma)


def _trained(sample: Sample, weights: np.ndarray) -> Prior:
    """Least squares on the first rows, with its own sampling covariance: so units cancel."""
    moments = lagged_moments(sample, weights[sample.rows])
    try:
        check_varies(moments.yy.diagonal(), list(sample.names))
        inverse = checked_inverse(moments.xx, sample.regressors)
        slopes = inverse @ moments.xy
        sigma = (moments.yy - moments.xy.T @ slopes) / (sample.n - len(slopes) - 1)
        checked_cholesky(sigma, list(sample.names))
    except InputError as error:
        raise InputError(f"In the rows that training takes: {error}") from None
    return Prior(moments.y_mean, slopes.T, np.kron(sigma, inverse), sigma)


def _equations(sample: Sample, mean: np.ndarray, weights: np.ndarray) -> Iterator[np.ndarray]:
    for start in range(0, sample.n, 256):
        part = slice(start, start + 256)
        rows = design(sample, part) - np.tile(mean, sample.lags + 1)
        yield from rows * np.sqrt(weights[sample.rows[part], None])


def _explodes(companion: np.ndarray) -> bool:
    """Whether a root exceeds 1. A small power of the matrix rules that out far more cheaply."""
    power = companion
    for _ in range(10):
        if (size := np.vdot(power, power)) < 1:
            return False
        if size > 1e50:
            break
        power = power.dot(power)
    return bool(np.abs(np.linalg.eigvals(companion)).max() > 1)

"""The pairwise likelihood of one series: the sum over all pairs of counts up to some lag."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import gammaln

from lagnet.errors import InputError
from lagnet.trawl.shapes import Shape

MOST_TERMS = 10_000_000


def log_mass(top: int, mean: np.ndarray, dispersion: float) -> np.ndarray:
    """Log probabilities of 0 to `top`, along a new last axis. Poisson if `dispersion` is zero."""
    k = np.arange(top + 1)
    mean = np.maximum(mean, 1e-290)[..., None]
    if not dispersion:
        return k * np.log(mean) - mean - gammaln(k + 1)
    size = mean / dispersion
    ways = gammaln(size + k) - gammaln(size) - gammaln(k + 1)
    return ways - size * np.log1p(dispersion) - k * np.log1p(1 / dispersion)


class PairwiseLikelihood:
    """Two counts are a shared count plus one of their own each. A term is one such split."""

    def __init__(self, series: np.ndarray, lags: int, name: object) -> None:
        self.lags, self.top = np.arange(1, lags + 1), int(np.nanmax(series))
        self._limit(10 * lags * self.top, name)
        width = self.top + 1
        codes = [
            ((k - 1) * width + np.minimum(series[:-k], series[k:])) * width
            + np.maximum(series[:-k], series[k:])
            for k in self.lags
        ]
        known = np.concatenate(codes)
        known, self.repeats = np.unique(known[np.isfinite(known)].astype(int), return_counts=True)
        lag, low, high = np.unravel_index(known, (lags, width, width))
        self.splits = low + 1
        self._limit(self.splits.sum(), name)
        self.starts = self.splits.cumsum() - self.splits
        shared = np.arange(self.splits.sum()) - self.starts.repeat(self.splits)
        own = [((lags + lag) * width + count).repeat(self.splits) - shared for count in (low, high)]
        self.cells = [(lag * width).repeat(self.splits) + shared, *own]  # places in `_masses`

    @staticmethod
    def _limit(terms: int, name: object) -> None:
        if terms > MOST_TERMS:
            raise InputError(
                f"The counts of {name} are too large for the pairwise likelihood, which would "
                f"pass its limit of {MOST_TERMS:,} terms. Use the method moments, or fewer lags."
            )

    def _masses(self, shape: Shape, mean: float, dispersion: float) -> np.ndarray:
        acf = shape.acf(self.lags)
        return log_mass(self.top, mean * np.append(acf, 1 - acf), dispersion).ravel()

    def _evaluate(self, masses: np.ndarray) -> tuple[float, np.ndarray]:
        """The log-likelihood, and its derivatives with respect to `masses`."""
        terms = masses[self.cells[0]] + masses[self.cells[1]] + masses[self.cells[2]]
        peak = np.maximum.reduceat(terms, self.starts)
        terms = np.exp(terms - peak.repeat(self.splits))
        total = np.add.reduceat(terms, self.starts)
        terms *= (self.repeats / total).repeat(self.splits)
        slopes = np.sum([np.bincount(cell, terms, len(masses)) for cell in self.cells], axis=0)
        return float(self.repeats @ (peak + np.log(total))), slopes

    def __call__(self, shape: Shape, mean: float, dispersion: float) -> float:
        """The log-likelihood of a trawl whose time is in steps."""
        return self._evaluate(self._masses(shape, mean, dispersion))[0]

    def maximise(
        self, family: type[Shape], point: np.ndarray, mean: float, dispersion: float
    ) -> tuple[np.ndarray, float, float]:
        """The best point of `family`, mean and dispersion, from a start. Poisson stays Poisson."""
        size, law = len(point), np.log([mean, dispersion] if dispersion else [mean])

        def unpack(x: np.ndarray) -> tuple[np.ndarray, float, float]:
            return x[:size], np.exp(x[size]), np.exp(x[-1]) if dispersion else 0.0

        def masses(x: np.ndarray) -> np.ndarray:
            point, *law = unpack(x)
            return self._masses(family.at(point), *law)

        def loss(x: np.ndarray) -> tuple[float, np.ndarray]:
            value, slopes = self._evaluate(masses(x))
            nudges = 5e-7 * np.eye(len(x))
            gradient = [slopes @ (masses(x + h) - masses(x - h)) / 1e-6 for h in nudges]
            return -value / self.repeats.sum(), -np.array(gradient) / self.repeats.sum()

        bounds = [*family.bounds, *zip(law - 5, law + 5, strict=True)]
        options = {"ftol": 1e-14, "gtol": 1e-8, "maxcor": 30}
        start = np.append(point, law)
        return unpack(minimize(loss, start, jac=True, bounds=bounds, options=options).x)

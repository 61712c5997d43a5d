"""A structural estimate, and what it would be for other lag matrices and covariances."""

from dataclasses import dataclass, field

import numpy as np

from lagnet.var.fit import VarFit
from lagnet.var.structural import likelihood
from lagnet.var.structural.pattern import Pattern


@dataclass(frozen=True)
class Estimator:
    var: VarFit = field(repr=False)
    pattern: Pattern
    long_run: bool
    iterations: int
    sigma: np.ndarray
    point: np.ndarray  # the pattern's entries as estimated: A and B, or I and the total effects

    def refit(self, coefficients: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
        """The pattern's entries for other VARs, NaN where none are found."""
        targets = target(coefficients, sigmas, self.long_run)
        return likelihood.refit(self.pattern, targets, self.point, self.iterations)

    def impacts(self, coefficients: np.ndarray, points: np.ndarray) -> np.ndarray:
        a, b = points[..., 0, :, :], points[..., 1, :, :]
        if self.long_run:
            return at_one(coefficients) @ b
        return np.where(self.pattern.reaches, np.linalg.solve(a, b), 0)


def at_one(coefficients: np.ndarray) -> np.ndarray:
    """The lag polynomial at one, which turns total effects into impacts."""
    return np.eye(coefficients.shape[-1]) - coefficients.sum(axis=-3).mT


def target(coefficients: np.ndarray, sigma: np.ndarray, long_run: bool) -> np.ndarray:
    """The covariance that the pattern must explain."""
    if not long_run:
        return sigma
    factor = np.linalg.solve(at_one(coefficients), np.linalg.cholesky(sigma))
    return factor @ factor.mT

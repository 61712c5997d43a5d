"""Least squares from moments, as accurate as a QR decomposition of the rows."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr, solve_triangular

from lagnet.regression.dependence import (
    check_varies,
    checked_cholesky,
    inverse_from_cholesky,
)
from lagnet.regression.moments import Moments
from lagnet.regression.sample import Sample

# Cross-products lose about as many digits as a column's unexplained share of variance has zeros.
ILL_CONDITIONED = 1e-4


@dataclass(frozen=True)
class Factor:
    """With X = QR: R, Q'Y, and the residual cross-products of Y on all of X."""

    triangle: np.ndarray
    projected: np.ndarray
    rest: np.ndarray


@dataclass(frozen=True)
class Solution:
    coefficients: np.ndarray  # regressor x response
    inverse: np.ndarray  # of X'X
    rss: np.ndarray  # each response's residual sum of squares
    x_mean: np.ndarray
    y_mean: np.ndarray


def least_squares(sample: Sample, moments: Moments) -> Solution:
    """Regress every response on all the regressors."""
    factor = factorise(sample, moments)
    coefficients = solve_triangular(factor.triangle, factor.projected, check_finite=False)
    inverse = inverse_from_cholesky(factor.triangle.T)
    return Solution(
        coefficients, inverse, factor.rest.diagonal().copy(), moments.x_mean, moments.y_mean
    )


def factorise(
    sample: Sample, moments: Moments, weights: np.ndarray | None = None, first: int = 0
) -> Factor:
    """By Cholesky from the moments or, where they lose digits, by one more pass over the rows.

    The last `first` regressors are moved to the front.
    """
    order, names = np.roll(np.arange(len(moments.xx)), first), sample.regressors
    check_varies(np.diag(moments.yy), list(sample.names))
    if not len(order):
        return Factor(moments.xx, moments.xy, moments.yy)
    gram = moments.xx[np.ix_(order, order)] if first else moments.xx
    lower = checked_cholesky(gram, [names[k] for k in order])
    projected = solve_triangular(lower, moments.xy[order], lower=True, check_finite=False)
    rest = moments.yy - projected.T @ projected
    unexplained = np.r_[np.diag(lower) ** 2 / np.diag(gram), np.diag(rest) / np.diag(moments.yy)]
    if unexplained.min() > ILL_CONDITIONED:
        return Factor(lower.T, projected, rest)
    size = len(order)
    upper = np.empty((0, size + len(rest)))
    for place, x, y in sample.chunks():
        rows = np.hstack([(x - moments.x_mean)[:, order], y - moments.y_mean])
        if weights is not None:
            rows *= np.sqrt(weights[place, None])
        upper = qr(np.vstack([upper, rows]), mode="raw", check_finite=False)[1]
    corner = upper[size:, size:]
    return Factor(upper[:size, :size], upper[:size, size:], corner.T @ corner)


def solve_pairs(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Solve a lag x lag system for every pair of source and target (the last two axes)."""
    if len(vectors) == 1:
        return vectors / matrices[0]
    stacked = np.linalg.solve(matrices.transpose(2, 3, 0, 1), vectors.transpose(1, 2, 0)[..., None])
    return stacked[..., 0].transpose(2, 0, 1)

"""A VAR's estimates with one block of its rows left out at a time."""

from itertools import pairwise

import numpy as np

from lagnet.var.fit import VarFit
from lagnet.var.spells import block_edges


def covariances(fit: VarFit) -> np.ndarray:
    """The residual covariance without each block."""
    edges = block_edges(fit.nobs)
    parts = np.array([fit.errors[a:b].T @ fit.errors[a:b] for a, b in pairwise(edges)])
    kept = 1 - np.diff(edges) / fit.nobs
    return (parts.sum(axis=0) - parts) / (fit.df_resid * kept[:, None, None])


def lag_matrices(fit: VarFit) -> np.ndarray:
    """The lag matrices without each block. A control that acts in one block keeps its estimate."""
    scale = np.sqrt(np.diag(fit.inverse))
    grams, scores = [], []
    for a, b in pairwise(block_edges(fit.nobs)):
        _, x, _ = next(fit.sample.subset(slice(a, b)).chunks(b - a))
        constant = np.full((b - a, int("c" in fit.trend)), fit.nobs**-0.5)
        x = np.hstack([(x - fit.x_mean) * scale, constant])
        grams.append(x.T @ x)
        scores.append(x.T @ fit.errors[a:b])
    shifts = np.linalg.pinv(np.sum(grams, axis=0) - grams, 1e-12, hermitian=True) @ scores
    size = fit.lags * len(fit.names)
    shifts = shifts[:, :size] * scale[:size, None]
    return fit.coefficients - shifts.reshape(len(shifts), *fit.coefficients.shape)

"""The autocovariances that a VAR implies."""

import numpy as np

from lagnet.errors import InputError
from lagnet.regression.moments import Moments
from lagnet.var.fit import companion


def implied_moments(coefficients: np.ndarray, sigma: np.ndarray, n: int = 1) -> Moments:
    """The moments expected of `n` observations of a stable VAR (lag x source x target).

    With n = 1, `yy` is the covariance and `xy` stacks Cov(y(t - k), y(t)) for k = 1, 2, ...
    """
    width, step = len(sigma), companion(coefficients)
    state = np.zeros_like(step)
    state[:width, :width] = sigma * n
    # The discrete Lyapunov equation S = C'SC + sigma is the sum over k of C'^k sigma C^k. Each
    # round doubles the number of terms, which beats a Schur decomposition many times over.
    for _ in range(40):
        state += step.T @ state @ step
        step = step @ step
        if not 1e-9 < np.abs(step).max() < 1e60:
            break
    if np.abs(step).max() > 1e-9:
        raise InputError("The VAR is not stable, so it implies no autocovariances.")
    xy = state @ coefficients.reshape(-1, width)
    return Moments(state, xy, state[:width, :width], np.zeros(len(state)), np.zeros(width), n)

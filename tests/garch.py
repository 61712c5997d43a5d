"""A kind of noise that several tests share."""

import numpy as np


def garch_shocks(rng, steps, series, alpha=0.08, beta=0.9):
    """Independent GARCH(1, 1) series of unit variance, time x series."""
    shocks = rng.standard_normal((steps, series))
    variance = np.ones(series)
    for row in shocks:
        row *= np.sqrt(variance)
        variance = 1 - alpha - beta + alpha * row**2 + beta * variance
    return shocks

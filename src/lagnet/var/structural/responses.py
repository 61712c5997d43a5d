"""Impulse responses, variance decompositions and connectedness, over any leading batch axes."""

from itertools import permutations

import numpy as np
import pandas as pd

from lagnet.var.fit import companion

MOST_ORDERINGS = 720


def largest_root(coefficients: np.ndarray) -> float:
    """Below 1, responses die away."""
    return np.abs(np.linalg.eigvals(companion(coefficients))).max() if len(coefficients) else 0


def responses(coefficients: np.ndarray, impact: np.ndarray, steps: int) -> np.ndarray:
    """Step x response x shock, from step 0. `coefficients` is lag x source x target."""
    paths = np.zeros((steps + 1, *impact.shape))
    paths[0] = impact
    for step in range(1, steps + 1):
        for lag in range(1, min(step, coefficients.shape[-3]) + 1):
            paths[step] += coefficients[..., lag - 1, :, :].mT @ paths[step - lag]
    return np.moveaxis(paths, 0, -3)


def variance_shares(paths: np.ndarray) -> np.ndarray:
    """Each shock's share of each forecast's error variance, by horizon from 1."""
    squares = (paths**2).cumsum(axis=-3)
    return squares / squares.sum(axis=-1, keepdims=True)


def generalised_impact(sigma: np.ndarray) -> np.ndarray:
    """Every series' expected error, given an error of one standard deviation in one of them."""
    return sigma / np.sqrt(np.diagonal(sigma, axis1=-2, axis2=-1))[..., None, :]


def connectedness(shares: np.ndarray, names: pd.Index) -> pd.DataFrame:
    """Diebold and Yilmaz's table. Its corner in the row "to others" is total connectedness."""
    width, cross = len(names), shares - np.diag(np.diag(shares))
    sent, received = cross.sum(axis=0), cross.sum(axis=1)
    cells = np.vstack([np.c_[shares, received], [*sent, cross.sum() / width]])
    cells = np.vstack([cells, [*(sent - received), 0]])
    return pd.DataFrame(cells, [*names, "to others", "net"], [*names, "from others"])


def ordering_shares(
    coefficients: np.ndarray, sigma: np.ndarray, steps: int, seed: int = 0
) -> np.ndarray:
    """Ordering x response x shock: the Cholesky decomposition at `steps` under each ordering.

    Beyond six series it takes random orderings with all their rotations, so that every series
    still comes first and last.
    """
    width = len(sigma)
    if width <= 6:
        orders = np.array(list(permutations(range(width))))
    else:
        rng = np.random.default_rng(seed)
        drawn = [rng.permutation(width) for _ in range(max(1, MOST_ORDERINGS // width))]
        orders = np.array([np.roll(order, k) for order in drawn for k in range(width)])
    moved = np.eye(width)[orders]
    impacts = moved.mT @ np.linalg.cholesky(moved @ sigma @ moved.mT) @ moved
    return variance_shares(responses(coefficients, impacts, steps - 1))[:, -1]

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
    (*batch, width, shocks), lags = impact.shape, coefficients.shape[-3]
    # With the last lag first, each step is one product with the steps just before it.
    effects = coefficients[..., ::-1, :, :].reshape(*coefficients.shape[:-3], lags * width, width)
    effects, paths = effects.mT.copy(), np.empty((*batch, (steps + 1) * width, shocks))
    paths[..., :width, :] = impact
    for now in range(width, (steps + 1) * width, width):
        past = min(now, lags * width)
        earlier, result = paths[..., now - past : now, :], paths[..., now : now + width, :]
        np.matmul(effects[..., lags * width - past :], earlier, out=result)
    return paths.reshape(*batch, steps + 1, width, shocks)


def variance_shares(paths: np.ndarray) -> np.ndarray:
    """Each shock's share of each forecast's error variance, by horizon from 1."""
    squares = (paths**2).cumsum(axis=-3)
    return squares / squares.sum(axis=-1, keepdims=True)


def generalised_impact(sigma: np.ndarray) -> np.ndarray:
    """Every series' expected error, given an error of one standard deviation in one of them."""
    return sigma / np.sqrt(np.diagonal(sigma, axis1=-2, axis2=-1))[..., None, :]


def directions(tables: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What each series sends to the others, what it receives from them, and the difference."""
    own = tables.diagonal(0, -2, -1)
    sent, received = tables.sum(axis=-2) - own, tables.sum(axis=-1) - own
    return sent, received, sent - received


def total_share(tables: np.ndarray) -> np.ndarray:
    """Total connectedness: the mean of what the series receive from the others."""
    return (tables.sum(axis=(-2, -1)) - tables.trace(0, -2, -1)) / tables.shape[-1]


def connectedness(shares: np.ndarray, names: pd.Index) -> pd.DataFrame:
    """Diebold and Yilmaz's table. Its corner in the row "to others" is total connectedness."""
    sent, received, net = directions(shares)
    cells = np.vstack([np.c_[shares, received], [*sent, total_share(shares)], [*net, 0]])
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

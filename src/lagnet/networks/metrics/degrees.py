"""How degrees are spread over the coins: concentration and tails."""

import numpy as np
from scipy import special

PROPERTIES = {
    "out": "out-degree",
    "in": "in-degree",
    "clustering": "clustering",
    "centrality": "centrality",
}


def ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else np.nan


def cross(matrix: np.ndarray) -> np.ndarray:
    """A copy without the self-loops."""
    matrix = matrix.copy()
    np.fill_diagonal(matrix, 0)
    return matrix


def gini(values: np.ndarray) -> float:
    """The mean absolute difference over twice the mean."""
    n = len(values)
    return ratio(np.sort(values) @ (2.0 * np.arange(n) - n + 1), n * values.sum())


def lorenz(values: np.ndarray) -> np.ndarray:
    """The share of the total that the largest 0, 1, 2, ... values hold."""
    return np.r_[0, np.sort(values)[::-1].cumsum()] / (values.sum() or np.nan)


def top_fifth(values: np.ndarray) -> float:
    return float(lorenz(values)[min(len(values), max(1, round(len(values) / 5)))])


def ccdf(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each distinct positive value, and the share of all values that are at least as large."""
    levels, counts = np.unique(values[values > 0], return_counts=True)
    return levels, counts[::-1].cumsum()[::-1] / max(1, len(values))


def power_law_p(degrees: np.ndarray, least: float = 1) -> float:
    """The p-value of a power law against one with an exponential cut-off, by likelihood ratio.

    Both are fitted to the degrees from `least` up, and end at the number of coins.
    """
    support = np.arange(max(1, int(least)), len(degrees) + 1)
    tail = degrees[degrees >= support[0]]
    if len(tail) < 10 or len(np.unique(tail)) < 3:
        return np.nan
    from scipy.optimize import minimize

    terms = np.array([np.log(support), support / tail.mean()])
    means = terms[:, tail - support[0]].mean(axis=1)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = -weights @ terms
        return weights @ means + special.logsumexp(logits), means - terms @ special.softmax(logits)

    pure, cut = (
        minimize(loss, [1, 0], jac=True, bounds=[(None, None), (0, most)], tol=1e-14).fun
        for most in (0, None)
    )
    return float(special.ndtr(-np.sqrt(round(max(0, 2 * len(tail) * (pure - cut)), 8))))

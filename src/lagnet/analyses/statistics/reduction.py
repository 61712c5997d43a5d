"""The reduction experiment: remove coins one by one, and see how much structure is left."""

import numpy as np
from scipy import special

from lagnet.inference.rank_correlation import rank_correlation

PAPER_REMOVALS = 35 / 261  # the share of coins after which the paper reads its curves


def by_capitalisation(capitalisation: np.ndarray) -> np.ndarray:
    """All coins, largest first, then those of unknown capitalisation in their own order."""
    return np.argsort(-capitalisation, kind="stable")


def by_degree(adjacency: np.ndarray, ties: np.ndarray, recompute: bool = True) -> np.ndarray:
    """The first half of the coins by out-degree, with ties to the first in `ties`."""
    links = adjacency[np.ix_(ties, ties)]
    degree, order = links.sum(axis=1), []
    for _ in range(len(links) // 2):
        order.append(top := degree.argmax())
        if recompute:
            degree -= links[:, top]
        degree[top] = -1
    return ties[order]


def removal_orders(adjacency: np.ndarray, capitalisation: np.ndarray) -> dict[str, np.ndarray]:
    """The paper's two orders. That by capitalisation never removes a coin that has none."""
    largest = by_capitalisation(capitalisation)
    known = min(len(capitalisation) // 2, int(np.isfinite(capitalisation).sum()))
    return {"degree": by_degree(adjacency, largest), "capitalisation": largest[:known]}


def reduction(
    adjacency: np.ndarray, order: np.ndarray, capitalisation: np.ndarray
) -> dict[str, np.ndarray]:
    """After 0, 1, 2, ... removals, up to half the coins (NaN once `order` runs out):

    `kl`, the divergence in nats of the out-degrees from those of a random graph as dense, and `p`,
    the p-value of their rank correlation with capitalisation.
    """
    coins = len(adjacency)
    removed_at = np.full(coins, coins)
    removed_at[order] = np.arange(len(order))
    alive = removed_at >= np.arange(len(order) + 1)[:, None]  # round x coin
    degree = np.vstack([adjacency.sum(axis=1), -1 * adjacency[:, order].T]).cumsum(axis=0)

    counts, left = _tally(degree, alive), alive.sum(axis=1)
    rounds, k = np.nonzero(counts)
    m, density = left[rounds], ((degree * alive).sum(axis=1) / left**2)[rounds]
    log_binomial = -np.log(m + 1) - special.betaln(k + 1, m - k + 1)
    log_binomial += special.xlogy(k, density) + special.xlog1py(m - k, -density)
    shares = counts[rounds, k] / m
    kl = np.bincount(rounds, shares * (np.log(shares) - log_binomial)).round(12)

    alive &= ~np.isnan(capitalisation)
    levels = np.broadcast_to(np.unique(capitalisation, return_inverse=True)[1], alive.shape)
    _, p = rank_correlation(_ranks(degree, alive), _ranks(levels, alive), alive.sum(axis=1))
    missing = np.full(coins // 2 - len(order), np.nan)
    return {"kl": np.r_[kl, missing], "p": np.r_[p, missing]}


def last_significant(p: np.ndarray) -> float:
    """The last round with p < 0.05 among the first quarter of the coins, if round 0 has it."""
    return int(np.flatnonzero(p[: len(p) // 2 + 1] < 0.05)[-1]) if p[0] < 0.05 else np.nan


def last_significant_range(
    adjacency: np.ndarray, capitalisation: np.ndarray
) -> tuple[float, float]:
    """Its extremes over what the paper leaves open: recomputing degrees, and breaking ties."""
    lasts = [
        last_significant(
            reduction(adjacency, by_degree(adjacency, ties, recompute), capitalisation)["p"]
        )
        for ties in (by_capitalisation(capitalisation), by_capitalisation(capitalisation)[::-1])
        for recompute in (True, False)
    ]
    return min(lasts), max(lasts)


def _tally(values: np.ndarray, alive: np.ndarray) -> np.ndarray:
    """How often each whole number occurs among each round's living coins."""
    width = values.max() + 1
    cells = values + width * np.arange(len(values))[:, None]
    return np.bincount(cells[alive], minlength=width * len(values)).reshape(-1, width)


def _ranks(values: np.ndarray, alive: np.ndarray) -> np.ndarray:
    counts = _tally(values, alive)
    return np.take_along_axis(counts.cumsum(axis=1) - (counts - 1) / 2, values, axis=1) * alive

"""The inverse covariance of regressors that are absent from some rows.

With it, one matrix product gives each regressor's news in every row: the part that the regressors
present in that row do not explain. Covariances taken pair by pair would not do, as they need not
form a positive definite matrix. So each regressor is regressed on those that have more rows, in its
own rows (Anderson, 1957). All arrays are regressor x row.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.linalg import lapack

from lagnet.regression.dependence import checked_cholesky
from lagnet.regression.ragged import Overlaps, count_true

NEARLY_ALL = 0.9  # with this share of the rows, a series' filled values can stand for its own
STEPS = 3  # of conjugate gradients
LEAST_PRIOR = 0.02  # the weight of a regressor's filled rows, as a share of its own rows


def ragged_precision(
    x: np.ndarray,
    present: np.ndarray,
    weights: np.ndarray,
    gram: np.ndarray,
    names: Sequence[object],
) -> np.ndarray:
    """The inverse of the weighted X'X that complete rows would give.

    `x` is centred and filled from the market, and `gram` is its own weighted X'X. A regressor with
    under two rows a coefficient makes up the rest with its filled rows, which acts as a ridge.
    """
    (size, n), counts = x.shape, count_true(present)
    ridge = np.maximum(2 * size - counts, 0) / n
    gram = gram + np.diag(ridge * np.diag(gram))
    # Ties go by each regressor's correlations, so that the order of the columns changes nothing.
    order = np.lexsort([-(gram**2 @ (1 / np.diag(gram))) / np.diag(gram), -counts])
    rank = order.argsort()
    lower = checked_cholesky(gram[np.ix_(order, order)], [names[k] for k in order])
    # Row k is regressor k less its regression on the longer ones, over the size of the residual.
    factor = lapack.dtrtri(lower, lower=True)[0][np.ix_(rank, rank)]
    short = np.flatnonzero(counts < NEARLY_ALL * n)
    if len(short):
        rows, own = counts[short, None], present[short] * weights
        prior = np.minimum(np.maximum(2 * size - rows, LEAST_PRIOR * rows) / (n - rows), 1)
        shared = Overlaps(present[short], present).counts / counts
        steps = (rank < rank[short, None]) / (prior + (1 - prior) * shared)

        def times_gram(vectors: np.ndarray) -> np.ndarray:
            return (1 - prior) * ((vectors @ x * own) @ x.T) + prior * (vectors @ gram)

        start = factor[short] / factor[short, short][:, None]
        best = start + conjugate_gradients(
            times_gram, -times_gram(start), lambda slopes: (slopes @ factor.T * steps) @ factor
        )
        before, after = start @ x, best @ x
        squares = np.maximum(np.vecdot(own * before, after), np.vecdot(own * after, after))
        squares += 1e-6 * rows[:, 0] / n * gram[short, short]  # a copy of another series has none
        factor[short] = best / np.sqrt(squares[:, None] * n / rows)
    return factor.T @ factor


def complete(x: np.ndarray, present: np.ndarray, precision: np.ndarray) -> None:
    """Move each absent value, in place, towards its expectation given the present ones."""
    ragged = np.flatnonzero(~present.all(axis=1))
    absent, block = ~present[ragged].T, precision[np.ix_(ragged, ragged)]
    x[ragged] += conjugate_gradients(
        lambda moves: moves @ block * absent,
        -(x.T @ precision[:, ragged]) * absent,
        lambda slopes: slopes / np.diag(block),
    ).T


def conjugate_gradients(
    times: Callable[[np.ndarray], np.ndarray],
    targets: np.ndarray,
    precondition: Callable[[np.ndarray], np.ndarray],
) -> np.ndarray:
    """A few steps towards the solutions of many positive definite systems, one a row."""
    solution, direction, last = np.zeros_like(targets), np.zeros_like(targets), np.inf
    for _ in range(STEPS):
        step = precondition(targets)
        size = np.vecdot(targets, step)[:, None] + 1e-300  # a system may be solved already
        direction = step + size / last * direction
        moved, last = times(direction), size
        length = size / (np.vecdot(direction, moved)[:, None] + 1e-300)
        solution += length * direction
        targets = targets - length * moved
    return solution

"""The forecast's rivals: a VAR of one lag by least squares, by ridge and by the lasso."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from lagnet.leaders.market import Market, or_zero

HELD_OUT = 0.25  # the last part of the training rows, on which a penalty is chosen
RIDGE = np.geomspace(1000, 0.001, 19)  # per observation, on standardised returns
LASSO = np.geomspace(0.256, 0.001, 17)
LASSO_STEPS, PATIENCE = 25, 3

Path = Callable[[np.ndarray, np.ndarray], Iterator[np.ndarray]]  # from X'X and X'Y to slopes


def rival_forecasts(first: pd.DataFrame, later: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each rival's forecasts of `later`, with no intercept. A missing return counts as zero."""
    scale = first.std().to_numpy()[:, None]
    (x, y), (later_x, _) = _lagged(first, scale), _lagged(later, scale)
    cut = int(x.shape[1] * (1 - HELD_OUT))
    training, held, whole = (
        (x[:, rows] @ x[:, rows].T / count, x[:, rows] @ y[:, rows].T / count)
        for rows, count in ((slice(cut), cut), (slice(cut, None), 1), (slice(None), x.shape[1]))
    )
    for name, path in {"var": _least_squares, "ridge": _ridge, "lasso": _lasso}.items():
        losses: list[float] = []
        for slopes in path(*training):
            losses.append(
                ((held[0] @ slopes - 2 * held[1]) * slopes).sum(axis=0) @ scale[:, 0] ** 2
            )
            if name == "lasso" and losses[-1] > max(losses[-PATIENCE - 1 : -1], default=np.inf) > 0:
                break  # it is worse than zero and getting worse
        slopes = next(found for k, found in enumerate(path(*whole)) if k == np.argmin(losses))
        yield name, pd.DataFrame((scale * (slopes.T @ later_x)).T, later.index, later.columns)


def _lagged(returns: pd.DataFrame, scale: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    market = Market(returns)
    past = np.array([market.before(own) for own in market.values])
    return or_zero(past) / scale, or_zero(market.values) / scale


def _least_squares(xx: np.ndarray, xy: np.ndarray) -> Iterator[np.ndarray]:
    yield np.linalg.pinv(xx, 1e-9, hermitian=True) @ xy


def _ridge(xx: np.ndarray, xy: np.ndarray) -> Iterator[np.ndarray]:
    roots, vectors = np.linalg.eigh(xx)
    turned = vectors.T @ xy
    return (vectors / (roots + penalty) @ turned for penalty in RIDGE)


def _lasso(xx: np.ndarray, xy: np.ndarray) -> Iterator[np.ndarray]:
    """All equations at once by ADMM, with each penalty starting from the one before."""
    inverse = np.linalg.inv(xx + np.eye(len(xx)))
    slopes, dual = np.zeros(xy.shape), xy
    for penalty in LASSO:
        for _ in range(LASSO_STEPS):
            dense = dual + 1.6 * inverse @ (xy + slopes - dual) - 0.6 * slopes  # over-relaxed
            dual = dense.clip(-penalty, penalty)
            slopes = dense - dual
        yield slopes

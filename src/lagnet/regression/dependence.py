"""Checks for constant and linearly dependent series, with errors that name them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from lagnet.errors import InputError, listing

# A regressor is dependent when the others leave less than this share of its variance unexplained.
DEPENDENT = 1e-11


def checked_inverse(gram: np.ndarray, names: Sequence[object]) -> np.ndarray:
    """The inverse of a matrix of cross-products, whose columns belong to `names`."""
    return inverse_from_cholesky(checked_cholesky(gram, names)) if len(gram) else gram


def inverse_from_cholesky(lower: np.ndarray) -> np.ndarray:
    """The inverse of L L', given L."""
    if not len(lower):
        return lower
    inverse, _ = lapack.dpotri(lower, lower=True)
    inverse += np.tril(inverse, -1).T
    return inverse


def checked_cholesky(gram: np.ndarray, names: Sequence[object]) -> np.ndarray:
    """The lower Cholesky factor, or an error that names constant or dependent series."""
    squares = np.diag(gram)
    check_varies(squares, names)
    factor, failed_at = lapack.dpotrf(gram, lower=True)
    done = failed_at - 1 if failed_at else len(gram)
    weak = np.flatnonzero(np.diag(factor)[:done] ** 2 < DEPENDENT * squares[:done])
    if not failed_at and not len(weak):
        return factor
    k = weak[0] if len(weak) else done
    shares = np.linalg.lstsq(gram[:k, :k], gram[:k, k])[0] * np.sqrt(squares[:k] / squares[k])
    others = dict.fromkeys(names[i] for i in np.flatnonzero(np.abs(shares) > 1e-5).tolist())
    raise InputError(
        f"Linearly dependent series: {names[k]} duplicates, or is a combination of, "
        f"{listing(others)}. Leave one of them out."
    )


def check_distinct(gram: np.ndarray, names: pd.Index) -> None:
    """Refuse two series of which one is a multiple of the other, given their cross-products."""
    squares = np.diag(gram)
    twins = gram**2 / squares > (1 - DEPENDENT) * squares[:, None]
    if twins.sum() > len(gram):
        pair = np.argwhere(np.triu(twins, 1))[0]
        checked_cholesky(gram[np.ix_(pair, pair)], list(names[pair]))


def check_varies(squares: np.ndarray, names: Sequence[object]) -> None:
    """Refuse series whose sum of squares about the mean is zero."""
    constant = dict.fromkeys(names[i] for i in np.flatnonzero(~(squares > 0)).tolist())
    if constant:
        raise InputError(f"Constant series: {listing(constant)}. Leave them out.")


def check_residuals(rss: np.ndarray, total: np.ndarray, names: Sequence[object]) -> None:
    """Refuse responses that a regression fits exactly, since their errors would be rounding."""
    exact = [names[i] for i in np.flatnonzero(rss < DEPENDENT * total).tolist()]
    if exact:
        raise InputError(
            "Linearly dependent series: earlier values or the controls determine "
            f"{listing(exact)} exactly. Leave out the copies."
        )

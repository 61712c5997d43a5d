"""Tests of a fitted VAR as a whole, as in Lütkepohl (2005) and R's vars.

The tests of causality and autocorrelation take `errors`. "classical" assumes constant volatility,
as vars does, "robust" does not, and "auto" is classical only where the
residuals show neither heavy tails nor changing volatility.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from lagnet.errors import InputError, check_choice, check_count, listing
from lagnet.panel.grid import steps
from lagnet.regression.sample import MOST_LAGS
from lagnet.var.fit import VarFit, fit_var
from lagnet.var.spells import ERRORS, block_edges, correlation_drift, is_calm, whitened

PRODUCTS_AT_ONCE = 400


class Verdict(NamedTuple):
    statistic: float
    df: int | tuple[int, int]
    p_value: float


def chi_squared(statistic: float, df: int) -> Verdict:
    return Verdict(float(statistic), df, float(chdtrc(df, statistic)))


def scaled_test(statistic: float, restrictions: int, deviations: np.ndarray) -> Verdict:
    """Refer a statistic of mean `restrictions` to F, with Satterthwaite's degrees of freedom.

    `deviations` (block x estimate) are what its scale came from. Restrictions that err together, or
    far more than the rest, count as fewer.
    """
    gram, df = deviations @ deviations.T, len(deviations) - 1
    unevenness = (gram**2).sum() / gram.trace() ** 2
    # The ratio of unbiased estimates of the squared trace and the trace of the square
    count = (df + 1 - 2 * unevenness) / max(df * unevenness - 1, 1e-12)
    count = np.clip(count, 1, restrictions)
    p_value = fdtrc(count, count * df, statistic / restrictions)
    return Verdict(float(statistic), restrictions, float(p_value))


def _f(statistic: float, df: tuple[int, int]) -> Verdict:
    return Verdict(float(statistic), df, float(fdtrc(*df, statistic)))


def causality(fit: VarFit, causes: Sequence[object], errors: str = "auto") -> dict[str, Verdict]:
    """Whether some series predict the others ("granger") or move with them ("instantaneous").

    Parameters
    ----------
    fit : VarFit
        From `fit_var`.
    causes : sequence
        The names of some of the series.
    errors : str
        "classical", "robust" or "auto".

    Returns
    -------
    dict of Verdict

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var import system_tests
    >>> from lagnet.var.structural.study import tutorial_series
    >>> fit = lagnet.fit_var(tutorial_series(seed=0))
    >>> system_tests.causality(fit, ["S3"])["granger"].p_value < 0.05
    True
    """
    chosen = fit.names.isin(causes)
    if chosen.all() or not 0 < chosen.sum() == len(causes):
        raise InputError(f"causes must list some, but not all, of {listing(fit.names)}.")
    sigma, rows = fit.sigma.to_numpy(), np.flatnonzero(np.tile(chosen, fit.lags))
    if _is_robust(fit, errors):
        design = _design(fit)
        tested = _net_of(design[:, rows], np.delete(design, rows, axis=1))
        restricted = fit.errors[:, ~chosen] + tested @ fit.slopes[rows][:, ~chosen]
        return {
            "granger": _score_test(tested, restricted),
            "instantaneous": _block_test(fit.errors, chosen),
        }
    own, shared, rest = sigma[chosen][:, chosen], sigma[chosen][:, ~chosen], ~chosen
    slopes, others = fit.slopes[rows][:, rest], sigma[rest][:, rest]
    wald = np.vdot(
        np.linalg.solve(fit.inverse[rows][:, rows], slopes), np.linalg.solve(others, slopes.T).T
    )
    squares = np.linalg.eigvals(np.linalg.solve(own, shared) @ np.linalg.solve(others, shared.T))
    return {
        "granger": _f(wald / slopes.size, (slopes.size, len(sigma) * fit.df_resid)),
        "instantaneous": chi_squared(fit.nobs * (squares / (1 + squares)).real.sum(), shared.size),
    }


def portmanteau(
    fit: VarFit, lags: int = 16, adjusted: bool = False, errors: str = "auto"
) -> Verdict:
    """Whether the residuals are autocorrelated at any of many lags.

    Parameters
    ----------
    fit : VarFit
        From `fit_var`.
    lags : int
        The lags that are tested, from 1 to this.
    adjusted : bool
        Correct the classical test for a short sample.
    errors : str
        "classical", "robust" or "auto".

    Returns
    -------
    Verdict
        The statistic, its degrees of freedom and the p-value.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var import system_tests
    >>> from lagnet.var.structural.study import tutorial_series
    >>> fit = lagnet.fit_var(tutorial_series(seed=0))
    >>> system_tests.portmanteau(fit).p_value < 0.05
    False
    """
    check_count("lags", lags, least=fit.lags + 1, most=MOST_LAGS)
    fit.sample.require(lags, "The test")
    white, df = whitened(fit.errors), len(fit.names) ** 2 * (lags - fit.lags)
    past = (_lagged(fit, white, lag) for lag in range(1, lags + 1))
    if _is_robust(fit, errors):
        return chi_squared(sum(_score_test(earlier, white).statistic for earlier in past), df)
    sizes = [((white.T @ earlier) ** 2).sum() for earlier in past]
    statistic = (sizes / (fit.nobs - adjusted * np.arange(1, lags + 1))).sum()
    return chi_squared(statistic, df)


def breusch_godfrey(
    fit: VarFit, lags: int = 5, adjusted: bool = False, errors: str = "auto"
) -> Verdict:
    """Whether the residuals are autocorrelated at a few lags, by regression.

    Parameters
    ----------
    fit : VarFit
        From `fit_var`.
    lags : int
        The lags that are tested, from 1 to this.
    adjusted : bool
        Make the classical test Edgerton and Shukur's F test.
    errors : str
        "classical", "robust" or "auto".

    Returns
    -------
    Verdict
        The statistic, its degrees of freedom and the p-value.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var import system_tests
    >>> from lagnet.var.structural.study import tutorial_series
    >>> fit = lagnet.fit_var(tutorial_series(seed=0))
    >>> system_tests.breusch_godfrey(fit, lags=2).df
    18
    """
    check_count("lags", lags, most=MOST_LAGS)
    white, width = whitened(fit.errors), len(fit.names)
    added = width * lags
    fit.sample.require(fit.nobs - fit.df_resid + added + width, "The test")
    past = [_lagged(fit, white, lag) for lag in range(1, lags + 1)]
    if _is_robust(fit, errors):
        return _score_test(_net_of(np.hstack(past), _design(fit)), white)
    basis = np.linalg.qr(np.hstack([_design(fit), *past]))[0]
    explained = np.linalg.svdvals(basis.T @ white) ** 2 / fit.nobs
    if not adjusted:
        return chi_squared(fit.nobs * explained.sum(), width * added)
    pair = width**2 + added**2 - 5
    power = np.sqrt(((width * added) ** 2 - 4) / pair) if pair else 1
    df = (fit.df_resid - added - (width - added + 1) / 2) * power - width * added / 2 + 1
    ratio = np.prod(1 - explained) ** (-1 / power) - 1
    return _f(ratio * df / (width * added), (width * added, int(df)))


def normality(fit: VarFit) -> Verdict:
    """Jarque and Bera's test of the Cholesky shocks' skewness and kurtosis.

    Parameters
    ----------
    fit : VarFit
        From `fit_var`.

    Returns
    -------
    Verdict
        The statistic, its degrees of freedom and the p-value.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var import system_tests
    >>> from lagnet.var.structural.study import tutorial_series
    >>> fit = lagnet.fit_var(tutorial_series(seed=0))
    >>> system_tests.normality(fit).df
    6
    """
    white = whitened(fit.errors - fit.errors.mean(axis=0))
    parts = (white**3).mean(axis=0) ** 2 / 6 + ((white**4).mean(axis=0) - 3) ** 2 / 24
    return chi_squared(fit.nobs * parts.sum(), 2 * len(fit.names))


def changing_volatility(fit: VarFit, lags: int = 5) -> Verdict:
    """The multivariate ARCH test: whether the residuals' products predict their own future.

    Parameters
    ----------
    fit : VarFit
        From `fit_var`.
    lags : int
        The lags that are tested, from 1 to this.

    Returns
    -------
    Verdict
        The statistic, its degrees of freedom and the p-value.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var import system_tests
    >>> from lagnet.var.structural.study import tutorial_series
    >>> fit = lagnet.fit_var(tutorial_series(seed=0))
    >>> system_tests.changing_volatility(fit, lags=1).df
    36
    """
    check_count("lags", lags, most=MOST_LAGS)
    white = whitened(fit.errors - fit.errors.mean(axis=0))
    i, j = np.triu_indices(len(fit.names))
    products = pd.DataFrame(white[:, i] * white[:, j], fit.residuals.index)
    second = fit_var(products, lags)
    before = np.atleast_2d(np.cov(second.sample.values[second.sample.rows].T, ddof=0))
    left = np.linalg.solve(before, second.errors.T @ second.errors).trace()
    return chi_squared(second.nobs * len(i) - left, lags * len(i) ** 2)


def _is_robust(fit: VarFit, errors: str) -> bool:
    check_choice("errors", errors, ERRORS)
    if errors != "auto":
        return errors == "robust"
    return fit.df_resid >= len(fit.names) and not is_calm(fit.errors)


def _score_test(left: np.ndarray, right: np.ndarray) -> Verdict:
    """Whether every product of a column of `left` and one of `right` has mean zero.

    The products are scaled by their own covariance about zero, so a few large rows cannot decide.
    Where they are too many for one covariance, each batch has its own.
    """
    left, right = (np.linalg.qr(side)[0] for side in (left, right))
    together, statistic = max(1, min(PRODUCTS_AT_ONCE, len(left) // 4) // right.shape[1]), 0.0
    for first in range(0, left.shape[1], together):
        products = (left[:, first : first + together, None] * right[:, None]).reshape(len(left), -1)
        totals = products.sum(axis=0)
        statistic += totals @ np.linalg.pinv(products.T @ products, hermitian=True) @ totals
    return chi_squared(statistic, left.shape[1] * right.shape[1])


def _block_test(errors: np.ndarray, chosen: np.ndarray) -> Verdict:
    """Whether the chosen columns are correlated with the rest, by a jackknife of long blocks."""
    left, right = whitened(errors[:, chosen]), whitened(errors[:, ~chosen])
    blocks = [slice(*ends) for ends in pairwise(block_edges(len(errors)))]
    sums = np.array([(left[rows].T @ right[rows]).ravel() for rows in blocks])
    sizes = np.array([np.linalg.norm(left[rows]) * np.linalg.norm(right[rows]) for rows in blocks])
    others = (sums.sum(axis=0) - sums) / (1 - sizes / sizes.sum())[:, None]
    variance = (len(blocks) - 1) * others.var(axis=0).mean() * correlation_drift(errors) ** 2
    statistic = (sums.sum(axis=0) ** 2).sum() / variance
    return scaled_test(statistic, sums.shape[1], others - others.mean(axis=0))


def _design(fit: VarFit) -> np.ndarray:
    """The regressors, with the constant last."""
    varying = np.vstack([x for _, x, _ in fit.sample.chunks()]) - fit.x_mean
    return np.hstack([varying, np.ones((fit.nobs, int("c" in fit.trend)))])


def _net_of(columns: np.ndarray, others: np.ndarray) -> np.ndarray:
    basis = np.linalg.qr(others)[0]
    return columns - basis @ (basis.T @ columns)


def _lagged(fit: VarFit, errors: np.ndarray, lag: int) -> np.ndarray:
    """The residuals `lag` steps earlier, and zero where there are none."""
    times = steps(fit.sample.index)[fit.sample.rows]
    earlier = np.searchsorted(times, times - lag)
    return errors[earlier] * (times[earlier] == times - lag)[:, None]

"""Tests of a fitted VAR as a whole, as in Lütkepohl (2005) and R's vars.

All but the test for changing volatility assume that volatility is constant.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from lagnet.errors import InputError, check_count, listing
from lagnet.panel.grid import steps
from lagnet.var.fit import VarFit, fit_var


class Verdict(NamedTuple):
    statistic: float
    df: int | tuple[int, int]
    p_value: float


def chi_squared(statistic: float, df: int) -> Verdict:
    return Verdict(float(statistic), df, float(chdtrc(df, statistic)))


def _f(statistic: float, df: tuple[int, int]) -> Verdict:
    return Verdict(float(statistic), df, float(fdtrc(*df, statistic)))


def causality(fit: VarFit, causes: Sequence[object]) -> dict[str, Verdict]:
    """Whether some series predict the others ("granger") or move with them ("instantaneous")."""
    chosen = fit.names.isin(causes)
    if chosen.all() or not 0 < chosen.sum() == len(causes):
        raise InputError(f"causes must list some, but not all, of {listing(fit.names)}.")
    sigma, rows = fit.sigma.to_numpy(), np.flatnonzero(np.tile(chosen, fit.lags))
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


def portmanteau(fit: VarFit, lags: int = 16, adjusted: bool = False) -> Verdict:
    """Whether the residuals are autocorrelated at any of many lags."""
    check_count("lags", lags, least=fit.lags + 1)
    white = _whitened(fit.errors)
    sizes = [((white.T @ _lagged(fit, white, lag)) ** 2).sum() for lag in range(1, lags + 1)]
    fit.sample.require(lags, "The test")
    statistic = (sizes / (fit.nobs - adjusted * np.arange(1, lags + 1))).sum()
    return chi_squared(statistic, len(fit.names) ** 2 * (lags - fit.lags))


def breusch_godfrey(fit: VarFit, lags: int = 5, adjusted: bool = False) -> Verdict:
    """The same for a few lags, by regression. `adjusted` gives Edgerton and Shukur's F test."""
    check_count("lags", lags)
    white, width = _whitened(fit.errors), len(fit.names)
    added = width * lags
    fit.sample.require(fit.nobs - fit.df_resid + added + width, "The test")
    past = [_lagged(fit, white, lag) for lag in range(1, lags + 1)]
    own = np.vstack([x for _, x, _ in fit.sample.chunks()]) - fit.x_mean
    basis = np.linalg.qr(np.hstack([own, *past, np.ones((fit.nobs, int("c" in fit.trend)))]))[0]
    explained = np.linalg.svdvals(basis.T @ white) ** 2 / fit.nobs
    if not adjusted:
        return chi_squared(fit.nobs * explained.sum(), width * added)
    pair = width**2 + added**2 - 5
    power = np.sqrt(((width * added) ** 2 - 4) / pair) if pair else 1
    df = (fit.df_resid - added - (width - added + 1) / 2) * power - width * added / 2 + 1
    ratio = np.prod(1 - explained) ** (-1 / power) - 1
    return _f(ratio * df / (width * added), (width * added, int(df)))


def normality(fit: VarFit) -> Verdict:
    """Jarque and Bera's test of the Cholesky shocks' skewness and kurtosis."""
    white = _whitened(fit.errors - fit.errors.mean(axis=0))
    parts = (white**3).mean(axis=0) ** 2 / 6 + ((white**4).mean(axis=0) - 3) ** 2 / 24
    return chi_squared(fit.nobs * parts.sum(), 2 * len(fit.names))


def changing_volatility(fit: VarFit, lags: int = 5) -> Verdict:
    """The multivariate ARCH test: whether the residuals' products predict their own future."""
    check_count("lags", lags)
    white = _whitened(fit.errors - fit.errors.mean(axis=0))
    i, j = np.triu_indices(len(fit.names))
    products = pd.DataFrame(white[:, i] * white[:, j], fit.residuals.index)
    second = fit_var(products, lags)
    before = np.atleast_2d(np.cov(second.sample.values[second.sample.rows].T, ddof=0))
    left = np.linalg.solve(before, second.errors.T @ second.errors).trace()
    return chi_squared(second.nobs * len(i) - left, lags * len(i) ** 2)


def _whitened(errors: np.ndarray) -> np.ndarray:
    return errors @ np.linalg.inv(np.linalg.cholesky(errors.T @ errors / len(errors))).T


def _lagged(fit: VarFit, errors: np.ndarray, lag: int) -> np.ndarray:
    """The residuals `lag` steps earlier, and zero where there are none."""
    times = steps(fit.sample.index)[fit.sample.rows]
    earlier = np.searchsorted(times, times - lag)
    return errors[earlier] * (times[earlier] == times - lag)[:, None]

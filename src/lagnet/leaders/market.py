"""The market as each series sees it, which is the mean return of the others that are present."""

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.market.screening.kinds import check_returns
from lagnet.panel.grid import steps
from lagnet.panel.validation import as_panel, check_finite
from lagnet.panel.windows import Shift
from lagnet.regression.ragged import count_true
from lagnet.regression.volatility import VolatilityForecast

FEWEST_RETURNS = 50  # of a series, for any estimate of its own


def checked_returns(returns: pd.DataFrame, what: str, check_kind: bool) -> pd.DataFrame:
    table = as_panel(returns, what)
    check_finite(table.to_numpy(), table.columns)
    if check_kind:
        check_returns(table)
    return table


def long_enough(returns: pd.DataFrame) -> pd.Index:
    """The series that vary and have enough returns to be estimated."""
    values = returns.to_numpy(dtype=float)
    varies = np.fmax.reduce(values, initial=-np.inf) > np.fmin.reduce(values, initial=np.inf)
    return returns.columns[varies & (count_true(~np.isnan(values.T)) >= FEWEST_RETURNS)]


def require_series(found: int, least: int, returns: pd.DataFrame, what: str) -> None:
    if found < least:
        raise InputError(
            f"{what} needs at least {least} series that vary and have {FEWEST_RETURNS} "
            f"observations ({FEWEST_RETURNS + 1} consecutive returns), but there are {found}. "
            f"The data has {returns.shape[1]} series, and the longest has "
            f"{returns.count().max():,} returns."
        )


class Market:
    """Returns as series x time, NaN where missing. Series are picked by their place."""

    def __init__(self, returns: pd.DataFrame) -> None:
        self.values = np.ascontiguousarray(returns.to_numpy(dtype=float).T)
        self.present = ~np.isnan(self.values)
        self.count = self.present.sum(axis=0)
        self.total = self.values.sum(axis=0, where=self.present)
        self.position = steps(returns.index)
        self.before = Shift(self.position, -1).of  # each value's predecessor in time, or NaN

    def others(self, series: int) -> np.ndarray:
        """How many other series are present, or NaN if none."""
        count = self.count - self.present[series]
        return np.where(count > 0, count, np.nan)

    def without(self, series: int) -> np.ndarray:
        return (self.total - or_zero(self.values[series])) / self.others(series)

    def betas(self) -> np.ndarray:
        """Each series' slope on its market, by least squares."""
        slopes = np.empty(len(self.values))
        for series, own in enumerate(self.values):
            rows = ~np.isnan(own + (market := self.without(series)))
            slopes[series] = ratio(own[rows] @ market[rows], market[rows] @ market[rows])
        return slopes

    def residuals(self, betas: np.ndarray) -> np.ndarray:
        """What the market's present move leaves of each return."""
        out = np.empty(self.values.shape)
        for series, beta in enumerate(betas):
            out[series] = self.values[series] - beta * or_zero(self.without(series))
        return out


def calm(values: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Each series' usual mean size, `scale`, over its forecast from earlier steps (series x time).

    While a series is missing, it counts as being as wild as the others.
    """
    size = np.abs(values)
    size /= np.where(scale > 0, scale, np.nan)[:, None]
    np.copyto(size, or_zero(mean_of(size, axis=0) - 1) + 1, where=np.isnan(size))
    return VolatilityForecast().inverse(size)


def quiet_weights(values: np.ndarray, skip: int = 0) -> np.ndarray:
    """One over the square of each value's forecast size (series x time).

    The forecast leaves out the last `skip` steps. Noise in a price is in two returns running, so
    a weight that is to be free of a return's noise must skip one.
    """
    scale = mean_of(np.abs(values), axis=1)
    weights = calm(values, scale)
    weights /= np.where(scale > 0, scale, 1)[:, None]
    weights *= weights
    if skip:
        weights[:, skip:] = weights[:, :-skip]
    return weights


def slopes_on(regressors: np.ndarray, weights: np.ndarray, *columns: np.ndarray) -> np.ndarray:
    """The slopes of `columns` on `regressors` (one a row), by weighted least squares."""
    weighted = regressors * weights
    return np.array(columns) @ weighted.T @ inverse_of(weighted @ regressors.T)


def inverse_of(gram: np.ndarray) -> np.ndarray:
    """The pseudo-inverse, whatever the regressors' units."""
    size = np.sqrt(np.diag(gram))
    units = np.outer(*[np.where(size > 0, size, 1)] * 2)
    return np.linalg.pinv(gram / units, 1e-10, hermitian=True) / units


def soft_clip(values: np.ndarray, limit: np.ndarray | float) -> np.ndarray:
    """Small values stay as they are, and large ones tend to the limit."""
    return values / np.sqrt(1 + (values / limit) ** 2)


def mean_of(values: np.ndarray, axis: int) -> np.ndarray:
    """The mean of what is present. Unlike `np.nanmean` it neither copies nor warns."""
    present = ~np.isnan(values)
    count = present.sum(axis=axis)
    return values.sum(axis=axis, where=present) / np.where(count > 0, count, np.nan)


def or_zero(values: np.ndarray) -> np.ndarray:
    filled = np.array(values, dtype=float)
    filled[np.isnan(filled)] = 0  # where few are missing, this is quicker than `np.where`
    return filled


def ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom > 0 else 0.0

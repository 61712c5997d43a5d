"""Daily log volatilities, which most studies of connectedness work on."""

import warnings

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.market.returns import log_returns
from lagnet.panel.grid import DAY, spacing
from lagnet.panel.validation import as_panel

LEAST_COVERAGE = 0.75  # of a usual day's bars


def log_volatility(
    prices: pd.DataFrame | None = None,
    *,
    highs: pd.DataFrame | None = None,
    lows: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """The logarithm of each day's standard deviation of returns.

    From prices, a day's variance is the sum of its squared log returns. From highs and lows, it is
    the sum of its bars' squared log ranges, divided by 4 log 2 (Parkinson 1980). Daily prices give
    one return a day, which is a far noisier measure than a daily range.

    Parameters
    ----------
    prices : DataFrame, optional
        One column a series, indexed by time, with bars of a day or less.
    highs, lows : DataFrame, optional
        The bars' highest and lowest prices. If they are given, `prices` is not used.

    Returns
    -------
    DataFrame
        One row a day. A day that lacks up to a quarter of its bars is scaled up to a whole one.
        A day that lacks more is NaN, and so, with a warning, is one on which the price never moved.

    References
    ----------
    Parkinson, M. (1980). The extreme value method for estimating the variance of the rate of
    return. Journal of Business 53, 61-65.

    Examples
    --------
    >>> import pandas as pd
    >>> import lagnet
    >>> days = pd.date_range("2021-01-01", periods=2)
    >>> highs, lows = pd.DataFrame({"A": [102, 105]}, days), pd.DataFrame({"A": [100, 100]}, days)
    >>> lagnet.log_volatility(highs=highs, lows=lows).A.round(2).tolist()
    [-4.43, -3.53]
    """
    if highs is None and lows is None and prices is not None:
        return daily_log_volatility(log_returns(prices) ** 2)
    if highs is None or lows is None:
        raise InputError("log_volatility needs prices, or both highs and lows.")
    highs, lows = as_panel(highs, "highs"), as_panel(lows, "lows")
    if set(highs.columns) != set(lows.columns) or not highs.index.equals(lows.index):
        raise InputError("highs and lows must have the same series and the same times.")
    lows = lows[highs.columns]
    if (crossed := (highs < lows).any()).any():
        raise InputError(f"A high is below its low in {listing(highs.columns[crossed])}.")
    ranges = np.log(highs.where(np.isfinite(highs)) / lows.where(lows > 0))
    return daily_log_volatility(ranges**2 / (4 * np.log(2)))


def daily_log_volatility(variances: pd.DataFrame) -> pd.DataFrame:
    """From each bar's variance, such as its squared return."""
    index = variances.index
    if not isinstance(index, pd.DatetimeIndex) or len(index) < 2 or spacing(index) > 1.2 * DAY:
        raise InputError("Daily volatilities need an index of times, with bars of a day or less.")
    days = variances.groupby(index.normalize())
    usual = np.ceil(variances.notna().any(axis=1).groupby(index.normalize()).sum().quantile(0.75))
    daily = (days.mean() * usual).where(days.count() >= LEAST_COVERAGE * usual)
    if (still := daily == 0).any(axis=None):
        warnings.warn(
            f"The price of {listing(daily.columns[still.any()])} never moved on some days, "
            f"{still.sum(axis=None)} in all. Their log volatility is NaN, so they count as gaps.",
            stacklevel=3,
        )
    return np.log(daily.mask(still)) / 2

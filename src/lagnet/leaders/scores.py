"""How good forecasts of the next returns are, and the fee at which trading them breaks even."""

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.leaders.market import checked_returns, mean_of, or_zero, quiet_weights, ratio

WAITS = {"fee": 0, "fee_after_waiting": 1}  # in bars, from a forecast to its trade
BASIS_POINT = 1e-4


def score_forecasts(returns: pd.DataFrame, forecasts: pd.DataFrame) -> pd.Series:
    """Score forecasts on the cells that have a return. A missing forecast counts as zero.

    Parameters
    ----------
    returns, forecasts
        Log returns, and a table of each row's forecast from earlier rows.

    Returns
    -------
    pandas.Series
        `correlation` is the mean over time of the correlation across series. `r2` is R-squared
        against a forecast of zero, and `weighted_r2` the same with each return weighted by one
        over its forecast variance. `fee` is the cost of trading, in basis points of the value
        traded, at which the portfolio of `gains` earns nothing. `fee_after_waiting` is the same
        when each trade waits one bar, which bid-ask bounce does not survive.
    """
    actual, made = _aligned(returns, forecasts)
    absent = np.isnan(actual)
    scores = {"correlation": _correlation(actual, np.where(absent, np.nan, made))}
    squares = or_zero(actual**2)
    saved = squares - or_zero((actual - made) ** 2)
    weights = quiet_weights(actual)
    scores["weighted_r2"] = ratio(np.vdot(weights, saved), np.vdot(weights, squares))
    scores["r2"] = ratio(saved.sum(), squares.sum())
    for name, (gain, turnover) in _trades(actual, made).items():
        scores[name] = gain.sum() / turnover / BASIS_POINT if turnover else np.nan
    return pd.Series(scores)


def gains(returns: pd.DataFrame, forecasts: pd.DataFrame) -> pd.DataFrame:
    """Each bar's gain before costs, when trading at once and when waiting one bar.

    The portfolio holds each series in proportion to its forecast less the mean forecast, so it is
    as much short as long. Its positions' sizes add up to one.
    """
    trades = _trades(*_aligned(returns, forecasts))
    table = {WAITS[name]: gain for name, (gain, _) in trades.items()}
    return pd.DataFrame(table, returns.index.sort_values()).rename_axis(columns="wait")


def _aligned(returns: pd.DataFrame, forecasts: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Both as series x time."""
    returns = checked_returns(returns, "returns", check_kind=False)
    made = forecasts.reindex(index=returns.index, columns=returns.columns).to_numpy(dtype=float).T
    actual = returns.to_numpy().T
    if np.isnan(actual + made).all():
        raise InputError("No return has a forecast: give both the same times and series.")
    return actual, or_zero(made)


def _correlation(actual: np.ndarray, made: np.ndarray) -> float:
    x, y = (or_zero(values - mean_of(values, axis=0)) for values in (made, actual))
    xx, yy, xy = (np.einsum("jt,jt->t", a, b) for a, b in ((x, x), (y, y), (x, y)))
    varies = xx * yy > 0
    return float(np.mean(xy[varies] / np.sqrt(xx * yy)[varies])) if varies.any() else np.nan


def _trades(actual: np.ndarray, made: np.ndarray) -> dict[str, tuple[np.ndarray, float]]:
    """Each bar's gain and the whole turnover. A series is held only if it was just there."""
    positions = np.where(np.isnan(np.roll(actual, 1, axis=1)), np.nan, made)
    positions[:, 0] = np.nan
    positions = or_zero(positions - mean_of(positions, axis=0))
    gross = np.abs(positions).sum(axis=0)
    positions /= np.where(gross > 0, gross, 1)
    simple, turnover = np.expm1(or_zero(actual)), np.abs(np.diff(positions)).sum(axis=0)
    trades = {}
    for name, wait in WAITS.items():
        held = positions[:, : positions.shape[1] - wait]
        gain = np.pad(np.einsum("jt,jt->t", held, simple[:, wait:]), (wait, 0))
        trades[name] = gain, turnover[: len(turnover) - wait].sum()
    return trades

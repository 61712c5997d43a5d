"""Features known at each bar, and the residual returns that follow it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.errors import InputError, check_count
from lagnet.market.residuals import PIECE, by_asset, like, net_of_market
from lagnet.market.weights import Weights, market_weights
from lagnet.panel.grid import steps
from lagnet.panel.validation import as_panel
from lagnet.panel.windows import Shift

CALENDAR = ["day", "week", "month", "year"]


@dataclass(frozen=True)
class Dataset:
    features: pd.DataFrame  # columns are (feature, asset), and ("calendar", period)
    returns: pd.DataFrame  # log P(t + horizon) - log P(t + 1)
    targets: pd.DataFrame
    market: pd.Series


def features_and_targets(
    bars: Mapping[str, pd.DataFrame], weights: Weights, horizon: int = 16, window: int = 3750
) -> Dataset:
    """The features at each time, and the forward returns net of the market.

    Nothing is filled: a return needs its prices at both ends. The beta of a target uses prices up
    to t + `horizon`, so the feature is the last beta of `horizon` steps before.

    Parameters
    ----------
    bars : mapping of DataFrame
        A table by time and asset for "close" and, where known, "high", "low", "volume" and "count".
    weights, window
        As for `residualise`.
    horizon : int
        A target runs from one step ahead to this many.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> from lagnet.market.features import features_and_targets
    >>> from lagnet.market.minute import simulate_bars
    >>> bars = simulate_bars(["BTC", "ETH"], minutes=500)
    >>> features_and_targets(bars, weights=None, window=100).targets.shape
    (500, 2)
    """
    check_count("horizon", horizon, least=2)
    close = as_panel(bars["close"], "close")
    known = {
        field: as_panel(bars[field], field).reindex(close.index, columns=close.columns)
        for field in ("high", "low", "volume", "count")
        if field in bars and any(column.notna().any() for _, column in bars[field].items())
    }
    position, shares = steps(close.index), market_weights(weights, close.columns)
    if horizon > position[-1]:
        raise InputError(
            f"The horizon of {horizon} steps is longer than the bars, which span {position[-1]}."
        )
    log_price = _log(by_asset(close))
    returns = _forward(log_price, position, horizon)
    targets, betas, market = net_of_market(returns, position, shares, window)
    features = {"log_price": like(close, log_price)}
    if "high" in known and "low" in known:
        features["volatility"] = like(close, _log(by_asset(known["high"]), by_asset(known["low"])))
    features |= {field: known[field] for field in ("volume", "count") if field in known}
    features["beta"] = like(close, _delay(betas, position, horizon, window))
    if isinstance(close.index, pd.DatetimeIndex):
        features["calendar"] = calendar(close.index)
    return Dataset(
        pd.concat(features, axis=1),
        like(close, returns),
        like(close, targets),
        pd.Series(market, close.index),
    )


def calendar(times: pd.DatetimeIndex) -> pd.DataFrame:
    """The fractions of the UTC day, week (from Monday), month and year, at ascending times."""
    ticks = times.asi8
    instants = ticks.view(f"M8[{times.unit}]")
    fractions = np.empty((len(CALENDAR), len(times)))
    for row, unit in zip(fractions, "DWMY", strict=True):
        offset = np.timedelta64(3 if unit == "W" else 0, "D")  # NumPy's weeks start on Thursday
        first, last = (instants[[0, -1]] + offset).astype(f"M8[{unit}]")
        starts = (
            np.arange(first, last + np.array(2, f"m8[{unit}]")).astype(instants.dtype) - offset
        ).view(np.int64)
        rows = np.diff(np.searchsorted(ticks, starts))
        np.subtract(ticks, starts[:-1].repeat(rows), out=row)
        row /= np.diff(starts).astype(float).repeat(rows)
    return pd.DataFrame(fractions.T, times, CALENDAR, copy=False)


def _log(values: np.ndarray, over: np.ndarray | None = None) -> np.ndarray:
    """Logarithms of values or of ratios, NaN for all but positive finite ones."""
    logs = np.empty(values.size)
    with np.errstate(divide="ignore", invalid="ignore"):
        for start in range(0, len(logs), PIECE):
            at = slice(start, start + PIECE)
            ratios = values.ravel()[at] if over is None else values.ravel()[at] / over.ravel()[at]
            logs[at][np.isinf(np.log(ratios, out=logs[at]))] = np.nan
    return logs.reshape(values.shape)


def _forward(log_price: np.ndarray, position: np.ndarray, horizon: int) -> np.ndarray:
    end, no_start = Shift(position, horizon), np.flatnonzero(np.diff(position) != 1)
    returns = np.empty(log_price.shape)
    for row, out in zip(log_price, returns, strict=True):
        np.subtract(row[end.partners], row[1:][end.rows], out=out[end.rows])
        out[end.odd] = end.at_odd(row) - row.take(end.odd + 1, mode="clip")
        out[no_start] = np.nan
    return returns


def _delay(betas: np.ndarray, position: np.ndarray, horizon: int, window: int) -> np.ndarray:
    """Replace each beta by the last of `horizon` steps before, or of the `window` before that."""
    back = Shift(position, -horizon)
    for beta in betas:
        gaps = np.flatnonzero(np.isnan(beta))
        holes = np.r_[gaps[gaps < len(beta) - horizon] + horizon, back.odd]
        due = position[holes] - horizon
        last = np.searchsorted(position, due, "right") - 1
        before = np.maximum.accumulate(np.where(np.diff(gaps, prepend=-2) > 1, gaps, 0)) - 1
        place = np.searchsorted(gaps, last)  # the last row is always a gap: it has no return
        last = np.where(gaps[place] == last, before[place], last)  # the row before a run of gaps
        carried = np.where((last >= 0) & (due - position[last] <= window), beta[last], np.nan)
        beta[back.rows] = beta[back.partners]
        beta[holes] = carried
    return betas

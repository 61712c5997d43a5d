"""Connectedness of the leading coins: whole, through time, by frequency and by quantile."""

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from lagnet.analyses.connectedness.settings import ConnectednessSettings
from lagnet.errors import InputError, LeftOut
from lagnet.io.tickers import find_series
from lagnet.market.capitalisation import largest_first
from lagnet.panel.grid import DAY, spacing, step_name
from lagnet.spillovers.estimate import connectedness
from lagnet.spillovers.result import Connectedness
from lagnet.spillovers.volatility import daily_log_volatility
from lagnet.spillovers.windows import rolling_spans, timed_sample

T = TypeVar("T")
ROWS_A_PARAMETER = 3  # the least, in a sample or window that the user did not choose
THROUGH_TIME = "window", "windows", "replicates", "model"


@dataclass(frozen=True)
class Spillovers:
    settings: ConnectednessSettings
    step: str  # the length of a row, in words
    whole: Connectedness
    rolling: Connectedness | LeftOut
    frequencies: Connectedness | LeftOut  # the same windows, with bands and their long horizon
    quantiles: pd.DataFrame | LeftOut  # totals, time x quantile
    volatilities: Connectedness | LeftOut  # the whole sample's, beside that of the returns

    def to_frame(self) -> pd.DataFrame:
        """One row a date: the totals, then each coin's net position."""
        if isinstance(path := self.rolling, LeftOut):
            return pd.DataFrame({"Left out": [str(path)]})
        parts = [path.total, path.simultaneous, path.lagged, path.net.add_prefix("net_")]
        return pd.concat(parts, axis=1).rename_axis("time").reset_index()


@contextmanager
def _cautions_as_lines() -> Iterator[None]:
    """A model's warnings are for the study's user, who has no use for a line of code with them."""
    with warnings.catch_warnings(record=True) as caught:
        yield
    for caution in caught:
        logging.getLogger(__name__).warning(f"Connectedness: {caution.message}")


@_cautions_as_lines()
def run(
    returns: pd.DataFrame, capitalisation: pd.Series, settings: ConnectednessSettings, seed: int = 0
) -> Spillovers:
    fit = partial(connectedness, lags=settings.lags, seed=seed)
    whole_model = "lasso" if settings.model == "lasso" else "var"
    with settings.optional("coins", "leading", "series", "model", "lags", "horizon", "replicates"):
        returns = _chosen(returns, capitalisation, settings)
        data = returns if settings.series == "returns" else daily_log_volatility(returns**2)
        options: dict[str, Any] = {"horizon": settings.horizon, "replicates": settings.replicates}
        whole = _tested(fit(data, model=whole_model, kind=settings.series, **options))

    def moving(**options: Any) -> Connectedness:
        window = _window(data, settings)
        sample = timed_sample(data, settings.lags)
        count = len(rolling_spans(sample, window)) if window else sample.n
        step = ceil(max(1, count) / settings.windows)
        path = fit(data, window=window, step=step, model=settings.model, kind=whole.kind, **options)
        if len(path.total) < 2:
            raise InputError("The sample holds only one window.")
        return path

    def frequencies() -> Connectedness:
        if not settings.bands:
            raise LeftOut("connectedness.bands is empty.")
        available(rolling)
        return moving(bands=settings.bands, replicates=0)

    def quantiles() -> pd.DataFrame:
        if not settings.quantiles:
            raise LeftOut("connectedness.quantiles is empty.")
        totals = available(rolling).across_quantiles
        return totals(sorted(settings.quantiles), settings.quantile_windows)

    def volatilities() -> Connectedness:
        if settings.series != "returns" or spacing(returns.index) > DAY / 6:
            raise LeftOut("Volatilities stand beside returns only for bars of at most four hours.")
        daily = daily_log_volatility(returns**2)
        _require(len(daily), daily, settings, "Daily volatilities have")
        return _tested(fit(daily, model=whole_model, kind="volatilities", **options))

    rolling = _optional(settings, THROUGH_TIME, lambda: _tested(moving(**options)))
    return Spillovers(
        settings,
        step_name(data.index),
        whole,
        rolling,
        _optional(settings, ["bands"], frequencies),
        _optional(settings, ["quantiles", "quantile_windows"], quantiles),
        _optional(settings, [], volatilities),
    )


def available(part: T | LeftOut) -> T:
    if isinstance(part, LeftOut):
        raise part
    return part


def _optional(settings: ConnectednessSettings, stated: Any, work: Callable[[], T]) -> T | LeftOut:
    """A part that the data may not support. It is an error only if the user stated its settings."""
    try:
        with settings.optional(*stated):
            return work()
    except LeftOut as reason:
        return LeftOut(str(reason))


def _chosen(
    returns: pd.DataFrame, capitalisation: pd.Series, settings: ConnectednessSettings
) -> pd.DataFrame:
    """The coins, over the span that they share."""
    names = find_series(settings.coins, returns.columns, "connectedness.coins")
    returns = returns[names or largest_first(returns, capitalisation)[: settings.leading]]
    shared = returns.dropna().index
    return returns.loc[shared[0] : shared[-1]] if len(shared) else returns


def _window(data: pd.DataFrame, settings: ConnectednessSettings) -> int | None:
    if settings.window or settings.model == "tvp":
        return settings.window
    window = int(min(np.clip(len(data) // 12, 200, 720), len(data) // 2))
    _require(window, data, settings, "A window of the default length has")
    return window


def _require(rows: int, data: pd.DataFrame, settings: ConnectednessSettings, what: str) -> None:
    needed = ROWS_A_PARAMETER * (data.shape[1] * settings.lags + 1)
    if settings.model != "lasso" and rows < needed:
        raise InputError(
            f"{what} {rows} rows, and {data.shape[1]} coins need {needed}. Take fewer coins, or "
            "set connectedness.model to lasso."
        )


def _tested(found: Connectedness) -> Connectedness:
    """Work out the bands and intervals now, so that they are stored with the result."""
    for part in "null", "net_intervals":
        with suppress(LeftOut):
            getattr(found, part)
    return found

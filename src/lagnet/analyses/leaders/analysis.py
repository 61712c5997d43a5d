"""Who leads whom: the market's delay, horizons, replication, a forecast, and bounce."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from lagnet.analyses.leaders.entropy import entropy_and_bounce
from lagnet.analyses.leaders.rivals import rival_forecasts
from lagnet.analyses.leaders.settings import LeaderSettings
from lagnet.errors import InputError, LeftOut, listing
from lagnet.io.tickers import base
from lagnet.leaders.delay import MarketDelay, market_delay
from lagnet.leaders.forecast import Forecaster, fit_forecast
from lagnet.leaders.horizons import Horizons, horizons_of_returns
from lagnet.leaders.market import long_enough
from lagnet.leaders.replication import Replication, compare_periods
from lagnet.leaders.scores import gains, score_forecasts
from lagnet.market.read import read_panel
from lagnet.market.screening.bars import traded_value
from lagnet.market.simulate import SimulatedMarket
from lagnet.panel.grid import step_name

T = TypeVar("T")

MOST_FORECAST = 500  # coins, since the lasso's time grows with their cube


@dataclass(frozen=True)
class ForecastTest:
    """A fit to the first half, scored on the second."""

    forecaster: Forecaster
    scores: pd.DataFrame  # by model, as `score_forecasts` gives them
    gains: pd.DataFrame
    drawn: bool  # whether the coins are a random choice from a wider panel


@dataclass(frozen=True)
class Leaders:
    """A part that the data cannot support holds the reason."""

    delay: MarketDelay | LeftOut
    horizons: Horizons | LeftOut
    half_delays: list[MarketDelay] | LeftOut
    halves: Replication | LeftOut
    around_split: Replication | LeftOut
    forecast: ForecastTest | LeftOut
    entropy: pd.DataFrame | LeftOut  # as `entropy_and_bounce` gives it
    truth: pd.DataFrame | None  # the `frictions` of a simulated market
    settings: LeaderSettings
    step: str

    def sheets(self) -> dict[str, pd.DataFrame | LeftOut]:
        """Every coin's delay, and every edge of the first half in the second."""
        delay, halves = self.delay, self.halves
        return {
            "delays": delay
            if isinstance(delay, LeftOut)
            else delay.table.join(delay.sizes).reset_index(),
            "replication": halves if isinstance(halves, LeftOut) else halves.table,
        }


def run(
    returns: pd.DataFrame,
    complete: pd.DataFrame,
    capitalisation: pd.Series,
    traded: pd.Series,
    settings: LeaderSettings,
    threshold: float,
    seed: int = 0,
    market: SimulatedMarket | None = None,
) -> Leaders:
    """`complete` has the coins without gaps, and `market` is a simulation's truth."""

    def part(work: Callable[[], T], *stated: str) -> T | LeftOut:
        try:
            with settings.optional(*stated):
                return work()
        except LeftOut as reason:
            return LeftOut(str(reason))

    def delay_of(table: pd.DataFrame) -> MarketDelay:
        return market_delay(
            table, capitalisation, traded, horizon=settings.horizon, level=level, check_kind=False
        )

    level, bars, middle = settings.level, settings.bars or None, len(returns) // 2
    first, later = returns.iloc[:middle], returns.iloc[middle:]
    around_split: Replication | LeftOut = LeftOut("The study names no date to split at.")
    if settings.split:
        around_split = _around(returns, settings.split, level)
    halves = part(lambda: compare_periods(first, later, level=level))
    delay = part(lambda: delay_of(returns), "horizon")
    horizons = part(
        lambda: horizons_of_returns(returns, bars, capitalisation, traded, level=level), "bars"
    )
    found = Leaders(
        delay,
        delay if isinstance(delay, LeftOut) else horizons,
        part(lambda: [delay_of(first), delay_of(later)]),
        halves,
        around_split,
        part(lambda: forecast_test(complete, seed)),
        part(lambda: entropy_and_bounce(complete, threshold, settings.replicates, seed)),
        market.frictions if market and step_name(returns.index) == "hour" else None,
        settings,
        step_name(returns.index),
    )
    if all(isinstance(p, LeftOut) for p in (found.delay, halves, found.forecast, found.entropy)):
        raise LeftOut(str(found.delay))
    return found


def forecast_test(complete: pd.DataFrame, seed: int = 0) -> ForecastTest:
    """The rivals are VARs, so a fair test is on the coins that are there throughout."""
    chosen = np.random.default_rng(seed).permutation(complete.columns.argsort())[:MOST_FORECAST]
    drawn, complete = len(chosen) < complete.shape[1], complete.iloc[:, np.sort(chosen)]
    first, later = complete.iloc[: len(complete) // 2], complete.iloc[len(complete) // 2 :]
    forecaster = fit_forecast(first, check_kind=False)
    first, later = first[long_enough(first)], later[long_enough(first)]
    made = forecaster.predict(later)
    scores = {"leaders": score_forecasts(later, made)}
    scores |= {name: score_forecasts(later, table) for name, table in rival_forecasts(first, later)}
    return ForecastTest(forecaster, pd.DataFrame(scores).T, gains(later, made), drawn)


def _around(returns: pd.DataFrame, split: str, level: float) -> Replication:
    times = returns.index
    if not isinstance(times, pd.DatetimeIndex):
        raise InputError("leaders.split needs data with a column of times.")
    before = times < pd.to_datetime(split, errors="coerce").tz_localize(times.tz)
    if before.all() or not before.any():
        raise InputError(
            f"leaders.split is {split}, which is no date between {times[0]:%F} and {times[-1]:%F}."
        )
    try:
        return compare_periods(returns[before], returns[~before], level=level)
    except InputError as error:
        raise InputError(f"leaders.split is {split}. {error}") from error


def read_traded(path: Path, returns: pd.DataFrame, prices: pd.DataFrame | None) -> pd.Series:
    """Each coin's traded value from a file of volumes, over the period of the returns."""
    volumes = read_panel(path)
    own = {base(str(name)): name for name in returns}
    volumes = volumes.rename(columns=lambda name: name if name in returns else own.get(base(name)))
    volumes = volumes.loc[:, volumes.columns.notna() & ~volumes.columns.duplicated()]
    traded = pd.Series(np.nan, volumes.columns)
    if isinstance(volumes.index, pd.DatetimeIndex) and isinstance(returns.index, pd.DatetimeIndex):
        volumes = volumes.loc[returns.index[0] : returns.index[-1]]
        if prices is None:
            prices = volumes * 0 + 1
        traded = traded_value(prices.reindex(volumes.index).reindex(columns=traded.index), volumes)
    if not (traded > 0).any():
        raise InputError(
            f"leaders.volumes: {path} has no volumes at the study's times for any of its coins, "
            f"which are {listing(returns.columns)}."
        )
    return traded

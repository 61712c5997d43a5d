"""Screen a study's data, and choose its capitalisations."""

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from lagnet.analyses.returns.quality import Quality, assess, notices
from lagnet.analyses.returns.settings import ScreenSettings
from lagnet.errors import InputError, listing
from lagnet.io.options import ReadOptions
from lagnet.io.tickers import find_series
from lagnet.market.capitalisation import choose_capitalisation
from lagnet.market.read import describe, evidence_in, one_line, read_checked, read_with_evidence
from lagnet.market.screen import Screening, screen

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class MarketData:
    """Prices or log returns as they were read, with the bars' opens and volumes where known."""

    table: pd.DataFrame
    is_prices: bool = True
    opens: pd.DataFrame | None = None
    volumes: pd.DataFrame | None = None
    facts: dict[str, str] = field(default_factory=dict)  # what was understood of the user's files
    notes: tuple[str, ...] = ()  # the same in one line, and then any warnings


@dataclass(frozen=True)
class Capitalisations:
    chosen: pd.Series  # by coin, NaN where unknown
    date: str | None  # None if there are none, or if they are only ranks
    by_date: pd.DataFrame

    def of(self, coins: pd.Index) -> np.ndarray:
        return self.chosen.reindex(coins).to_numpy(dtype=float)


def run(data: MarketData, settings: ScreenSettings) -> tuple[Screening, Quality]:
    for line in data.notes:
        logger.warning(line)
    screening = screened(data, settings)
    return screening, assess(screening, settings, data.is_prices)


def screened(data: MarketData, settings: ScreenSettings) -> Screening:
    screening = screen(
        data.table, data.is_prices, **dict(settings), opens=data.opens, volumes=data.volumes
    )
    screening = _narrowed(screening, find_series(settings.keep, screening.listed.columns, "keep"))
    for line in notices(screening):
        logger.warning(line)
    return screening


def _narrowed(screening: Screening, kept: list[str]) -> Screening:
    """If a full VAR of the complete panel lacks rows, its best covered series get two rows each."""
    complete, counts = screening.complete.dropna(), screening.listed.count()
    if len(complete) >= complete.shape[1] + 3:
        return screening
    best = sorted(complete, key=lambda coin: (coin not in kept, -counts[coin]))
    rest = best[max(2, len(complete) // 2 - 1, len(kept)) :]
    return replace(screening, incomplete=[*screening.incomplete, *rest])


def capitalisations(
    quality: Quality, provided: pd.DataFrame | None, own: pd.DataFrame | None, date: str | None
) -> Capitalisations:
    """A coin with none stays in the networks. Only the statistics of capitalisation lack it."""
    coins = quality.coverage.index
    by_date, date = choose_capitalisation(coins, provided, own, (quality.start, quality.end), date)
    for ticker, time, _ in quality.handovers.itertuples(index=False):
        later = [day for day in by_date if day[0].isdigit() and day >= time[:10]]
        by_date.loc[by_date.index == ticker, later] = np.nan  # it may be the next coin's
    chosen = by_date[date] if date else pd.Series(np.nan, coins)
    if date and chosen.hasnans:
        logger.warning(f"No capitalisation at {date}: {listing(coins[chosen.isna()])}.")
    return Capitalisations(chosen, date, by_date)


def read_market(
    prices: Path | None, returns: Path | None, options: ReadOptions | None = None
) -> MarketData:
    """The user's own prices or returns."""
    options = options or ReadOptions()
    if not (path := returns or prices):
        raise InputError("Give either --prices or --returns, or a study with a source.")
    reading = (
        read_checked(path, ["value"], options) if returns else read_with_evidence(path, options)
    )
    return MarketData(
        reading.tables["value" if returns else "close"],
        not returns,
        **evidence_in(reading.tables),
        facts=describe(reading),
        notes=(one_line(path, reading), *reading.account["warning"]),
    )

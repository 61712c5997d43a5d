"""Screen a study's data, and choose its capitalisations."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lagnet.analyses.returns.quality import Quality, assess, notices
from lagnet.analyses.returns.settings import ScreenSettings
from lagnet.errors import InputError, listing
from lagnet.market.capitalisation import choose_capitalisation
from lagnet.market.read import read_panel, read_prices_and_evidence
from lagnet.market.screen import Screening, screen

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class MarketData:
    """Prices or log returns as they were read, with the bars' opens and volumes where known."""

    table: pd.DataFrame
    is_prices: bool = True
    opens: pd.DataFrame | None = None
    volumes: pd.DataFrame | None = None


@dataclass(frozen=True)
class Capitalisations:
    chosen: pd.Series  # by coin, NaN where unknown
    date: str | None  # None if there are none, or if they are only ranks
    by_date: pd.DataFrame

    def of(self, coins: pd.Index) -> np.ndarray:
        return self.chosen.reindex(coins).to_numpy(dtype=float)


def run(data: MarketData, settings: ScreenSettings) -> tuple[Screening, Quality]:
    screening = screen(
        data.table, data.is_prices, **dict(settings), opens=data.opens, volumes=data.volumes
    )
    for line in notices(screening):
        logger.warning(line)
    return screening, assess(screening, settings, data.is_prices)


def capitalisations(
    quality: Quality, provided: pd.DataFrame | None, own: pd.DataFrame | None, date: str | None
) -> Capitalisations:
    """A coin with none stays in the networks. Only the statistics of capitalisation lack it."""
    coins = quality.coverage.index
    by_date, date = choose_capitalisation(coins, provided, own, (quality.start, quality.end), date)
    chosen = by_date[date] if date else pd.Series(np.nan, coins)
    if date and chosen.hasnans:
        logger.warning(f"No capitalisation at {date}: {listing(coins[chosen.isna()])}.")
    return Capitalisations(chosen, date, by_date)


def read_market(prices: Path | None, returns: Path | None) -> MarketData:
    """The user's own prices or returns."""
    if returns:
        return MarketData(read_panel(returns), is_prices=False)
    if not prices:
        raise InputError("Give either --prices or --returns, or a study with a source.")
    table, evidence = read_prices_and_evidence(prices)
    return MarketData(table, True, **evidence)

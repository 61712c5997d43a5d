"""Choose a trawl for some counts, bootstrap its parameters, and score forecasts of later rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lagnet.analyses.trawl.settings import TrawlSettings
from lagnet.errors import InputError, LeftOut
from lagnet.io.tickers import find_series
from lagnet.market.read import read_panel
from lagnet.trawl.fit import TrawlFit, fit_trawl, rank_trawls
from lagnet.trawl.pictures import Pictures, pictures
from lagnet.trawl.sources import count_extremes, count_messages

HELD_OUT = 0.25
CLOSE = 0.1  # between the data's correlation and the model's


@dataclass(frozen=True)
class Trawls:
    settings: TrawlSettings
    counts: pd.DataFrame
    offered: int  # series in the source, of which `counts` has some
    fits: list[TrawlFit]  # best first
    two_stage: TrawlFit  # the best trawl without the joint step
    intervals: pd.DataFrame
    misfit: bool  # whether the model misses the first two series' correlation
    scores: pd.DataFrame | LeftOut  # of forecasts of the rows held out
    pictures: Pictures


def read_counts(settings: TrawlSettings) -> pd.DataFrame:
    """All the series of the study's file of counts or of messages."""
    if settings.messages:
        return count_messages(settings.messages, settings.start, settings.end, settings.seconds)
    return read_panel(str(settings.counts))


def run_on_returns(returns: pd.DataFrame, settings: TrawlSettings, seed: int = 0) -> Trawls:
    """Fit the numbers of coins with an extreme rise, and with an extreme fall."""
    with settings.optional():
        counts = count_extremes(returns, settings.quantile)
    return run(counts, settings.model_copy(update={"series": []}), seed)


def run(offered: pd.DataFrame, settings: TrawlSettings, seed: int = 0) -> Trawls:
    """Counts that the model cannot fit are a finding: the stage is left out with the reason."""
    named = find_series(settings.series, offered.columns, "trawl.series")
    counts = offered[named or offered.columns[:4]]
    with settings.optional():
        fits = _candidates(counts, settings)
        best = fits[0]
        intervals = best.intervals(settings.draws, seed)
        two_stage = fit_trawl(counts, **vars(replace(best.recipe, joint=False)))
    try:
        scores = _held_out_scores(counts, settings)
    except InputError as reason:
        scores = LeftOut(str(reason))
    misfit = _misfits(best, settings.draws, seed)
    return Trawls(
        settings,
        counts,
        offered.shape[1],
        fits,
        two_stage,
        intervals,
        misfit,
        scores,
        pictures(best, seed),
    )


def _candidates(counts: pd.DataFrame, settings: TrawlSettings) -> list[TrawlFit]:
    """Every trawl, best first, or the one that is named."""
    options: dict[str, Any] = settings.model_dump(
        include={"marginal", "dependence", "method", "lags"}
    )
    if settings.trawl == "auto":
        return rank_trawls(counts, **options)
    return [fit_trawl(counts, settings.trawl, **options)]


def _held_out_scores(counts: pd.DataFrame, settings: TrawlSettings) -> pd.DataFrame:
    """Choose and fit a model on the early rows, and score its forecasts of the rest."""
    split = round(len(counts) * (1 - HELD_OUT))
    fit = _candidates(counts.iloc[:split], settings)[0]
    scores = {horizon: fit.score(counts.iloc[split:], horizon) for horizon in (1, settings.lags)}
    return pd.concat(scores, names=["horizon", "series"]).reset_index()


def _misfits(fit: TrawlFit, draws: int, seed: int) -> bool:
    """Whether the first two series' correlation is far from the model's, and from its paths'."""
    if len(fit.counts.names) < 2:
        return False
    seen = fit.counts.correlation()[0, 1]
    if not abs(seen - fit.model.correlation()[0, 1]) > CLOSE:
        return False
    with np.errstate(invalid="ignore"):  # a path can be constant
        drawn = [path.correlation()[0, 1] for path in fit.paths(draws, seed)]
    lower, upper = np.nanquantile(drawn, [0.025, 0.975], method="weibull")
    return not lower <= seen <= upper

"""What screening dropped and why, and where each coin has returns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.analyses.returns.settings import ScreenSettings
from lagnet.market.screen import COVERAGE, Screening
from lagnet.market.screening.coverage import CoverageMap, coverage_map, time_labels
from lagnet.panel.grid import closes_at_weekends, step_name, steps


@dataclass(frozen=True)
class Quality:
    settings: ScreenSettings
    from_prices: bool
    start: str
    end: str
    step: str
    weekdays: bool  # whether the market closes at weekends
    complete_start: str
    complete_end: str
    complete_rows: int  # with a return for every coin of the complete panel
    possible_rows: int  # with one for any kept coin
    faulty_values: int
    keeps_copies: bool
    coverage: pd.Series  # of the kept coins
    traded: pd.Series  # their median daily volume times price, NaN without volumes
    incomplete: list[str]  # the kept coins that the complete panel lacks
    handovers: pd.DataFrame  # ticker, time and series
    days_given_up: int  # since the series' calendars differ
    stamped_off: dict[str, int]  # 1 for a series that seems stamped a bar early, -1 for late
    exclusions: pd.DataFrame  # coin, reason and coverage
    faults: pd.DataFrame  # coin, fault, bars, first and kept
    doubtful: pd.DataFrame  # coin, time and log_return
    map: CoverageMap


def assess(screening: Screening, settings: ScreenSettings, from_prices: bool) -> Quality:
    index, complete, moves = screening.listed.index, screening.complete, screening.doubtful
    start, end = time_labels(screening.sample.index[[0, -1]], "%Y-%m-%d")
    complete_start, complete_end = time_labels(complete.index[[0, -1]], "%Y-%m-%d")
    kept = ~screening.listed.columns.isin(screening.reasons)
    passed = pd.DataFrame(screening.handovers, columns=["ticker", "time", "series"])
    return Quality(
        settings,
        from_prices,
        start,
        end,
        step_name(index),
        closes_at_weekends(index),
        complete_start,
        complete_end,
        complete_rows=int(complete.notna().all(axis=1).sum()),
        possible_rows=int(screening.returns.notna().any(axis=1).sum()),
        faulty_values=sum(int(cells[:, kept].sum()) for cells in screening.faults.values()),
        keeps_copies=bool(screening.kept_copies),
        coverage=screening.coverage[kept],
        traded=screening.traded[kept],
        incomplete=screening.incomplete,
        handovers=passed.assign(time=time_labels(pd.Index(passed.time))),
        days_given_up=screening.days_given_up,
        stamped_off=screening.stamped_off,
        exclusions=exclusions(screening),
        faults=faults(screening),
        doubtful=moves.assign(time=time_labels(pd.Index(moves.time))),
        map=coverage_map(screening.listed, screening.incomplete, screening.reasons),
    )


def exclusions(screening: Screening) -> pd.DataFrame:
    """Each excluded coin, first those whose coverage only just fell short."""
    coverage = screening.coverage
    rows = [(coin, reason, coverage[coin]) for coin, reason in sorted(screening.reasons.items())]
    rows.sort(key=lambda row: (row[1] != COVERAGE, -row[2]))
    return pd.DataFrame(rows, columns=["coin", "reason", "coverage"])


def faults(screening: Screening) -> pd.DataFrame:
    """The gaps within each coin's history, by kind, before resampling. Kept coins come first."""
    table = screening.source
    present = table.notna().to_numpy()
    traded = present.any(axis=1)
    alive = np.logical_or.accumulate(present) & np.logical_or.accumulate(present[::-1])[::-1]
    kinds = screening.faults | {"halt or missing price": alive & ~present & traded[:, None]}
    rows = []
    for kind, cells in kinds.items():
        counts = cells.sum(axis=0)
        for k in np.flatnonzero(counts):
            coin = table.columns[k]
            rows.append(
                (coin, kind, counts[k], cells[:, k].argmax(), coin not in screening.reasons)
            )
    rows.sort(key=lambda row: (not row[4], -row[2], row[0]))
    known = np.flatnonzero(traded)
    skipped = np.diff(steps(table.index)[known]) - 1
    if skipped.any():
        first = known[np.flatnonzero(skipped)[0]] + 1
        rows.insert(0, ("all", "outage or market closed", skipped.sum(), first, True))
    found = pd.DataFrame(rows, columns=["coin", "fault", "bars", "first", "kept"])
    found["first"] = time_labels(table.index[found["first"].to_numpy(int)])
    return found


def notices(screening: Screening) -> list[str]:
    """What a user must hear of at once."""
    return screening.notes()

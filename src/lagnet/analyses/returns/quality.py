"""What screening dropped and why, and where each coin has returns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.analyses.returns.settings import ScreenSettings
from lagnet.errors import listing
from lagnet.market.screen import COVERAGE, Screening, by_reason
from lagnet.panel.grid import closes_at_weekends, step_name, steps

PICTURE = 400, 480  # the most rows and columns of the coverage picture
GROUPS = ["kept", COVERAGE, "excluded for another reason"]


@dataclass(frozen=True)
class CoverageMap:
    """Shares of returns present, by coin and span of rows, with the coins grouped by their fate."""

    present: np.ndarray  # coin x span
    complete: np.ndarray  # by span, the share of rows with every kept coin
    coins: list[str]
    groups: np.ndarray  # each coin's place in GROUPS
    counts: dict[str, int]  # of all the coins in each group, drawn or not
    times: list[str]  # each span's start


@dataclass(frozen=True)
class Quality:
    settings: ScreenSettings
    from_prices: bool
    start: str
    end: str
    step: str
    weekdays: bool  # whether the market closes at weekends
    complete_rows: int  # with a return for every kept coin
    possible_rows: int  # with one for any
    faulty_values: int
    keeps_copies: bool
    coverage: pd.Series  # of the kept coins
    exclusions: pd.DataFrame  # coin, reason and coverage
    faults: pd.DataFrame  # coin, fault, bars, first and kept
    doubtful: pd.DataFrame  # coin, time and log_return
    map: CoverageMap


def assess(screening: Screening, settings: ScreenSettings, from_prices: bool) -> Quality:
    index, present = screening.listed.index, screening.returns.notna()
    start, end = _labels(screening.sample.index[[0, -1]], "%Y-%m-%d")
    kept, moves = ~screening.listed.columns.isin(screening.reasons), screening.doubtful
    return Quality(
        settings,
        from_prices,
        start,
        end,
        step_name(index),
        closes_at_weekends(index),
        complete_rows=int(present.all(axis=1).sum()),
        possible_rows=int(present.any(axis=1).sum()),
        faulty_values=sum(int(cells[:, kept].sum()) for cells in screening.faults.values()),
        keeps_copies=bool(screening.kept_copies),
        coverage=screening.coverage[kept],
        exclusions=exclusions(screening),
        faults=faults(screening),
        doubtful=moves.assign(time=_labels(pd.Index(moves.time), "%Y-%m-%d %H:%M")),
        map=coverage_map(screening),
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
    found["first"] = _labels(table.index[found["first"].to_numpy(int)], "%Y-%m-%d %H:%M")
    return found


def notices(screening: Screening) -> list[str]:
    """What a user must hear of at once."""
    lines = [
        f"Left out as {why}: {listing(coins)}."
        for why, coins in by_reason(screening.reasons).items()
    ]
    for kind, cells in screening.faults.items():
        coins = screening.listed.columns[cells.any(axis=0)].difference([*screening.reasons])
        lines += [f"Made a gap at a {kind}: {listing(coins)}."] if len(coins) else []
    if screening.kept_copies:
        groups = (" = ".join(map(str, group)) for group in screening.kept_copies)
        lines.append(
            f"Kept the series that copy one another, since the study seems to compare them: "
            f"{listing(groups, 4)}. To keep one of each, set screen.keep_copies to false."
        )
    present = screening.returns.notna()
    if (complete := present.all(axis=1).sum() / present.any(axis=1).sum()) < 0.9:
        gappiest = screening.coverage.drop([*screening.reasons]).nsmallest(5)
        lines.append(
            f"Only {complete:.0%} of the bars have a return for every coin. The "
            f"gappiest are {listing(gappiest.index[gappiest < 1])}: see screen.min_coverage."
        )
    return lines


def coverage_map(screening: Screening) -> CoverageMap:
    present = screening.listed.notna().iloc[1:]
    fate = [screening.reasons.get(coin, "kept") for coin in present]
    groups = np.array([GROUPS.index(f) if f in GROUPS else 2 for f in fate])
    order = np.lexsort([-present.sum(), groups])
    order = order[np.linspace(0, len(order) - 1, min(len(order), PICTURE[0])).round().astype(int)]
    starts = np.unique(np.linspace(0, len(present), PICTURE[1], endpoint=False).astype(int))
    sizes = np.diff(starts, append=len(present))
    cells = present.to_numpy()
    complete = cells[:, groups == 0].all(axis=1)
    return CoverageMap(
        (np.add.reduceat(cells[:, order], starts, dtype=np.float32) / sizes[:, None]).T,
        np.add.reduceat(complete, starts, dtype=float) / sizes,
        [*present.columns[order]],
        groups[order],
        {name: int((groups == k).sum()) for k, name in enumerate(GROUPS)},
        _labels(present.index[starts], "%Y-%m-%d %H:%M"),
    )


def _labels(index: pd.Index, form: str) -> list[str]:
    if not isinstance(index, pd.DatetimeIndex):
        return [f"row {label}" for label in index]
    return [label.removesuffix(" 00:00") for label in index.strftime(form)]

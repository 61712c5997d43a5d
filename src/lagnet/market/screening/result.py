"""What the screen returns, and what it has to say."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lagnet.display import Result, Summary
from lagnet.errors import listing
from lagnet.market.screening.coverage import coverage_map, time_labels
from lagnet.market.screening.handovers import Handover

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Screening(Result):
    """The returns to use, as `sample` and `complete`, and an account of all that was left out.

    Attributes
    ----------
    reasons : dict
        Why each series that is not in `sample` was left out.
    doubtful : DataFrame
        The large moves that stay in doubt, by coin and time.
    traded : Series
        Each series' median daily volume times price, where volumes are known.
    """

    listed: pd.DataFrame  # every coin's returns
    reasons: dict[str, str]
    source: pd.DataFrame  # the prices or returns of the period, at their own bars
    faults: dict[str, np.ndarray]  # by kind, the cells of `source` that were not believed
    doubtful: pd.DataFrame
    traded: pd.Series
    handovers: list[Handover]  # the tickers that passed to another coin
    days_given_up: int  # on which some series trade and others' markets are closed
    stamped_off: dict[str, int] = field(default_factory=dict)  # 1 if a bar early, -1 if late
    kept_copies: list[list[str]] = field(default_factory=list)  # groups that are the study's point
    incomplete: list[str] = field(default_factory=list)  # the coins of `sample` not in `complete`

    def __repr__(self) -> str:
        listed = self.listed.shape[1]
        return f"Screening({listed - len(self.reasons)} of {listed} series kept)"

    @property
    def returns(self) -> pd.DataFrame:
        return self.listed.drop(columns=[*self.reasons])

    @property
    def sample(self) -> pd.DataFrame:
        """The kept coins' returns while at least two trade, NaN where a coin has none."""
        returns = self.returns
        return _trimmed(returns, returns.count(axis=1) >= 2)

    @property
    def complete(self) -> pd.DataFrame:
        """The returns for analyses that need every coin in each row that they use."""
        returns = self.returns.drop(columns=self.incomplete)
        return _trimmed(returns, returns.notna().all(axis=1))

    @property
    def coverage(self) -> pd.Series:
        """Each coin's share of the bars at which any coin has a return."""
        return self.listed.count() / max(1, self.listed.notna().any(axis=1).sum())

    def summary(self) -> Summary:
        """Each series' fate and coverage, those left out first."""
        fates = dict.fromkeys(self.incomplete, "kept, but not in .complete") | self.reasons
        table = pd.DataFrame({"fate": "kept", "coverage": self.coverage.round(3)})
        table.loc[[*fates], "fate"] = [*fates.values()]
        order = np.lexsort([table.coverage, ~table.index.isin(self.reasons)])
        return Summary(table.iloc[order], repr(self).strip("<>"), self.warnings() + self.notes())

    def plot(self) -> "Figure":
        """Draw which series have returns when."""
        from lagnet.report.plots.coverage import draw_coverage
        from lagnet.report.style import styled

        return styled(draw_coverage, coverage_map(self.listed, self.incomplete, self.reasons))

    def warnings(self) -> list[str]:
        """What `screen` itself tells its caller of the series' times."""
        lines = [
            f"Probably stamped one bar {way}: {listing(names)}. Each moves with the others' {bar} "
            f"bar and not with their present one, so its {edge} is the clock's. Correct its times, "
            "or name it in screen.exclude."
            for sign, way, bar, edge in ((1, "early", "next", "lead"), (-1, "late", "last", "lag"))
            if (names := [name for name, off in self.stamped_off.items() if off == sign])
        ]
        if days := self.days_given_up:
            lines.append(
                f"The series have different calendars, so returns are taken between the "
                f"{len(self.listed):,} bars that they share. That gives up {days:,} "
                f"day{'s' * (days > 1)} on which some markets are closed."
            )
        return lines

    def notes(self) -> list[str]:
        """What the screen did to each series, in sentences."""
        lines = self.left_out()
        lines += [
            f"{ticker} passes to another coin at {time_labels(pd.Index([time]))[0]}, which is "
            f"the series {series}. If it is the same coin, see screen.handovers."
            for ticker, time, series in self.handovers
        ]
        for kind, cells in self.faults.items():
            coins = self.listed.columns[cells.any(axis=0)].difference([*self.reasons])
            lines += [f"Made a gap at a {kind}: {listing(coins)}."] if len(coins) else []
        if self.kept_copies:
            groups = (" = ".join(map(str, group)) for group in self.kept_copies)
            lines.append(
                f"Kept the series that copy one another, since the study seems to compare them: "
                f"{listing(groups, 4)}. To keep one of each, set screen.keep_copies to false."
            )
        return lines + self._of_rows()

    def left_out(self) -> list[str]:
        groups: dict[str, list[str]] = {}
        for coin, reason in self.reasons.items():
            groups.setdefault(reason, []).append(str(coin))
        return [f"Left out as {why}: {listing(sorted(groups[why]))}." for why in sorted(groups)]

    def _of_rows(self) -> list[str]:
        lines, complete, sample = [], self.complete, self.sample
        if len(sample) < 0.9 * len(self.listed):
            first, last, start, end = time_labels(
                self.listed.index[[0, -1]].append(sample.index[[0, -1]])
            )
            lines.append(
                f"The data runs from {first} to {last}, but the study only from {start} to {end}, "
                "since fewer than two of the kept series have returns at other times."
            )
        if self.incomplete:
            lines.append(
                f"Analyses that need complete rows use {complete.shape[1]} of the "
                f"{complete.shape[1] + len(self.incomplete)} series, without "
                f"{listing(self.incomplete)}. screen.keep adds any of them."
            )
        if (share := len(complete.dropna()) / sample.notna().any(axis=1).sum()) < 0.9:
            gappiest = self.coverage[complete.columns].nsmallest(5)
            start, end = time_labels(complete.index[[0, -1]])
            lines.append(
                f"Analyses that need complete rows use only {share:.0%} of the bars, from {start} "
                f"to {end}. The gappiest series in them are "
                f"{listing(gappiest.index[gappiest < 1])}: see screen.min_coverage."
            )
        return lines


def _trimmed(returns: pd.DataFrame, usable: pd.Series) -> pd.DataFrame:
    """From the bar before the first usable one, to the last usable one."""
    rows = np.flatnonzero(usable)
    return returns.iloc[max(rows[0] - 1, 0) : rows[-1] + 1]

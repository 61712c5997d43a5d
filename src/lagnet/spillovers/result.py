"""The result of `lagnet.connectedness`."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lagnet.display import Result, Summary
from lagnet.errors import InputError, LeftOut, check_choice, check_count, listing
from lagnet.spillovers.problem import Problem
from lagnet.spillovers.quantile import Quantile
from lagnet.spillovers.uncertainty import NULLS, Bootstrap
from lagnet.var.structural.responses import connectedness, directions, total_share

if TYPE_CHECKING:
    from matplotlib.figure import Figure

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True, repr=False, eq=False)
class Connectedness(Result):
    """Shares of forecast error variance, in per cent. In a table a row receives and a column sends.

    With a window or the time-varying model, everything gains time as its first index: a number
    becomes a Series, a Series a DataFrame, and `table.loc[time]` is one table.

    Attributes
    ----------
    table : DataFrame
        The share of each row's variance that comes from each column. A row sums to 100.
    to_others, from_others : Series
        The column sums and the row sums, without the diagonal.
    left_out : Series
        The reason, by time, for each window that has no result.
    """

    _bootstrap: Bootstrap
    left_out: pd.Series

    @property
    def names(self) -> pd.Index:
        return self._problem.sample.names

    @property
    def times(self) -> pd.Index | None:
        """When each window ends, or None for one table of the whole sample."""
        return self._problem.times if self._problem.moving else None

    @property
    def window(self) -> int | None:
        return self._problem.window

    @property
    def horizon(self) -> int:
        return self._problem.decomposition.horizon

    @property
    def level(self) -> float:
        return self._bootstrap.level

    @property
    def kind(self) -> str:
        """What the null takes the series for: "returns" or "volatilities"."""
        return self._bootstrap.kind

    @property
    def observations(self) -> int:
        return self._problem.sample.n

    @property
    def total(self) -> Any:
        """The mean share of a series' variance that comes from the others."""
        return self._labelled(total_share(self._tables), name="total")

    @property
    def corrected_total(self) -> Any:
        """The total times N / (N - 1), so that N series that move as one score 100."""
        return self.total * len(self.names) / (len(self.names) - 1)

    @property
    def simultaneous(self) -> Any:
        """The total that remains when every lagged effect is removed."""
        return self._labelled(self._bootstrap.found.measures.simultaneous, name="simultaneous")

    @property
    def lagged(self) -> Any:
        """The total that lagged effects give alone, when the errors' correlations are removed."""
        return self._labelled(self._bootstrap.lagged, name="lagged")

    @property
    def table(self) -> pd.DataFrame:
        return self._labelled(self._tables, self.names, self.names)

    @property
    def mean_table(self) -> pd.DataFrame:
        """The table, averaged over time."""
        return pd.DataFrame(self._tables.mean(axis=0), self.names, self.names)

    @property
    def to_others(self) -> Any:
        return self._labelled(directions(self._tables)[0], self.names, name="to_others")

    @property
    def from_others(self) -> Any:
        return self._labelled(directions(self._tables)[1], self.names, name="from_others")

    @property
    def net(self) -> Any:
        """What each series sends, less what it receives."""
        return self._labelled(directions(self._tables)[2], self.names, name="net")

    @property
    def net_pairwise(self) -> pd.DataFrame:
        """Positive where the column sends more to the row than it gets back."""
        return self._labelled(self._tables - self._tables.mT, self.names, self.names)

    @property
    def bands(self) -> Any:
        """Each frequency band's part of the total, by its periods in time steps."""
        return self._labelled(total_share(self._bands), self._periods, name="total")

    @property
    def within_bands(self) -> Any:
        """The share of each band's own variance that comes from other series."""
        shares = total_share(self._bands) / self._bands.sum(axis=3).mean(axis=2)
        return self._labelled(100 * shares, self._periods, name="within")

    @property
    def band_tables(self) -> dict[str, pd.DataFrame]:
        """The bands' tables, which add up to `table`."""
        parts = zip(self._periods, self._bands.swapaxes(0, 1), strict=True)
        return {band: self._labelled(part, self.names, self.names) for band, part in parts}

    @property
    def penalties(self) -> Any:
        """Each equation's penalty, for `model="lasso"`."""
        if np.isnan(self._bootstrap.found.penalties).all():
            raise InputError('Only model="lasso" has penalties.')
        return self._labelled(self._bootstrap.found.penalties, self.names, name="penalty")

    @property
    def replicates(self) -> int:
        """How many stand behind `null` and `net_intervals`."""
        return self._bootstrap.plan()[1]

    @cached_property
    def null(self) -> pd.DataFrame:
        """Three estimates, each with its mean and band under a null, and a one-sided p-value.

        The rows `total` and `lagged` suppose that no series has a lagged effect on another. The
        row `independent` is the total again, and supposes that the series are unrelated.
        """
        return self._tested(self._bootstrap.null(), NULLS, "estimate mean lower upper p_value")

    @cached_property
    def net_intervals(self) -> pd.DataFrame:
        """Net positions, with standard errors and intervals from a bootstrap."""
        return self._tested(self._bootstrap.net(), self.names, "net std_error lower upper")

    def across_quantiles(self, quantiles: Iterable[float] = QUANTILES, windows: int = 50) -> Any:
        """A quantile VAR's total at each quantile, in at most so many evenly spaced windows."""
        check_count("windows", windows)
        if self.times is not None and self.window is None:
            raise LeftOut("Quantiles through time need a window.")
        problem, totals = self._problem.at(self._problem.spread(windows)).plain(), {}
        centred = not isinstance(problem.model, Quantile) or problem.model.centred
        for quantile in quantiles:
            part = replace(problem, model=Quantile(quantile, centred))
            part.check_size()
            part, found, _ = part.solve()
            if explosive := int(found.measures.explosive.sum()):
                warnings.warn(
                    f"The {part.model.title} is explosive in {explosive} of {len(part.spans)} "
                    "fits, so its total tends to be too high there.",
                    stacklevel=2,
                )
            totals[quantile] = pd.Series(total_share(found.measures.tables), part.times)
        table = pd.DataFrame(totals).rename_axis(columns="quantile")
        return table.iloc[0].rename("total") if self.times is None else table

    def cautions(self) -> list[str]:
        """What `connectedness` warns of."""
        cautions = []
        if len(self.left_out):
            cautions.append(
                f"{len(self.left_out):,} of {len(self.left_out) + len(self._tables):,} windows "
                f"have no result, and `left_out` lists them. The first ends at "
                f"{self.left_out.index[0]}: {self.left_out.iloc[0]}"
            )
        if explosive := int(self._bootstrap.found.measures.explosive.sum()):
            where = "" if self.times is None else f" at {explosive:,} of {len(self.times):,} dates"
            cautions.append(
                f"The {self._problem.model.title} is explosive{where}. Its responses grow without "
                "limit, so the table depends on the horizon and the total tends to be too high."
            )
        return cautions + self._at_edge(-1, "least", "so a smaller one, or none, may fit better")

    def __repr__(self) -> str:
        what, total = f"{self._problem.model.title}, {len(self.names)} series", np.mean(self.total)
        if self.times is None:
            return f"Connectedness({what}, total {total:.1f}%)"
        return f"Connectedness({what}, {len(self.times):,} dates, mean total {total:.1f}%)"

    def summary(self) -> Summary:
        """The table as papers print it, and what its total does and does not show."""
        problem, notes = self._problem, [self._meaning()]
        title = (
            f"Connectedness in per cent: {problem.model.title}, lags {problem.sample.lags}, "
            f"horizon {self.horizon}, {problem.decomposition.shocks} shocks"
            + ("" if self.times is None else f", mean of {len(self.times):,} dates")
        )
        for note in self._against_nulls, self._clear_positions:
            try:
                notes.append(note())
            except LeftOut as reason:
                notes.append(str(reason))
        if problem.decomposition.cuts:
            parts = zip(self._periods, total_share(self._bands).mean(axis=0), strict=True)
            parts_text = "; ".join(f"{band}: {part:.2f}" for band, part in parts)
            notes.append(f"The total by period, in time steps: {parts_text}.")
        if isinstance(problem.model, Quantile) and not problem.model.centred:
            notes.append(
                "The residuals are not centred, so their common offset counts as correlation, and "
                "even unrelated series score high in the tails."
            )
        notes += self.cautions() + self._at_edge(1, "greatest", "which removes every lag")
        table = connectedness(self._tables.mean(axis=0), self.names).round(2)
        return Summary(table, title, dict.fromkeys(notes))

    def plot(self, kind: str | None = None) -> "Figure":
        """Draw "total", "net", "network", "bands" or "quantiles".

        The default is the total through time, or the network for one table.
        """
        from lagnet.report.plots.connectedness import DRAWINGS
        from lagnet.report.style import styled

        kind = kind or ("network" if self.times is None else "total")
        check_choice("kind", kind, DRAWINGS)
        return styled(DRAWINGS[kind], self)

    def _meaning(self) -> str:
        total, at_once = np.mean(self.total), np.mean(self.simultaneous)
        return (
            f"The total of {total:.2f}% ({np.mean(self.corrected_total):.2f}% corrected) shows how "
            "much the series' forecast errors have in common, and does not show that one leads or "
            f"causes another: with every lagged effect removed it is {at_once:.2f}%, and lagged "
            f"effects alone give {np.mean(self.lagged):.2f}%."
        )

    def _against_nulls(self) -> str:
        band, count = {}, len(self.null) // len(NULLS)
        for name, rows in self.null.groupby(level=-1):
            verdict = f"p = {rows.p_value.iloc[0]:.3f}"
            if self.times is not None:
                rejected = (rows.p_value <= self.level).sum()
                verdict = f"p is at most {self.level:g} at {rejected:,} of them"
            band[name] = f"{rows.lower.mean():.2f} to {rows.upper.mean():.2f} ({verdict})"
        where = "" if self.times is None else f", averaged over {count:,} of the dates"
        return (
            f"{100 * (1 - self.level):g}% null bands for {self.kind}, from {self.replicates} "
            f"replicates{where}. If no series had a lagged effect on another, the total would be "
            f"{band['total']}, and the lagged part {band['lagged']}. Unrelated series would have "
            f"a total of {band['independent']}."
        )

    def _clear_positions(self) -> str:
        last = self.net_intervals.iloc[-len(self.names) :]
        senders, receivers = (self.names[side] for side in (last.lower > 0, last.upper < 0))
        return (
            f"Net positions{'' if self.times is None else ' in the last window'} whose interval "
            f"excludes zero: {listing(senders) or 'none'} above it, and "
            f"{listing(receivers) or 'none'} below. A series that is more correlated with the rest "
            "has a higher net position, even if it leads none of them."
        )

    def _at_edge(self, edge: int, word: str, meaning: str) -> list[str]:
        if not (chosen := self._bootstrap.found.edges == edge).any():
            return []
        where = "" if self.times is None else f" at {chosen.any(axis=1).sum():,} of the dates"
        return [
            f"The chosen penalty is at the edge of its grid for "
            f"{listing(self.names[chosen.any(axis=0)])}{where}: it is the {word} tried, {meaning}."
        ]

    @property
    def _problem(self) -> Problem:
        return self._bootstrap.problem

    @property
    def _tables(self) -> np.ndarray:
        return self._bootstrap.found.measures.tables

    @property
    def _bands(self) -> np.ndarray:
        if not self._problem.decomposition.cuts:
            raise LeftOut("No frequency bands were asked for. Give their periods: bands=[7, 30].")
        return self._bootstrap.found.measures.bands

    @property
    def _periods(self) -> pd.Index:
        return pd.Index(self._problem.decomposition.labels, name="periods")

    def _labelled(
        self, values: np.ndarray, *axes: Any, name: str = "", windows: Any = slice(None)
    ) -> Any:
        """Values with one leading entry a window, as a number, a Series or a DataFrame."""
        if self.times is None:
            values = values[0]
        elif len(axes) < 2:
            axes = (self.times[windows], *axes)
        else:
            rows = pd.MultiIndex.from_product([self.times[windows], axes[0]])
            values, axes = values.reshape(len(rows), -1), (rows, axes[1])
        if len(axes) == 2:
            return pd.DataFrame(values, *axes, copy=True)
        return pd.Series(values, axes[0], name=name, copy=True) if axes else float(values)

    def _tested(self, values: np.ndarray, rows: Any, columns: str) -> pd.DataFrame:
        return self._labelled(values, rows, columns.split(), windows=self._bootstrap.plan()[0])

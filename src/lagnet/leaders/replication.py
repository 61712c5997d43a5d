"""Whether the edges of one period are there in another, and which effects changed."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from lagnet.display import Result, Summary
from lagnet.errors import InputError, listing
from lagnet.inference.multiple_testing import p_values, q_values
from lagnet.leaders.bounce import estimate_like
from lagnet.leaders.market import checked_returns, long_enough, require_series
from lagnet.networks.estimate import network as estimate_network
from lagnet.networks.result import Network
from lagnet.panel.grid import check_same_bars, step_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Replication(Result):
    """Two networks of different periods. The later one has only the series that they share."""

    first: Network
    later: Network

    @property
    def level(self) -> float:
        return self.first.level

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Every pair of different series that both periods test, with the change in its effect."""
        names = self.later.names
        sources, targets = np.nonzero(~np.eye(len(names), dtype=bool))
        shared = np.ix_(*[self.first.names.get_indexer(names)] * 2)
        before, after = (
            self.first.coefficients.to_numpy()[shared],
            self.later.coefficients.to_numpy(),
        )
        errors, later_errors = (
            self.first.estimate.std_errors[shared],
            self.later.estimate.std_errors,
        )
        with np.errstate(divide="ignore", invalid="ignore"):
            change_t = (after - before) / np.hypot(errors, later_errors)
            columns = {
                "edge": self.first.selected[shared],
                "coefficient": before,
                "t_value": before / errors,
                "later_coefficient": after,
                "later_t_value": after / later_errors,
                "change_t_value": change_t,
                "change_q_value": q_values(p_values(change_t)),
            }
        table = pd.DataFrame({"source": names[sources], "target": names[targets]})
        table = table.assign(**{key: values[sources, targets] for key, values in columns.items()})
        return table[table.change_t_value.notna()]

    @cached_property
    def table(self) -> pd.DataFrame:
        """The first period's edges that the later one tests, strongest first."""
        edges = self.pairs[self.pairs.edge].drop(columns="edge")
        along = np.sign(edges.coefficient) * edges.later_t_value
        p = special.ndtr(-along)
        edges = edges.assign(same_sign=along > 0, later_p_value=p, significant=p <= self.level)
        return edges.sort_values("t_value", key=abs, ascending=False, ignore_index=True)

    @property
    def same_sign_share(self) -> float:
        """The share of those edges that keep their sign. Chance gives a half."""
        return float(self.table.same_sign.mean())

    @property
    def significant_share(self) -> float:
        """The share that pass a one-sided test again. Chance gives `level`."""
        return float(self.table.significant.mean())

    @property
    def sign_p_value(self) -> float:
        """The chance that so many keep their sign, if they are independent and none is real."""
        return float(special.bdtrc(self.table.same_sign.sum() - 1, len(self.table), 0.5))

    @property
    def untested(self) -> int:
        """How many of the first period's edges the later one has too little data for."""
        return len(self.first.edges()) - len(self.table)

    @property
    def changes(self) -> pd.DataFrame:
        """The pairs, edges or not, whose effect changed at a false discovery rate of `level`."""
        changed = self.pairs[self.pairs.change_q_value <= self.level]
        return changed.sort_values("change_t_value", key=abs, ascending=False, ignore_index=True)

    def summary(self) -> Summary:
        """Each edge in both periods."""
        shares = (
            f"{self.same_sign_share:.0%} keep their sign, where chance gives 50%. "
            f"{self.significant_share:.0%} pass a one-sided test again, where chance gives "
            f"{100 * self.level:g}%."
        )
        notes = [
            shares if len(self.table) else "There is no edge to test again.",
            f"Edges that the later period cannot test: {self.untested:,}. Effects that changed, at "
            f"a false discovery rate of {100 * self.level:g}%: {len(self.changes):,} of "
            f"{len(self.pairs):,}.",
        ]
        title = f"Edges tested again, on the {len(self.later.names):,} series of both periods"
        return Summary(self.table, title, notes)

    def plot(self) -> "Figure":
        """Draw the edges' t-values in both periods, and the shares that last beside chance."""
        from lagnet.report.plots.replication import draw_replication
        from lagnet.report.style import styled

        return styled(draw_replication, self)

    def __repr__(self) -> str:
        return (
            f"Replication({len(self.table)} edges: {self.table.same_sign.sum()} keep their sign, "
            f"{self.table.significant.sum()} are significant again; {len(self.changes)} changes)"
        )


def replicate(
    network: Network, later_returns: pd.DataFrame, exog: pd.DataFrame | None = None
) -> Replication:
    """Test a network's edges again in other returns, with the same estimator.

    Parameters
    ----------
    network
        The network of the first period.
    later_returns
        Log returns with bars of the same length. Only the series that the network has are used,
        and no row that it was estimated from.
    exog
        The network's controls in that period, if it has any.

    Returns
    -------
    Replication
        `table` has each edge in both periods, and `changes` the effects that differ. With several
        lags, an effect is their sum.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.market.simulate import simulate_market
    >>> returns = lagnet.log_returns(simulate_market(8, 6000).prices)
    >>> replicate(lagnet.network(returns[:3000]), returns[3000:]).same_sign_share
    1.0
    """
    returns = _unseen(network, checked_returns(later_returns, "later_returns", check_kind=True))
    check_same_bars(step_name(network.times), returns.index)
    later = estimate_like(network, returns[_shared(network.names, returns)], exog)
    selected = later.estimate.discoveries(network.level)
    if network.control == "threshold":
        return Replication(network, later.at_threshold(network.threshold))
    return Replication(
        network, replace(later, selected=selected, control="fdr", level=network.level)
    )


def compare_periods(
    first: pd.DataFrame, later: pd.DataFrame, *, lags: int = 1, level: float = 0.05
) -> Replication:
    """Compare the audited networks of two periods, both on the series that they share.

    An effect is conditional on the other series, so this is the fairer test of what changed.

    Parameters
    ----------
    first, later
        Log returns of two periods that do not overlap, such as those before and after a date.
    lags, level
        As for `lagnet.network`.

    Returns
    -------
    Replication
    """
    first, later = checked_returns(first, "first", False), checked_returns(later, "later", False)
    times = [table.index[table.notna().any(axis=1)] for table in (first, later)]
    if (
        all(isinstance(index, pd.DatetimeIndex) for index in times)
        and times[0].isin(times[1]).any()
    ):
        raise InputError("The two periods overlap, so one is no fresh test of the other.")
    require_series(len(usable := long_enough(first)), 2, first, "The first period")
    names = _shared(usable, later)
    before, after = (
        estimate_network(table[names], lags=lags, level=level, check_kind=False)
        for table in (first, later)
    )
    return Replication(before, after)


def _unseen(network: Network, returns: pd.DataFrame) -> pd.DataFrame:
    """Without the rows that chose the edges. Another market's returns may have the same times."""
    times = network.probe.index[network.probe.index.isin(returns.index)]
    names = network.probe.columns.intersection(returns.columns)
    before, after = (table.loc[times, names].to_numpy() for table in (network.probe, returns))
    moved = np.abs(before * after) > 0
    if not moved.any() or np.isclose(before, after, atol=0)[moved].mean() < 0.5:
        return returns
    if (seen := returns.index.isin(network.times)).all():
        raise InputError(
            "The network was estimated from these same returns, so they are no fresh test of it. "
            "Estimate it from one period, and pass the returns of another."
        )
    logging.getLogger(__name__).warning(
        "The test leaves out %d rows that the network was estimated from.", seen.sum()
    )
    return returns[~seen]


def _shared(names: pd.Index, later: pd.DataFrame) -> pd.Index:
    if len(common := names.intersection(later.columns, sort=False)) < 2:
        raise InputError(
            f"The periods must share at least 2 series. The first has {listing(names, 6)}, and "
            f"the later one {listing(later.columns, 6)}."
        )
    require_series(len(usable := long_enough(later[common])), 2, later[common], "The later period")
    return usable

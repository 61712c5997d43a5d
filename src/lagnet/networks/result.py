"""The one result type of every network estimator."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lagnet.display import Result, Summary
from lagnet.errors import InputError, listing
from lagnet.inference.multiple_testing import p_values, q_values
from lagnet.inference.wald import Estimate
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.registry import TITLES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lagnet.leaders.replication import Replication

THRESHOLD = 2.57  # the original paper's, for a two-sided test at 1%


@dataclass(frozen=True, repr=False)
class Network(Result):
    """A lead-lag network. Entry (i, j) of each table is the effect of past i on present j.

    `lagnet.network` makes one. A pair whose series overlap too little is untested: it is NaN in
    every table of estimates, is never an edge, and does not count among the tests.

    Attributes
    ----------
    method, errors : str
        The estimator and its kind of standard errors.
    nobs : int
        The rows of the sample. `observations` has the number that each pair used.
    names : Index
        The series, in the order of the tables' rows and columns.
    coefficients, std_errors, t_values, p_values, q_values : DataFrame
        Every pair's effect and its test.
    observations : DataFrame
        The rows in which the source's past and the target exist.
    tested, adjacency : DataFrame
        Whether a pair was tested, and whether it is an edge.
    degrees : DataFrame
        Each series' number of targets and of sources.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> import lagnet
    >>> noise = np.random.default_rng(0).normal(0, 0.01, (500, 3))
    >>> returns = pd.DataFrame(noise, columns=["old", "new", "always"])
    >>> returns.loc[250:, "old"] = returns.loc[:239, "new"] = np.nan
    >>> net = lagnet.network(returns)
    >>> net.observations.loc["old"].tolist(), net.tested.loc["old"].tolist()
    ([249, 10, 250], [True, False, True])
    """

    method: str
    errors: str
    nobs: int
    names: pd.Index
    estimate: Estimate
    selected: np.ndarray
    control: str = "threshold"  # the rule that chose the edges. "fdr" and "fwer" are at `level`
    level: float = 0.05
    threshold: float = THRESHOLD
    # The returns' times and a few of their rows, by which `replicate` knows them again.
    times: pd.Index = field(default_factory=lambda: pd.RangeIndex(0))
    probe: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def lags(self) -> int:
        return len(self.estimate.effects)

    @property
    def coefficients(self) -> pd.DataFrame:
        """Effects, summed over lags. `estimate.effects` has them lag by lag."""
        return self._labelled(self.estimate.effects.sum(axis=0))

    @property
    def std_errors(self) -> pd.DataFrame:
        return self._labelled(self.estimate.std_errors)

    @property
    def t_values(self) -> pd.DataFrame:
        return self._labelled(self.estimate.t_values)

    @cached_property
    def p_values(self) -> pd.DataFrame:
        return self._labelled(p_values(self.estimate.t_values, self.estimate.df))

    @cached_property
    def q_values(self) -> pd.DataFrame:
        """The smallest false discovery rate at which each pair is an edge."""
        return self._labelled(q_values(self.p_values.to_numpy()))

    @property
    def observations(self) -> pd.DataFrame:
        """The rows that each pair's effect is estimated from."""
        counts = self.estimate.observations
        return self._labelled(np.full(self.selected.shape, self.nobs) if counts is None else counts)

    @property
    def tested(self) -> pd.DataFrame:
        return self.t_values.notna()

    @property
    def adjacency(self) -> pd.DataFrame:
        return self._labelled(self.selected)

    def edges(self, coin: object = None, own_lags: bool = False) -> pd.DataFrame:
        """One row an edge, strongest first: all of them, or those into and out of `coin`."""
        chosen = self.selected.copy()
        if not own_lags:
            np.fill_diagonal(chosen, False)
        if coin is not None:
            if coin not in self.names:
                raise InputError(f"The network has no series {coin!r}: {listing(self.names)}.")
            chosen &= np.logical_or.outer(*[self.names == coin] * 2)
        sources, targets = np.nonzero(chosen)
        order = np.argsort(-np.abs(self.estimate.t_values[sources, targets]), kind="stable")
        sources, targets = sources[order], targets[order]
        table = pd.DataFrame({"source": self.names[sources], "target": self.names[targets]})
        for column in "coefficient", "std_error", "t_value":
            table[column] = getattr(self, f"{column}s").to_numpy()[sources, targets]
        table["p_value"] = p = self.estimate.p_values((sources, targets))
        between = p[sources != targets]  # the weakest has at least this rank, which bounds its q
        highest = between.max(initial=1e-300) * chosen.size / max(len(between), 1)
        table["q_value"] = self.estimate.q_values(min(highest, 1))[sources, targets]
        return table.assign(observations=self.observations.to_numpy()[sources, targets])

    @property
    def degrees(self) -> pd.DataFrame:
        """By series: how many others it leads, and how many lead it."""
        edges = cross(self.selected)
        counts = {"out_degree": edges.sum(axis=1), "in_degree": edges.sum(axis=0)}
        return pd.DataFrame(counts, self.names)

    @property
    def rule(self) -> str:
        """What chose the edges, in words."""
        return {
            "fdr": f"a false discovery rate of {100 * self.level:g}%",
            "fwer": f"a family-wise error rate of {100 * self.level:g}%",
            "threshold": f"|t| > {self.threshold:g}",
        }[self.control]

    def summary(self) -> Summary:
        """The edges between different series, strongest first."""
        edges = self.edges()
        title = f"{TITLES[self.method]} network of {len(self.names):,} series, at {self.rule}"
        notes = [
            f"Edges between different series: {len(edges):,}. Observations: {self.nobs:,}. "
            f"Errors: {self.errors}.",
            "An edge says that the source's past helps to predict the target. It does not show a "
            "cause, and the absence of an edge does not show that there is no effect.",
        ]
        if untested := cross(~self.tested.to_numpy()).sum():
            notes.append(f"Pairs with too few observations to test: {untested:,}.")
        return Summary(edges, title, notes)

    def plot(self) -> "Figure":
        """Draw the edges between different series as arrows, with their signs and strengths."""
        from lagnet.report.plots.network import draw_network
        from lagnet.report.style import styled

        return styled(draw_network, self)

    def explore(self, path: str | Path) -> Path:
        """Write one HTML file that shows the network in a browser, offline."""
        from lagnet.report.explorer import explore_network

        return explore_network(self, path)

    def replicate(self, later_returns: pd.DataFrame) -> "Replication":
        """Test the edges again in other returns, on the series that both samples have."""
        from lagnet.leaders.replication import replicate

        return replicate(self, later_returns)

    def to_networkx(self) -> Any:
        """A directed graph of every coin, with the columns of `edges` on its edges."""
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(self.names)
        rows = self.edges(own_lags=True).to_dict("records")
        graph.add_edges_from((row.pop("source"), row.pop("target"), row) for row in rows)
        return graph

    def at_threshold(self, threshold: float) -> "Network":
        """The same estimates, with the pairs whose |t| is above `threshold` as edges."""
        selected = np.abs(self.estimate.t_values) > threshold
        return replace(self, selected=selected, control="threshold", threshold=threshold)

    def __repr__(self) -> str:
        return (
            f"Network({self.method}, {self.errors} errors, {len(self.names)} series, "
            f"{self.nobs} observations, {cross(self.selected).sum()} edges at {self.rule})"
        )

    def _labelled(self, matrix: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(matrix, self.names, self.names)

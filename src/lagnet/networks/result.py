"""The one result type of every network estimator."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.inference.multiple_testing import p_values, q_values
from lagnet.inference.wald import Estimate


@dataclass(frozen=True, repr=False)
class Network:
    """A lead-lag network. Entry (i, j) of each table is the effect of past i on present j."""

    method: str
    errors: str
    nobs: int
    names: pd.Index
    estimate: Estimate
    selected: np.ndarray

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
        for column in "coefficient", "std_error", "t_value", "p_value", "q_value":
            table[column] = getattr(self, f"{column}s").to_numpy()[sources, targets]
        return table

    def to_networkx(self) -> Any:
        """A directed graph of every coin, with the columns of `edges` on its edges."""
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(self.names)
        rows = self.edges(own_lags=True).to_dict("records")
        graph.add_edges_from((row.pop("source"), row.pop("target"), row) for row in rows)
        return graph

    def to_dict(self) -> dict[str, Any]:
        """All but the choice of edges, as plain values and arrays."""
        about = {"method": self.method, "errors": self.errors, "nobs": self.nobs}
        return about | {"names": list(self.names), "estimate": vars(self.estimate)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], threshold: float) -> "Network":
        estimate = Estimate(**stored["estimate"] | {"df": stored["estimate"]["df"] or np.inf})
        about = stored["method"], stored["errors"], stored["nobs"], pd.Index(stored["names"])
        return cls(*about, estimate, np.abs(estimate.t_values) > threshold)

    def __repr__(self) -> str:
        return (
            f"Network({self.method}, {self.errors} errors, {len(self.names)} series, "
            f"{self.nobs} observations, {self.selected.sum()} edges)"
        )

    def _labelled(self, matrix: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(matrix, self.names, self.names)

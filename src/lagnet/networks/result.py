"""The one result type of every network estimator."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from lagnet.errors import InputError, listing


@dataclass(frozen=True)
class Estimate:
    """What an estimator returns: source x target arrays, and the effects lag by lag."""

    effects: np.ndarray  # lag x source x target
    std_errors: np.ndarray  # of the effects' sum over lags
    t_values: np.ndarray
    df: float = np.inf  # of the t-values' distribution

    def discoveries(self, level: float) -> np.ndarray:
        """The pairs that are edges at this false discovery rate."""
        return q_values(p_values(self.t_values, self.df)) <= level


def wald_test(effects: np.ndarray, covariance: np.ndarray, df: float = np.inf) -> Estimate:
    """Test each pair's effects, given their lag x lag x source x target covariance.

    With one lag this is the t-value. With several it is the normal score of the joint p-value: an
    F test on `df` degrees of freedom, or chi-squared when `df` is infinite.
    """
    lags = len(effects)
    std_errors = np.sqrt(covariance.sum(axis=(0, 1)))
    if lags == 1:
        return Estimate(effects, std_errors, effects[0] / std_errors, df)
    wald = (effects * solve_pairs(covariance, effects)).sum(axis=0)
    p = special.chdtrc(lags, wald) if np.isinf(df) else special.fdtrc(lags, df, wald / lags)
    return Estimate(effects, std_errors, np.where(p > 0, -special.ndtri(p / 2), np.sqrt(wald)))


def score_test(effects: np.ndarray, covariance: np.ndarray, df: float) -> Estimate:
    """The same from a covariance that was computed without the tested effects.

    Its statistic is bounded in a finite sample. It is moved to the scale of a t or F test on `df`
    degrees of freedom, with which it coincides when the errors' variance is constant.
    """
    score = (effects * solve_pairs(covariance, effects)).sum(axis=0)
    return wald_test(effects, covariance * np.maximum(df + len(effects) - score, 1) / df, df)


def solve_pairs(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Solve a lag x lag system for every pair of source and target (the last two axes)."""
    if len(vectors) == 1:
        return vectors / matrices[0]
    stacked = np.linalg.solve(matrices.transpose(2, 3, 0, 1), vectors.transpose(1, 2, 0)[..., None])
    return stacked[..., 0].transpose(2, 0, 1)


def p_values(t_values: np.ndarray, df: float = np.inf) -> np.ndarray:
    """Two-sided p-values."""
    size = -np.abs(t_values)
    return 2 * (special.ndtr(size) if np.isinf(df) else special.stdtr(df, size))


def q_values(p: np.ndarray) -> np.ndarray:
    """Benjamini-Hochberg adjusted p-values. Cross-coin pairs and own lags are separate families."""
    q = np.empty_like(p)
    own = np.eye(len(p), dtype=bool)
    for family in own, ~own:
        tests = p[family]
        order = np.argsort(tests)[::-1]
        scaled = tests[order] * len(tests) / np.arange(len(tests), 0, -1)
        tests[order] = np.minimum.accumulate(scaled)
        q[family] = tests
    return q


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

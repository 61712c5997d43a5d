"""Responses or variance shares through time, with their bands."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lagnet.display import Result, Summary
from lagnet.io.tickers import find_series

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Paths(Result):
    """Responses or variance shares, as a fit's `irf` and `fevd` return them.

    Attributes
    ----------
    values : ndarray
        Step x response x shock.
    lower, upper : ndarray or None
        The ends of the pointwise bands, in the same layout, if there were bootstrap draws.
    failed : int
        The draws that gave no estimate, and are not in the bands.
    withheld : str
        Why some bands are NaN. It is empty if all are given.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var.structural.study import tutorial_series
    >>> paths = lagnet.fit_var(tutorial_series(seed=0)).irf(horizon=4, replicates=99)
    >>> paths
    Paths(generalised responses of 3 series, steps 0 to 4, 90% bands)
    >>> list(paths.to_frame())
    ['value', 'lower', 'upper']
    """

    values: np.ndarray
    steps: range
    names: pd.Index
    kind: str  # of the shocks: "structural", "orthogonal", "generalised" or "reduced"
    measure: str  # "responses", "cumulative responses" or "variance shares"
    lower: np.ndarray | None = None
    upper: np.ndarray | None = None
    failed: int = 0  # draws that gave no estimate, and are not in the bands
    withheld: str = ""  # why some bands are NaN
    coverage: float = 0.9  # of the bands

    @property
    def banded(self) -> np.ndarray:
        """The values, then the bands' lower and upper ends, which are NaN without draws."""
        ends = (np.nan * self.values if end is None else end for end in (self.lower, self.upper))
        return np.stack([self.values, *ends])

    def to_frame(self) -> pd.DataFrame:
        """One row for each step, response and shock."""
        levels = {"step": self.steps, "response": self.names, "shock": self.names}
        parts = {"value": self.values, "lower": self.lower, "upper": self.upper}
        return pd.DataFrame(
            {name: part.ravel() for name, part in parts.items() if part is not None},
            pd.MultiIndex.from_product(list(levels.values()), names=list(levels)),
        )

    def summary(self) -> Summary:
        """The table of `to_frame`, with notes on the bands."""
        failures = f"Draws that gave no estimate: {self.failed}." if self.failed else ""
        notes = filter(None, [failures, self.withheld])
        return Summary(self.to_frame(), self._description().capitalize(), notes)

    def plot(self, series: Iterable[object] | None = None) -> "Figure":
        """Draw a panel for each response and shock among `series`: at most the first six."""
        from lagnet.report.plots.svar import draw_paths
        from lagnet.report.style import styled

        chosen = self.names if series is None else find_series(series, self.names, "series")
        return styled(draw_paths, self, chosen)

    def __repr__(self) -> str:
        return f"Paths({self._description()})"

    def _description(self) -> str:
        bands = "no" if self.lower is None else f"{100 * self.coverage:g}%"
        return (
            f"{self.kind} {self.measure} of {len(self.names)} series, "
            f"steps {self.steps[0]} to {self.steps[-1]}, {bands} bands"
        )

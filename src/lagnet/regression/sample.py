"""The rows of a table that a lagged regression can use."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from lagnet.errors import InputError, check_count, listing
from lagnet.panel.blocks import costly_series
from lagnet.panel.grid import steps
from lagnet.panel.validation import as_frame, as_panel, check_finite

MOST_LAGS = 1000
CHUNK_ROWS = 1024
FEW_RUNS = 20  # unbroken runs of rows in a chunk


@dataclass(frozen=True)
class Sample:
    """Responses at `rows`, each with its `lags` predecessors present and adjacent in time.

    Regressors are ordered lag 1 of every series, lag 2, ..., then the controls at the response's
    own time. `values` may have leading batch axes, for bootstrap replicates with the same gaps.
    In a ragged sample, which has `present`, each series may be absent from some of the rows.
    """

    values: np.ndarray  # ... x time x series
    rows: np.ndarray
    lags: int
    names: pd.Index
    index: pd.Index
    exog: np.ndarray  # time x control
    exog_names: pd.Index
    present: np.ndarray | None = None  # series x time

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def regressors(self) -> list[object]:
        """The series or control behind each regressor."""
        return [*self.names.tolist() * self.lags, *self.exog_names]

    @property
    def days(self) -> np.ndarray:
        """Each response's day, counted from 0. Without a time index, each row is its own day."""
        times = self.index[self.rows]
        return pd.factorize(times.normalize() if isinstance(times, pd.DatetimeIndex) else times)[0]

    @cached_property
    def sources(self) -> np.ndarray:
        """Series x row: where a series of a ragged sample has all its lags."""
        assert self.present is not None
        return np.all([self.at(self.present, lag) for lag in range(1, self.lags + 1)], axis=0)

    @cached_property
    def targets(self) -> np.ndarray:
        """Where it has its response too."""
        assert self.present is not None
        return self.sources & self.at(self.present)

    def at(self, table: np.ndarray, lag: int = 0) -> np.ndarray:
        """A new array of a series x time table's values, `lag` steps before each of the rows."""
        ends = np.flatnonzero(np.diff(self.rows, prepend=-2, append=-2) != 1)
        if not 1 < len(ends) <= FEW_RUNS:
            return table.take(self.rows - lag, axis=1)
        runs = zip(self.rows[ends[:-1]] - lag, np.diff(ends), strict=True)
        return np.hstack([table[:, start : start + length] for start, length in runs])

    def subset(self, keep: np.ndarray | slice) -> "Sample":
        """The same data with only some of the responses."""
        return replace(self, rows=self.rows[keep])

    def chunks(self, size: int = CHUNK_ROWS) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """Pieces of the regression: their place among `rows`, and new arrays X and Y.

        Each series lies together in memory, so `X.T` and `Y.T` are contiguous.
        """
        width = self.values.shape[1]
        regressors = self.lags * width + self.exog.shape[1]
        for place in pieces(self.n, size):
            rows = self.rows[place]
            x, y = (np.empty((count, len(rows))).T for count in (regressors, width))
            ends = np.flatnonzero(np.diff(rows, prepend=-2, append=-2) != 1).tolist()
            runs = [(slice(a, b), slice(rows[a], rows[a] + b - a)) for a, b in pairwise(ends)]
            for lag, block in enumerate([y, *np.split(x, width * np.arange(1, self.lags + 1), 1)]):
                if lag > self.lags:
                    block[:] = self.exog[rows]
                elif len(runs) > FEW_RUNS:
                    block[:] = self.values[rows - lag]
                else:  # slices are copied several times faster
                    for there, here in runs:
                        block[there] = self.values[here.start - lag : here.stop - lag]
            yield place, x, y

    def require(self, parameters: int, model: str) -> None:
        """Refuse a sample that leaves no degree of freedom for the errors."""
        if self.n <= parameters:
            raise InputError(
                f"{model} has {parameters} parameters an equation, so it needs at least "
                f"{parameters + 1} observations ({parameters + 1 + self.lags} consecutive complete "
                f"rows), but there are {self.n}.{self._emptiest()} "
                "Use a longer period, fewer series or fewer lags."
            )

    def _emptiest(self) -> str:
        missing = pd.Series(np.isnan(self.values).sum(axis=0), self.names)
        worst = missing[missing > missing.min()].nlargest(5).index
        return f" The most values are missing from {listing(worst)}." if len(worst) else ""


def pieces(rows: int, size: int = CHUNK_ROWS) -> Iterator[slice]:
    """Consecutive stretches of the rows. Working on one at a time keeps it in the cache."""
    return (slice(start, start + size) for start in range(0, rows, size))


def make_sample(data: pd.DataFrame, lags: int = 1, exog: pd.DataFrame | None = None) -> Sample:
    """Check a table and find its usable rows. A row with any value missing is a gap."""
    check_count("lags", lags, least=0, most=MOST_LAGS)
    if isinstance(exog, np.ndarray) and len(exog) == len(data):
        exog = pd.DataFrame(exog, as_frame(data, "data").index)
    data = as_panel(data, "data")
    values, complete = _numbers(data)
    usable = complete.copy()
    joined = complete[:-1] & (np.diff(steps(data.index)) == 1)  # row t can precede row t + 1
    usable[:lags] = False
    for lag in range(1, lags + 1):
        usable[lag:] &= joined[: max(0, len(joined) - lag + 1)]
    if exog is None:
        controls, exog_names = np.empty((len(data), 0)), pd.Index([])
    else:
        exog = as_panel(exog, "exog")
        if not exog.index.isin(data.index).any():
            raise InputError("exog shares no row with the data: give both the same index.")
        controls, known = _numbers(exog.reindex(data.index))
        usable &= known
        exog_names = exog.columns
    rows = np.flatnonzero(usable)
    return Sample(values, rows, int(lags), data.columns, data.index, controls, exog_names)


def with_complete_rows(returns: pd.DataFrame, what: str) -> pd.DataFrame:
    """The series for an analysis that needs every one of them in each row. `what` names it.

    All stay, unless fewer than half of the rows that have data are complete. The series that cost
    the most rows are then left out, with a warning that names them.
    """
    present = as_panel(returns, "data").notna()
    returns = as_frame(returns, "returns")
    if 2 * present.all(axis=1).sum() >= present.any(axis=1).sum():
        return returns
    if costly := costly_series(present):
        logging.getLogger(__name__).warning(
            "%s needs complete rows, so it leaves out %d of %d series that have gaps: %s.",
            what,
            len(costly),
            returns.shape[1],
            listing(costly, most=len(costly)),
        )
    return returns.drop(columns=costly)


def _numbers(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The table's values, and which of its rows are complete."""
    values = table.to_numpy(dtype=float)
    with np.errstate(invalid="ignore"):
        complete = np.isfinite(values @ np.ones(values.shape[1]))
    few = complete.mean() > 0.95  # incomplete rows, which are then quicker to pick out
    check_finite(values[~complete] if few else values, table.columns)
    return values, complete

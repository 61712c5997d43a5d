"""Which entries of A and B are free, and what follows from that alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.tickers import find_series

MOST_FREE = 1000


@dataclass(frozen=True)
class Pattern:
    """A and B stacked, with NaN for the free entries. Estimates are stacked the same way."""

    entries: np.ndarray  # 2 x series x series
    names: pd.Index
    letters: tuple[str, str] = ("A", "B")

    @cached_property
    def free(self) -> tuple[np.ndarray, ...]:
        """The matrix, row and column of each free entry."""
        return np.nonzero(np.isnan(self.entries))

    @cached_property
    def pinned(self) -> np.ndarray:
        """The entries fixed at something other than zero, which set scales and signs."""
        return np.abs(self.entries) > 0

    @property
    def surplus(self) -> int:
        """How many restrictions there are beyond those that identification needs."""
        return len(self.names) * (len(self.names) + 1) // 2 - len(self.free[0])

    @cached_property
    def cholesky(self) -> bool:
        return np.array_equal(self.entries, recursive(len(self.names)), equal_nan=True)

    @cached_property
    def one_peak(self) -> bool:
        """Whether the model is a chain of regressions, whose likelihood has a single maximum."""
        a, b = (self.entries != 0) & ~np.eye(len(self.names), dtype=bool)
        return not b.any() and not np.linalg.matrix_power(a, len(a)).any()

    @cached_property
    def reaches(self) -> np.ndarray:
        """Where inv(A) B can differ from zero, so that the other impacts are zero exactly."""
        a, b = self.entries != 0
        if not a.diagonal().all():
            return np.ones_like(a)
        return np.linalg.matrix_power(a, len(a)) @ b

    def labels(self) -> np.ndarray:
        """Each free entry as a user would name it."""
        names, places = self.names, zip(*self.free, strict=True)
        return np.array([f"{self.letters[m]}[{names[i]}, {names[j]}]" for m, i, j in places])

    def check_order(self) -> None:
        count, letters = len(self.free[0]), " and ".join(filter(None, self.letters))
        if self.surplus < 0:
            raise InputError(
                f"The model is not identified (order condition): it has {count} free entries in "
                f"{letters}, but the covariance of {len(self.names)} series determines at most "
                f"{count + self.surplus}. Fix {-self.surplus} more, usually at zero."
            )
        if count > MOST_FREE:
            raise InputError(
                f"The model has {count} free entries, and the limit is {MOST_FREE}. Use fewer "
                "series, fix more entries, or give no pattern for the Cholesky model."
            )

    def starts(self, sigma: np.ndarray, count: int) -> np.ndarray:
        """Points in the data's units: uncorrelated series first, then a fixed scatter around it."""
        width, spread = len(sigma), np.sqrt(np.diag(sigma))
        columns = np.stack([spread, np.ones(width)])[:, None]
        in_a, in_b = (np.abs(np.where(self.pinned, self.entries, 0)) * columns).max(axis=2)
        rows = np.where(in_a > 0, in_a, np.where(in_b > 0, in_b, 1))[:, None]
        scatter = np.random.default_rng(0).normal(0, width**-0.5, (count, 2, width, width))
        scatter[0] = 0
        points = (np.eye(width) + scatter) * rows / columns
        return np.where(np.isnan(self.entries), points, self.entries)

    def normalise(self, estimates: np.ndarray) -> np.ndarray:
        """Choose, in place, the signs that the restrictions leave open.

        Negating an equation (a row of A and of B) or a shock (a column of B) keeps the likelihood.
        A pinned entry of B ties its equation to its shock; one of A holds its equation still. Each
        group that can turn gets a positive diagonal entry, or else a positive first free entry.
        """
        width, free = len(self.names), np.isnan(self.entries)
        ties = np.eye(2 * width, dtype=bool)  # equations, then shocks
        ties[:width, width:] = self.pinned[1]
        groups = np.linalg.matrix_power(ties | ties.T, 2 * width)
        held = groups[:, :width] @ self.pinned[0].any(axis=1)
        for first in np.flatnonzero(~held & (groups.argmax(axis=1) == np.arange(2 * width))):
            matrix, k = divmod(first, width)
            line = free[1, :, k] if matrix else free[0, k]
            other = k if line[k] else line.argmax()
            pivot = estimates[:, 1, other, k] if matrix else estimates[:, 0, k, other]
            if (pivot < 0).any():
                turn = np.where(groups[first] & (pivot[:, None] < 0), -1, 1)
                estimates *= turn[:, None, :width, None]
                estimates[:, 1] *= turn[:, None, width:]
        return estimates + 0.0  # no negative zeros


def recursive(width: int) -> np.ndarray:
    """The Cholesky model: A is the identity, and B is free on and below its diagonal."""
    return np.stack([np.eye(width), np.tril(np.full((width, width), np.nan))])


def make_pattern(names: pd.Index, A: Any, B: Any, long_run: Any) -> Pattern:
    """Complete what the user gave. Long-run restrictions are a B-model of the total effects."""
    entries = recursive(len(names))
    if long_run is not False:
        if A is not None or B is not None:
            raise InputError("long_run cannot be combined with A or B: leave one of them out.")
        if long_run is not True:
            entries[1] = _matrix("long_run", long_run, names)
        return Pattern(entries, names, ("", "long_run"))
    if A is not None:
        entries[0] = _matrix("A", A, names)
        # An equation with no pinned entry already carries its shock's variance in its own scale.
        entries[1] = np.diag(np.where((np.abs(entries[0]) > 0).any(axis=1), np.nan, 1))
    if B is not None:
        entries[1] = _matrix("B", B, names)
    return Pattern(entries, names)


def _matrix(letter: str, given: Any, names: pd.Index) -> np.ndarray:
    """A pattern as floats. A DataFrame with labels is matched to the series by name."""
    width = len(names)
    form = f"{letter} must be {width} x {width}, a row and a column for each of {listing(names)}"
    try:
        values = np.array(given, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{form}, and hold numbers, with NaN for a free entry.") from None
    if values.shape != (width, width):
        raise InputError(f"{form}, but its shape is {values.shape}.")
    if np.isinf(values).any():
        raise InputError(f"{letter} has an infinite entry: mark a free entry with NaN.")
    for axis, labels in enumerate(given.axes if isinstance(given, pd.DataFrame) else []):
        if set(labels) == set(names):
            values = values.take(labels.get_indexer(names), axis)
        elif not labels.equals(pd.RangeIndex(width)):
            raise InputError(f"{form}, but its labels are {listing(labels)}.")
    return values


def from_names(
    letter: str, entries: dict[str, dict[str, Any]], names: pd.Index, diagonal: float
) -> np.ndarray | None:
    """A pattern from {row: {column: a number or "free"}}, zero elsewhere off the diagonal."""
    if not entries:
        return None
    matrix = np.diag(np.full(len(names), diagonal))
    for row, cells in entries.items():
        at = names.get_indexer(one_series_each([row], names, letter))
        columns = names.get_indexer(one_series_each([*cells], names, letter))
        matrix[at, columns] = [np.nan if value == "free" else value for value in cells.values()]
    return matrix


def one_series_each(tickers: list[str], names: pd.Index, setting: str) -> list[str]:
    """The series that the tickers name, in their order. BTC finds BTC/USD."""
    found = find_series(tickers, names, setting)
    if [len(find_series([ticker], names, setting)) for ticker in tickers] != [1] * len(found):
        raise InputError(
            f"{setting} must name each series once, but {listing(tickers)} matches "
            f"{listing(found)}. Give the series' full names."
        )
    return found

"""Shifts and windows that count time, not rows.

Away from gaps a shift in time is a shift in rows, so the work is a slice and a few corrections.
"""

import numpy as np


class Shift:
    """Pairs each row with the one `steps` later, or earlier if negative, given rows' positions."""

    def __init__(self, position: np.ndarray, steps: int) -> None:
        length = len(position)
        size = min(abs(steps), length)
        early, late = slice(0, length - size), slice(size, length)
        self.rows, self.partners = (early, late) if steps >= 0 else (late, early)
        odd = np.ones(length, bool)
        odd[self.rows] = position[self.partners] - position[self.rows] != steps
        self.odd = np.flatnonzero(odd)  # the rows that the slices do not serve
        due = position[self.odd] + steps
        self.upto = np.searchsorted(position, due, "right")  # how many rows there are by then
        self.exact = (self.upto > 0) & (position[self.upto - 1] == due)

    def of(self, values: np.ndarray) -> np.ndarray:
        """Each row's partner's value, NaN where there is no such row."""
        out = np.empty(len(values))
        out[self.rows] = values[self.partners]
        out[self.odd] = self.at_odd(values)
        return out

    def at_odd(self, values: np.ndarray) -> np.ndarray:
        return np.where(self.exact, values[self.upto - 1], np.nan)


class Window:
    """Sums over the `steps` that end at and include each row from row `start` on."""

    def __init__(self, position: np.ndarray, steps: int, start: int) -> None:
        self.steps, self.start = steps, start
        back = Shift(position, -steps)
        self.odd, self.upto = (rows[back.odd >= start] for rows in (back.odd, back.upto))
        self.running = np.zeros(steps + len(position))  # zeros, then the running total

    def sums(self, terms: np.ndarray) -> np.ndarray:
        """The sums of `terms`, which must be finite."""
        total = np.cumsum(terms, out=self.running[self.steps :])
        sums = total[self.start :] - self.running[self.start : len(total)]
        sums[self.odd - self.start] = total[self.odd] - self.running[self.upto + self.steps - 1]
        return sums

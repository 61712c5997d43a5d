"""How far a sample can be from its shocks' long-run sizes.

With heavy tails or long spells of volatility, most samples miss the moves that make up much of a
shock's variance. They understate both the variance and its error, and no resampling can show it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from lagnet.var.spells import (
    CLEARLY,
    CLUSTERED,
    FEWEST_BLOCKS,
    block_edges,
    correlation_drift,
    volatility_spells,
)
from lagnet.var.structural.bootstrap import VALUES_AT_ONCE

FEWEST_SPELLS = 2
DOUBLED = np.log(4)  # a shock's size, as the logarithm of its variance
Result = Callable[[np.ndarray], np.ndarray]  # from a stack of covariances


@dataclass(frozen=True)
class Sizes:
    """The shocks' variances, whose errors and limits are all in logarithms."""

    impact: np.ndarray
    sigma: np.ndarray
    nobs: int
    blocks: int
    by_block: np.ndarray  # standard errors from the jackknife of blocks
    by_row: np.ndarray  # and from rows taken as independent
    hidden: np.ndarray  # the factors by which both are too small, because spells outlast blocks
    drift: float  # the same for the whole covariance: 1 unless correlations drift
    withheld: str  # why no interval for a size can hold its level, or empty

    def reach(self, level: float) -> np.ndarray:
        """How far below (first row) and above each estimate the truth may lie.

        The upper arm grows from the lower one's length to twice that, as the error outgrows that
        of normal shocks. This rule was chosen by simulation.
        """
        tail = (1 + level) / 2
        student = stdtrit(self.blocks - 1, tail)
        arm = self.hidden * np.maximum(student * self.by_block, ndtri(tail) * self.by_row)
        normal = student * np.sqrt(2 / self.nobs)
        arms = np.array([-arm, arm + (arm - normal).clip(0)])
        # With no bound, results are given only where a doubled shock would matter little.
        return arms.clip(-DOUBLED, DOUBLED) if self.withheld else arms

    def measure(self, sigmas: np.ndarray) -> np.ndarray:
        """The shocks' variances under other covariances, relative to the estimates."""
        unmix = np.linalg.inv(self.impact)
        return np.log(np.vecdot(unmix @ sigmas, unmix) / np.vecdot(unmix @ self.sigma, unmix))

    def effects(self, result: Result, moves: np.ndarray) -> np.ndarray:
        """How far `result` falls (first row) and rises, as each shock's variance moves in turn.

        The shocks' effects are added as independent errors are.
        """
        width, unmix = len(moves), np.linalg.inv(self.impact)
        before, together = result(self.sigma[None])[0], max(1, VALUES_AT_ONCE // width**2 // 10)
        columns, squares = (
            self.impact.T * np.expm1(moves / 2)[:, None],
            np.zeros((2, *before.shape)),
        )
        for first in range(0, width, together):
            part = slice(first, first + together)
            stretch = np.eye(width) + columns[part, :, None] * unmix[part, None]
            changes = result(stretch @ self.sigma @ stretch.mT) - before
            squares += (np.fmax([-changes, changes], 0) ** 2).sum(axis=1)
        return np.sqrt(squares)

    def decide(self, result: Result, widths: np.ndarray) -> np.ndarray:
        """Which parts of `result` rest on sizes that cannot be bounded.

        Halving and doubling a shock would move them by more than their intervals' `widths`.
        """
        if not self.withheld:
            return np.zeros(widths.shape, bool)
        doubled = np.full(len(self.sigma), DOUBLED)
        moved = self.effects(result, doubled) + self.effects(result, -doubled)
        return (moved.sum(axis=0) > widths) & (widths > 0)

    def widen(
        self, result: Result, values: np.ndarray, ends: np.ndarray, seen: np.ndarray, level: float
    ) -> np.ndarray:
        """Widen a band by what the same draws' band for the sizes, `seen`, lacks of `reach`."""
        reach, outwards = self.reach(level), np.array([-1, 1]).reshape(2, *[1] * values.ndim)
        lacking = np.sign(reach) * np.sqrt((reach**2 - seen**2).clip(0))
        added = np.hypot(*(self.effects(result, moves) for moves in lacking))
        arms = (outwards * (ends - values)).clip(0)
        wider = np.where(ends[0] < ends[1], ends + outwards * (np.hypot(arms, added) - arms), ends)
        return np.where(self.decide(result, ends[1] - ends[0]), np.nan, wider)


def shock_sizes(errors: np.ndarray, impact: np.ndarray, sigma: np.ndarray) -> Sizes:
    shocks = errors @ np.linalg.inv(impact).T
    n, edges = len(shocks), block_edges(len(shocks))
    squares, blocks = shocks**2 / (shocks**2).mean(axis=0), len(edges) - 1
    rest = (n - np.add.reduceat(squares, edges[:-1])) / (n - np.diff(edges))[:, None]
    by_block = np.sqrt((blocks - 1) * np.log(rest.clip(1e-12)).var(axis=0))
    found, drift = volatility_spells(shocks), correlation_drift(errors)
    hidden = np.where(found.evidence > CLUSTERED, found.hidden, 1)
    # With many blocks, the longer upper arm already allows for most of the drift.
    hidden = hidden[:-1].clip(max(hidden[-1], drift ** min(1, FEWEST_BLOCKS / blocks)))
    withheld = ""
    if found.evidence[-1] > CLEARLY and found.spells[-1] < FEWEST_SPELLS:
        withheld = (
            f"Volatility changes so slowly that the {n:,} observations hold fewer than "
            f"{FEWEST_SPELLS} independent spells of it, too few to bound a shock's long-run size."
        )
    by_row = squares.std(axis=0) / np.sqrt(n)
    return Sizes(impact, sigma, n, blocks, by_block, by_row, hidden, drift, withheld)

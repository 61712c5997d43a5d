"""The lasso and the elastic net for all equations at once, from moments alone.

Each equation minimises RSS / 2n + penalty (l1_ratio |b| + (1 - l1_ratio) b² / 2 sd(y)) over the
slopes b of standardised lags, as glmnet does. The solver is ADMM (Boyd and others 2011).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import numpy as np

from lagnet.errors import InputError
from lagnet.regression.dependence import DEPENDENT
from lagnet.regression.moments import Moments, lagged_moments, pooled
from lagnet.regression.sample import Sample
from lagnet.spillovers.model import CALL, PASS, Fit, Model
from lagnet.spillovers.windows import window_moments

GRID = 50  # penalties, evenly spaced in logarithm below the least that removes every lag
EXACT, ROUGH = 1e-11, 1e-4  # tolerances of the final fit, and of those in folds
RELAXATION, CHECK, MOST_STEPS = 1.7, 5, 100_000


@dataclass(frozen=True)
class Penalised(Model):
    penalty: np.ndarray | float | None  # None chooses each equation's by cross-validation
    l1_ratio: float
    folds: int

    instead = 'State a penalty, or use a larger step or model="var".'

    @property
    def title(self) -> str:
        return "lasso VAR" if self.l1_ratio == 1 else "elastic-net VAR"

    def least_equations(self, width: int, lags: int) -> int:
        return max(10, 2 * self.folds if self.penalty is None else 0)

    def fits(self, sample: Sample, spans: np.ndarray) -> Iterator[Fit | None]:
        solver = None
        for span in spans:
            count, moments = np.ptp(span), next(window_moments(sample, span[None]))
            xx, xy, yy = moments.xx[0], moments.xy[0], moments.yy[0]
            if not (yy.diagonal() > 0).all():
                yield None
                continue
            solver, spread = (
                Solver(xx, xy, yy, self.l1_ratio, solver),
                np.sqrt(yy.diagonal() / count),
            )
            if self.penalty is None:
                penalties, edges = self._validated(sample.subset(slice(*span)), solver, spread)
            else:
                penalties, edges = self.penalty * np.ones(len(yy)), np.zeros(len(yy))
            slopes = solver.solve(penalties / spread, EXACT)
            explained = xy.T @ slopes
            sigma = yy - explained - explained.T + slopes.T @ xx @ slopes
            sound = (sigma.diagonal() > DEPENDENT * yy.diagonal()).all()
            yield Fit(slopes, sigma, penalties, edges) if sound else None

    def work(self, sample: Sample, spans: np.ndarray) -> float:
        size, width = len(sample.regressors), len(sample.names)
        step = size * width * (2 * size + 8 * PASS) + 10 * CALL
        steps = 200 + (self.folds * GRID * 25 if self.penalty is None else 0)
        return len(spans) * (steps * step + np.ptp(spans[0]) * (size + width) ** 2 + 40 * size**3)

    def _validated(
        self, sample: Sample, whole: "Solver", spread: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each equation's penalty with the least error on stretches of time that were held out."""
        least = 1e-3 if sample.n > 2 * len(sample.regressors) else 1e-2
        top = spread * np.abs(whole.target).max(axis=0) / self.l1_ratio
        grid = np.geomspace(1, least, GRID)[:, None] * top
        ends = np.arange(self.folds + 1) * sample.n // self.folds
        parts = [lagged_moments(sample.subset(slice(*span))) for span in pairwise(ends)]
        losses = np.zeros(grid.shape)
        for k, held in enumerate(parts):
            rest = reduce(pooled, parts[:k] + parts[k + 1 :])
            solver = Solver(rest.xx, rest.xy, rest.yy, self.l1_ratio)
            x, y = held.x_mean - rest.x_mean, held.y_mean - rest.y_mean
            unseen = Moments(held.xx, held.xy, held.yy, x, y, held.n).about_zero()
            for loss, penalties in zip(losses, grid, strict=True):
                slopes = solver.solve(penalties * np.sqrt(rest.n) / solver.y_size, ROUGH)
                loss += (slopes * (unseen.xx @ slopes - 2 * unseen.xy)).sum(axis=0)
        best = losses.argmin(axis=0)
        return grid[best, np.arange(len(best))], (best == 0) - (best == GRID - 1).astype(int)


class Solver:
    """Works on correlations, and starts from its last solution or from that of `earlier`."""

    def __init__(
        self,
        xx: np.ndarray,
        xy: np.ndarray,
        yy: np.ndarray,
        l1_ratio: float,
        earlier: "Solver | None" = None,
    ) -> None:
        squares = xx.diagonal(), yy.diagonal()
        self.x_size, self.y_size = (np.sqrt(np.where(part > 0, part, 1)) for part in squares)
        self.values, self.vectors = np.linalg.eigh(xx / np.outer(self.x_size, self.x_size))
        self.target, self.l1_ratio = xy / np.outer(self.x_size, self.y_size), l1_ratio
        self.sparse: np.ndarray = earlier.sparse if earlier else np.zeros(xy.shape)
        self.dual: np.ndarray = earlier.dual if earlier else self.target
        self._tune(earlier.stiffness if earlier else 1.0)

    def solve(self, penalties: np.ndarray, tolerance: float) -> np.ndarray:
        """The slopes in the data's units. `penalties` are in standard deviations of a response."""
        steps = 0
        while steps < MOST_STEPS:
            reach = penalties * self.l1_ratio / self.stiffness
            shrink = 1 / (1 + penalties * (1 - self.l1_ratio) / self.stiffness)
            sparse, rest = self.sparse, self.dual / self.stiffness
            for _ in range(CHECK):
                before, dense = sparse, self.smoother @ (sparse - rest)
                dense += self.ridge
                point = RELAXATION * dense + (1 - RELAXATION) * sparse + rest
                sparse = point - np.minimum(np.maximum(point, -reach), reach)
                if self.l1_ratio < 1:
                    sparse *= shrink
                rest = point - sparse
            self.sparse, self.dual, steps = sparse, rest * self.stiffness, steps + CHECK
            apart, moved = np.abs(dense - sparse).max(), np.abs(sparse - before).max()
            if max(apart, moved) < tolerance:
                return sparse * self.y_size / self.x_size[:, None]
            # The two halves of the problem converge fastest when their residuals are alike.
            if steps & (steps - 1) == 0 or steps % 50 == 10:
                if apart > 3 * moved and self.stiffness < 100:
                    self._tune(2 * self.stiffness)
                elif moved > 3 * apart and self.stiffness > 1e-4:
                    self._tune(self.stiffness / 2)
        raise InputError("The penalised fit does not converge. Use a larger penalty.")

    def _tune(self, stiffness: float) -> None:
        inverse = (self.vectors / (self.values + stiffness)) @ self.vectors.T
        self.stiffness, self.smoother = stiffness, stiffness * inverse
        self.ridge = inverse @ self.target

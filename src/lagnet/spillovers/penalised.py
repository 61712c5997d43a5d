"""The lasso and the elastic net for all equations at once, from moments alone.

Each equation minimises RSS / 2n + penalty (l1_ratio |b| + (1 - l1_ratio) b² / 2 sd(y)) over the
slopes b of standardised lags, as glmnet does. ADMM (Boyd and others 2011) comes close, and an
active-set method (Osborne, Presnell and Turlach 2000) then makes the slopes exact.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import numpy as np
from scipy.linalg import lapack

from lagnet.errors import InputError
from lagnet.regression.dependence import DEPENDENT
from lagnet.regression.moments import Moments, pooled
from lagnet.regression.sample import Sample
from lagnet.spillovers.model import CALL, PASS, Fit, Model
from lagnet.spillovers.windows import design

GRID = 50  # penalties, evenly spaced in logarithm below the least that removes every lag
ROUGH, FINE = 1e-4, 1e-11  # tolerances of ADMM and of the final fit, in standardised units
RELAXATION, CHECK, MOST_STEPS = 1.7, 5, 1000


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
            part = sample.subset(slice(*span))
            moments = _moments(part)
            xx, xy, yy = moments.xx, moments.xy, moments.yy
            if not (yy.diagonal() > 0).all():
                yield None
                continue
            solver = Solver(moments, self.l1_ratio, solver)
            if self.penalty is None:
                penalties, edges = self._validated(part, solver)
            else:
                penalties, edges = self.penalty * np.ones(len(yy)), np.zeros(len(yy))
            slopes = solver.exact(penalties)
            explained = xy.T @ slopes
            sigma = yy - explained - explained.T + slopes.T @ xx @ slopes
            sound = (sigma.diagonal() > DEPENDENT * yy.diagonal()).all()
            yield Fit(slopes, sigma, penalties, edges) if sound else None

    def work(self, sample: Sample, spans: np.ndarray) -> float:
        size, width = len(sample.regressors), len(sample.names)
        step = size * width * (2 * size + 8 * PASS) + 10 * CALL
        steps = 200 + (self.folds * GRID * 25 if self.penalty is None else 0)
        steps *= 4 if np.ptp(spans[0]) < 2 * size else 1
        return len(spans) * (steps * step + np.ptp(spans[0]) * (size + width) ** 2 + 40 * size**3)

    def _validated(self, sample: Sample, whole: "Solver") -> tuple[np.ndarray, np.ndarray]:
        """Each equation's penalty with the least error on stretches of time that were held out."""
        least = 1e-3 if sample.n > 2 * len(sample.regressors) else 1e-2
        top = whole.spread * np.abs(whole.target).max(axis=0) / self.l1_ratio
        grid = np.geomspace(1, least, GRID)[:, None] * top
        ends = np.arange(self.folds + 1) * sample.n // self.folds
        parts = [_moments(sample.subset(slice(*span))) for span in pairwise(ends)]
        losses = np.zeros(grid.shape)
        for k, held in enumerate(parts):
            rest = reduce(pooled, parts[:k] + parts[k + 1 :])
            solver = Solver(rest, self.l1_ratio)
            x, y = held.x_mean - rest.x_mean, held.y_mean - rest.y_mean
            unseen = Moments(held.xx, held.xy, held.yy, x, y, held.n).about_zero()
            for loss, penalties in zip(losses, grid, strict=True):
                slopes = solver.rough(penalties)
                loss += (slopes * (unseen.xx @ slopes - 2 * unseen.xy)).sum(axis=0)
        best = losses.argmin(axis=0)
        return grid[best, np.arange(len(best))], (best == 0) - (best == GRID - 1).astype(int)


def _moments(sample: Sample) -> Moments:
    """`lagged_moments` for rows that a bootstrap may have repeated."""
    rows, size = design(sample), len(sample.names) * sample.lags
    means = rows[0] + (rows - rows[0]).mean(axis=0)  # exact for a constant series
    rows -= means
    products, x, y = rows.T @ rows, slice(size), slice(size, None)
    return Moments(products[x, x], products[x, y], products[y, y], means[x], means[y], sample.n)


class Solver:
    """Works on correlations, and starts from its last solution or from that of `earlier`."""

    def __init__(self, moments: Moments, l1_ratio: float, earlier: "Solver | None" = None) -> None:
        squares = moments.xx.diagonal(), moments.yy.diagonal()
        x_size, y_size = (np.sqrt(np.where(part > 0, part, 1)) for part in squares)
        self.units, self.spread = y_size / x_size[:, None], y_size / np.sqrt(moments.n)
        self.gram = moments.xx / np.outer(x_size, x_size)
        self.target, self.l1_ratio = moments.xy / np.outer(x_size, y_size), l1_ratio
        self.values, self.vectors = np.linalg.eigh(self.gram)
        self.sparse: np.ndarray = earlier.sparse if earlier else np.zeros(self.target.shape)
        self.dual: np.ndarray = earlier.dual if earlier else self.target
        self._tune(earlier.stiffness if earlier else 1.0)

    def rough(self, penalties: np.ndarray) -> np.ndarray:
        """Slopes that are good enough to compare penalties by."""
        self._iterate(penalties / self.spread)
        return self.sparse * self.units

    def exact(self, penalties: np.ndarray) -> np.ndarray:
        """Slopes that meet the conditions for a minimum."""
        penalties = penalties / self.spread
        self._iterate(penalties)
        slopes = self.sparse.T.copy()
        for one, target, penalty in zip(slopes, self.target.T, penalties, strict=True):
            _polish(one, self.gram, target, penalty * self.l1_ratio, penalty * (1 - self.l1_ratio))
        return slopes.T * self.units

    def _iterate(self, penalties: np.ndarray) -> None:
        for check in range(MOST_STEPS // CHECK):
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
            self.sparse, self.dual = sparse, rest * self.stiffness
            apart, moved = np.abs(dense - sparse).max(), np.abs(sparse - before).max()
            if max(apart, moved) < ROUGH:
                return
            # The two halves of the problem converge fastest when their residuals are alike.
            if check % 4 == 1:
                if apart > 3 * moved and self.stiffness < 100:
                    self._tune(2 * self.stiffness)
                elif moved > 3 * apart and self.stiffness > 1e-4:
                    self._tune(self.stiffness / 2)

    def _tune(self, stiffness: float) -> None:
        inverse = (self.vectors / (self.values + stiffness)) @ self.vectors.T
        self.stiffness, self.smoother = stiffness, stiffness * inverse
        self.ridge = inverse @ self.target


def _polish(slopes: np.ndarray, gram: np.ndarray, target: np.ndarray, l1: float, l2: float) -> None:
    """Take one equation's slopes to the minimum, in place, as lags enter and leave one by one."""
    signs = np.sign(slopes)
    for _ in range(100 * len(slopes)):
        pull = target - gram @ slopes - l2 * slopes
        if not (np.abs(pull - l1 * signs)[signs != 0] > FINE).any():
            entering = np.argmax(np.abs(pull) * (signs == 0))
            if signs[entering] or abs(pull[entering]) < l1 + FINE:
                return
            signs[entering] = np.sign(pull[entering])
        kept = signs.nonzero()[0]
        # The tiny ridge turns dependent lags into one long step, which ends when one of them is 0.
        system = gram[kept][:, kept] + (l2 + 10 * FINE) * np.eye(len(kept))
        step = lapack.dposv(system, (pull - l1 * signs)[kept])[1]
        crossing = (slopes[kept] + step) * signs[kept] < 0
        shares = np.divide(-slopes[kept], step, out=np.ones(len(kept)), where=crossing)
        slopes[kept] += shares.min() * step
        if crossing.any():
            slopes[kept[shares.argmin()]] = signs[kept[shares.argmin()]] = 0
    raise InputError("The penalised fit does not converge. Use a larger penalty.")

"""Stepwise choice of each equation's sources, from the moments alone."""

import numpy as np
from scipy import special

from lagnet.regression.dependence import DEPENDENT, check_residuals
from lagnet.regression.least_squares import solve_pairs
from lagnet.regression.moments import Moments
from lagnet.regression.ragged import count_true
from lagnet.regression.sample import Sample

MOST_SOURCES = 100  # a target, which bounds the effort in panels of thousands of coins
PAIRS_AT_ONCE = 40_000


class Selection:
    """Stepwise regression at a test level. The controls and the target's own lags always stay."""

    def __init__(self, sample: Sample, moments: Moments, level: float) -> None:
        self.sample, self.moments, self.level = sample, moments, level
        self.names, self.lags, self.coins = sample.names.tolist(), sample.lags, len(sample.names)
        self.size = self.lags * self.coins
        self.gram = source_blocks(moments.xx, self.lags, self.coins)
        room = (sample.n - 1 - len(sample.exog_names)) // (2 * self.lags)  # half of the freedom
        self.most = min(self.coins, MOST_SOURCES, max(2, room))
        df = np.maximum([self.df(count) for count in range(self.most + 1)], 1)
        # By count of sources: the share of the residual that the last must explain.
        self.needed = special.betainccinv(self.lags / 2, df / 2, level)

    def df(self, count: int) -> int:
        return self.sample.n - 1 - len(self.sample.exog_names) - count * self.lags

    def columns(self, sources: list[int]) -> np.ndarray:
        """The regressors of a model: lag by lag of its sources, then the controls."""
        lagged = [start + source for start in range(0, self.size, self.coins) for source in sources]
        return np.array([*lagged, *range(self.size, len(self.moments.xx))])

    def forward(self, targets: np.ndarray) -> list[list[int]]:
        """For each target, add the source of greatest causation entropy while it is significant."""
        together = max(1, PAIRS_AT_ONCE // len(self.moments.xx))
        groups = (targets[start : start + together] for start in range(0, len(targets), together))
        return [sources for group in groups for sources in self._forward(group)]

    def _forward(self, targets: np.ndarray) -> list[list[int]]:
        """The targets go step by step together, and each leaves when no source would enter."""
        lags, coins, (score, total, gram) = self.lags, self.coins, self._start(targets)
        # The small ridge keeps a source that the chosen ones determine from gaining by rounding.
        gram = gram * (1 + DEPENDENT * np.eye(lags)[..., None, None])
        active, sources, rss = targets, targets[:, None], total.copy()
        found: dict[int, list[int]] = {}
        entering = self.columns([0])[:, None] + np.outer(self.columns([0]) < self.size, targets)
        space, depth = np.empty((len(entering) + lags * self.most, *score.shape)), 0
        while len(active):
            each = np.arange(len(active))
            for columns in entering:  # one more row of each target's Cholesky factor
                row = self._products(active, columns)
                least = DEPENDENT * row[each, columns]
                basis = space[:depth, : len(active)].swapaxes(0, 1)
                row -= (basis[each, None, :, columns] @ basis)[:, 0]
                scale = np.sqrt(np.where(row[each, columns] > least, row[each, columns], np.inf))
                row /= scale[:, None]
                space[depth, : len(active)], depth = row, depth + 1
                explained = score[each, columns] / scale
                score -= explained[:, None] * row
                rss -= explained**2
                by_lag = self._by_lag(row)
                gram = gram - by_lag * by_lag[:, None]
            by_lag = self._by_lag(score)
            gains = (by_lag * solve_pairs(gram, by_lag)).sum(axis=0)
            gains[each[:, None], sources] = 0
            best = gains.argmax(axis=1)
            more = gains[each, best] > self._needed(active, sources.shape[1] + 1) * rss
            more &= rss >= DEPENDENT * total
            found |= {chosen[0]: chosen for chosen in sources[~more].tolist()}
            # The last targets take the places of those that leave, so that few factors move.
            stay = np.arange(np.count_nonzero(more))
            vacant = np.flatnonzero(~more[stay])
            stay[vacant] = each[more & (each >= len(stay))]
            space[:depth, vacant] = space[:depth, stay[vacant]]
            sources, gram = np.column_stack([sources, best])[stay], gram[:, :, stay]
            active, score, rss, total = (a[stay] for a in (active, score, rss, total))
            entering = np.arange(0, self.size, coins)[:, None] + best[stay]
        return [found[target] for target in targets]

    def _start(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """By target: X'y, y'y, and each source's lags with each other (lag x lag x 1 x source)."""
        return self.moments.xy.T[targets], self.moments.yy[targets, targets], self.gram.mT

    def _products(self, targets: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """One row of X'X for each target."""
        return self.moments.xx[columns]

    def _needed(self, targets: np.ndarray, count: int) -> np.ndarray | float:
        """The share of each target's residual that its source number `count` must explain."""
        return self.needed[count] if count <= self.most else np.inf

    def _by_lag(self, rows: np.ndarray) -> np.ndarray:
        """From target x regressor to lag x target x source."""
        return rows[:, : self.size].reshape(-1, self.lags, self.coins).swapaxes(0, 1)

    def backward(self, target: int, sources: list[int]) -> list[int]:
        """Drop the weakest source while the others make it insignificant."""
        while len(sources) > 1:
            slopes, inverse, rss = self.solve(target, sources)
            count = len(sources)
            by_lag = slopes[: self.lags * count].reshape(self.lags, count, 1)
            losses = quadratic_forms(source_blocks(inverse, self.lags, count), by_lag)
            worst = 1 + int(losses[1:].argmin())
            if losses[worst] > self.needed[count] * (rss + losses[worst]):
                break
            sources = sources[:worst] + sources[worst + 1 :]
        return sources

    def solve(self, target: int, sources: list[int]) -> tuple[np.ndarray, np.ndarray, float]:
        """A model's coefficients, inverse of X'X and residual sum of squares."""
        columns = self.columns(sources)
        inverse = np.linalg.inv(self.moments.xx[columns[:, None], columns])
        score, total = self.moments.xy[columns, target], self.moments.yy[target, target]
        slopes = inverse @ score
        rss = total - slopes @ score
        check_residuals(np.array([rss]), total, self.names[target : target + 1])
        return slopes, inverse, rss


class RaggedSelection(Selection):
    """The same for targets that are absent from many rows: each is fitted on its own rows.

    The regressors `x` and the targets' `mask` are series x row, and `y` has the responses.
    """

    def __init__(
        self,
        whole: Selection,
        x: np.ndarray,
        y: dict[int, np.ndarray],
        weights: np.ndarray,
        mask: np.ndarray,
    ) -> None:
        super().__init__(whole.sample, whole.moments, whole.level)
        self.x, self.y, self.weights, self.mask = x, y, weights, mask
        self.counts = count_true(mask)

    def _start(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        responses = np.array([self.y[target] for target in targets])
        y, weights = self._centred(targets, responses), self.weights * self.mask[targets]
        past = self.x[: self.size].reshape(self.lags, self.coins, -1)
        sums = weights @ past.mT
        gram = np.array([[weights @ (a * b).T for b in past] for a in past])
        # The ridge keeps a source that never moves in a target's rows from being singular.
        gram += DEPENDENT * self.gram.mT * np.eye(self.lags)[..., None, None]
        gram -= sums * sums[:, None] / weights.sum(axis=1, keepdims=True)
        return y @ self.x.T, np.vecdot(y, responses), gram

    def _products(self, targets: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self._centred(targets, self.x[columns]) @ self.x.T

    def _needed(self, targets: np.ndarray, count: int) -> np.ndarray:
        df = self.df(count) - (self.sample.n - self.counts[targets])
        room = (count <= self.most) & ((count == 2) | (df >= count * self.lags))
        return np.where(room, special.betainccinv(self.lags / 2, df / 2, self.level), np.inf)

    def _centred(self, targets: np.ndarray, values: np.ndarray) -> np.ndarray:
        """One series for each target, less its mean in the target's rows and times the weights."""
        weights = self.weights * self.mask[targets]
        return weights * (values - (np.vecdot(weights, values) / weights.sum(axis=1))[:, None])


def source_blocks(matrix: np.ndarray, lags: int, count: int) -> np.ndarray:
    """Each of `count` sources' lags with each other: lag x lag x source x 1."""
    at = np.arange(lags * count).reshape(lags, count, 1)
    return matrix[at[:, None], at]


def quadratic_forms(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return (vectors * solve_pairs(matrices, vectors)).sum(axis=0)[:, 0]

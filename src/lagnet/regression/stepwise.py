"""Stepwise choice of each equation's sources, from the moments alone."""

import numpy as np
from scipy import special

from lagnet.regression.dependence import DEPENDENT, check_residuals
from lagnet.regression.least_squares import solve_pairs
from lagnet.regression.moments import Moments
from lagnet.regression.sample import Sample

MOST_SOURCES = 100  # a target, which bounds the effort in panels of thousands of coins


class Selection:
    """Stepwise regression at a test level. The controls and the target's own lags always stay."""

    def __init__(self, sample: Sample, moments: Moments, level: float) -> None:
        self.sample, self.moments = sample, moments
        self.lags, self.coins = sample.lags, len(sample.names)
        self.size = self.lags * self.coins
        self.gram = source_blocks(moments.xx, self.lags, self.coins)
        room = (sample.n - 1 - len(sample.exog_names)) // (2 * self.lags)  # half of the freedom
        self.most = min(self.coins, MOST_SOURCES, max(2, room))
        self.basis = np.empty((self.most * self.lags + len(sample.exog_names), len(moments.xx)))
        df = np.maximum([self.df(count) for count in range(self.most + 1)], 1)
        # By count of sources: the share of the residual that the last must explain.
        self.needed = special.betainccinv(self.lags / 2, df / 2, level)

    def df(self, count: int) -> int:
        return self.sample.n - 1 - len(self.sample.exog_names) - count * self.lags

    def columns(self, sources: list[int]) -> np.ndarray:
        """The regressors of a model: lag by lag of its sources, then the controls."""
        lagged = np.arange(0, self.size, self.coins)[:, None] + sources
        return np.concatenate([lagged.ravel(), np.arange(self.size, len(self.moments.xx))])

    def forward(self, target: int) -> list[int]:
        """Add the source of greatest causation entropy while it is significant."""
        xx, lags, coins = self.moments.xx, self.lags, self.coins
        score, rss = self.moments.xy[:, target].copy(), self.moments.yy[target, target]
        # The small ridge keeps a source that the chosen ones determine from gaining by rounding.
        gram, basis = self.gram * (1 + DEPENDENT * np.eye(lags)[..., None, None]), self.basis
        sources, entering, done = [target], self.columns([target]), 0
        while True:
            for column in entering:  # one more row of a Cholesky factor
                row = xx[column] - basis[:done, column] @ basis[:done]
                scale = np.sqrt(row[column])
                basis[done] = row = row / scale
                explained = score[column] / scale
                score -= explained * row
                rss -= explained**2
                by_lag = row[: self.size].reshape(lags, coins, 1)
                gram -= by_lag * by_lag[:, None]
                done += 1
            if len(sources) == self.most or rss < DEPENDENT * self.moments.yy[target, target]:
                return sources
            gains = quadratic_forms(gram, score[: self.size].reshape(lags, coins, 1))
            gains[sources] = 0
            best = int(gains.argmax())
            if gains[best] <= self.needed[len(sources) + 1] * rss:
                return sources
            sources.append(best)
            entering = np.arange(best, self.size, coins)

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
        check_residuals(np.array([rss]), total, [self.sample.names[target]])
        return slopes, inverse, rss


def source_blocks(matrix: np.ndarray, lags: int, count: int) -> np.ndarray:
    """Each of `count` sources' lags with each other: lag x lag x source x 1."""
    at = np.arange(lags * count).reshape(lags, count, 1)
    return matrix[at[:, None], at]


def quadratic_forms(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return (vectors * solve_pairs(matrices, vectors)).sum(axis=0)[:, 0]

"""Optimal causation entropy (Sun and Bollt): each target's sources, chosen one at a time.

For Gaussian series, a source's causation entropy is half the log ratio of the target's residual
sums of squares without it and with it, so each step is an F test that needs only the moments.
"""

import numpy as np
from scipy import special
from scipy.linalg import eigh

from lagnet.networks.result import Estimate, score_test, solve_pairs, wald_test
from lagnet.var.moments import Moments, lagged_moments
from lagnet.var.own import own_lags
from lagnet.var.robust import Sandwich, moderated
from lagnet.var.sample import Sample
from lagnet.var.solve import DEPENDENT, check_distinct, check_residuals, checked_inverse

LEVEL = 0.01
# Sources that enter by chance shrink the residuals and so inflate every t-value. The level falls
# until no more than this many are expected for each observation.
CHANCE_ENTRIES = 0.002
MOST_SOURCES = 100  # a target, which bounds the effort in panels of thousands of coins


def causation_entropy(sample: Sample, errors: str) -> Estimate:
    """Test the chosen sources given each other and the lagged market. The rest are zero.

    The market stands for the sources left out. Without it, a chosen coin takes the credit for
    their combined effect, and too many discoveries are false.
    """
    lags, coins, robust = sample.lags, len(sample.names), errors == "robust"
    sample.require(1 + len(sample.exog_names) + 3 * lags, "The test of a pair")
    moments = lagged_moments(sample)
    check_distinct(own_lags(sample, moments).xx[0, 0], sample.names)
    root = np.sqrt(np.diag(moments.yy))
    component = first_component(moments.yy / root / root[:, None])
    market = sample.values @ (component / root)
    selection = Selection(sample, moments, min(LEVEL, CHANCE_ENTRIES * sample.n / coins))
    if robust and coins > 1:
        selection.needed *= _inflation(sample, moments, component)
    found = Estimate(np.zeros((lags, coins, coins)), *np.zeros((2, coins, coins)))
    for target in range(coins):
        sources = selection.backward(target, selection.forward(target))
        test, count = _test(sample, sources, market, robust), len(sources)
        found.effects[:, sources, target] = test.effects[:, :count, 0]
        found.std_errors[sources, target] = test.std_errors[:count, 0]
        found.t_values[sources, target] = test.t_values[:count, 0]
    return found


def first_component(correlation: np.ndarray) -> np.ndarray:
    """The leading eigenvector."""
    return eigh(correlation, subset_by_index=[len(correlation) - 1] * 2)[1][:, 0]


def _inflation(sample: Sample, moments: Moments, component: np.ndarray) -> float:
    """How much shared volatility inflates a pair's F statistic, given the market, on average."""
    coins, squares = len(sample.names), np.diag(moments.yy)
    sources, targets = np.empty((2, sample.n))
    for place, x, y in sample.chunks():
        past = (x - moments.x_mean)[:, :coins] / np.sqrt(squares)
        sources[place] = ((past - np.outer(past @ component, component)) ** 2).sum(axis=1)
        targets[place] = (y - moments.y_mean) ** 2 @ (1 / squares)
    return max(1, sources @ targets / sources.sum() / targets.mean())


def _test(sample: Sample, sources: list[int], market: np.ndarray, robust: bool) -> Estimate:
    """Regress the first of the sources on the lags of all, with classical or sandwich errors."""
    lags, rows = sample.lags, sample.rows
    series, names = sample.values.T[sources], list(sample.names[sources])
    if len(sources) < len(sample.names):
        series, names = np.vstack([series, market]), [*names, "the market"]
    lagged = [series.take(rows - lag, axis=1) for lag in range(1, lags + 1)]
    x, y = np.concatenate([*lagged, sample.exog[rows].T]), series[0, rows]
    x -= x.mean(axis=1, keepdims=True)
    y -= y.mean()
    inverse = checked_inverse(x @ x.T, [*names * lags, *sample.exog_names])
    slopes = inverse @ (x @ y)
    errors, df = y - slopes @ x, sample.n - len(x) - 1
    effects = slopes[: lags * len(series)].reshape(lags, -1, 1)
    blocks = _blocks(inverse, lags, len(series))
    if robust:
        influence = (inverse[: effects.size] @ x).reshape(lags, len(series), -1)
        partial, sandwich = (
            np.linalg.solve(blocks.T[0], influence.swapaxes(0, 1)).swapaxes(0, 1),
            Sandwich(effects),
        )
        sandwich.add(influence * np.sqrt(sample.n / (df + lags)), errors[None], partial)
        without = errors @ errors + _quadratic(blocks, effects)[:, None]
        classical = np.einsum("aaij->aij", blocks) * without / (df + lags)
        test = score_test(effects, moderated(sandwich.total, classical, sample.n), df)
    else:
        test = wald_test(effects, blocks * (errors @ errors) / df, df)
    if lags == 1:  # targets differ in degrees of freedom, so all get normal scores
        tail = special.stdtr(df, -np.abs(test.t_values))
        np.copysign(special.ndtri(tail), effects[0], out=test.t_values, where=tail > 0)
    return test


class Selection:
    """Stepwise regression at a test level. The controls and the target's own lags always stay."""

    def __init__(self, sample: Sample, moments: Moments, level: float) -> None:
        self.sample, self.moments = sample, moments
        self.lags, self.coins = sample.lags, len(sample.names)
        self.size = self.lags * self.coins
        self.gram = _blocks(moments.xx, self.lags, self.coins)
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
            gains = _quadratic(gram, score[: self.size].reshape(lags, coins, 1))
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
            losses = _quadratic(_blocks(inverse, self.lags, count), by_lag)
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


def _blocks(matrix: np.ndarray, lags: int, count: int) -> np.ndarray:
    """Each of `count` sources' lags with each other: lag x lag x source x 1."""
    at = np.arange(lags * count).reshape(lags, count, 1)
    return matrix[at[:, None], at]


def _quadratic(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return (vectors * solve_pairs(matrices, vectors)).sum(axis=0)[:, 0]

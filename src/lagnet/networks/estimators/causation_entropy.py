"""Optimal causation entropy (Sun and Bollt): each target's sources, chosen one at a time.

For Gaussian series, a source's causation entropy is half the log ratio of the target's residual
sums of squares without it and with it, so each step is an F test that needs only the moments.
"""

import numpy as np
from scipy import special

from lagnet.inference.wald import Estimate, score_test, wald_test
from lagnet.regression.dependence import check_distinct, checked_inverse
from lagnet.regression.moments import Moments, first_component, lagged_moments
from lagnet.regression.own_lags import own_lags
from lagnet.regression.robust import Sandwich, moderated
from lagnet.regression.sample import Sample
from lagnet.regression.stepwise import Selection, quadratic_forms, source_blocks

LEVEL = 0.01
# Sources that enter by chance shrink the residuals and so inflate every t-value. The level falls
# until no more than this many are expected for each observation.
CHANCE_ENTRIES = 0.002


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
    for target, entered in enumerate(selection.forward(np.arange(coins))):
        sources = selection.backward(target, entered)
        test, count = _test(sample, sources, market, robust), len(sources)
        found.effects[:, sources, target] = test.effects[:, :count, 0]
        found.std_errors[sources, target] = test.std_errors[:count, 0]
        found.t_values[sources, target] = test.t_values[:count, 0]
    return found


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
    lagged = [sample.at(series, lag) for lag in range(1, lags + 1)]
    x, y = np.concatenate([*lagged, sample.exog[rows].T]), series[0, rows]
    x -= x.mean(axis=1, keepdims=True)
    y -= y.mean()
    inverse = checked_inverse(x @ x.T, [*names * lags, *sample.exog_names])
    slopes = inverse @ (x @ y)
    errors, df = y - slopes @ x, sample.n - len(x) - 1
    effects = slopes[: lags * len(series)].reshape(lags, -1, 1)
    blocks = source_blocks(inverse, lags, len(series))
    if robust:
        influence = (inverse[: effects.size] @ x).reshape(lags, len(series), -1)
        partial = np.einsum("iba,bit->ait", np.linalg.inv(blocks.T[0]), influence)
        sandwich = Sandwich(effects)
        sandwich.add(influence * np.sqrt(sample.n / (df + lags)), errors[None], partial)
        without = errors @ errors + quadratic_forms(blocks, effects)[:, None]
        classical = np.einsum("aaij->aij", blocks) * without / (df + lags)
        test = score_test(effects, moderated(sandwich.total, classical, sample.n), df)
    else:
        test = wald_test(effects, blocks * (errors @ errors) / df, df)
    if lags == 1:  # targets differ in degrees of freedom, so all get normal scores
        tail = special.stdtr(df, -np.abs(test.t_values))
        np.copysign(special.ndtri(tail), effects[0], out=test.t_values, where=tail > 0)
    return test

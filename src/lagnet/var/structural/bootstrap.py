"""The residual moving-block bootstrap of a VAR (Brüggemann, Jentsch and Trenkler, 2016).

All draws advance together through short stretches of time, of which only the moments are kept, so
memory does not grow with the sample's length.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np
from scipy.special import ndtr, stdtrit

from lagnet.errors import MOST_SIMULATED, InputError, check_count
from lagnet.panel.recursions import propagate
from lagnet.regression.dependence import DEPENDENT
from lagnet.regression.moments import Moments, lagged_moments, pooled
from lagnet.var.fit import VarFit
from lagnet.var.spells import DRIFTING
from lagnet.var.structural.responses import largest_root

STRETCH = 256
VALUES_AT_ONCE = 1_000_000


def default_block(fit: VarFit) -> int:
    """Long, because volatility is persistent. `bands` allows for there being few such blocks."""
    return max(1, round(min(fit.nobs ** (2 / 3), fit.nobs / 8)))


def bands(drawn: np.ndarray, level: float, blocks: float) -> np.ndarray:
    """Percentiles of the draws, moved outwards as Student's t moves the normal's.

    A sample that holds only a few blocks gives a spread that is both too small and uncertain.
    """
    tail = ndtr(stdtrit(1.5 * (blocks - 1), (1 - level) / 2) * np.sqrt(blocks / (blocks - 1)))
    return np.quantile(drawn, [tail, 1 - tail], axis=0, method="weibull")


def resample(fit: VarFit, draws: int, seed: int, block: int) -> tuple[np.ndarray, np.ndarray]:
    """The lag matrices and residual covariance of each draw that can be fitted."""
    check_count("block", block)
    if block > fit.nobs // 2:
        raise InputError(f"block is {block}, but must be at most half of {fit.nobs} observations.")
    width, size = len(fit.names), fit.lags * len(fit.names)
    shape = draws, -(-fit.nobs // block)
    if draws * shape[1] > MOST_SIMULATED:
        raise InputError(
            f"{draws:,} draws of {shape[1]:,} blocks are above the limit of {MOST_SIMULATED:,} "
            "blocks in all. Use fewer draws or a longer block."
        )
    firsts = np.random.default_rng(seed).integers(fit.nobs - block + 1, size=shape)
    together = max(1, VALUES_AT_ONCE // (STRETCH * width))
    slopes, sigmas = [], []
    for start in range(0, draws, together):
        moments = reduce(pooled, _stretches(fit, firsts[start : start + together].T, block))
        moments = moments if "c" in fit.trend else moments.about_zero()
        usable = regular(moments.xx)
        solved = np.linalg.solve(moments.xx[usable], moments.xy[usable])
        sigma = (moments.yy[usable] - moments.xy[usable].mT @ solved) / fit.df_resid
        usable = regular(sigma)
        slopes.append(solved[usable, :size].reshape(usable.sum(), fit.lags, width, width))
        sigmas.append(sigma[usable])
    return np.concatenate(slopes), np.concatenate(sigmas)


def unbiased(
    fit: VarFit, slopes: np.ndarray, sigmas: np.ndarray, stable: bool
) -> tuple[np.ndarray, np.ndarray]:
    """A draw carries the estimator's bias twice: its own and the estimate's (Kilian, 1998).

    The correction stops short of making the estimate unstable, or any draw if `stable` is set.
    """
    if not len(slopes):
        return slopes, sigmas
    mean = slopes.mean(axis=0)
    shift = mean - _less(fit.coefficients, mean - fit.coefficients)
    slopes = np.array([_less(draw, shift) for draw in slopes]) if stable else slopes - shift
    stretch = np.linalg.solve(sigmas.mean(axis=0), fit.sigma.to_numpy())
    usable = regular(sigmas := stretch.T @ sigmas @ stretch)
    return slopes[usable], sigmas[usable]


def spread_out(
    fit: VarFit, slopes: np.ndarray, sigmas: np.ndarray, drift: float
) -> tuple[np.ndarray, np.ndarray]:
    """Move draws away from the estimate: covariances by the power `drift`, to stay positive."""
    if drift == 1 or not len(slopes):
        return slopes, sigmas
    root = np.linalg.cholesky(fit.sigma.to_numpy())
    values, axes = np.linalg.eigh(np.linalg.solve(root, np.linalg.solve(root, sigmas).mT))
    factors = root @ axes * values[:, None].clip(1e-2, 1e2) ** (drift / 2)
    return DRIFTING * slopes + (1 - DRIFTING) * slopes.mean(axis=0), factors @ factors.mT


def _less(coefficients: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """Take away as much of the bias as leaves the VAR stable."""
    tries = (coefficients - share * bias for share in np.linspace(1, 0, 20, endpoint=False))
    return next((tried for tried in tries if largest_root(tried) < 1), coefficients)


def _stretches(fit: VarFit, firsts: np.ndarray, block: int) -> Iterator[Moments]:
    """Rebuild the series from blocks of residuals, which begin at `firsts` (block x draw).

    The constant, trend and controls keep their fitted part. After a gap the recursion starts again
    from the observed values.
    """
    sample, lags = fit.sample, fit.lags
    errors = np.ascontiguousarray(fit.errors)  # which `take` would otherwise copy for each stretch
    steady = fit.intercept + sample.exog[sample.rows] @ fit.slopes[lags * len(fit.names) :]
    # Each place in a block is centred on the mean of the residuals that can fall there.
    sums = np.vstack([np.zeros(len(fit.names)), errors.cumsum(axis=0)])
    means = (sums[-block:] - sums[:block]) / (fit.nobs - block + 1)
    state, reached = np.empty(0), -1
    for start in range(0, fit.nobs, STRETCH):
        rows = sample.rows[start : start + STRETCH]
        times = np.unique(rows[:, None] - np.arange(lags + 1))
        places = np.searchsorted(times, rows)
        which, within = np.divmod(start + np.arange(len(rows)), block)
        shocks = errors.take(firsts[which] + within[:, None], axis=0)
        shocks += (steady[start : start + STRETCH] - means[within])[:, None]
        series = np.empty((len(times), *shocks.shape[1:]))
        observed = np.setdiff1d(np.arange(len(times)), places)
        series[observed], series[places] = sample.values[times[observed], None], shocks
        if rows[0] == reached + 1 and start:
            series[:lags] = state
        propagate(series, fit.coefficients, places)
        state, reached = series[len(times) - lags :], rows[-1]
        values = series.swapaxes(0, 1)
        yield lagged_moments(replace(sample, values=values, rows=places, exog=sample.exog[times]))


def regular(grams: np.ndarray) -> np.ndarray:
    """Which matrices of cross-products are safely positive definite."""
    with np.errstate(all="ignore"):
        spread = np.sqrt(np.diagonal(grams, axis1=1, axis2=2))[..., None]
        scaled = np.nan_to_num(grams / (spread * spread.mT), posinf=0, neginf=0)
    return np.linalg.eigvalsh(scaled).min(axis=1, initial=1) > DEPENDENT

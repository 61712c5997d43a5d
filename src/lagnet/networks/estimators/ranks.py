"""Networks on ranks over time: of the returns, and of their squared deviations."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lagnet.inference.rank_correlation import midranks
from lagnet.inference.wald import Estimate
from lagnet.networks.estimators.var import var
from lagnet.panel.recursions import moving_average
from lagnet.regression.sample import Sample

HALF_LIVES = np.array([2.0, 16.0, 128.0])  # of the averages that stand for a coin's own history


def rank_var(sample: Sample, errors: str) -> Estimate:
    """The VAR on each coin's ranks over time. It is our reading of the published Rank-VAR."""
    rows, ranks = _used_rows(sample), np.zeros(sample.values.shape, order="F")
    for coin, series in enumerate(sample.values.T):
        ranks[rows, coin] = centred_ranks(series[rows])
    return var(replace(sample, values=ranks), errors)


def volatility(sample: Sample, errors: str) -> Estimate:
    """The VAR on ranked squared deviations, less what each coin's earlier history predicts.

    Volatility lasts far longer than a few lags. Left in, it would make the errors autocorrelated,
    and independent coins would seem linked.
    """
    rows, surprises = _used_rows(sample), np.zeros(sample.values.shape, order="F")
    for coin, series in enumerate(sample.values.T):
        sizes = centred_ranks(_deviations(series[rows]))
        surprises[rows, coin] = _own_history(sizes, sample.lags)[1]
    return var(replace(sample, values=surprises), errors)


def volatility_null(
    sample: Sample, errors: str, seed: int, replicates: range
) -> Iterator[Estimate]:
    """Signs leave sizes as they are, so this method has null markets of its own."""
    return (volatility(market, errors) for market in without_spillovers(sample, seed, replicates))


def without_spillovers(sample: Sample, seed: int, replicates: range) -> Iterator[Sample]:
    """Each coin's own returns, reordered so that their size follows its own history alone.

    The surprises in ranked size are shuffled in time, all coins together, and the sizes rebuilt
    from them. This keeps clustering and same-step dependence of size, but not that of sign.
    """
    rows, coins = _used_rows(sample), len(sample.names)
    slopes, surprises = np.empty((len(HALF_LIVES), coins)), np.empty((len(rows), coins))
    for coin, series in enumerate(sample.values.T):
        sizes = centred_ranks(_deviations(series[rows]))
        slopes[:, coin], surprises[:, coin] = _own_history(sizes, 0)
    rates = 1 - 0.5 ** (1 / HALF_LIVES[:, None])
    for number in replicates:
        values, history = np.zeros(sample.values.shape), np.zeros_like(slopes)
        order = np.random.default_rng([seed, number]).permutation(len(rows))
        for row, drawn in zip(rows.tolist(), order.tolist(), strict=True):
            size = values[row] = surprises[drawn] + (slopes * history).sum(axis=0)
            history += rates * (size.clip(-1, 1) - history)
        for rebuilt, series in zip(values.T, sample.values.T, strict=True):
            by_size = rows[_deviations(series[rows]).argsort()]
            rebuilt[rows[rebuilt[rows].argsort()]] = series[by_size]
        yield replace(sample, values=values)


def centred_ranks(series: np.ndarray) -> np.ndarray:
    """Ranks between -1/2 and 1/2."""
    return (midranks(series) - 0.5) / len(series) - 0.5


def _used_rows(sample: Sample) -> np.ndarray:
    """The responses and their lags."""
    sample.require(len(sample.regressors) + 1, f"A VAR of {len(sample.names)} series")
    return np.unique(sample.rows[:, None] - np.arange(sample.lags + 1))


def _deviations(series: np.ndarray) -> np.ndarray:
    return np.abs(series - series.mean())  # which rank as their squares do


def _own_history(sizes: np.ndarray, skip: int) -> tuple[np.ndarray, np.ndarray]:
    """Slopes and residuals on moving averages of earlier sizes, without the latest `skip`."""
    earlier = np.r_[np.zeros(skip), sizes[: len(sizes) - skip]][None]
    history = np.vstack([moving_average(earlier, half_life, 0)[0] for half_life in HALF_LIVES])
    slopes = np.linalg.lstsq(history @ history.T, history @ sizes)[0]
    return slopes, sizes - slopes @ history

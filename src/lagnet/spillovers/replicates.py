"""Replicates of a problem: under two nulls, and for the sampling error of its estimates."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import lapack

from lagnet.errors import InputError
from lagnet.inference.bootstrap import random_signs, wild_bootstrap
from lagnet.regression.sample import Sample
from lagnet.spillovers.problem import Problem
from lagnet.spillovers.time_varying import TimeVarying

KINDS = ("auto", "returns", "volatilities")
MEMORY = 3, 10, 30  # steps whose means a volatility remembers, in a sample 15 times as long
MOST_PERSISTENT = 0.995


@np.errstate(invalid="ignore")  # a constant series is refused later
def kind_of(sample: Sample) -> str:
    """Series with a clear memory of their own are taken for volatilities."""
    now, before = (sample.values[sample.rows - lag] for lag in (0, 1))
    positive = now.min(axis=0) > 0
    now, before = now - now.mean(axis=0), before - before.mean(axis=0)
    products = [
        np.einsum("ti,ti->i", *pair) for pair in [(now, before), (now, now), (before, before)]
    ]
    memory = products[0] / np.sqrt(products[1]) / np.sqrt(products[2])
    if np.mean(1 - memory < np.where(positive, np.clip(15 / sample.n, 0.01, 0.1), 0.002)) > 0.5:
        raise InputError(
            "The data look like prices, since each row is close to the one before. Pass "
            "lagnet.log_returns(prices) or lagnet.log_volatility(prices). If they are not prices, "
            'state kind="volatilities".'
        )
    return "volatilities" if np.mean(memory > 0.1 + 3 / np.sqrt(sample.n)) >= 0.25 else "returns"


def without_spillovers(problem: Problem, seed: int, count: int, kind: str) -> Iterator[Problem]:
    """Each series' own autoregression, driven by its errors with one random sign a row."""
    sample = problem.sample
    if kind == "returns":
        yield from (
            replace(problem, sample=one) for one in wild_bootstrap(sample, seed, range(count))
        )
        return
    complete = np.isfinite(sample.values).all(axis=1)
    means = sample.values[complete].mean(axis=0)
    models = [_own_memory(series, sample.lags) for series in (sample.values[complete] - means).T]
    for number in range(count):
        signs = random_signs(sample, seed, number)[complete]
        rebuilt = [lapack.dtbtrs(band, signs * errors, uplo="L")[0] for band, errors in models]
        yield _with_values(problem, complete, np.transpose(rebuilt) + means)


def _own_memory(series: np.ndarray, lags: int) -> tuple[np.ndarray, np.ndarray]:
    """Corsi's (2009) regression on a series' own recent means: its filter and its errors.

    The filter is a triangular band matrix that turns the series into the errors.
    """
    spans = np.unique([*range(1, lags + 1), *(span for span in MEMORY if 15 * span < len(series))])
    averaging = (np.arange(spans[-1])[:, None] < spans) / spans
    past = sliding_window_view(np.pad(series, (spans[-1], 0)), spans[-1])[:-1, ::-1] @ averaging
    inverse = np.linalg.pinv(past.T @ past, hermitian=True)
    slopes = inverse @ (series @ past)
    # Taking the mean out biases persistence downwards. This is that bias, to first order.
    bias = inverse.sum(axis=1) * np.var(series - past @ slopes) / max(1 - slopes.sum(), 0.02)
    slopes += bias * np.clip((MOST_PERSISTENT - slopes.sum()) / (bias.sum() or 1), 0, 1)
    return np.tile(np.r_[1, -averaging @ slopes], (len(series), 1)).T, series - past @ slopes


def unrelated(problem: Problem, seed: int, count: int) -> Iterator[Problem]:
    """Each series moved round a circle of time by its own amount, which keeps all its memory."""
    complete = np.isfinite(problem.sample.values).all(axis=1)
    series, rng = problem.sample.values[complete].T, np.random.default_rng([seed, 1, 1])
    width, length = series.shape
    turned = sliding_window_view(np.ascontiguousarray(np.tile(series, 2)), length, axis=1)
    apart = np.arange(width) * length // (2 * width)  # two that moved alike would stay related
    for _ in range(count):
        shifts = rng.permutation(apart + np.sort(rng.integers(length // 2, size=width)))
        yield _with_values(problem, complete, turned[np.arange(width), shifts].T)


def block_length(equations: int, kind: str) -> int:
    """Volatilities remember for longer, so their blocks are longer."""
    longer = min(2 * equations ** (2 / 3), equations / 5) if kind == "volatilities" else 0
    return ceil(max(equations**0.5, longer))


def resampled(problem: Problem, seed: int, count: int, kind: str) -> Iterator[Problem]:
    """Blocks of equations, each with its own lags, drawn from a circle of time."""
    length, rng = problem.sample.n, np.random.default_rng([seed, 1, 2])
    block = np.arange(block_length(length, kind))
    for _ in range(count):
        starts = rng.integers(length, size=(ceil(length / len(block)), 1))
        rows = (starts + block).ravel()[:length] % length
        yield replace(problem, sample=problem.sample.subset(rows))


def reweighted(problem: Problem, seed: int, count: int) -> Iterator[Problem]:
    """Rubin's (1981) random weights, for a filter, whose rows must stay in order."""
    model, rng = problem.model, np.random.default_rng([seed, 1, 3])
    assert isinstance(model, TimeVarying)
    for _ in range(count):
        weights = rng.exponential(size=len(problem.sample.values))
        yield replace(problem, model=replace(model, weights=weights))


def _with_values(problem: Problem, complete: np.ndarray, rows: np.ndarray) -> Problem:
    values = np.full(problem.sample.values.shape, np.nan)
    values[complete] = rows
    return replace(problem, sample=replace(problem.sample, values=values))

"""Series that are built from their own past: autoregressions and moving averages."""

from functools import cache

import numpy as np
from scipy.linalg import blas


def propagate(
    series: np.ndarray, coefficients: np.ndarray, rows: np.ndarray | None = None
) -> np.ndarray:
    """Turn shocks into an autoregression, in place, and return it.

    `series` is time x ... x variable. It holds shocks at `rows` (by default all that have their
    lags) and initial values elsewhere. `coefficients` is lag x source x target, or lag x variable
    for own lags alone.
    """
    apply = np.matmul if coefficients.ndim == 3 else np.multiply
    at, lags, effect = list(series), list(enumerate(coefficients, 1)), np.empty(series.shape[1:])
    for t in range(len(lags), len(at)) if rows is None else rows.tolist():
        for lag, block in lags:
            np.add(at[t], apply(at[t - lag], block, effect), at[t])
    return series


BLOCK = 16  # steps whose moving averages are one matrix product
MOST_BLOCKS = 100  # that are taken one by one


def moving_average(
    values: np.ndarray, half_life: float, start: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """Exponential means of the steps before each one (series x time), and the mean after the last.

    `start` is the mean before the first step.
    """
    means, last = blended_average(values, {half_life: 1}, np.reshape(start, (-1, 1)))
    return means, last[:, 0]


def blended_average(
    values: np.ndarray, shares: dict[float, float], start: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """The same for a weighted sum of such means, given each half-life's share, in one pass.

    `start` and the second result are series x half-life.
    """
    (series, steps), keep = values.shape, 0.5 ** (1 / np.array([*shares]))
    padded = np.pad(values, ((0, 0), (0, -steps % BLOCK))) if steps % BLOCK else values
    blocks, decays = padded.reshape(-1, BLOCK), np.array([_decays(each) for each in keep])
    gains = (decays[..., -1] @ blocks.T).reshape(len(keep), series, -1)
    starts = _before_blocks(gains, np.array([*shares]), np.transpose(start))
    powers, weights = keep[:, None] ** np.arange(BLOCK + 1), np.array([*shares.values()])
    means = starts.transpose(2, 0, 1).reshape(-1, len(keep)) @ (weights[:, None] * powers[:, :-1])
    within = np.tensordot(weights, decays[..., :-1], 1)
    means = blas.dgemm(1, within.T, blocks.T, 1, means.T, overwrite_c=True).T
    end = (steps - 1) % BLOCK + 1  # of the last block
    last = starts[-1].T * powers[:, end] + padded[:, -BLOCK:] @ decays[..., end].T
    return means.reshape(series, -1)[:, :steps], last


def _before_blocks(gains: np.ndarray, half_lives: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The means before each block (block x half-life x series), from what each block adds."""
    starts, kept = np.empty(np.roll(gains.shape, 1)), 0.5 ** (BLOCK / half_lives[:, None])
    starts[0] = start
    if len(starts) > MOST_BLOCKS:  # these means are moving averages too, with a block as a step
        for k, half_life in enumerate(half_lives / BLOCK):
            starts[:, k] = moving_average(gains[k] / (1 - kept[k]), half_life, starts[0, k])[0].T
        return starts
    for before, gain, after in zip(starts, gains.transpose(2, 0, 1), starts[1:], strict=False):
        np.add(gain, kept * before, out=after)
    return starts


@cache
def _decays(keep: float) -> np.ndarray:
    """The weight of each step of a block in the mean before each step, and after the last."""
    age = np.arange(BLOCK + 1) - np.arange(BLOCK)[:, None] - 1
    return np.where(age >= 0, (1 - keep) * keep ** np.abs(age), 0)

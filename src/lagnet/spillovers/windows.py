"""Windows that count time and not rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagnet.panel.grid import closes_at_weekends, steps
from lagnet.regression.sample import Sample, make_sample

LONGEST_CLOSURE = 5  # trading days
CACHED = 200_000  # values that a processor's cache holds


def timed_sample(table: pd.DataFrame, lags: int) -> Sample:
    """The usable rows, indexed by their places on the grid of time.

    Where a market closes at weekends, a few absent dates are a closure and not a gap.
    """
    moves = np.diff(steps(table.index))
    if closes_at_weekends(table.index):
        moves[moves <= 1 + LONGEST_CLOSURE] = 1
    return make_sample(table.set_axis(np.r_[0, moves.cumsum()]), lags)


def rolling_spans(sample: Sample, window: int) -> np.ndarray:
    """The equations that lie, with their lags, within each stretch of `window` time steps."""
    places = sample.index.to_numpy()[sample.rows]
    last = np.flatnonzero(places - places[0] >= window - sample.lags - 1)
    return np.c_[np.searchsorted(places, places[last] - window + sample.lags + 1), last + 1]


def cut(sample: Sample, start: int, stop: int) -> Sample:
    """One window as a sample of its own."""
    rows = sample.rows[start:stop]
    kept = slice(rows[0] - sample.lags, rows[-1] + 1)
    parts = {name: getattr(sample, name)[kept] for name in ("values", "index", "exog")}
    return replace(sample, rows=rows - kept.start, **parts)


def design(sample: Sample, part: slice = slice(None)) -> np.ndarray:
    """One row an equation: the regressors, then the responses."""
    rows = sample.rows[part, None] - np.array([*range(1, sample.lags + 1), 0])
    return sample.values.take(rows.ravel(), axis=0).reshape(len(rows), -1)


def constant_series(sample: Sample, spans: np.ndarray) -> np.ndarray:
    """Window x series: whether the series, or one of its lags, has one value throughout."""
    constant = np.zeros((len(spans), len(sample.names)), bool)
    for lag in range(sample.lags + 1):
        values = sample.values[sample.rows - lag]
        changes = np.zeros(values.shape, np.int32)
        np.cumsum(values[1:] != values[:-1], axis=0, out=changes[1:])
        constant |= changes[spans[:, 0]] == changes[spans[:, 1] - 1]
    return constant & (np.ptp(spans, axis=1) > 1)[:, None]

"""Windows that count time and not rows, and their moments."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from lagnet.panel.grid import closes_at_weekends, steps
from lagnet.regression.moments import Moments, lagged_moments
from lagnet.regression.sample import CHUNK_ROWS, Sample, make_sample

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
    rows = sample.rows[part, None] - np.r_[1 : sample.lags + 1, 0]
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


def window_moments(sample: Sample, spans: np.ndarray) -> Iterator[Moments]:
    """The windows' moments, a few neighbours at a time along a leading axis.

    Neighbours share the products of their common rows, and each adds its own. Nothing is
    subtracted, so a huge value leaves no rounding error behind when it drops out.
    """
    if len(spans) == 1 and np.ptp(spans) > CHUNK_ROWS and (np.diff(sample.rows) > 0).all():
        whole = lagged_moments(sample.subset(slice(*spans[0])))
        yield replace(whole, **{k: v[None] for k, v in vars(whole).items() if k != "n"})
        return
    size, first = len(sample.regressors), 0
    most = max(1, CACHED // (size + len(sample.names)) ** 2)
    while first < len(spans):
        group = spans[first : first + most]
        # Fewer neighbours repeat the common rows more often, and more have more rows of their own.
        own = (group - group[0]).max(axis=1)
        group = group[own * np.arange(len(group)) < group[0, 1] - group[0, 0]]
        first += len(group)
        yield _shared_moments(design(sample, slice(group[0, 0], group[-1, 1])), group, size)


def _shared_moments(rows: np.ndarray, spans: np.ndarray, size: int) -> Moments:
    starts, stops = (spans - spans[0, 0]).T
    level = rows[starts[-1]].copy()  # a value of every window, so that no digits are lost
    rows -= level
    common, counts = rows[starts[-1] : stops[0]], (stops - starts)[:, None]
    places = np.r_[: starts[-1], stops[0] : len(rows)]
    inside = (places >= starts[:, None]) & (places < stops[:, None])
    sums = np.ones(len(common)) @ common + inside @ rows[places]
    own = np.concatenate([inside[..., None] * rows[places], sums[:, None]], axis=1)
    partners = own.copy()
    partners[:, -1] /= -counts  # this last pair of rows takes the means out
    products = own.mT @ partners
    products += common.T @ common
    x, y, means = slice(size), slice(size, None), level + sums / counts
    return Moments(
        products[:, x, x], products[:, x, y], products[:, y, y], means[:, x], means[:, y], len(rows)
    )

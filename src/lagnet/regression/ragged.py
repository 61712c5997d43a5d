"""Samples in which series come and go: their rows, their overlaps, and sums over those."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.regression.dependence import DEPENDENT
from lagnet.regression.sample import Sample, make_sample, pieces

LEAST_OVERLAP = 30  # observations for each lag that a pair's test needs
SHORTEST_RUN = 8  # the mean number of rows from which summing by runs saves time


def ragged_sample(data: pd.DataFrame, lags: int = 1, exog: pd.DataFrame | None = None) -> Sample:
    """Check a table and find the rows that some pair of series can use.

    If every row is either complete or empty, this is `make_sample`.
    """
    sample = make_sample(data, lags, exog)
    present = np.ascontiguousarray(~np.isnan(sample.values.T))
    if (present == present[0]).all():
        return sample
    any_series = pd.DataFrame(np.where(present.any(axis=0), 0, np.nan), sample.index)
    controls = None if exog is None else pd.DataFrame(sample.exog, sample.index)
    return replace(sample, rows=make_sample(any_series, lags, controls).rows, present=present)


def least_overlap(sample: Sample) -> int:
    """The observations that a pair needs. A short panel asks for half of its longest series.

    A joint test of several lags does not hold its level with under half of the usual number.
    """
    longest = int(count_true(sample.targets).max())
    return max(
        2 * (sample.lags + len(sample.exog_names)) + 8,
        LEAST_OVERLAP * sample.lags // 2 * (sample.lags > 1),
        min(LEAST_OVERLAP * sample.lags, longest // 2),
    )


def testable(sample: Sample, together: int) -> Sample:
    """The series that are long enough to test, in the rows that have `together` of them."""
    assert sample.present is not None
    least, targets = least_overlap(sample), sample.targets
    kept = np.ones(len(targets), bool)
    while True:
        rows = targets[kept].sum(axis=0) >= together
        long = kept & (count_true(targets & rows) >= least)
        if (long == kept).all():
            break
        kept = long
    longest = np.argsort(-count_true(targets))[: len(kept) * kept.any()]
    if not any(
        count_true(sample.sources[k] & np.delete(targets, k, 0)).max() >= least for k in longest
    ):
        raise InputError(
            f"No two series overlap for the {least} observations that a test needs. "
            "Use a longer period or fewer lags."
        )
    if not kept.all():
        values, present = sample.values.T[kept].T, sample.present[kept]
        sample = replace(sample, values=values, present=present, names=sample.names[kept])
    return sample.subset(rows) if together > 1 and not rows.all() else sample


def count_true(mask: np.ndarray) -> np.ndarray:
    """The true values in each row. Packing them first is several times faster than summing."""
    return np.bitwise_count(np.packbits(mask, axis=1)).sum(axis=1, dtype=int)


class Overlaps:
    """Sums over the rows that a source and a target share. Masks and values are series x row.

    Listings change seldom, so values are first summed over each run of rows with the same masks.
    """

    def __init__(self, sources: np.ndarray, targets: np.ndarray) -> None:
        changes = [(mask[:, 1:] != mask[:, :-1]).any(axis=0) for mask in (sources, targets)]
        self._starts = np.flatnonzero(np.r_[True, changes[0] | changes[1]])
        self._few = len(self._starts) * SHORTEST_RUN < sources.shape[1]
        kept = self._starts if self._few else slice(None)
        self._sources, self._targets = sources[:, kept], targets[:, kept]
        self.counts = self.of_rows(np.ones(sources.shape[1])).astype(int)

    def of_rows(self, values: np.ndarray) -> np.ndarray:
        """Source x target sums of one value a row."""
        return _products(self._sources, self._targets, self._by_run(values[None]))

    def of_sources(self, values: np.ndarray, times: np.ndarray | None = None) -> np.ndarray:
        """The same of the sources' values, or of products. They are zero where one is absent."""
        return _products(self._by_run(values, times), self._targets)

    def of_targets(self, values: np.ndarray, times: np.ndarray | None = None) -> np.ndarray:
        """The same of the targets' values."""
        return _products(self._sources, self._by_run(values, times))

    def _by_run(self, values: np.ndarray, times: np.ndarray | None = None) -> np.ndarray:
        """Sums of numbers, or of truths whether any holds."""
        if not self._few:
            return values if times is None else values * times
        if times is None:
            return np.add.reduceat(values, self._starts, axis=1, dtype=values.dtype)
        runs = (np.split(each, self._starts[1:], axis=1) for each in (values, times))
        return np.column_stack([*map(np.vecdot, *runs)])


def _products(left: np.ndarray, right: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Weighted sums over the rows, for each pair. Masks become numbers a piece at a time."""
    total = np.zeros((len(left), len(right)))
    for place in pieces(left.shape[1]):
        weighted = left[:, place] * (1.0 if weights is None else weights[:, place])
        total += weighted @ right[:, place].astype(float, copy=False).T
    return total


def centred(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """Each series less its mean and zero where it is absent (series x time), and the means."""
    assert sample.present is not None
    values = np.array(sample.values.T, order="C")
    first = values[np.arange(len(values)), sample.present.argmax(axis=1)]
    values -= first[:, None]  # so that a constant series becomes exactly zero
    values[absent := ~sample.present] = 0
    means = values.sum(axis=1) / np.maximum(count_true(sample.present), 1)
    values -= means[:, None]
    values[absent] = 0
    return values, first + means


def fill_from_market(values: np.ndarray, present: np.ndarray, longer_only: bool) -> np.ndarray:
    """Give each absent value, in place, what the mean of the other series predicts for it.

    `values` is series x time, about zero, and zero where absent. With `longer_only`, the mean is of
    the series that have more values. The result is, for each series that was filled, the sum of
    squares that the mean leaves unexplained.
    """
    counts, squares = count_true(present), np.vecdot(values, values)
    inverse_scale = np.sqrt(counts / np.where(squares > 0, squares, np.inf))
    members = counts == counts.max() if longer_only else np.ones(len(counts), bool)
    total, number = (inverse_scale * members) @ values, present[members].sum(axis=0)
    for count in np.unique(counts[counts < present.any(axis=0).sum()])[::-1]:
        group = np.flatnonzero(counts == count)
        if longer_only and count == counts.max():
            continue
        scaled = values[group] * inverse_scale[group, None]
        for k, own in zip(group, scaled, strict=True):
            rest, others = (total - own, number - present[k]) if members[k] else (total, number)
            market = rest / np.maximum(others, 1)
            moved = market @ values[k]
            beta = moved / (market**2 @ present[k] + 1)  # the 1 is for a series that is alone
            squares[k] -= beta * moved
            np.copyto(values[k], beta * market, where=~present[k])
        if longer_only:
            total, number = total + scaled.sum(axis=0), number + present[group].sum(axis=0)
    return squares


def filled(sample: Sample) -> Sample:
    """The centred sample, with the market's prediction in the place of each absent value.

    That market is of longer series only. If it held a shorter one, a regression on the filled
    values could recover that series exactly.
    """
    if sample.present is None:
        return sample
    values, _ = centred(sample)
    fill_from_market(values, sample.present, longer_only=True)
    return replace(sample, values=values.T, present=None)


def own_terms(
    sample: Sample, values: np.ndarray, mask: np.ndarray, lags: int
) -> tuple[list[np.ndarray], np.ndarray]:
    """Each series' constant, controls and own `lags`, and its responses, zero outside `mask`."""
    controls = sample.exog[sample.rows].T
    controls = controls - controls.mean(axis=1, keepdims=True)
    now, *past = (sample.at(values, lag) for lag in range(lags + 1))
    absent = ~mask
    for table in now, *past:
        table[absent] = 0
    return [1.0 * mask, *(control * mask for control in controls), *past], now


def own_regressions(terms: list[np.ndarray], now: np.ndarray) -> tuple[np.ndarray, ...]:
    """Regress each series on its terms: the residuals, the slopes and the inverse of X'X."""
    every = [*terms, now]
    table = np.array([[np.vecdot(a, b) for b in every] for a in every])
    sweep(table, len(terms))
    residuals = now.copy()
    for slope, term in zip(table[:-1, -1], terms, strict=True):
        residuals -= slope[:, None] * term
    return residuals, table[:-1, -1], -table[:-1, :-1]


def sweep(table: np.ndarray, count: int) -> None:
    """Regress, in place, the other variables on the first `count`, in many tables at once.

    The first two axes hold cross-products. They become minus the inverse of X'X, the slopes and
    the residuals' cross-products. A regressor that adds nothing to the earlier ones is skipped.
    """
    least = [DEPENDENT * table[k, k] for k in range(count)]
    for k in range(count):
        inverse = 1 / np.where(table[k, k] > least[k], table[k, k], np.inf)
        slopes = table[k] * inverse
        table -= table[k, :, None] * slopes
        table[k] = table[:, k] = slopes
        table[k, k] = -inverse

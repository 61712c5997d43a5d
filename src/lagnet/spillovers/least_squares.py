"""The VAR by least squares, in each window.

Neighbouring windows share one fit of their common rows, and each corrects it for its own few rows
by Woodbury's identity. No row is ever subtracted, so a huge value leaves no rounding error behind
when it drops out.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from lagnet.regression.dependence import DEPENDENT
from lagnet.regression.sample import Sample
from lagnet.spillovers.model import CALL, PASS, Fit, Model
from lagnet.spillovers.windows import design

OWN_ROWS = 20  # the most that a window adds to the common ones
WELL_POSED = 1e-6  # the share of each regressor that common rows must leave unexplained


class LeastSquares(Model):
    title = "VAR"
    instead = "Use a larger step, or fewer series or lags."

    def fits(self, sample: Sample, spans: np.ndarray) -> Iterator[Fit | None]:
        first = 0
        while first < len(spans):
            group = spans[first : first + OWN_ROWS]
            group = group[(group - group[0]).max(axis=1) < min(OWN_ROWS, group[0, 1] - group[0, 0])]
            first += len(group)
            yield from _neighbours(sample, group)

    def work(self, sample: Sample, spans: np.ndarray) -> float:
        columns, length = (sample.lags + 1) * len(sample.names), np.ptp(spans[0])
        groups = min(len(spans), 1 + np.ptp(spans[:, 1]) / OWN_ROWS)
        common = length * columns * (columns + 3 * PASS) + columns**3 + 60 * CALL
        return groups * common + len(spans) * (OWN_ROWS * columns**2 + 10 * CALL)


def _neighbours(sample: Sample, spans: np.ndarray) -> list[Fit | None]:
    starts, stops = (spans - spans[0, 0]).T
    rows, size = design(sample, slice(spans[0, 0], spans[-1, 1])), len(sample.names) * sample.lags
    rows -= rows[starts[-1]].copy()  # so that a constant series is exactly zero
    common = rows[starts[-1] : stops[0]]
    rows -= np.ones(len(common)) @ common / len(common)
    products, alone = common.T @ common, len(spans) == 1
    factor, slopes, failed = lapack.dposv(products[:size, :size], products[:size, size:])
    sigma = products[size:, size:] - products[size:, :size] @ slopes
    unexplained = np.concatenate([factor.diagonal() ** 2, sigma.diagonal()])
    if (
        failed
        or not (unexplained > (DEPENDENT if alone else WELL_POSED) * products.diagonal()).all()
    ):
        return [None] if alone else [_neighbours(sample, span[None])[0] for span in spans]
    if alone:
        return [Fit(slopes, sigma)]

    # The other rows, in an order in which each window's own are consecutive, then a row of zeros.
    others = np.vstack([rows[: starts[-1]], rows[stops[0] :], np.zeros(len(products))])
    x, errors = others[:, :size], others[:, size:] - others[:, :size] @ slopes
    influence = lapack.dpotrs(factor, x.T)[0].T
    leverage = x @ influence.T
    leverage[:-1, :-1] += 1 / len(common)  # the intercept's part
    counts = stops - starts - len(common)
    places = np.arange(counts.max())
    own = np.where(places < counts[:, None], starts[:, None] + places, -1)
    errors = errors[own]
    weighted = np.linalg.inv(leverage[own[..., None], own[:, None]] + np.eye(len(places))) @ errors
    all_slopes, sigmas = influence[own].mT @ weighted, errors.mT @ weighted
    all_slopes += np.ascontiguousarray(slopes)
    sigmas += sigma
    return list(map(Fit, all_slopes, sigmas))

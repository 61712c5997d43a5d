"""The weighted VAR's first fit when coins come and go. Arrays are series x row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from lagnet.networks.estimators.sparse_fit import (
    SELECTION_LEVEL,
    FirstFit,
    Market,
    common_weights,
    fit_market,
)
from lagnet.regression.dependence import check_distinct, check_residuals, check_varies
from lagnet.regression.moments import Moments
from lagnet.regression.precision import NEARLY_ALL, complete, ragged_precision
from lagnet.regression.ragged import Overlaps, count_true, fill_from_market, filled, least_overlap
from lagnet.regression.sample import Sample, pieces
from lagnet.regression.stepwise import RaggedSelection, Selection

LARGEST_RESPONSE = 4.0  # in mean absolute moves
HUBER_STEPS = 3
ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class RaggedFit(FirstFit):
    """Each equation is fitted on its target's rows."""

    regressors: np.ndarray  # an absent one is at its expectation, given those that are present
    residuals: np.ndarray  # zero where the target is absent
    parameters: np.ndarray  # by target
    overlaps: np.ndarray  # source x target: the rows that they share
    tested: np.ndarray  # and whether those are enough
    impurity: np.ndarray  # the market's, in each source's rows
    # Source x target. The target is part of the market in only some of the source's rows, so the
    # market's step holds less of its effect than its own part lacks. This factor makes that up.
    own_gain: np.ndarray

    def pieces(self, size: int) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        for place in pieces(self.sample.n, size):
            yield place, self.regressors[:, place], self.residuals[:, place]


def ragged_fit(sample: Sample) -> RaggedFit:
    assert sample.present is not None
    whole, targets, lags = filled(sample), sample.targets, range(1, sample.lags + 1)
    weights, controls = common_weights(whole, targets), sample.exog[sample.rows].T
    x = np.vstack([*(sample.at(whole.values.T, lag) for lag in lags), controls])
    y = sample.at(whole.values.T)
    whole = replace(whole, values=sample.values)  # frees the filled copy
    present = np.vstack([*(sample.at(sample.present, lag) for lag in lags), np.isfinite(controls)])
    for table in x, y:
        table -= (table @ weights / sample.n)[:, None]
    moments, limits = _clipped_moments(x, y, targets, weights)
    check_varies(np.diag(moments.xx), sample.regressors)
    check_distinct(moments.xx[: len(y), : len(y)], sample.names)
    inverse = ragged_precision(x, present, weights, moments.xx, sample.regressors)

    selection, counts = Selection(whole, moments, SELECTION_LEVEL), count_true(targets)
    short, reach = counts < NEARLY_ALL * sample.n, 1 / np.sqrt(weights)
    responses = {}
    for j in np.flatnonzero(short).tolist():  # in few rows, one move can sway a mean and a limit
        y[j] -= np.median(y[j, targets[j]])
        sizes = np.abs(y[j] / reach)[targets[j]]
        for _ in range(2):
            limits[j] = LARGEST_RESPONSE * np.minimum(sizes, limits[j]).mean()
        responses[j] = y[j].clip(-limits[j] * reach, limits[j] * reach)
    chosen = selection.forward(np.flatnonzero(~short))
    chosen += RaggedSelection(selection, x, responses, weights, targets).forward(
        np.flatnonzero(short)
    )
    slopes, parameters = np.zeros(moments.xy.shape[::-1]), np.empty(len(y), int)
    for sources in chosen:
        j, columns = sources[0], selection.columns(sources)
        parameters[j] = 1 + len(columns)
        if len(sources) > 1 or short[j]:
            arrays = x[columns], present[columns], y[j], targets[j] / reach
            slopes[j, columns], y[j] = _refit(*arrays, limits[j], sample.names[j])
            y[j] *= reach
        else:
            slopes[j, columns] = selection.solve(j, sources)[0]
            y[j] = (y[j] - slopes[j, columns] @ x[columns]) * targets[j]

    for place in pieces(sample.n, ROWS_AT_ONCE):
        complete(x[:, place], present[:, place], inverse)
    market, overlaps = _market(y, targets, weights), Overlaps(sample.sources, targets)
    share = market.share(targets)
    stakes = np.minimum(market.portfolio * market.betas * (targets @ (1 / share)) / counts, 0.95)
    purity = 1 - 1 / (1 + (1 / market.impurity - 1) * share)  # a row's weight in the market's step
    total = sample.sources @ purity
    return RaggedFit(
        sample,
        weights,
        moments.x_mean,
        moments.y_mean,
        inverse,
        sparse.csr_array(slopes),
        counts - parameters,
        market,
        x,
        y,
        parameters,
        overlaps.counts,
        (overlaps.counts >= least_overlap(sample)) & _moves(sample, overlaps),
        1 - sample.sources @ purity**2 / total,
        (1 - stakes * overlaps.of_rows(purity) / total[:, None]) / (1 - stakes),
    )


def _clipped_moments(
    x: np.ndarray, y: np.ndarray, present: np.ndarray, weights: np.ndarray
) -> tuple[Moments, np.ndarray]:
    """The weighted moments with each response clipped, and its limit in a row of weight 1.

    New and dying coins make huge moves. Unclipped, one of those would bring chance sources into
    its equation, and their large slopes would show as edges.
    """
    root, (xx, xy) = np.sqrt(weights), (np.zeros((len(x), len(each))) for each in (x, y))
    sizes = np.array([np.abs(own) * there @ root for own, there in zip(y, present, strict=True)])
    limits, squares = LARGEST_RESPONSE * sizes / count_true(present), np.zeros(len(y))
    for place in pieces(len(root)):
        past, now = x[:, place] * root[place], y[:, place] * root[place]
        now.clip(-limits[:, None], limits[:, None], out=now)
        xx += past @ past.T
        xy += past @ now.T
        squares += np.vecdot(now, now)
    return Moments(xx, xy, np.diag(squares), x[:, 0] * 0, y[:, 0] * 0, len(root)), limits


def _refit(
    x: np.ndarray, present: np.ndarray, y: np.ndarray, root: np.ndarray, limit: float, name: object
) -> tuple[np.ndarray, np.ndarray]:
    """Slopes and residuals of one equation, by Huber's estimator. It overwrites `x`.

    `root` is the square root of each row's weight, and zero where the target is absent.
    A source's filled values get a slope of their own. A coin that is not yet listed may drive the
    target unseen or not at all, and neither should show as an effect of the other coins.
    """
    odd = np.flatnonzero(~present.all(axis=0) & (root > 0))  # the rows with a filled value
    absent, squares = ~present.take(odd, axis=1), np.vecdot(x, x)
    gappy, size = absent.any(axis=1), len(x)
    x *= root
    y, x_odd = y * root, x.take(odd, axis=1)
    stand_ins = x_odd[gappy] * absent[gappy]

    def products(values: np.ndarray) -> np.ndarray:
        return np.concatenate([x @ values, stand_ins @ values[odd], [root @ values]])

    mixed = stand_ins @ x_odd.T
    gram = np.empty((size + len(stand_ins) + 1,) * 2)
    gram[:-1, :-1] = np.block([[x @ x.T, mixed.T], [mixed, stand_ins @ stand_ins.T]])
    gram[-1] = gram[:, -1] = products(root)
    # Small ridges, since stand-ins may repeat each other, and a control may not move in these rows.
    inverse = np.linalg.inv(gram + np.diag(np.r_[1e-10 * squares, squares[gappy] / len(y), 0]))
    plain, total = inverse @ (score := products(y)), y @ y
    check_residuals(np.array([total - plain @ (2 * score - gram @ plain)]), total, [name])
    slopes, residuals = np.zeros(len(gram)), y
    for _ in range(HUBER_STEPS):
        slopes += inverse @ products(residuals.clip(-limit, limit))
        residuals = y - slopes[:size] @ x
        residuals -= slopes[-1] * root
        residuals[odd] -= slopes[size:-1] @ stand_ins
    return slopes[:size], residuals


def _market(residuals: np.ndarray, present: np.ndarray, weights: np.ndarray) -> Market:
    """The factor, with each absent residual counted at its expected cross-products."""
    weighted = residuals * np.sqrt(weights)
    unexplained = fill_from_market(weighted, present, longer_only=False)
    missing = unexplained * (len(weights) / count_true(present) - 1)
    return fit_market(weighted @ weighted.T + np.diag(missing), len(weights))


def _moves(sample: Sample, overlaps: Overlaps) -> np.ndarray:
    """Whether both series of a pair change within their overlap, which a halted coin does not."""
    assert sample.present is not None
    changes = np.zeros(sample.present.shape, bool)
    np.not_equal(sample.values.T[:, 1:], sample.values.T[:, :-1], out=changes[:, 1:])
    changes[:, 1:] &= sample.present[:, 1:] & sample.present[:, :-1]
    sources, targets = sample.at(changes, 1) & sample.sources, sample.at(changes) & sample.targets
    # Mostly each overlap is longer than its series ever stand still, which settles it.
    still = [count_true(a & ~b) for a, b in ((sample.sources, sources), (sample.targets, targets))]
    if ((overlaps.counts > np.maximum.outer(*still)) | (overlaps.counts == 0)).all():
        return overlaps.counts > 0
    return (overlaps.of_sources(sources) > 0) & (overlaps.of_targets(targets) > 0)

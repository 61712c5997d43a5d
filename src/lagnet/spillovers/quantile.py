"""The quantile VAR, by a simplex method that starts each window from the last one's solution.

A quantile regression's solution passes through as many rows as it has coefficients: its basis.
A pivot lets one of them go, and moves the coefficients until the loss stops falling, which is at
another row (Barrodale and Roberts 1973). Many equations and windows pivot together.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lagnet.errors import InputError
from lagnet.regression.sample import Sample
from lagnet.spillovers.least_squares import LeastSquares
from lagnet.spillovers.model import CALL, PASS, Fit, Model, check_between
from lagnet.spillovers.windows import CACHED, design

JITTER = 1e-9  # in standard deviations: it breaks ties while the basis is sought
TOLERANCE = 1e-9
LEAST_RUN = 8  # windows that follow from one cold start


@dataclass(frozen=True)
class Quantile(Model):
    quantile: float
    centred: bool

    instead = 'Use model="var", a larger step or fewer series.'

    def __post_init__(self) -> None:
        check_between("quantile", self.quantile, 0, 1, closed=False)

    @property
    def title(self) -> str:
        return f"{'' if self.centred else 'uncentred '}quantile VAR at {self.quantile:g}"

    def least_equations(self, width: int, lags: int) -> int:
        """Also enough to expect one observation beyond the quantile."""
        tail = min(self.quantile, 1 - self.quantile)
        return max(super().least_equations(width, lags), round(1 / tail))

    def fits(self, sample: Sample, spans: np.ndarray) -> Iterator[Fit | None]:
        sound = np.array([fit is not None for fit in LeastSquares().fits(sample, spans)])
        if not sound.any():
            yield from [None] * len(spans)
            return
        rows, size = design(sample), len(sample.regressors)
        rows -= np.median(rows[:: max(1, len(rows) // 99)], axis=0)
        x, y = np.c_[np.ones(len(rows)), rows[:, :size]], rows[:, size:]
        solutions = iter(quantile_regressions(x, y, spans[sound], self.quantile))
        for (start, stop), solved in zip(spans.tolist(), sound, strict=True):
            if not solved:
                yield None
                continue
            solution = next(solutions)
            errors = y[start:stop] - x[start:stop] @ solution
            if self.centred:
                errors -= errors.mean(axis=0)
            yield Fit(solution[1:], errors.T @ errors)

    def work(self, sample: Sample, spans: np.ndarray) -> float:
        size, length = len(sample.regressors) + 1, np.ptp(spans[0])
        cold = 5 * size
        warm = min(cold, 2 * np.sqrt(size * np.ptp(spans[:, 1]) / len(spans)))
        pivot = length * (4 * size + 15 * PASS) + 4 * PASS * size**2
        return cold * 100 * CALL + len(sample.names) * pivot * (cold + len(spans) * warm)


def quantile_regressions(
    x: np.ndarray, y: np.ndarray, spans: np.ndarray, quantile: float
) -> np.ndarray:
    """Window x regressor x response. The windows are split into runs, which advance together."""
    (count, size), width = x.shape, y.shape[1]
    length = int(np.ptp(spans, axis=1).max())
    whitening = np.linalg.inv(np.linalg.qr(x, mode="r")) * np.sqrt(count)
    # Rows that are in no window, and so cost nothing, make the first basis.
    x, y = np.vstack([x @ whitening, np.eye(size)]), np.vstack([y, np.zeros((size, width))]).T
    noise = np.random.default_rng(0).uniform(-JITTER, JITTER, y.shape[1])
    jittered = y + noise * np.abs(y).mean(axis=1, keepdims=True)
    runs = max(1, min(len(spans) // LEAST_RUN, CACHED // (width * (4 * length + size**2))))
    order = np.arange(runs * -(-len(spans) // runs)).reshape(runs, -1).clip(max=len(spans) - 1)
    basis = np.tile(count + np.arange(size), (runs, width, 1))
    inverse, equations = np.tile(np.eye(size), (runs, width, 1, 1)), np.arange(width)[:, None]
    solutions = np.empty((len(spans), size, width))
    for windows in order.T:
        starts, stops = spans[windows].T[..., None]
        rows = (starts + np.arange(length + 1)).clip(max=count - 1)
        slopes = (inverse @ jittered[equations, basis][..., None])[..., 0]
        errors = jittered[:, rows].transpose(1, 0, 2) - slopes @ x[rows].mT
        places = basis - starts[..., None]
        moved = _pivot(x[rows], errors, (stops - starts)[:, 0], places, inverse, quantile)
        basis = places + starts[..., None]
        inverse[moved] = np.linalg.inv(x[basis[moved]])  # afresh, so that rounding cannot build up
        solutions[windows] = whitening @ (inverse @ y[equations, basis][..., None])[..., 0].mT
    return solutions


def _pivot(
    x: np.ndarray,
    errors: np.ndarray,
    lengths: np.ndarray,
    basis: np.ndarray,
    inverse: np.ndarray,
    quantile: float,
) -> np.ndarray:
    """Make each basis optimal, in place, and return which ones changed.

    `x` is run x row x regressor, and a run's window is its first `lengths` rows. The other arrays
    start with run x equation. Rows of a basis may lie outside the window.
    """
    runs, width, size = basis.shape
    spare, problems = x.shape[1] - 1, runs * width  # the last row is in no window
    basis, errors = basis.reshape(problems, size), errors.reshape(problems, -1)
    edges, lengths = inverse.reshape(problems, size, size).mT, lengths.repeat(width)[:, None]
    counts = (basis >= 0) & (basis < lengths)
    free = (np.arange(spare + 1) < lengths).astype(float)  # in the window and not in the basis
    np.put_along_axis(free, np.where(counts, basis, spare), 0, axis=1)
    pull = (((quantile - (errors < 0)) * free).reshape(runs, width, -1) @ x).reshape(problems, size)
    active, moved = np.arange(problems), np.zeros(problems, bool)
    for pivots in range(1000 * size):
        # The rate at which the loss falls as the fit rises above, or sinks below, each basic row.
        duals = (edges @ pull[..., None])[..., 0]
        gains = np.maximum(duals - counts * (1 - quantile), -duals - counts * quantile)
        if not (unfinished := gains.max(axis=1) > TOLERANCE).all():
            state = active, edges, errors, free, counts, pull, duals, gains
            active, edges, errors, free, counts, pull, duals, gains = (a[unfinished] for a in state)
        if not len(active):
            return moved.reshape(runs, width)
        if not pivots:
            moved[active], edges = True, edges.copy()
        each = np.arange(len(active))
        steepness = gains / np.sqrt(np.einsum("pjk,pjk->pj", edges, edges))
        leaving = np.where(gains > TOLERANCE, steepness, 0).argmax(axis=1)
        sign = np.sign(duals[each, leaving])
        direction = np.zeros((problems, size))
        direction[active] = edges[each, leaving] * sign[:, None]
        change = (direction.reshape(runs, width, size) @ x.mT).reshape(problems, -1)[active]
        entering = _line_search(errors, change * free, gains[each, leaving])
        errors -= change * (errors[each, entering] / change[each, entering])[:, None]

        released = np.where(counts[each, leaving], basis[active, leaving], spare)
        free[each, released], errors[each, released] = 1, -sign * np.abs(errors[each, released])
        free[each, entering] = free[:, spare] = errors[each, entering] = 0
        basis[active, leaving], counts[each, leaving] = entering, True
        weights = (edges @ x[active // width, entering][..., None])[..., 0]
        edge = edges[each, leaving] / weights[each, leaving][:, None]
        edges -= weights[..., None] * edge[:, None]
        edges[each, leaving] = edge
        signs = np.zeros((problems, spare + 1))
        signs[active] = (quantile - (errors < 0)) * free
        pull = (signs.reshape(runs, width, -1) @ x).reshape(problems, size)[active]
    raise InputError("The quantile regression does not converge: a series is nearly constant.")


def _line_search(errors: np.ndarray, change: np.ndarray, gain: np.ndarray) -> np.ndarray:
    """The row at which the loss stops falling. Each error that changes sign slows its fall."""
    with np.errstate(divide="ignore", invalid="ignore"):
        nearness = np.fmax(change / errors, 0)
    order = np.argsort(-nearness, axis=1)
    slowing = np.abs(np.take_along_axis(change, order, axis=1)).cumsum(axis=1)
    return order[np.arange(len(order)), (slowing >= gain[:, None] - TOLERANCE / 2).argmax(axis=1)]

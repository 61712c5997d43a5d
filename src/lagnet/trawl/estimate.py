"""Estimation in two stages: each series' trawl and law, then the factor that they share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations, product

import numpy as np
from scipy.optimize import least_squares, minimize

from lagnet.errors import check_choice, check_count
from lagnet.regression.sample import MOST_LAGS
from lagnet.trawl.counts import Counts
from lagnet.trawl.likelihood import PairwiseLikelihood
from lagnet.trawl.model import TrawlModel, loading, marginal_ceiling
from lagnet.trawl.shapes import SHAPES, Shape, overlap, overlaps

MOST_JOINT_SERIES = 12
PAIRS_AT_ONCE = 14  # which keeps the work in cache
SAME_MISFIT = 1e-13
MOST_PULL = 0.25  # caps the correlation's weight, so that a misfit spares the autocorrelations


@dataclass(frozen=True)
class Recipe:
    """What to fit and how: the arguments of `fit_trawl`."""

    trawl: str
    marginal: str
    dependence: str
    method: str
    lags: int
    joint: bool

    def __post_init__(self) -> None:
        check_choice("trawl", self.trawl, SHAPES)
        check_choice("marginal", self.marginal, ["negbin", "poisson"])
        check_choice("dependence", self.dependence, ["independent", "common", "common_plus_own"])
        check_choice("method", self.method, ["moments", "pairwise"])
        check_count("lags", self.lags, least=len(SHAPES[self.trawl].bounds), most=MOST_LAGS)


def estimate(counts: Counts, recipe: Recipe) -> TrawlModel:
    """The fitted process, with time in steps."""
    counts.refuse(
        ~(counts.variance > 0),
        "The counts of {} are constant. A trawl process varies, so there is nothing to fit.",
    )
    family, acf = SHAPES[recipe.trawl], counts.acf(recipe.lags)
    counts.check_fits(recipe.marginal, recipe.dependence, acf)
    points = np.array([_match(family, row) for row in acf])
    mean = counts.mean.copy()
    dispersion = counts.variance / mean - 1 if recipe.marginal == "negbin" else 0 * mean
    if recipe.method == "pairwise":
        for i, name in enumerate(counts.names):
            likelihood = PairwiseLikelihood(counts.values[:, i], recipe.lags, name)
            points[i], mean[i], dispersion[i] = likelihood.maximise(
                family, points[i], mean[i], dispersion[i]
            )
        acf = _curves(family, points, recipe.lags)

    margins = _Margins(mean, dispersion)
    shapes = tuple(map(family.at, points))
    if recipe.dependence == "independent" or len(mean) == 1:
        return TrawlModel(shapes, 0.0, margins.intensities(shapes), dispersion)
    correlations = counts.correlation()[_pairs(len(mean))]
    only = recipe.dependence == "common"
    if recipe.joint and len(mean) <= MOST_JOINT_SERIES:
        shapes = _refit_jointly(family, points, acf, margins, correlations, only)
    intensities = margins.intensities(shapes)
    if only:
        return _common_only(shapes, intensities, dispersion)
    shared = np.array([overlap(*pair) for pair in combinations(shapes, 2)])
    common = float(np.clip(margins.common(shared, correlations)[0].item(), 0, intensities.min()))
    return TrawlModel(shapes, common, intensities - common, dispersion)


@dataclass(frozen=True)
class _Margins:
    """The series' laws. A trawl's parameters may be columns, with a row for each trial."""

    mean: np.ndarray
    dispersion: np.ndarray

    def intensities(self, shapes: tuple[Shape, ...]) -> np.ndarray:
        return self.mean / loading(self.dispersion) / np.hstack([shape.area for shape in shapes])

    def common(self, shared: np.ndarray, correlations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The common intensity that best gives the pairs' correlations, and what it misses by.

        `shared` has the area that each pair's trawls share.
        """
        scaled = loading(self.dispersion) / np.sqrt(self.mean * (1 + self.dispersion))
        first, second = _pairs(len(scaled))
        slopes = shared * scaled[first] * scaled[second]
        common = (np.vecdot(slopes, correlations) / np.vecdot(slopes, slopes))[..., None]
        return common, common * slopes - correlations


@cache
def _pairs(series: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(series, 1)


def _shared_areas(family: type[Shape], batch: np.ndarray) -> np.ndarray:
    """Trial x pair, from trial x series x coordinate. Most pairs are as in the first trial."""
    pairs = batch[:, np.transpose(_pairs(batch.shape[1]))]
    new = (pairs != pairs[0]).any(axis=(2, 3))
    new[0] = True
    pieces = np.array_split(pairs[new], 1 + new.sum() // PAIRS_AT_ONCE)
    found = np.concatenate([overlaps(a, b) for a, b in (_columns(family, p) for p in pieces)])
    shared = np.tile(found[: new.shape[1]], (len(batch), 1))
    shared[new] = found
    return shared


def _columns(family: type[Shape], batch: np.ndarray) -> tuple[Shape, ...]:
    """A trawl for each series, whose parameters are columns with a row for each trial."""
    return tuple(map(family.at, batch.transpose(1, 2, 0)[..., None]))


def _common_only(
    shapes: tuple[Shape, ...], intensities: np.ndarray, dispersion: np.ndarray
) -> TrawlModel:
    """Give all series one intensity, and keep their means by their dispersions or their areas."""
    common = float(np.exp(np.log(intensities).mean()))
    ratios = intensities / common
    if not dispersion.any():
        shapes = tuple(shape.stretched(r) for shape, r in zip(shapes, ratios, strict=True))
    return TrawlModel(shapes, common, 0 * ratios, dispersion * ratios)


def _refit_jointly(
    family: type[Shape],
    points: np.ndarray,
    acf: np.ndarray,
    margins: _Margins,
    correlations: np.ndarray,
    only: bool,
) -> tuple[Shape, ...]:
    """Move the trawls until one factor fits all pairs, and each series has room for it.

    Autocorrelations say little about a trawl within its first step, yet that part sets its area,
    and so the series' intensity, which caps the common factor. Here correlations decide it.
    With `only`, no series should have room to spare either.
    """
    highest = marginal_ceiling(margins.mean, margins.dispersion)[_pairs(len(acf))]
    target = correlations.clip(1e-9, highest)
    weight = min(1, MOST_PULL / target.mean())

    def shortfall(batch: np.ndarray) -> np.ndarray:
        shapes = _columns(family, batch)
        common, misses = margins.common(_shared_areas(family, batch), target)
        excess = np.log(common / margins.intensities(shapes))
        lacking = target.mean() * np.arcsinh(excess if only else excess.clip(0))
        return weight * np.hstack([lacking, misses / np.sqrt(len(shapes) - 1)])

    def residuals(trials: np.ndarray) -> np.ndarray:
        batch = trials.reshape(-1, *points.shape)
        misses = (_curves(family, batch, acf.shape[1]) - acf).reshape(len(batch), -1)
        return np.hstack([misses, shortfall(batch)])

    if np.abs(shortfall(points[None])).max() > 1e-12:
        points = _descend(residuals, points.ravel(), family.bounds * len(points))
    return tuple(map(family.at, points.reshape(len(acf), -1)))


def _curves(family: type[Shape], points: np.ndarray, lags: int) -> np.ndarray:
    """Autocorrelations from lag 1 in place of the last axis, which holds a point of `family`."""
    coordinates = points.reshape(-1, points.shape[-1]).T[..., None]
    return family.at(coordinates).acf(np.arange(1, lags + 1)).reshape(*points.shape[:-1], lags)


@cache
def _grid(family: type[Shape], lags: int) -> tuple[np.ndarray, np.ndarray]:
    count = {1: 200, 2: 60, 3: 24}[len(family.bounds)]
    points = np.array([*product(*(np.linspace(*ends, count + 2)[1:-1] for ends in family.bounds))])
    return points, _curves(family, points, lags)


def _match(family: type[Shape], acf: np.ndarray) -> np.ndarray:
    """Least squares on the autocorrelations, from the best point of a fixed grid."""
    points, curves = _grid(family, len(acf))
    start = points[((curves - acf) ** 2).sum(axis=1).argmin()]
    point = _descend(lambda trials: _curves(family, trials, len(acf)) - acf, start, family.bounds)
    # A part that dies within one step fits as well at any higher rate, so rounding would decide
    # where the descent stops. Such a coordinate goes to its upper bound.
    ends = np.where(np.eye(len(point), dtype=bool), np.transpose(family.bounds)[1], point)
    costs = ((_curves(family, np.vstack([point, ends]), len(acf)) - acf) ** 2).sum(axis=1)
    return ends[costs[1:].argmin()] if costs[1:].min() <= costs[0] + SAME_MISFIT else point


def _descend(
    residuals: Callable[[np.ndarray], np.ndarray],
    start: np.ndarray,
    bounds: list[tuple[float, float]],
) -> np.ndarray:
    """Bounded least squares, where `residuals` takes a stack of points and gives a row for each."""
    nudges = 5e-7 * np.vstack([0 * start, np.eye(len(start)), -np.eye(len(start))])

    @lru_cache(maxsize=1)  # the slopes are nearly always wanted where the misses just were
    def around(point: tuple[float, ...]) -> np.ndarray:
        return residuals(point + nudges)

    def jacobian(point: np.ndarray) -> np.ndarray:
        rows = around(tuple(point))
        return (rows[1 : 1 + len(point)] - rows[1 + len(point) :]).T / 1e-6

    def misses(point: np.ndarray) -> np.ndarray:
        return around(tuple(point))[0].copy()

    box = np.transpose(bounds)
    first = least_squares(misses, start, jacobian, box, ftol=1e-10, gtol=1e-12, max_nfev=15)
    if first.success:
        return first.x
    # Gauss-Newton steps zigzag along a ridge when the residuals stay large; these do not.
    second = minimize(
        lambda point: 500 * (misses(point) ** 2).sum(),
        first.x,
        jac=lambda point: 1000 * misses(point) @ jacobian(point),
        method="SLSQP",
        bounds=bounds,
        options={"ftol": 1e-13, "maxiter": 200},
    )
    return second.x if second.fun <= 1000 * first.cost else first.x

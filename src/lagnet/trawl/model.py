"""A multivariate trawl process: its moments and its exact simulation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from lagnet.errors import MOST_SIMULATED, InputError, check_count
from lagnet.trawl.shapes import Shape, overlap

BATCH = 16_384  # events at a time, which keeps the work in cache
MOST_EVENTS = 1e9
_FOREVER = 1e150


@dataclass(frozen=True)
class TrawlModel:
    """Series i has the trawl `shapes[i]` and the intensity `common + own[i]` a unit of area.

    Its law is negative binomial with variance (1 + `dispersion[i]`) times its mean. Where every
    dispersion is zero, the laws are Poisson.
    """

    shapes: tuple[Shape, ...]
    common: float
    own: np.ndarray
    dispersion: np.ndarray

    @property
    def areas(self) -> np.ndarray:
        return np.array([shape.area for shape in self.shapes])

    @property
    def mean(self) -> np.ndarray:
        return (self.common + self.own) * self.areas * loading(self.dispersion)

    @property
    def variance(self) -> np.ndarray:
        return self.mean * (1 + self.dispersion)

    def correlation(self, lag: float = 0.0) -> np.ndarray:
        """Entry (i, j) is the correlation of series i with series j a time `lag` later."""
        scaled = loading(self.dispersion) / np.sqrt(self.variance)
        matrix = np.diag([shape.acf(abs(lag)) for shape in self.shapes])
        for i, j in combinations(range(len(matrix)), 2):
            first, second = self.shapes[i], self.shapes[j]
            matrix[i, j] = overlap(first, second, lag)
            matrix[j, i] = overlap(first, second, -lag)
            matrix[[i, j], [j, i]] *= self.common * scaled[i] * scaled[j]
        return matrix

    def ceiling(self) -> np.ndarray:
        """The highest correlations that these trawls and marginal laws allow."""
        spare = self.own.min()
        return replace(self, common=self.common + spare, own=self.own - spare).correlation()

    def stretched(self, factor: float) -> "TrawlModel":
        """The same process on a clock where every duration is `factor` times as long."""
        shapes = tuple(shape.stretched(factor) for shape in self.shapes)
        return TrawlModel(shapes, self.common / factor, self.own / factor, self.dispersion)

    def event_rate(self, intensity: float, members: list[int]) -> float:
        """Events a unit of area, in the stream of a factor that feeds the series `members`."""
        total = self.dispersion[members].sum()
        return intensity * (np.log1p(total) if total else 1.0)

    def marks(self, rng: np.random.Generator, size: int, members: list[int]) -> np.ndarray:
        """What each event adds to each of `members`: one, or a multivariate logarithmic draw."""
        total = self.dispersion[members].sum()
        if not total:
            return np.ones((size, len(members)), dtype=np.int64)
        sizes = rng.logseries(total / (1 + total), size)
        if len(members) == 1:
            return sizes[:, None]
        return rng.multinomial(sizes, self.dispersion[members] / total)

    def check_effort(self, n: int, delta: float) -> None:
        """Refuse to simulate more events than a few minutes allow."""
        events = sum(
            self.event_rate(self.common + own, [i]) * shape.area * (1 + n * (1 - shape.acf(delta)))
            for i, (shape, own) in enumerate(zip(self.shapes, self.own, strict=True))
        )
        if n * len(self.shapes) > MOST_EVENTS:
            raise InputError(
                f"Simulating {n:,} steps of {len(self.shapes)} series is above the limit of "
                f"{MOST_EVENTS:,.0f} counts. Use fewer steps or draws."
            )
        if events > MOST_EVENTS:
            raise InputError(
                f"Simulating {n:,} steps of counts this large takes {events:,.0f} events, above "
                f"the limit of {MOST_EVENTS:,.0f}. Use fewer steps or draws."
            )

    def simulate(self, n: int, seed: int | list[int] = 0, delta: float = 1.0) -> np.ndarray:
        """`n` rows of counts a time `delta` apart, stationary from the first."""
        check_count("n", n, most=MOST_SIMULATED // len(self.shapes))
        self.check_effort(n, delta)
        rng = np.random.default_rng(seed)
        changes = np.zeros((len(self.shapes), n + 1), dtype=np.int64)
        streams = [(own, [i]) for i, own in enumerate(self.own)]
        for intensity, members in [*streams, (self.common, list(range(len(self.shapes))))]:
            shapes = [self.shapes[i] for i in members]
            rate = self.event_rate(intensity, members)
            for first, age, height in _events(rng, shapes, rate, n, delta):
                marks = self.marks(rng, len(age), members)
                for i, shape, mark in zip(members, shapes, marks.T, strict=True):
                    rows = np.floor((shape.lifetime(height) - age) / delta) + 1
                    np.add.at(changes[i], first, mark)
                    np.subtract.at(changes[i], first + rows.clip(0, n - first).astype(int), mark)
        return changes[:, :-1].cumsum(axis=1).T

    def draw_pairs(self, size: int, seed: int = 0) -> np.ndarray:
        """Independent draws from the joint law, at one time, of the first two series."""
        check_count("size", size, most=MOST_SIMULATED // 2)
        rng = np.random.default_rng(seed)
        shapes, dispersion = self.shapes[:2], self.dispersion[:2]
        shared = self.common * overlap(shapes[0], shapes[-1])
        rest = ((self.common + self.own) * self.areas - shared)[:2].clip(0)
        if not dispersion.any():
            return rng.poisson(shared, (size, 1)) + rng.poisson(rest, (size, len(rest)))
        factors = rng.gamma(shared, size=(size, 1)) + rng.gamma(rest, size=(size, len(rest)))
        return rng.poisson(dispersion * factors)


def loading(dispersion: np.ndarray) -> np.ndarray:
    """The mean count that a unit of intensity gives over a unit of area."""
    return np.where(dispersion > 0, dispersion, 1.0)


def marginal_ceiling(mean: np.ndarray, dispersion: np.ndarray) -> np.ndarray:
    """The highest correlations that these marginal laws allow, whatever the trawls."""
    size = mean / loading(dispersion)
    scaled = loading(dispersion) / np.sqrt(mean * (1 + dispersion))
    matrix = np.minimum.outer(size, size) * np.outer(scaled, scaled)
    np.fill_diagonal(matrix, 1)
    return matrix


def _events(
    rng: np.random.Generator, shapes: list[Shape], rate: float, n: int, delta: float
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Batches of the events that some row counts: the first such row, the age there, the height.

    Row 0 sees events of any age, and a later row is first to see those younger than `delta`.
    Each trawl adds the part of its area that is above those before it.
    """
    for k, shape in enumerate(shapes):
        for start, stop, below in (0, 1, _FOREVER), (1, n, delta):
            total = rng.poisson(rate * shape.area * (1 - shape.acf(below)) * (stop - start))
            for done in range(0, total, BATCH):
                size = min(BATCH, total - done)
                age = shape.ages(rng, size, below)
                height = (1 - rng.random(size)) * shape.height(age)
                for earlier in shapes[:k]:
                    above = height > earlier.height(age)
                    age, height = age[above], height[above]
                yield rng.integers(start, stop, len(age)), age, height

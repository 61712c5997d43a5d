"""Trawl functions. An event counts while its height is under the curve at its age."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np

# Rates of decay a step, as logarithms. At the top, nothing is left after one step.
_SLOWEST, _FASTEST = np.log(1e-6), np.log(30.0)
_UNIT = np.linspace(0, 1, 1200)


def _decay(power: Any) -> Any:
    """exp, held above the range where it underflows and is five times as slow."""
    return np.exp(np.maximum(power, -600.0))


class Shape(ABC):
    """A curve that falls from 1 at age 0. Methods take numbers or arrays."""

    label: ClassVar[str]
    bounds: ClassVar[list[tuple[float, float]]]  # of the coordinates that a fit searches

    @classmethod
    @abstractmethod
    def at(cls, point: np.ndarray) -> Self:
        """The trawl, with time in steps, at a point within `bounds`."""

    @property
    @abstractmethod
    def area(self) -> float: ...

    @abstractmethod
    def height(self, age: Any) -> Any: ...

    @abstractmethod
    def acf(self, lag: Any) -> Any:
        """The share of the area beyond an age, which is the autocorrelation at that lag."""

    @abstractmethod
    def lifetime(self, height: np.ndarray) -> np.ndarray:
        """The age at which the curve falls to a height."""

    @abstractmethod
    def ages(self, rng: np.random.Generator, size: int, below: float) -> np.ndarray:
        """Ages of points drawn evenly from under the curve, up to the age `below`."""

    @abstractmethod
    def stretched(self, factor: float) -> Self:
        """The same curve with every age multiplied by `factor`."""

    def _log_shares(self, rng: np.random.Generator, size: int, below: float) -> np.ndarray:
        return np.log1p(-rng.random(size) * (1 - self.acf(below)))


@dataclass(frozen=True)
class Exponential(Shape):
    """exp(-rate s)"""

    rate: float
    label = "exponential"
    bounds: ClassVar = [(_SLOWEST, _FASTEST)]

    @classmethod
    def at(cls, point: np.ndarray) -> Self:
        return cls(np.exp(point[0]))

    @property
    def area(self) -> float:
        return 1 / self.rate

    def height(self, age: Any) -> Any:
        return _decay(-self.rate * age)

    def acf(self, lag: Any) -> Any:
        return self.height(lag)

    def lifetime(self, height: np.ndarray) -> np.ndarray:
        return -np.log(height) / self.rate

    def ages(self, rng: np.random.Generator, size: int, below: float) -> np.ndarray:
        return -self._log_shares(rng, size, below) / self.rate

    def stretched(self, factor: float) -> Self:
        return type(self)(self.rate / factor)


@dataclass(frozen=True)
class DoubleExponential(Shape):
    """weight exp(-slow s) + (1 - weight) exp(-fast s)"""

    weight: float
    slow: float
    fast: float
    label = "double exponential"
    bounds: ClassVar = [(1e-6, 1 - 1e-6), (_SLOWEST, _FASTEST), (_SLOWEST, _FASTEST)]

    @classmethod
    def at(cls, point: np.ndarray) -> Self:
        share = np.where(point[1] <= point[2], point[0], 1 - point[0])  # the slow part's, of area
        slow, fast = np.exp(np.sort(point[1:], axis=0))
        return cls(share * slow / (share * slow + (1 - share) * fast), slow, fast)

    @property
    def area(self) -> float:
        return self.weight / self.slow + (1 - self.weight) / self.fast

    def _parts(self, age: Any) -> tuple[Any, Any]:
        return self.weight * _decay(-self.slow * age), (1 - self.weight) * _decay(-self.fast * age)

    def height(self, age: Any) -> Any:
        return np.add(*self._parts(age))

    def acf(self, lag: Any) -> Any:
        slow, fast = self._parts(lag)
        return (slow / self.slow + fast / self.fast) / self.area

    def lifetime(self, height: np.ndarray) -> np.ndarray:
        # The curve's logarithm is convex, so Newton's steps rise to the root from below.
        age = np.zeros_like(height)
        for _ in range(50):
            slow, fast = self._parts(age)
            excess = np.log((slow + fast) / height)
            age += excess * (slow + fast) / (self.slow * slow + self.fast * fast)
            if excess.max(initial=0) < 1e-7:
                break
        return age

    def ages(self, rng: np.random.Generator, size: int, below: float) -> np.ndarray:
        rates = np.array([self.slow, self.fast])
        reached = -np.expm1(-rates * below)
        areas = reached / rates * [self.weight, 1 - self.weight]
        part = (rng.random(size) * areas.sum() >= areas[0]).astype(int)
        return -np.log1p(-rng.random(size) * reached[part]) / rates[part]

    def stretched(self, factor: float) -> Self:
        return type(self)(self.weight, self.slow / factor, self.fast / factor)


@dataclass(frozen=True)
class SupIG(Shape):
    """exp(delta gamma (1 - r)) / r, where r² = 1 + 2 s / gamma²"""

    delta: float
    gamma: float
    label = "sup-IG"
    bounds: ClassVar = [(_SLOWEST, np.log(12)), (1e-6, 1 - 1e-6)]

    @classmethod
    def at(cls, point: np.ndarray) -> Self:
        gamma = point[1] / np.sqrt(1 - point[1])  # the exponential is the limit at 1
        return cls(np.exp(point[0]) * (np.sqrt(gamma**2 + 2) + gamma) / 2, gamma)

    @property
    def area(self) -> float:
        return self.gamma / self.delta

    def height(self, age: Any) -> Any:
        return self.acf(age) / np.sqrt(1 + 2 * age / self.gamma**2)

    def acf(self, lag: Any) -> Any:
        root = np.sqrt(self.gamma**2 + 2 * lag)
        return _decay(-2 * self.delta * lag / (root + self.gamma))

    def lifetime(self, height: np.ndarray) -> np.ndarray:
        from scipy.special import wrightomega

        c = self.delta * self.gamma
        return self.gamma**2 * ((wrightomega(c + np.log(c / height)) / c) ** 2 - 1) / 2

    def ages(self, rng: np.random.Generator, size: int, below: float) -> np.ndarray:
        rise = -self._log_shares(rng, size, below) / self.delta
        return rise * (rise / 2 + self.gamma)

    def stretched(self, factor: float) -> Self:
        return type(self)(self.delta / factor**0.5, self.gamma * factor**0.5)


@dataclass(frozen=True)
class LongMemory(Shape):
    """(1 + s / alpha)^-H. The autocorrelations have no finite sum if H is at most 2."""

    alpha: float
    H: float
    label = "long memory"
    bounds: ClassVar = [(_SLOWEST, np.log(12)), (1e-6, 1 / 1.05)]

    @classmethod
    def at(cls, point: np.ndarray) -> Self:
        power = 1 / point[1]  # the exponential is the limit at 0
        return cls(1 / np.expm1(np.exp(point[0]) / (power - 1)), power)

    @property
    def area(self) -> float:
        return self.alpha / (self.H - 1)

    def height(self, age: Any) -> Any:
        return _decay(-self.H * np.log1p(age / self.alpha))

    def acf(self, lag: Any) -> Any:
        return np.exp((1 - self.H) * np.log1p(lag / self.alpha))

    def lifetime(self, height: np.ndarray) -> np.ndarray:
        return self.alpha * np.expm1(-np.log(height) / self.H)

    def ages(self, rng: np.random.Generator, size: int, below: float) -> np.ndarray:
        power = self._log_shares(rng, size, below) / (1 - self.H)
        return self.alpha * np.expm1(np.minimum(power, 400))  # older would overflow

    def stretched(self, factor: float) -> Self:
        return type(self)(self.alpha * factor, self.H)


SHAPES: dict[str, type[Shape]] = {
    "exp": Exponential,
    "sup_ig": SupIG,
    "long_memory": LongMemory,
    "double_exp": DoubleExponential,
}


@lru_cache(maxsize=4096)
def overlap(first: Shape, second: Shape, lag: float = 0.0) -> float:
    """The area that `first` shares with `second` a time `lag` later."""
    if lag < 0:
        return overlap(second, first, -lag)
    return float(overlaps(first, second, lag)[0])


def overlaps(first: Shape, second: Shape, lag: float = 0.0) -> np.ndarray:
    """The same for many pairs at once, whose parameters are columns. `lag` is not negative."""
    small, large = np.minimum(first.area, second.area), np.maximum(first.area, second.area)
    ages = np.atleast_2d(1e-7 * small * np.exp(_UNIT * np.log(1e21 * large / small)))
    gap = first.height(ages) - second.height(ages + lag)
    above = gap > 0
    pair, k = np.divmod(np.flatnonzero(above[:, 1:] != above[:, :-1]), len(_UNIT) - 1)
    age, step, here = ages[pair, k], ages[pair, k + 1] - ages[pair, k], gap[pair, k]
    # Each pair's row has the age 0, then the ages at which its curves cross, then padding.
    counts = np.bincount(pair, minlength=len(ages))
    used = np.arange(counts.max() + 2) <= counts[:, None]
    edges = np.zeros(used.shape)
    edges[:, 1:][used[:, 1:]] = age + step * here / (here - gap[pair, k + 1])
    beyond = used * np.array([first.area * first.acf(edges), second.area * second.acf(edges + lag)])
    return (beyond[..., :-1] - beyond[..., 1:]).min(axis=0).sum(axis=1)

"""What every model behind a connectedness table provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from numbers import Real
from typing import ClassVar, NamedTuple

import numpy as np

from lagnet.errors import InputError
from lagnet.regression.sample import Sample

# Work is counted in operations: about this many keep one core busy for a second.
SECOND = 4e10
CALL = 1e-6 * SECOND  # one call of numpy on a small array
PASS = 1e-9 * SECOND  # each element of an array, in a call that is no matrix product


class Fit(NamedTuple):
    slopes: np.ndarray  # regressor x response
    sigma: np.ndarray  # the errors' covariance, times any positive number
    penalties: np.ndarray | None = None  # of each equation
    edges: np.ndarray | None = None  # -1 and 1 for the least and greatest penalty tried, else 0


class Model(ABC):
    """`spans` holds each window's first equation, and the one after its last, in time order."""

    instead: ClassVar[str]  # what to use when it would take too long

    @property
    @abstractmethod
    def title(self) -> str:
        """Its name in a summary."""

    @abstractmethod
    def fits(self, sample: Sample, spans: np.ndarray) -> Iterator[Fit | None]:
        """One fit a window, or None where the series are constant or linearly dependent."""

    @abstractmethod
    def work(self, sample: Sample, spans: np.ndarray) -> float:
        """Roughly how many operations `fits` takes."""

    def least_equations(self, width: int, lags: int) -> int:
        """Enough for the slopes, an intercept and an error covariance of full rank."""
        return width * lags + 1 + width


def check_between(name: str, value: object, low: float, high: float, closed: bool = True) -> None:
    if not isinstance(value, Real) or not (low < float(value) < high or (closed and value == high)):
        limit = "at most" if closed else "below"
        raise InputError(f"{name} must be above {low:g} and {limit} {high:g}, not {value!r}.")

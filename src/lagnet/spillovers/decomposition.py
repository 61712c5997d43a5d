"""From fitted VARs to their tables, whole and by frequency."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lagnet.errors import InputError
from lagnet.spillovers.model import PASS, Fit
from lagnet.var.structural.responses import generalised_impact, largest_root, responses

SHOCKS = ("generalised", "cholesky")


class Measures(NamedTuple):
    """In per cent, each with one leading entry a fit."""

    tables: np.ndarray  # receiver x source
    lagged: np.ndarray  # the total, were the errors uncorrelated
    simultaneous: np.ndarray  # the total, were there no lags
    bands: np.ndarray  # band x receiver x source
    explosive: np.ndarray  # 1 where the VAR is unstable and its responses still grow, else 0


@dataclass(frozen=True)
class Decomposition:
    horizon: int
    shocks: str
    cuts: tuple[float, ...]  # the periods between bands, in time steps
    lagged: bool = True  # whether to work out that total, which doubles the effort

    def __post_init__(self) -> None:
        if self.cuts and not (filled := self._weights().any(axis=1)).all():
            raise InputError(
                f"The band of periods {self.labels[filled.argmin()]} is empty: a horizon of "
                f"{self.horizon} resolves only the periods {self.horizon}, {self.horizon}/2, "
                f"{self.horizon}/3 and so on, down to 2. Raise horizon, or change bands."
            )

    @property
    def labels(self) -> list[str]:
        """Each band holds the periods above its lower end, up to and with its upper end."""
        if not self.cuts:
            return []
        middle = [f"{low:g} to {high:g}" for low, high in pairwise(self.cuts)]
        return [f"up to {self.cuts[0]:g}", *middle, f"over {self.cuts[-1]:g}"]

    def work(self, width: int, lags: int) -> float:
        """Roughly how many operations one fit takes."""
        passes = 2 * lags + (10 if self.cuts else 2)
        return self.horizon * width**2 * (4 * lags * width + passes * PASS)

    @np.errstate(over="ignore", invalid="ignore")  # the caller leaves out what explodes
    def measure(self, fits: Sequence[Fit]) -> Measures:
        sigmas = np.array([fit.sigma for fit in fits])
        count, width, _ = sigmas.shape
        coefficients = np.array([fit.slopes for fit in fits]).reshape(count, -1, width, width)
        impacts = self._impacts(sigmas)
        paths = responses(coefficients, impacts, self.horizon - 1)
        squares = _summed_squares(paths)
        scales = 100 / squares.sum(axis=2, keepdims=True)
        bands, lagged = np.empty((count, 0, width, width)), np.full(count, np.nan)
        if self.cuts:
            spectrum = np.fft.rfft(paths.reshape(count, self.horizon, -1), axis=1)
            power = self._weights() @ (spectrum.real**2 + spectrum.imag**2)
            bands = power.reshape(count, -1, width, width) * scales[:, None]
        if self.lagged:
            alone = responses(coefficients, np.sqrt(sigmas * np.eye(width)), self.horizon - 1)
            lagged = _total(alone)
        ends = (np.vecdot(paths[:, -2:], paths[:, -2:]) * scales.mT).sum(axis=2)
        explosive = np.zeros(count)
        for k in np.flatnonzero(ends[:, -1] > ends[:, 0]):
            explosive[k] = largest_root(coefficients[k]) > 1
        return Measures(squares * scales, lagged, _total(impacts[:, None]), bands, explosive)

    def _impacts(self, sigmas: np.ndarray) -> np.ndarray:
        if self.shocks == "generalised":
            return generalised_impact(sigmas)
        try:
            return np.linalg.cholesky(sigmas)
        except np.linalg.LinAlgError:
            raise InputError(
                "Cholesky shocks need more observations than series, and no series whose errors "
                'are a combination of the others\'. Use shocks="generalised".'
            ) from None

    def _weights(self) -> np.ndarray:
        """Band x frequency. A frequency counts twice where it also stands for its mirror image."""
        cycles = np.arange(self.horizon // 2 + 1)
        band = (cycles * np.array(self.cuts)[:, None] < self.horizon * (1 - 1e-12)).sum(axis=0)
        copies = np.where((cycles == 0) | (2 * cycles == self.horizon), 1, 2)
        return (band == np.arange(len(self.cuts) + 1)[:, None]) * copies / self.horizon


def _summed_squares(paths: np.ndarray) -> np.ndarray:
    return np.einsum("whij,whij->wij", paths, paths)


def _total(paths: np.ndarray) -> np.ndarray:
    """Total connectedness, without the table."""
    own = np.einsum("whii,whii->wi", paths, paths)
    return 100 * (1 - own / np.vecdot(paths, paths).sum(axis=1)).mean(axis=1)

"""One model on one sample's windows: which windows it can use, and what it finds in them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.progress import Progress
from lagnet.regression.sample import Sample
from lagnet.spillovers.decomposition import Decomposition, Measures
from lagnet.spillovers.model import SECOND, Fit, Model
from lagnet.spillovers.windows import CACHED, constant_series, cut
from lagnet.var.fit import fit_sample

MOST_VALUES, MOST_WORK = 250_000_000, 1200 * SECOND


class Estimates(NamedTuple):
    """One leading entry a fit. It is NaN where there was none, or where the responses explode."""

    measures: Measures
    penalties: np.ndarray  # of each equation, if the model has them
    edges: np.ndarray


@dataclass(frozen=True)
class Problem:
    sample: Sample
    index: pd.Index  # the data's own
    spans: np.ndarray
    model: Model
    decomposition: Decomposition
    window: int | None
    moving: bool  # whether the result is a path through time

    @property
    def times(self) -> pd.Index:
        """When each window ends."""
        return self.index[self.sample.rows[self.spans[:, 1] - 1]]

    def at(self, windows: np.ndarray | slice) -> "Problem":
        return replace(self, spans=self.spans[windows])

    def spread(self, most: int) -> np.ndarray:
        """The places of at most so many evenly spaced windows, the last among them."""
        return np.unique(np.linspace(len(self.spans) - 1, 0, most).round().astype(int))

    def fits(self) -> Iterator[Fit | None]:
        return self.model.fits(self.sample, self.spans)

    def work(self) -> float:
        tables = self.decomposition.work(len(self.sample.names), self.sample.lags)
        return self.model.work(self.sample, self.spans) + len(self.spans) * tables

    def check_size(self) -> None:
        """Refuse what would not fit in memory, or would not finish."""
        width, count = len(self.sample.names), len(self.spans)
        what = f"The {self.model.title} of {width} series on {self.sample.n:,} observations"
        if self.work() > MOST_WORK:
            raise InputError(f"{what} would take too long. {self.model.instead}")
        values = count * width**2 * (1 + len(self.decomposition.labels))
        if values > MOST_VALUES:
            raise InputError(
                f"{what} would give {count:,} tables, which take {8 * values / 1e9:.1f} GB. Use a "
                f"step that is {-(-values // MOST_VALUES)} times as large, or fewer series."
            )
        if 5 * self.decomposition.horizon * width**2 > MOST_VALUES:
            raise InputError(f"{what} cannot hold so many responses. Use a shorter horizon.")

    def solve(self) -> tuple["Problem", Estimates, pd.Series]:
        """The windows that have a result, their estimates, and why each other one has none."""
        reasons = self._unusable()
        usable = np.flatnonzero(reasons == "")
        if not len(usable):
            raise InputError(reasons[0])
        found = self.estimate(self.at(usable).fits(), len(usable))
        sound = np.isfinite(found.measures.tables.sum(axis=(1, 2)))
        if not sound.all():
            reasons[usable[~sound]] = self._failure(usable[sound.argmin()])
            if not sound.any():
                raise InputError(reasons[usable[0]])
            measures = Measures(*(part[sound] for part in found.measures))
            found = Estimates(measures, found.penalties[sound], found.edges[sound])
        left_out = pd.Series(reasons[reasons != ""], self.times[reasons != ""], str, "reason")
        return self.at(usable[sound]), found, left_out

    def plain(self) -> "Problem":
        """The same without frequency bands, and with the lagged total."""
        return replace(self, decomposition=replace(self.decomposition, cuts=(), lagged=True))

    def estimate(self, fits: Iterable[Fit | None], count: int) -> Estimates:
        """The measures of `count` fits, worked out a few at a time."""
        width, bands = len(self.sample.names), len(self.decomposition.labels)
        shapes = (width, width), (), (), (bands, width, width), ()
        measures = Measures(*(np.empty((count, *shape)) for shape in shapes))
        absent = np.ones(count, bool)
        penalties, edges = np.full((count, width), np.nan), np.zeros((count, width), np.int8)
        together = max(1, CACHED // (self.decomposition.horizon * width**2))
        fits = Progress(fits, "Fits", count)
        numbered = ((place, fit) for place, fit in enumerate(fits) if fit is not None)
        for batch in _batches(numbered, min(together, 256)):
            places = [place for place, _ in batch]
            absent[places] = False
            parts = self.decomposition.measure([fit for _, fit in batch])
            for whole, part in zip(measures, parts, strict=True):
                whole[places] = part
            for place, fit in batch:
                if fit.penalties is not None and fit.edges is not None:
                    penalties[place], edges[place] = fit.penalties, fit.edges
        for whole in measures:
            whole[absent] = np.nan
        return Estimates(measures, penalties, edges)

    def _unusable(self) -> np.ndarray:
        """Why each window cannot be fitted, or "" if it can."""
        names, counts = self.sample.names, np.ptp(self.spans, axis=1)
        reasons = np.full(len(counts), "", object)
        constant = constant_series(self.sample, self.spans)
        for k in np.flatnonzero(constant.any(axis=1)):
            reasons[k] = f"Constant series: {listing(names[constant[k]])}."
        if self.window:
            needed = self.model.least_equations(len(names), self.sample.lags)
            needed = max(needed, int(np.median(counts)) // 2)
            reasons[counts < needed] = f"Gaps leave fewer than {needed} observations in the window."
        return reasons

    def _failure(self, window: int) -> str:
        if next(self.at(np.array([window])).fits()) is not None:
            return "The responses explode. Use a shorter horizon, or returns in place of prices."
        try:
            fit_sample(cut(self.sample, *self.spans[window]))
        except InputError as error:
            return str(error)
        return "A series is constant or a combination of the others, or its lags determine it."


def _batches(items: Iterator[tuple[int, Fit]], size: int) -> Iterator[list[tuple[int, Fit]]]:
    while batch := list(islice(items, size)):
        yield batch

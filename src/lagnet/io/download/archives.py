"""Binance's archives in the data folder: their names, the bars that they hold and those missing."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote as escaped

import numpy as np
import pandas as pd

from lagnet.errors import listing
from lagnet.io.download.receipts import found_absent, origin
from lagnet.io.tables import read_files

DAY = pd.Timedelta(days=1)
SETTLED = 120 * DAY  # an archive that has not come by then will not
LONG_BARS = {"3d": 3, "1w": 7, "1mo": 31}  # their days; they have monthly archives only

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Archive:
    url: str
    path: Path
    period: pd.Period

    @property
    def asked_for(self) -> bool:
        return self.path.exists() or found_absent(self.path) is not None

    @property
    def may_come(self) -> bool:
        """Whether it is not here, and this server has not said so long after its period."""
        if self.path.exists():
            return False
        when = found_absent(self.path) or 0
        return origin(self.path) != self.url or when < (self.period.end_time + SETTLED).timestamp()


@dataclass(frozen=True)
class Pair:
    name: str  # such as BTCUSDT
    interval: str
    address: str
    folder: Path

    def archive(self, period: pd.Period) -> Archive:
        kind = "monthly" if period.freqstr == "M" else "daily"
        file = f"{self.name}-{self.interval}-{period}.zip"
        place = escaped(f"{kind}/klines/{self.name}/{self.interval}/{file}")
        path = self.folder / self.interval / self.name / file
        return Archive(f"{self.address.rstrip('/')}/data/spot/{place}", path, period)

    def files(self, periods: Iterable[str]) -> list[Path]:
        folder = self.folder / self.interval / self.name
        names = {f"{self.name}-{self.interval}-{period}.zip" for period in periods}
        return sorted(path for path in folder.glob("*.zip") if path.name in names)


class Gap(NamedTuple):
    days: pd.PeriodIndex  # of one month
    inside: bool  # whether the pair has bars both before and after


class Shelf:
    """The bars that the archives of some pairs hold, on a grid of days or shorter bars."""

    def __init__(
        self, pairs: dict[str, Pair], grid: pd.DatetimeIndex, fields: Sequence[str]
    ) -> None:
        self.pairs, self.grid, self.fields = pairs, grid, fields
        self.day_of_bar = grid.tz_localize(None).to_period("D")
        self.days = self.day_of_bar.unique()
        self.interval = next(iter(pairs.values())).interval
        self.files: dict[str, list[Path]] = {name: [] for name in pairs}
        self.bars: dict[str, pd.DataFrame] = {}  # by symbol: time x field

    def read(self) -> None:
        """Take in new files. Where two archives differ, the monthly one counts."""
        months, days = ([*map(str, kind)] for kind in (self.days.asfreq("M").unique(), self.days))
        for name, pair in self.pairs.items():
            for periods in months, days:
                if new := [path for path in pair.files(periods) if path not in self.files[name]]:
                    self.files[name] += new
                    tables = read_files(new, self.fields, pair.folder)
                    bars = pd.DataFrame({key: table.iloc[:, 0] for key, table in tables.items()})
                    held = self.bars.get(name, bars[:0])
                    first, second = (bars, held) if periods is months else (held, bars)
                    self.bars[name] = first.combine_first(second) if len(held) else bars

    def gaps(self, name: str) -> list[Gap]:
        """The days that an archive may have left out, by month. A short outage is no such gap."""
        gaps = []
        for start, stop in self._runs(name):
            days = self.day_of_bar[start:stop].unique()
            inside = start > 0 and stop < len(self.grid)
            months = self.day_of_bar[[max(start - 1, 0), min(stop, len(self.grid) - 1)]].month
            if not inside or months[0] != months[1] or self._is_long(start, stop):
                gaps += [Gap(part, inside) for part in days.groupby(days.asfreq("M")).values()]
        return gaps

    def warn_of_gaps(self) -> None:
        """Name each stretch of a day or more that has no bars."""
        found: dict[bool, list[str]] = {True: [], False: []}
        for name in self.pairs:
            for start, stop in self._runs(name):
                if self._is_long(start, stop):
                    first, last = self.day_of_bar[[start, stop - 1]]
                    found[start > 0 and stop < len(self.grid)].append(f"{name} {first} to {last}")
        for inside, where in (True, "within"), (False, "before or after"):
            if found[inside]:
                logger.warning(
                    f"Binance's archives have no bars, {where} a pair's history, for "
                    f"{listing(found[inside], 20)}."
                )

    def tables(self) -> dict[str, pd.DataFrame]:
        """By field, time x symbol."""
        tables = {
            field: pd.concat({name: b[field] for name, b in self.bars.items()}, axis=1, sort=True)
            for field in self.fields
        }
        times = tables[self.fields[0]].index
        times = times[(times >= self.grid[0]) & (times < self.grid[-1].floor("D") + DAY)]
        grid = times if self.interval in LONG_BARS else self.grid
        if stray := len(times.difference(grid)):
            logger.warning(f"Dropped {stray} times that are off the {self.interval} grid.")
        return {key: table.reindex(grid, columns=[*self.pairs]) for key, table in tables.items()}

    def _runs(self, name: str) -> np.ndarray:
        """The start and stop, on the grid, of each run of missing bars."""
        missing = ~self.grid.isin(self.bars[name].index if name in self.bars else [])
        runs = np.flatnonzero(np.diff(missing, prepend=False, append=False)).reshape(-1, 2)
        return runs[runs[:, 1] - runs[:, 0] >= LONG_BARS.get(self.interval, 1)]

    def _is_long(self, start: int, stop: int) -> bool:
        return stop - start >= len(self.grid) // len(self.days)

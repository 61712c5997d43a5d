"""One table by time and coin from the numbers of many rows and files, within the size limits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing

MOST_COINS, MOST_STEPS, MOST_CELLS = 20_000, 20_000_000, 500_000_000
CHUNK_ROWS = 1 << 18


@dataclass
class Block:
    """Columns of one field that share their times."""

    file: Path
    times: pd.Index
    offsets: np.ndarray  # each time's seconds ahead of UTC as it was written, or NaN for no zone
    rows: np.ndarray  # each row's position among `times`, or -1 to skip it
    coins: list[str]
    columns: np.ndarray | None  # in a long table, each row's position among `coins`
    values: list[np.ndarray]  # one column if long, else one a coin
    day_start: bool = False  # whether its layout holds the values of each day's start

    def without(self, skipped: np.ndarray) -> "Block":
        """The block without some of its times, and their rows."""
        if not skipped.any():
            return self
        places = np.append(np.where(skipped, -1, (~skipped).cumsum() - 1), -1).astype(np.int32)
        kept = {"times": self.times[~skipped], "offsets": self.offsets[~skipped]}
        return replace(self, **kept, rows=places[self.rows])

    def series(self) -> Iterator["Block"]:
        """A block for each coin, which has only the times of that coin's numbers."""
        if self.columns is None:
            parts = [(self.rows, values) for values in self.values]
        else:
            order = np.argsort(self.columns, kind="stable")
            ends = np.bincount(self.columns, minlength=len(self.coins)).cumsum()[:-1]
            parts = [(self.rows[part], self.values[0][part]) for part in np.split(order, ends)]
        for coin, (rows, values) in zip(self.coins, parts, strict=True):
            known = np.isfinite(values) & (rows >= 0)
            at, own = rows[known], np.arange(known.sum())
            stamps = self.times[at], self.offsets[at]
            yield Block(self.file, *stamps, own, [coin], None, [values[known]], self.day_start)

    def pieces(self, index: pd.Index, coins: pd.Index) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Its numbers, a few at a time, and their places in a flat table of `coins` x `index`."""
        rows = np.append(index.searchsorted(self.times), -1)[self.rows]
        starts = coins.get_indexer(self.coins) * len(index)
        for first in range(0, len(rows), CHUNK_ROWS):
            part = slice(first, first + CHUNK_ROWS)
            for k, values in enumerate(self.values):
                known = np.isfinite(values[part]) & (rows[part] >= 0)
                places = starts[k if self.columns is None else self.columns[part]] + rows[part]
                yield places[known], values[part][known]


class Conflict(InputError):
    """Two different numbers for one time and coin."""


def assemble(blocks: list[Block], path: Path, sort: bool, mark: bool = False) -> pd.DataFrame:
    """Repeated numbers collapse. Different ones are refused or, if `mark`, become infinite."""
    if len({block.times.dtype.kind == "M" for block in blocks}) > 1:
        raise InputError(f"Some files of {path} have a column of times and some have none.")
    first = blocks[0]
    index = first.times.append([block.times for block in blocks[1:]])
    if not (ordered := index.is_monotonic_increasing and index.is_unique):
        index = index.unique().sort_values()
    names = [coin for block in blocks for coin in block.coins if coin]
    coins = pd.Index(sorted(set(names)) if sort else [*dict.fromkeys(names)], dtype=str)
    if not len(coins) or not len(index):
        raise InputError(f"{path} holds no numbers.")
    check_size(path, len(coins), len(index))
    whole = len(blocks) == 1 and first.columns is None and len(index) == len(first.rows)
    if whole and ordered and first.coins == coins.tolist() and first.rows.min() >= 0:
        table = np.stack(first.values)
        table[np.isinf(table)] = np.nan
    else:
        table = _merge(blocks, index, coins, mark).reshape(len(coins), -1)
    index = index.rename("time" if index.dtype.kind == "M" else None)
    return pd.DataFrame(table.T, index, coins, copy=False)


def _merge(blocks: list[Block], index: pd.Index, coins: pd.Index, mark: bool) -> np.ndarray:
    table = np.full(len(coins) * len(index), np.nan)
    for block in blocks:
        for places, values in block.pieces(index, coins):
            earlier = table[places]
            table[places] = values
            other = np.where(np.isnan(earlier), table[places], earlier)
            clash = other != values
            if mark:
                table[places[clash]] = np.inf
            elif clash.any():
                at = clash.argmax()
                coin, time = coins[places[at] // len(index)], index[places[at] % len(index)]
                files = [b.file for b in blocks if coin in b.coins and time in b.times]
                when = f" at {time}" if index.dtype.kind == "M" or len(index) > 1 else ""
                raise Conflict(
                    f"{listing(dict.fromkeys(files))}: {coin} has two values{when}, "
                    f"{values[at]:.15g} and {other[at]:.15g}. Keep one of them."
                )
    return table


def check_size(what: str | Path, coins: int, rows: int) -> None:
    if coins > MOST_COINS or rows > MOST_STEPS or coins * rows > MOST_CELLS:
        raise InputError(
            f"{what} has {coins:,} coins at {rows:,} times. The limits are {MOST_COINS:,} coins, "
            f"{MOST_STEPS:,} times and {MOST_CELLS:,} values. Use fewer coins or longer bars."
        )

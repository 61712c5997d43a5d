"""One table by time and coin from the numbers of many rows and files, within the size limits."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing

MOST_COINS, MOST_STEPS, MOST_CELLS = 20_000, 20_000_000, 500_000_000
CHUNK_ROWS = 1 << 18


@dataclass
class Block:
    """One field of one file."""

    file: Path
    times: pd.Index
    rows: np.ndarray  # each row's position among `times`, or -1 to skip it
    coins: list[str]
    columns: np.ndarray | None  # in a long table, each row's position among `coins`
    values: list[np.ndarray]  # one column if long, else one a coin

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


def assemble(blocks: list[Block], path: Path) -> pd.DataFrame:
    """Repeated numbers collapse, and different ones for one time and coin are refused."""
    if len({block.times.dtype.kind == "M" for block in blocks}) > 1:
        raise InputError(f"Some files of {path} have a column of times and some have none.")
    first = blocks[0]
    index = first.times.append([block.times for block in blocks[1:]])
    if not (ordered := index.is_monotonic_increasing and index.is_unique):
        index = index.unique().sort_values()
    names = [coin for block in blocks for coin in block.coins if coin]
    wide = len(blocks) == 1 and first.columns is None
    coins = pd.Index([*dict.fromkeys(names)] if wide else sorted(set(names)), dtype=str)
    if not len(coins) or not len(index):
        raise InputError(f"{path} holds no numbers.")
    check_size(path, len(coins), len(index))
    if wide and ordered and (len(coins), len(index)) == (len(first.values), len(first.rows)):
        table = np.stack(first.values)
        table[np.isinf(table)] = np.nan
    else:
        table = _merge(blocks, index, coins).reshape(len(coins), -1)
    index = index.rename("time" if index.dtype.kind == "M" else None)
    return pd.DataFrame(table.T, index, coins, copy=False)


def _merge(blocks: list[Block], index: pd.Index, coins: pd.Index) -> np.ndarray:
    table = np.full(len(coins) * len(index), np.nan)
    for block in blocks:
        for places, values in block.pieces(index, coins):
            earlier = table[places]
            table[places] = values
            other = np.where(np.isnan(earlier), table[places], earlier)
            if (clash := other != values).any():
                at = clash.argmax()
                coin, time = coins[places[at] // len(index)], index[places[at] % len(index)]
                files = [b.file for b in blocks if coin in b.coins and time in b.times]
                when = f" at {time}" if index.dtype.kind == "M" or len(index) > 1 else ""
                raise InputError(
                    f"{listing(files)}: {coin} has two values{when}, {values[at]:.15g} and "
                    f"{other[at]:.15g}. Keep one of them."
                )
    return table


def check_size(what: str | Path, coins: int, rows: int) -> None:
    if coins > MOST_COINS or rows > MOST_STEPS or coins * rows > MOST_CELLS:
        raise InputError(
            f"{what} has {coins:,} coins at {rows:,} times. The limits are {MOST_COINS:,} coins, "
            f"{MOST_STEPS:,} times and {MOST_CELLS:,} values. Use fewer coins or longer bars."
        )

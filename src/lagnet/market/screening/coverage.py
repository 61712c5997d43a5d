"""Where each series has returns, in few enough cells to draw."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

PICTURE = 400, 480  # the most rows and columns of the coverage picture
GROUPS = ["kept", "kept, but not in the complete panel", "left out"]


@dataclass(frozen=True)
class CoverageMap:
    """Shares of returns present, by coin and span of rows, with the coins grouped by their fate."""

    present: np.ndarray  # coin x span
    kept: np.ndarray  # by span, the mean number of kept coins with a return
    complete: np.ndarray  # by span, the share of rows with every coin of the complete panel
    coins: list[str]
    groups: np.ndarray  # each coin's place in GROUPS
    counts: dict[str, int]  # of all the coins in each group, drawn or not
    times: list[str]  # each span's start


def coverage_map(
    returns: pd.DataFrame, incomplete: Collection[str], excluded: Collection[str]
) -> CoverageMap:
    present = returns.notna().iloc[1:]
    groups = present.columns.isin(incomplete) + 2 * present.columns.isin(excluded)
    order = np.lexsort([-present.sum(), groups])
    order = order[np.linspace(0, len(order) - 1, min(len(order), PICTURE[0])).round().astype(int)]
    starts = np.unique(np.linspace(0, len(present), PICTURE[1], endpoint=False).astype(int))
    sizes = np.diff(starts, append=len(present))
    cells = present.to_numpy()
    return CoverageMap(
        (np.add.reduceat(cells[:, order], starts, dtype=np.float32) / sizes[:, None]).T,
        np.add.reduceat(cells[:, groups < 2].sum(axis=1), starts) / sizes,
        np.add.reduceat(cells[:, groups == 0].all(axis=1), starts, dtype=float) / sizes,
        [*present.columns[order]],
        groups[order],
        {name: int((groups == k).sum()) for k, name in enumerate(GROUPS)},
        time_labels(present.index[starts]),
    )


def time_labels(index: pd.Index, form: str = "%Y-%m-%d %H:%M") -> list[str]:
    if not isinstance(index, pd.DatetimeIndex):
        return [f"row {label}" for label in index]
    return [label.removesuffix(" 00:00") for label in index.strftime(form)]

"""Choosing series and rows, for analyses that need every series in each row that they use."""

from collections.abc import Collection

import numpy as np
import pandas as pd

SPARE = 0.005  # the share of complete rows that further series may cost in any case


def complete_rows(returns: pd.DataFrame) -> pd.DataFrame:
    """The table with each row blanked that lacks a series."""
    absent = returns.isna().to_numpy()
    partial = absent.any(axis=1) & ~absent.all(axis=1)
    return returns.mask(pd.Series(partial, returns.index), axis=0) if partial.any() else returns


def costly_series(present: pd.DataFrame, keep: Collection[object] = ()) -> list[str]:
    """The gappiest series, as many as leave the most complete data, as series times rows."""
    keys = [-present.sum(), ~present.columns.isin(keep)]
    least = max(2, int(np.count_nonzero(~keys[1])))
    if present.shape[1] <= least or present.empty:
        return []
    size, costly = _cut(present, np.lexsort(keys), least)
    # Where lives are short, the longest need not overlap. Those of the fullest row do.
    absent = ~present.iloc[int(present.sum(axis=1).argmax())]
    other_size, others = _cut(present, np.lexsort([keys[0], absent, keys[1]]), least)
    return others if other_size > 2 * size else costly


def _cut(present: pd.DataFrame, order: np.ndarray, least: int) -> tuple[int, list[str]]:
    """The most complete data that the first series of an order give, and the series beyond."""
    rows = np.logical_and.accumulate(present.to_numpy().T[order]).sum(axis=1)
    sizes = np.arange(1, len(rows) + 1) * rows
    best = least - 1 + sizes[least - 1 :].argmax()
    return sizes[best], [*present.columns[order[rows < (1 - SPARE) * rows[best]]]]

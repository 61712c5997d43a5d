"""Choosing series and rows, for analyses that need every series in each row that they use."""

from collections.abc import Collection

import numpy as np
import pandas as pd

SPARE = 0.005  # the share of complete rows that further series may cost in any case


def costly_series(present: pd.DataFrame, keep: Collection[object] = ()) -> list[str]:
    """The gappiest series, as many as leave the most complete data, as series times rows."""
    order = present.columns[np.lexsort([-present.sum(), ~present.columns.isin(keep)])]
    least = max(2, order.isin(keep).sum())
    if len(order) <= least:
        return []
    rows = np.logical_and.accumulate(present[order].to_numpy().T).sum(axis=1)
    best = least - 1 + (np.arange(1, len(rows) + 1) * rows)[least - 1 :].argmax()
    return [*order[rows < (1 - SPARE) * rows[best]]]

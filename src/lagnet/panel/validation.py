"""The one check of a table of series, whatever function it is given to."""

from typing import Any

import pandas as pd

from lagnet.errors import InputError, listing


def as_panel(data: Any, what: str) -> pd.DataFrame:
    """A table of floats in time order, with each time and each series once. `what` names it."""
    table = data if isinstance(data, pd.DataFrame) else pd.DataFrame(data)
    if table.empty:
        raise InputError(f"{what} is empty: it needs one column a series and one row a time.")
    for labels, kind in (table.columns, "series"), (table.index, "times"):
        if not labels.is_unique:
            raise InputError(f"{what} repeats the {kind} {listing(labels[labels.duplicated()])}.")
    kinds = table.dtypes.to_numpy()
    if any(text := [dtype.kind not in "fiub" for dtype in kinds]):
        raise InputError(f"Not numeric: {listing(table.columns[text])}. Times belong in the index.")
    if not all(dtype == "float64" for dtype in kinds):
        values = table.to_numpy(float, na_value=float("nan"))
        table = pd.DataFrame(values, table.index, table.columns, copy=False)
    return table if table.index.is_monotonic_increasing else table.sort_index()

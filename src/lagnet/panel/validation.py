"""The one check of a table of series, whatever function it is given to."""

from typing import Any

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing


def as_panel(data: Any, what: str) -> pd.DataFrame:
    """A table of floats in time order, with each time and each series once. `what` names it."""
    table = as_frame(data, what)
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


def check_finite(values: np.ndarray, names: pd.Index) -> None:
    """Refuse infinite values in a table of time x series."""
    if (infinite := np.isinf(values).any(axis=0)).any():
        raise InputError(
            f"Infinite values in {listing(names[infinite])}: mark them missing with NaN."
        )


def as_frame(data: Any, what: str) -> pd.DataFrame:
    """A pandas table from an array, a Series, or a polars or Arrow table, with times as times."""
    if isinstance(data, pd.DataFrame):
        table = data
    elif not isinstance(data, pd.Series) and hasattr(data, "to_pandas"):
        table = pd.DataFrame(data.to_pandas())
        times = [name for name, column in table.items() if _holds_times(column)]
        table = table.set_index(times[0]) if len(times) == 1 else table  # they have no index
    else:
        try:
            table = pd.DataFrame(data)
        except (TypeError, ValueError):
            raise InputError(f"{what} must be a table of one column a series.") from None
    index = table.index
    if isinstance(index, pd.DatetimeIndex | pd.RangeIndex):
        return table
    if _holds_times(index):
        zoned = index.dtype == object and getattr(index[0], "tzinfo", None) is not None
        return table.set_axis(pd.to_datetime(index.astype(object), utc=zoned))
    return table


def _holds_times(values: pd.Series | pd.Index) -> bool:
    return values.dtype.kind == "M" or pd.api.types.infer_dtype(values) in ("date", "datetime")

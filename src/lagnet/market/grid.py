"""The regular time grid that a table's rows lie on."""

import numpy as np
import pandas as pd

from lagnet.errors import InputError


def steps(index: pd.Index) -> np.ndarray:
    """Each row's position on the grid of an ascending index: neighbours in time differ by one."""
    if isinstance(index, pd.DatetimeIndex):
        times = index.asi8
    elif pd.api.types.is_integer_dtype(index):
        times = index.to_numpy(dtype=np.int64)
    else:
        raise InputError("The index must hold times or whole numbers.")
    if len(times) < 2:
        return np.arange(len(times))
    return (times - times[0]) // np.diff(times).min()

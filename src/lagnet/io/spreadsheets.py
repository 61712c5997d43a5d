"""CSV files for people, in which text stays text."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from lagnet.io.formulas import inert


def write_csv(path: str | Path, table: pd.DataFrame, index: str | None = None) -> None:
    """Write a table at full precision, led by its index if `index` gives that column a name."""
    columns = ([(index, table.index)] if index else []) + list(table.items())
    arrays = [_column(cells) for _, cells in columns]
    csv.write_csv(pa.table(arrays, [inert(str(name)) for name, _ in columns]), str(path))


def _column(cells: pd.Series | pd.Index) -> pa.Array:
    if not pd.api.types.is_string_dtype(cells):
        return pa.array(cells, from_pandas=True)
    places, distinct = pd.factorize(cells, use_na_sentinel=False)
    return pa.array(map(inert, distinct), pa.string(), from_pandas=True).take(places)

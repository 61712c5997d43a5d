"""Tables and arrays that one step writes and another reads, and CSV files for people."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lagnet.pipeline.findings import check_present, to_json


def save(path: str | Path, content: Any) -> None:
    """Write a table as `.parquet`, or a dict as a `.zip` bundle.

    A bundle's items are DataFrames, Series, arrays, dicts of these (with text keys that hold no
    slash), or anything that JSON can hold.
    """
    if Path(path).suffix == ".parquet":
        content.to_parquet(path, compression=None, use_dictionary=False, write_statistics=False)
        return
    with zipfile.ZipFile(path, "w") as bundle:
        _pack(bundle, "", content)


def _pack(bundle: zipfile.ZipFile, prefix: str, items: dict[str, Any]) -> None:
    for name, item in items.items():
        buffer = io.BytesIO()
        if isinstance(item, dict) and item:
            _pack(bundle, f"{prefix}{name}/", item)
            continue
        if isinstance(item, pd.DataFrame | pd.Series):
            kind = "series" if isinstance(item, pd.Series) else "frame"
            (item.to_frame("value") if kind == "series" else item).to_parquet(buffer)
        elif isinstance(item, np.ndarray):
            kind = "npy"
            np.save(buffer, item, allow_pickle=False)
        else:
            kind = "json"
            buffer.write(json.dumps(to_json(item)).encode())
        bundle.writestr(zipfile.ZipInfo(f"{prefix}{name}.{kind}"), buffer.getbuffer())


def load(path: str | Path) -> Any:
    """Read what `save` wrote. If its step was left out, so is the step that reads it."""
    check_present(path)
    if Path(path).suffix == ".parquet":
        return _frame(path)
    readers: dict[str, Any] = {
        "frame": _frame,
        "series": lambda file: _frame(file)["value"],
        "npy": np.load,
        "json": json.load,
    }
    items: dict[str, Any] = {}
    with zipfile.ZipFile(path) as bundle:
        for member in bundle.namelist():
            stem, kind = member.rsplit(".", 1)
            *parents, name = stem.split("/")
            place = items
            for parent in parents:
                place = place.setdefault(parent, {})
            place[name] = readers[kind](io.BytesIO(bundle.read(member)))
    return items


def _frame(source: Any) -> pd.DataFrame:
    from pyarrow import parquet  # far quicker to import than the engine behind read_parquet

    return parquet.ParquetFile(source).read(use_threads=False).to_pandas(use_threads=False)

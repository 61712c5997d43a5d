"""Results that one step writes and another reads: tables as Parquet, and the rest as pickles."""

import csv
import pickle
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from lagnet.errors import LeftOut
from lagnet.report.findings import write_json

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


def save(path: str | Path, result: object) -> None:
    with Path(path).open("wb") as file:
        pickle.dump(result, file, protocol=5)


def load(path: str | Path, kind: type[T]) -> T:
    """Read what `save` wrote. If its step was left out, so is the step that reads it."""
    with Path(path).open("rb") as file:
        result: Any = pickle.load(file)
    if isinstance(result, LeftOut):
        raise result
    if not isinstance(result, kind):
        raise TypeError(f"{path} holds a {type(result).__name__}, not a {kind.__name__}.")
    return result


def save_table(path: str | Path, table: "pd.DataFrame") -> None:
    table.to_parquet(path, compression=None, use_dictionary=False, write_statistics=False)


def load_table(path: str | Path) -> "pd.DataFrame":
    from pyarrow import parquet  # far quicker to import than the engine behind read_parquet

    return parquet.ParquetFile(path).read(use_threads=False).to_pandas(use_threads=False)


def save_left_out(path: Path, reason: LeftOut) -> None:
    """Give the reason in place of an output, in the format that the output's name promises."""
    if path.suffix == ".pkl":
        save(path, LeftOut(str(reason)))
    elif path.suffix == ".json":
        write_json(path, {"status": "left out", "reason": str(reason)})
    elif path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([["Left out"], [f" {reason}"]])
    elif path.suffix == ".parquet":
        import pandas as pd

        save_table(path, pd.DataFrame({"Left out": [str(reason)]}))
    else:
        raise reason

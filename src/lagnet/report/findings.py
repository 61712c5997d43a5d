"""A stage's findings: every number that a paper quotes or tabulates, in one JSON file."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Table:
    """A DataFrame (its index is dropped) and how to print it. All of it is plain text."""

    frame: "pd.DataFrame"
    caption: str
    decimals: dict[str, int] = field(default_factory=dict)  # by column; otherwise chosen by size
    widths: dict[str, float] = field(default_factory=dict)  # wrapped columns' shares of the line
    most_rows: int = 40  # in the paper; the CSV has them all

    def to_json(self) -> dict[str, Any]:
        return {
            "columns": list(map(str, self.frame.columns)),
            "rows": list(self.frame.itertuples(index=False)),
            "layout": {key: value for key, value in vars(self).items() if key != "frame"},
        }


@dataclass
class Findings:
    numbers: dict[str, Any]  # numbers, truths and text by name. NaN or None is undefined
    tables: dict[str, Table] = field(default_factory=dict)

    def save(self, path: str | Path) -> None:
        tables = {name: table.to_json() for name, table in self.tables.items()}
        write_json(path, {"status": "done", "numbers": self.numbers, "tables": tables})


def load_numbers(path: str | Path) -> dict[str, Any]:
    """A stage's numbers, with NaN for the undefined ones. Empty if the stage was left out."""
    numbers = read_json(path).get("numbers", {})
    return {key: math.nan if value is None else value for key, value in numbers.items()}


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def write_json(path: str | Path, content: Any) -> None:
    Path(path).write_text(_indented(_plain(content)) + "\n")


def _indented(value: Any, depth: int = 1) -> str:
    """JSON with one line for each number, and for each row of a table."""
    if isinstance(value, dict) and value:
        items = [f"{json.dumps(key)}: {_indented(item, depth + 1)}" for key, item in value.items()]
    elif isinstance(value, list) and value and isinstance(value[0], list | dict):
        items = [*map(json.dumps, value)]
    else:
        return json.dumps(value)
    start, end = "{}" if isinstance(value, dict) else "[]"
    lines = ",\n".join(" " * depth + item for item in items)
    return f"{start}\n{lines}\n{' ' * (depth - 1)}{end}"


def _plain(value: Any) -> Any:
    """Plain Python values, with None for what is undefined."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int | str):
        return value
    return (
        None
        if str(value) in ("NaT", "<NA>")
        else str(value).removesuffix("+00:00").removesuffix(" 00:00:00")
    )

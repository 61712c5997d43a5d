"""A stage's findings: every number that the paper quotes or tabulates, in one JSON file."""

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lagnet.pipeline.job import LeftOut


@dataclass
class Table:
    """A DataFrame (its index is dropped) and how to print it. Headings and cells are plain text."""

    frame: Any
    decimals: dict[str, int] = field(default_factory=dict)  # by column; otherwise chosen by size
    widths: dict[str, float] = field(default_factory=dict)  # wrapped columns' shares of the line
    most_rows: int = 40  # in the paper; the CSV has them all


def save_findings(
    path: str | Path, numbers: dict[str, Any], tables: dict[str, Any] | None = None
) -> None:
    """Write numbers, truths and text by name, and tables (each a `Table` or a DataFrame)."""
    stored = {}
    for name, given in (tables or {}).items():
        table = given if isinstance(given, Table) else Table(given)
        stored[name] = {
            "columns": list(map(str, table.frame.columns)),
            "rows": list(table.frame.itertuples(index=False)),
            "layout": {key: value for key, value in vars(table).items() if key != "frame"},
        }
    write_json(path, {"status": "done", "numbers": numbers, "tables": stored})


def load_numbers(path: str | Path) -> dict[str, Any]:
    """A stage's numbers, with NaN for the undefined ones. Empty if the stage was left out."""
    numbers = read_json(path).get("numbers", {})
    return {key: math.nan if value is None else value for key, value in numbers.items()}


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def write_json(path: str | Path, content: Any) -> None:
    Path(path).write_text(json.dumps(to_json(content), indent=1, allow_nan=False) + "\n")


def to_json(value: Any) -> Any:
    """Plain Python values, with None for what is undefined."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def check_present(path: str | Path) -> None:
    """Raise LeftOut if the file is the note of a step that was left out."""
    with Path(path).open("rb") as file:
        if file.read(21) == b'{"status": "left out"':
            raise LeftOut(read_json(path)["reason"])

"""For a step of your own in a project: read any result, and save what the manuscript quotes."""

import os
import shutil
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure

from lagnet.errors import InputError
from lagnet.pipeline.exhibits import write_figure, write_table
from lagnet.pipeline.paths import is_project
from lagnet.pipeline.quoted import STEPS
from lagnet.pipeline.store import load, load_table
from lagnet.report.findings import Findings, Table, load_numbers, read_json, write_json
from lagnet.report.nouns import Noun
from lagnet.report.style import SETTINGS, Drawing, panels

__all__ = ["Table", "panels", "read_result", "save_results", "use_style"]

_read: list[Path] = []


def read_result(path: str | Path) -> Any:
    """A table (`.parquet`, `.csv`), a stage's numbers (`.json`) or its typed result (`.pkl`).

    The path counts from the project's folder. In a build it must be among the rule's inputs, so
    that the step reruns when the file changes.
    """
    declared = sys.argv[1:] if _in_build() else []
    if declared and not any(map(Path(path).is_relative_to, declared)):
        raise InputError(f"Add {str(path)!r} to the input of the rule that runs {sys.argv[0]}.")
    _read.append(file := _root() / path)
    readers = {".parquet": load_table, ".csv": pd.read_csv, ".json": load_numbers}
    return load(file, object) if file.suffix == ".pkl" else readers[file.suffix](file)


def save_results(
    step: str,
    numbers: Mapping[str, Any] | None = None,
    tables: Mapping[str, Table] | None = None,
    figures: Mapping[str, tuple[Figure, str]] | None = None,
) -> Path:
    """Write `results/steps/<step>`, whose contents the manuscript quotes as `<step>.<name>`.

    Each figure comes with its caption, and is marked if a result that was read is simulated.
    Outside a build, as in a notebook, the files go to `results/notebook/<step>` instead.
    """
    numbers, tables, figures = dict(numbers or {}), dict(tables or {}), dict(figures or {})
    for name in step, *numbers, *tables, *figures:
        if not (isinstance(name, str) and name.isidentifier() and name.isascii()):
            raise InputError(f"{name!r} cannot be quoted: use letters, digits and underscores.")
    folder = _root() / (STEPS if _in_build() else "results/notebook") / step
    if not _in_build():
        shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    Findings(numbers, tables).save(folder / "numbers.json")
    for name, table in read_json(folder / "numbers.json")["tables"].items():
        write_table(table, folder / f"{name}.csv", folder / f"{name}.tex", Noun())
    simulated = any((place / "simulated").is_dir() for file in _read for place in file.parents[:2])
    captions: dict[str, Any] = {"left out": {}}
    for name, drawing in figures.items():
        files = folder / f"{name}.pdf", folder / f"{name}.png"
        captions[name] = write_figure(partial(Drawing, *drawing), *files, simulated, Noun())
    write_json(folder / "captions.json", captions)
    return folder


def use_style() -> None:
    """Give every later figure of this script the type and colours of lagnet's own."""
    matplotlib.style.use(["default", SETTINGS])


def _in_build() -> bool:
    return "LAGNET_PYTHON" in os.environ


def _root() -> Path:
    if found := next(filter(is_project, [Path.cwd(), *Path.cwd().parents]), None):
        return found
    raise InputError("This is not inside a project. `lagnet init DIR` makes one.")

"""A study's reference numbers, and how a rebuild differs from them."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lagnet.pipeline.findings import read_json

RELATIVE, ABSOLUTE = 1e-6, 1e-9
ABSENT = "(absent)"


def record(results: Path) -> dict[str, Any]:
    """A build's findings by stage, and what it was built from, with no path of its machine."""
    provenance = read_json(results / "provenance.json")
    inputs = {entry["file"]: entry["sha256"] for entry in provenance["inputs"]}
    stages = {path.stem: read_json(path) for path in sorted(results.glob("numbers/*.json"))}
    return stages | {"origin": {"inputs": inputs, "settings": _pathless(provenance["config"])}}


def _pathless(settings: Any) -> Any:
    if isinstance(settings, dict):
        return {k: _pathless(v) for k, v in settings.items() if k not in ("data", "engine")}
    return (
        Path(settings).name
        if isinstance(settings, str) and Path(settings).is_absolute()
        else settings
    )


def differences(reference: Any, rebuilt: Any, name: str = "") -> Iterator[str]:
    """Each value that moved by more than the tolerance, appeared or disappeared, by name."""
    if isinstance(reference, dict) and isinstance(rebuilt, dict):
        old, new = _cells(reference), _cells(rebuilt)
        for key in old | new:
            yield from differences(old.get(key, ABSENT), new.get(key, ABSENT), f"{name}.{key}")
    elif not _same(reference, rebuilt):
        yield f"{name.lstrip('.')}: {str(reference)[:70]} in the reference, {str(rebuilt)[:70]} now"


def _cells(content: dict[str, Any]) -> dict[str, Any]:
    """A table's cells by row and column. Any other mapping is returned as it is."""
    if set(content) != {"columns", "rows", "layout"}:
        return content
    headings = [heading.replace("\n", " ") for heading in content["columns"]]
    return {
        f"row {number} ({row[0]}), column {k + 1} ({heading})": row[k]
        for number, row in enumerate(content["rows"], 1)
        for k, heading in enumerate(headings)
    }


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, int | float) and isinstance(b, int | float) and float in (type(a), type(b)):
        return math.isclose(a, b, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    return bool(a == b)


def compare(reference: dict[str, Any], rebuilt: dict[str, Any]) -> tuple[list[str], int]:
    """The lines of a report, inputs first, and how many numbers moved."""
    lines = []
    for part in "inputs", "settings":
        changed = [*differences(reference["origin"][part], rebuilt["origin"][part])]
        lines += [f"The {part} {'differ from' if changed else 'are the same as'} the reference's."]
        lines += [f"  {line}" for line in changed[:20]]
    moved = [*differences(reference | {"origin": None}, rebuilt | {"origin": None})]
    tolerance = f"a relative {RELATIVE:g} or an absolute {ABSOLUTE:g}"
    lines += [f"{len(moved) or 'None'} of the numbers moved by more than {tolerance}."]
    return lines + [f"  {line}" for line in moved], len(moved)

"""A study's reference numbers, and how a rebuild differs from them."""

import json
import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lagnet.errors import InputError
from lagnet.pipeline.paths import HOME
from lagnet.report.findings import read_json, write_json

RELATIVE, ABSOLUTE = 1e-6, 1e-9
ABSENT = "(absent)"
MOST_ROWS = 60  # of a table in a reference; of the rest it keeps the count
LOCAL = "data", "engine", "download"  # settings that differ by machine, and change no number


def record(results: Path) -> dict[str, Any]:
    """A build's findings by stage, and what it was built from, with no path of its machine."""
    provenance = read_json(results / "provenance.json")
    stages = {
        path.stem: shortened(read_json(path)) for path in sorted(results.glob("numbers/*.json"))
    }
    settings = portable_settings(provenance["config"], provenance["files"])
    return stages | {"origin": {"inputs": checksums(provenance), "settings": settings}}


def checksums(manifest: dict[str, Any]) -> dict[str, str]:
    return {
        entry["file"].split("/", 1)[-1]: entry["sha256"] for entry in manifest.get("inputs", [])
    }


def shortened(findings: dict[str, Any]) -> dict[str, Any]:
    """Findings with the top rows and the length of each table, and without its layout."""
    tables = {
        name: {
            "columns": table["columns"],
            "length": table.get("length", len(table["rows"])),
            "rows": table["rows"][:MOST_ROWS],
        }
        for name, table in findings.get("tables", {}).items()
    }
    return findings | ({"tables": tables} if tables else {})


def portable_settings(settings: dict[str, Any], files: list[str]) -> dict[str, Any]:
    """The settings that matter to a number. A file counts by its checksum, and not by its place."""

    def placeless(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: placeless(item) for key, item in value.items()}
        return "(a file)" if value in files else value

    return placeless({key: value for key, value in settings.items() if key not in LOCAL})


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
    if set(content) != {"columns", "length", "rows"}:
        return content
    headings = [heading.replace("\n", " ") for heading in content["columns"]]
    return {"length": content["length"]} | {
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
        before, now = reference["origin"][part], rebuilt["origin"][part]
        renamed = part == "inputs" and sorted(before.values()) == sorted(now.values())
        changed = [] if renamed else [*differences(before, now)]
        lines += [f"The {part} {'differ from' if changed else 'are the same as'} the reference's."]
        lines += [f"  {line}" for line in changed[:20]]
    old, new = (
        {k: shortened(v) for k, v in r.items() if k != "origin"} for r in (reference, rebuilt)
    )
    moved = [*differences(old, new)]
    tolerance = f"a relative {RELATIVE:g} or an absolute {ABSOLUTE:g}"
    lines += [f"{len(moved) or 'None'} of the numbers moved by more than {tolerance}."]
    return lines + [f"  {line}" for line in moved], len(moved)


def save_reference(
    name: str, findings: dict[str, Any], figures: list[str], paper: str | None
) -> None:
    """Replace the reference of a study or a manuscript, under the working folder."""
    numbers, pictures = (Path(kind, "reference", name) for kind in ("paper", "figures"))
    for old in *numbers.glob("*.json"), *pictures.glob("*.png"):
        old.unlink()
    numbers.mkdir(parents=True, exist_ok=True)
    for stage, content in findings.items():
        write_json(numbers / f"{stage}.json", content)
    for figure in figures:
        pictures.mkdir(parents=True, exist_ok=True)
        shutil.copy(figure, pictures)
    if paper:
        shutil.copy(paper, numbers.parent)


def verify_study(study: str, settings: dict[str, Any], cores: int) -> None:
    """Rebuild a study's numbers in a clean folder, and print how they differ from its reference."""
    folder = _reference(f"The study {study}", study, Path(), HOME)
    with tempfile.TemporaryDirectory() as clean:
        file = Path(clean, f"{study}.yaml")
        file.write_text(json.dumps(settings, ensure_ascii=False), encoding="utf-8")
        _rebuild(cores, "--study", file, "--out", clean)
        _judge(folder, record(Path(clean, "results", study)))


def verify_project(settings: dict[str, Any], cores: int) -> None:
    """The same for the numbers behind the manuscript of the project in the working folder."""
    folder = _reference("The project", "main", Path())
    options = json.dumps({"config": settings, "origin": str(Path.cwd())})
    with tempfile.TemporaryDirectory() as clean:
        built = "results", "figures", ".snakemake", "paper"
        Path(clean, "paper").mkdir()
        for entry in *Path().iterdir(), *Path("paper").iterdir():
            if str(entry) not in (*built, "paper/main.pdf", "paper/main.zip"):
                Path(clean, entry).symlink_to(entry.absolute())
        _rebuild(cores, "--out", clean, "--given", options)
        _judge(folder, read_json(Path(clean, "results/main/numbers.json")))


def _reference(owner: str, name: str, *roots: Path) -> Path:
    for folder in (root / "paper/reference" / name for root in roots):
        if (folder / "origin.json").is_file():
            return folder
    raise InputError(f"{owner} has no reference. Make one with the target `snapshot`.")


def _rebuild(cores: int, *arguments: str | Path) -> None:
    command = [
        sys.executable,
        "-P",
        "-m",
        "lagnet",
        "run",
        "numbers",
        *arguments,
        "--cores",
        str(cores),
    ]
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
        raise InputError("The rebuild failed, for the reason above.")


def _judge(folder: Path, rebuilt: dict[str, Any]) -> None:
    reference = {path.stem: read_json(path) for path in sorted(folder.glob("*.json"))}
    lines, moved = compare(reference, rebuilt)
    print(*lines, sep="\n", flush=True)
    if moved:
        raise InputError(f"The rebuild does not reproduce {folder}.")

"""What each job read and wrote, by checksum.

A record is kept twice. The copy among a study's results travels with them, and shows which files
are lagnet's. The copy under `.snakemake` shows which of them Snakemake knows to be current.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LEDGER = ".jobs"  # the folder of records among a study's results


@dataclass(frozen=True)
class Record:
    job: dict[str, Any]  # the fields of its `Job`
    inputs: dict[str, str]  # checksums by path
    outputs: dict[str, str]


def read_records(folder: Path) -> list[Record]:
    """The latest first."""
    files = sorted(folder.glob("*.json"), key=os.path.getmtime, reverse=True)
    return [record for file in files if (record := read_record(file))]


def read_record(file: Path) -> Record | None:
    with suppress(OSError, ValueError, TypeError):
        return Record(**json.loads(file.read_bytes()))
    return None


def write_record(file: Path, record: Record) -> None:
    """Files that the job wrote under other settings stay on its record until they are deleted."""
    earlier = read_record(file)
    outputs = earlier.outputs if earlier and earlier.job["study"] == record.job["study"] else {}
    outputs = {path: digest for path, digest in outputs.items() if Path(path).exists()}
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(".partial")
    partial.write_text(json.dumps(vars(record) | {"outputs": outputs | record.outputs}))
    partial.replace(file)

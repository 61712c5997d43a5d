"""Raw inputs: noticing that they changed, and recording what they were.

A raw file is never a rule's input or output. Its rule has its fingerprint as a parameter, so an
older copy put in its place is noticed too, and writes a manifest for the provenance. A file
that is as it was downloaded counts as absent, so a download does not make its own rule rerun.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from lagnet.io.download.receipts import origin
from lagnet.pipeline.findings import write_json


def files_of(paths: Iterable[str | Path | None]) -> list[Path]:
    """The files that exist among `paths`, and those in its folders that are not hidden."""
    found = []
    for path in map(Path, filter(None, paths)):
        found += sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    return [path for path in found if path.is_file()]


def fingerprint(*paths: str | Path | None) -> str:
    states = [
        (f.name, (s := f.stat()).st_size, s.st_mtime_ns) for f in files_of(paths) if not origin(f)
    ]
    return hashlib.sha256(repr(states).encode()).hexdigest()


def save_manifest(path: str | Path, sources: dict[str | Path, str]) -> None:
    """Record raw files or folders, each with where it came from, unless it has a receipt."""
    entries = []
    for given, source in sources.items():
        for file in files_of([given]):
            with file.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
            name = file.relative_to(Path(given).parent).as_posix()
            entries.append({"file": name, "source": origin(file) or source, "sha256": digest})
    write_json(path, {"inputs": entries})

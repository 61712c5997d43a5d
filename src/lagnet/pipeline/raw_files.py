"""Raw inputs: noticing that they changed, and recording what they were.

A raw file is never a rule's input or output. Its rule has its checksum as a parameter, so that any
change is noticed whatever the file's time, and writes a manifest for the provenance.
"""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from lagnet.io.download.receipts import is_as_downloaded
from lagnet.pipeline.checksums import Checksums


def files_of(paths: Iterable[str | Path | None]) -> list[Path]:
    """The files that exist among `paths`, and those in its folders that are not hidden."""
    found = []
    for path in map(Path, filter(None, paths)):
        found.append(path)
        for folder, folders, names in os.walk(path, followlinks=True):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            found += [Path(folder, name) for name in sorted(names) if not name.startswith(".")]
    return [path for path in found if path.is_file()]


def fingerprint(paths: Iterable[str | Path | None], checksums: Checksums, downloads: bool) -> str:
    """A digest of the files' names and contents.

    For a rule that `downloads`, a file that is as it was downloaded counts as absent. Otherwise
    the rule would rerun because of its own work.
    """
    kept = []
    for path in map(Path, filter(None, paths)):
        for file in files_of([path]):
            digest = checksums.of(file)
            if not (downloads and is_as_downloaded(file, digest)):
                kept.append((file.relative_to(path.parent).as_posix(), digest))
    return hashlib.sha256(repr(kept).encode()).hexdigest()

"""What a study was built from: its raw files' sources and checksums, and the software."""

import platform
import re
from collections.abc import Iterable
from importlib.metadata import requires, version
from pathlib import Path

from lagnet.io.download.receipts import origin
from lagnet.pipeline.checksums import sha256
from lagnet.pipeline.raw_files import files_of
from lagnet.report.findings import write_json


def save_manifest(path: str | Path, files: Iterable[str | Path | None], source: str) -> None:
    """Record raw files or folders, and where they came from unless a receipt says so."""
    entries = [
        {
            "file": file.relative_to(Path(given).parent).as_posix(),
            "source": origin(file) or source,
            "sha256": sha256(file),
        }
        for given in filter(None, files)
        for file in files_of([given])
    ]
    write_json(path, {"inputs": entries})


def versions() -> dict[str, str]:
    """Those of Python, lagnet and the libraries that it requires."""
    required = [
        re.split(r"[^\w-]", need)[0] for need in requires("lagnet") or [] if "extra" not in need
    ]
    own = {"python": platform.python_version(), "lagnet": version("lagnet")}
    return own | {name: version(name) for name in required}

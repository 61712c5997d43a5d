"""The SHA-256 of files, remembered for as long as the file system shows them untouched."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path

MEMORY = Path(".snakemake/lagnet/checksums.json")
SETTLED_NS = 2_000_000_000  # a file could still change unseen within one tick of its clock


def sha256(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Checksums:
    """An edit can keep a file's size and time, but not the time at which its inode changed."""

    def __init__(self) -> None:
        self.known: dict[str, str] = {}
        with suppress(OSError, ValueError):
            self.known = json.loads(MEMORY.read_bytes())

    def of(self, path: str | Path) -> str:
        stat = Path(path).stat()
        state = f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
        key = str(Path(path).absolute())
        seen, _, digest = self.known.get(key, "").rpartition(" ")
        if seen != state:
            digest = sha256(path)
            if time.time_ns() - stat.st_ctime_ns > SETTLED_NS:
                self.known[key] = f"{state} {digest}"
        return digest

    def save(self) -> None:
        with suppress(OSError):  # the folder may be full or read-only, which only costs time
            MEMORY.parent.mkdir(parents=True, exist_ok=True)
            MEMORY.write_text(json.dumps(self.known))

"""Storing a download, with a hidden receipt beside it that says where it came from."""

import json
import os
import uuid
from pathlib import Path
from typing import Any


def store(path: Path, content: bytes | None, url: str) -> None:
    """Give `content` its name once it is whole on disk. None records that `url` has no file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        if content is not None:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        if not path.exists():
            _receipt(path).write_text(json.dumps({"url": url, "state": _state(partial)}))
            if content is not None:
                partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def origin(path: Path) -> str | None:
    """The address of a file that is as it was downloaded, or of one that was not there."""
    try:
        receipt = json.loads(_receipt(path).read_bytes())
    except (OSError, ValueError):
        return None
    return receipt["url"] if receipt["state"] == _state(path) else None


def _receipt(path: Path) -> Path:
    return path.with_name(f".{path.name}.receipt")


def _state(path: Path) -> Any:
    return [(stat := path.stat()).st_size, stat.st_mtime_ns] if path.exists() else None

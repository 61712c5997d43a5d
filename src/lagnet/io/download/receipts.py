"""Storing a download, with a hidden receipt beside it that says where it came from."""

import hashlib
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
            digest = hashlib.sha256(content or b"").hexdigest()
            receipt = {"url": url, "state": _state(partial), "sha256": digest}
            _receipt(path).write_text(json.dumps(receipt))
            if content is not None:
                partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def origin(path: Path) -> str | None:
    """The address of a file that is as it was downloaded, or of one that was not there."""
    receipt = _read(path)
    return receipt["url"] if receipt and receipt["state"] == _state(path) else None


def found_absent(path: Path) -> float | None:
    """When a server last said that it has no such file, in seconds since 1970."""
    return _receipt(path).stat().st_mtime if not path.exists() and origin(path) else None


def is_as_downloaded(path: Path, sha256: str) -> bool:
    """Whether a receipt vouches for this content. Those of release 0.1.0 hold no checksum."""
    return _read(path).get("sha256") == sha256


def _read(path: Path) -> dict[str, Any]:
    try:
        return json.loads(_receipt(path).read_bytes())
    except (OSError, ValueError):
        return {}


def _receipt(path: Path) -> Path:
    return path.with_name(f".{path.name}.receipt")


def _state(path: Path) -> Any:
    return [(stat := path.stat()).st_size, stat.st_mtime_ns] if path.exists() else None

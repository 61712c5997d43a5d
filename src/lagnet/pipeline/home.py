"""Where the workflow's own files are, and what a step's result depends on among them."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
HOME = PACKAGE / "_home" if (PACKAGE / "_home").is_dir() else PACKAGE.parents[1]  # wheel, checkout

_MENTION = re.compile(r"(?<!\w)lagnet(?:\.\w+)+|(?:from|import) lagnet\b(?!\.)")
_FROM = re.compile(r"from (lagnet[\w.]*) import (\([^)]*\)|.*)")
_LIBRARIES = "numpy", "scipy", "pandas", "matplotlib"


def code_hash(files: Iterable[Path]) -> str:
    """A digest of some files, the package's modules that they lead to, and the libraries."""
    seen, waiting = set(), list(files)
    while waiting:
        file = waiting.pop()
        if file not in seen:
            seen.add(file)
            waiting += _scan(file)[1]
    return hashlib.sha256(
        repr((sorted(_scan(f)[0] for f in seen), _versions())).encode()
    ).hexdigest()


def module_file(name: str) -> Path | None:
    stem = PACKAGE.parent.joinpath(*name.split("."))
    return next((f for f in (stem.with_suffix(".py"), stem / "__init__.py") if f.is_file()), None)


@cache
def _scan(file: Path) -> tuple[str, list[Path]]:
    """A file's digest, and the modules that it names."""
    text = file.read_text(encoding="utf-8")
    names = {mention.split()[-1] for mention in _MENTION.findall(text)}
    for module, members in _FROM.findall(text):
        names |= {f"{module}.{member}" for member in re.findall(r"\w+", members)}
    modules = filter(None, map(module_file, names)) if file.suffix == ".py" else ()
    return hashlib.sha256(text.encode()).hexdigest(), list(modules)


@cache
def _versions() -> list[str]:
    return [version(library) for library in _LIBRARIES]

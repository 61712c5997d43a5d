"""What a step's result depends on among the code, so that an edit reruns it and nothing else."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from lagnet.pipeline.paths import LAYERS, PACKAGE

_MENTION = re.compile(r"(?<!\w)lagnet(?:\.\w+)+|(?:from|import) lagnet\b(?!\.)")
_FROM = re.compile(r"from (lagnet[\w.]*) import (\([^)]*\)|.*)")
_QUOTED = re.compile(r'"(lagnet(?:\.\w+)+)"')  # a package whose modules are imported by name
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
    # A result's convenience methods, such as `plot`, reach later folders but change no result.
    if (layer := _layer(file)) is not None and layer < LAYERS.index("analyses"):
        later = {"", *LAYERS[layer + 1 :]}
        names = {name for name in names if f"{name}.".split(".")[1] not in later}
    modules = [*filter(None, map(module_file, names))]
    for name in _QUOTED.findall(text):
        modules += PACKAGE.parent.joinpath(*name.split(".")).glob("*.py")
    return hashlib.sha256(text.encode()).hexdigest(), modules if file.suffix == ".py" else []


def _layer(file: Path) -> int | None:
    return next((k for k, name in enumerate(LAYERS) if file.is_relative_to(PACKAGE / name)), None)


@cache
def _versions() -> list[str]:
    return [version(library) for library in _LIBRARIES]

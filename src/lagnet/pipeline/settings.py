"""A study's settings: its file, then the command line, checked and completed by the schemas."""

import os
import re
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from functools import cache, reduce
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from lagnet.errors import InputError
from lagnet.pipeline.home import HOME

# Every value is read as text and typed by the schema, so a ticker such as ON or 1E5 stays a ticker.
_TEXT_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS = {"true": True, "yes": True, "false": False, "no": False}
_PARSERS: dict[str, Any] = {
    "null": {"": None, "null": None, "~": None}.__getitem__,
    "boolean": lambda text: _WORDS[text.lower()],
    "integer": int,
    "number": lambda text: float(Fraction(text)),  # which, unlike float, refuses nan and inf
}


@dataclass(frozen=True)
class Study:
    name: str
    settings: dict[str, Any]  # complete, with absolute paths
    given: dict[str, Any]  # those that did not come from a default

    def pick(self, keys: tuple[str, ...]) -> tuple[dict[str, Any], list[str]]:
        """The values of dotted keys and whole sections by last name, and which were given."""
        values: dict[str, Any] = {}
        given = set()
        for key in keys:
            *parents, last = key.split(".")
            section = reduce(dict.__getitem__, parents, self.settings)
            stated = reduce(lambda part, name: part.get(name, {}), parents, self.given)
            if not parents and isinstance(section[last], dict):
                values |= section[last]
                given |= set(stated.get(last, ()))
            else:
                values[last] = section[last]
                given |= {last} & set(stated)
        return values, sorted(given)


@cache
def schema() -> dict[str, Any]:
    """`study.yaml`, with each other schema as the section of its name."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    files = sorted((HOME / "workflow/schemas").glob("*.yaml"))
    parts = {file.stem: yaml.load(file.read_bytes(), loader) for file in files}
    top = parts.pop("study")
    return top | {"properties": top["properties"] | parts}


def load_study(overrides: dict[str, Any], origin: Path) -> Study:
    """Resolve `--config` values. Relative paths count from `origin`, where the user stands."""
    overrides = dict(overrides)
    own_data = overrides.get("prices") or overrides.get("returns")
    choice = str(overrides.pop("study", "custom" if own_data else "demo"))
    file = _study_file(choice, origin)
    if not re.fullmatch(r"\w[\w.-]*", file.stem) or file.stem == "reference":
        raise InputError(
            f"A study takes its file's name, and {file.stem!r} cannot name a folder of results. "
            "Use letters, digits, dots, dashes and underscores, and not 'reference'."
        )
    if own_data and file.parent == HOME / "config" and file.stem != "custom":
        raise InputError(
            f"The study {choice} has data of its own: leave out --study, or give a file."
        )
    given = _typed(_merge(_read(file, origin), overrides), schema(), "", origin)
    settings = _merge(_typed(_defaults(schema()), schema(), "", origin), given)
    error = jsonschema.exceptions.best_match(
        jsonschema.Draft202012Validator(schema()).iter_errors(settings)
    )
    if error:
        raise InputError(f"Setting {'.'.join(map(str, error.absolute_path))}: {error.message}.")
    if settings["prices"] and settings["returns"]:
        raise InputError("Give either prices or returns, not both.")
    return Study(file.stem, settings, given)


def _study_file(choice: str, origin: Path) -> Path:
    shipped = {file.stem: file for file in sorted((HOME / "config").glob("*.yaml"))}
    file = shipped.get(choice, origin / Path(choice).expanduser())
    if not file.is_file():
        raise InputError(f"Unknown study {choice!r}: give one of {', '.join(shipped)}, or a file.")
    return file


def _read(file: Path, origin: Path, chain: tuple[Path, ...] = ()) -> dict[str, Any]:
    try:
        study = yaml.load(file.read_bytes(), _TEXT_LOADER) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{file} is not valid YAML: {error}") from None
    if not isinstance(study, dict):
        raise InputError(f"{file} must hold settings, one `key: value` a line.")
    if file in chain:
        raise InputError(f"{file} extends itself.")
    base = study.pop("extends", None)
    inherited = _read(_study_file(str(base), origin), origin, (*chain, file)) if base else {}
    return _merge(inherited, study)


def _merge(base: Any, new: Any) -> Any:
    if isinstance(base, dict) and isinstance(new, dict):
        return base | {key: _merge(base.get(key), value) for key, value in new.items()}
    return new


def _defaults(part: dict[str, Any]) -> Any:
    if "default" in part:
        return part["default"]
    return {key: _defaults(inner) for key, inner in part["properties"].items()}


def _typed(value: Any, part: dict[str, Any], key: str, origin: Path) -> Any:
    """Give text the type that the schema asks for, and refuse keys that it does not know."""
    kinds = part.get("type", [])
    if isinstance(value, list):
        return [_typed(item, part.get("items", {}), key, origin) for item in value]
    if isinstance(value, dict):
        known, typed = part.get("properties"), {}
        for name, inner in value.items():
            if known and name not in known:
                near = "".join(
                    f" Did you mean {key}{k}?" for k in get_close_matches(name, known, 1)
                )
                raise InputError(f"Unknown setting {key}{name}.{near}")
            rule = known[name] if known else part.get("additionalProperties", {})
            typed[name] = _typed(inner, rule, f"{key}{name}.", origin)
        return typed
    if value is None:
        return None
    for kind, parse in _PARSERS.items():
        try:
            if kind in kinds:
                return parse(str(value))
        except (KeyError, ValueError, ArithmeticError):
            continue
    if part.get("format") == "path":
        return os.path.normpath(origin / Path(str(value)).expanduser())
    return {} if kinds == "object" and value == "" else str(value)

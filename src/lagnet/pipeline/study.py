"""A study's settings: its file, then the command line, checked against the stages' models."""

import json
import os
import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import yaml
from pydantic import ValidationError

from lagnet.analyses.settings import General, Section
from lagnet.errors import InputError, listing
from lagnet.pipeline.paths import HOME, PACKAGE

S = TypeVar("S", bound=Section)
_TEXT_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True)
class Study:
    name: str
    sections: dict[str, Section]  # by key, complete and with absolute paths

    def __getitem__(self, kind: type[S]) -> S:
        return cast(S, self.sections[kind.key])

    def as_file(self, stated_only: bool = False) -> dict[str, Any]:
        """The settings as a study file would hold them."""
        parts = {
            key: section.model_dump(exclude_unset=stated_only)
            for key, section in self.sections.items()
        }
        return parts.pop(General.key) | parts


@cache
def section_models() -> dict[str, type[Section]]:
    """The top level's model, and those in every stage's `settings.py`, by key."""
    for file in PACKAGE.glob("analyses/*/settings.py"):
        import_module(f"lagnet.analyses.{file.parent.name}.settings")
    models = sorted(Section.__subclasses__(), key=lambda model: (model is not General, model.key))
    return {model.key: model for model in models}


def optional_stages() -> list[str]:
    return sorted(file.stem for file in HOME.glob("workflow/rules/optional/*.smk"))


def shipped_studies() -> dict[str, Path]:
    return {file.stem: file for file in sorted(HOME.glob("config/*.yaml"))}


def command_line(folder: Path) -> tuple[dict[str, Any], Path]:
    """The settings among the flags of `lagnet run`, and where relative paths count from."""
    options = json.loads(os.environ.get("LAGNET_OPTIONS", "{}"))
    return options.get("config", {}), Path(options.get("origin", folder))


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
    given, models = _merge(_read(file, origin), overrides), section_models()
    parts = {key: given.pop(key, None) or {} for key in models if key != General.key}
    parts = {General.key: given} | parts
    study = Study(file.stem, {key: _checked(models[key], parts[key], origin) for key in models})
    if unknown := set(study[General].leave_out) - set(optional_stages()):
        raise InputError(
            f"Setting leave_out: {listing(sorted(unknown))} is not one of the optional stages, "
            f"which are {listing(optional_stages())}."
        )
    return study


def _checked(model: type[Section], values: Any, origin: Path) -> Section:
    try:
        return model.model_validate(values, context=origin)
    except ValidationError as invalid:
        error, prefix = invalid.errors()[-1], [] if model is General else [model.key]
    place = [str(part) for part in error["loc"] if "[" not in str(part)]  # not a union's member
    name = ".".join([*prefix, *place])
    if error["type"] == "extra_forbidden":
        known = [*model.model_fields, *(section_models() if model is General else [])]
        near = (".".join([*prefix, key]) for key in get_close_matches(place[-1], known, 1))
        raise InputError(f"Unknown setting {name}.{''.join(f' Did you mean {k}?' for k in near)}")
    problem = error["msg"].removeprefix("Value error, ").rstrip(".")
    if not place and error["type"] == "value_error":
        raise InputError(f"{problem}.")
    raise InputError(f"Setting {name}: {error['input']!r} cannot be used. {problem}.")


def _study_file(choice: str, origin: Path) -> Path:
    shipped = shipped_studies()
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

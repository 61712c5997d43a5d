"""Writes the tables of configuration.md and the JSON schema from the settings: `make docs`."""

import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lagnet.analyses.settings import General, Section
from lagnet.pipeline.paths import HOME
from lagnet.pipeline.study import optional_stages, section_models

PAGE, SCHEMA = HOME / "docs/configuration.md", HOME / "workflow/schemas/study.json"
MARK = "<!-- `make docs` writes the rest from the settings' classes. -->\n"


def schema() -> dict[str, Any]:
    """For editors, which can then complete and check a study file."""
    parts = {key: model.model_json_schema() for key, model in section_models().items()}
    top = parts.pop(General.key)
    top["properties"]["leave_out"]["items"]["enum"] = optional_stages()
    extends = {"type": "string", "description": "A shipped study, or another study file."}
    top["properties"] |= {"extends": extends} | parts
    return top


def table(model: type[Section], rules: dict[str, Any]) -> Iterator[str]:
    title = "Top level" if model is General else f"`{model.key}`"
    yield f"\n### {title}\n\n{' '.join(inspect.cleandoc(model.__doc__ or '').split())}\n\n"
    twins = (m for m in section_models().values() if [*m.model_fields] == [*model.model_fields])
    if (first := next(twins)) is not model:
        yield f"Its settings are those of `{first.key}`.\n"
        return
    yield "| Setting | Default | Meaning |\n|---|---|---|\n"
    for name in model.model_fields:
        rule = rules[name]
        choices = rule.get("enum") or rule.get("items", {}).get("enum") or []
        listed = f" Choices: {', '.join(f'`{c}`' for c in choices)}." if choices else ""
        default = json.dumps(rule.get("default")).replace('"', "")
        meaning = rule["description"].replace("|", r"\|")
        yield f"| `{name}` | `{default}` | {meaning}{listed} |\n"


def generated() -> dict[Path, str]:
    study, page = schema(), PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK
    for key, model in section_models().items():
        page += "".join(table(model, study["properties"].get(key, study)["properties"]))
    return {PAGE: page, SCHEMA: json.dumps(study, indent=1) + "\n"}


if __name__ == "__main__":
    for path, text in generated().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")

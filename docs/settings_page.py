"""Rewrites the tables at the end of configuration.md from the schemas: `make docs`."""

import json
from collections.abc import Iterator
from pathlib import Path

from lagnet.pipeline.settings import schema

PAGE = Path(__file__).with_name("configuration.md")
MARK = "<!-- `make docs` writes the rest from workflow/schemas. -->\n"


def section(title: str, part: dict) -> Iterator[str]:
    yield f"\n### {title}\n\n{part['description']}\n\n"
    yield "| Setting | Default | Meaning |\n|---|---|---|\n"
    inner = {key: rule for key, rule in part["properties"].items() if "default" not in rule}
    for key, rule in part["properties"].items():
        if key not in inner:
            choices = rule.get("enum") or rule.get("items", {}).get("enum") or []
            listed = f" Choices: {', '.join(f'`{c}`' for c in choices if c)}." if choices else ""
            default = json.dumps(rule["default"]).replace('"', "")
            meaning = " ".join(rule["description"].split()).replace("|", r"\|")
            yield f"| `{key}` | `{default}` | {meaning}{listed} |\n"
    for key, rule in inner.items():
        yield from section(f"`{key}`", rule)


def page() -> str:
    prose = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return prose + MARK + "".join(section("Top level", schema()))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

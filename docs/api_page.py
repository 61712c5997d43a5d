"""Writes api.md from the docstrings of the names in `lagnet.__all__`: `make docs`."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import lagnet

PAGE = Path(__file__).with_name("api.md")
LISTS = "Parameters", "Attributes", "Returns", "Raises"  # numpydoc's sections of named items
INTRODUCTION = """# The library's functions and results

<!-- `make docs` writes this page from the docstrings. -->

Every result has `summary()`, which gives its main table with notes, and `plot()`, which gives a
matplotlib figure. In a notebook it shows its summary by itself. The [tutorial](tutorial.py) puts
the main functions together.
"""


def sections(thing: Any) -> dict[str, str]:
    """A numpydoc docstring's parts by heading. The opening text has the empty heading."""
    parts = ["", *re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(thing) or "", flags=re.M)]
    return {head: text.strip() for head, text in zip(parts[::2], parts[1::2], strict=True)}


def signature(function: Any) -> str:
    """The arguments and their defaults, without types or `self`."""
    given = inspect.signature(function).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in given if p.name != "self"]
    return str(inspect.Signature(plain))


def items(text: str) -> Iterator[str]:
    for item in re.split(r"\n(?=\S)", text):
        head, _, meaning = item.partition("\n")
        name, _, kind = head.partition(" : ")
        yield f"- `{name}`" + f" ({kind})" * bool(kind) + f": {one_line(meaning)}" * bool(meaning)


def members(kind: type) -> Iterator[str]:
    """The public methods and properties that the class defines, and its docstring does not list."""
    heads = re.findall(r"^\w[\w, ]*", sections(kind).get("Attributes", ""), re.M)
    bare, listed = [], {name.strip() for head in heads for name in head.split(",")}
    for name, member in vars(kind).items():
        called = inspect.isfunction(member)
        if name.startswith("_") or name in listed:
            continue
        if not (called or isinstance(member, property | cached_property)):
            continue
        label = f"`{name}{signature(member) if called else ''}`"
        if member.__doc__:
            yield f"- {label}: {one_line(sections(member)[''])}"
        else:
            bare.append(label)
    if bare:
        yield f"- Also {', '.join(bare)}."


def entry(name: str) -> Iterator[str]:
    thing = getattr(lagnet, name)
    yield f"### {name}"
    if not inspect.isclass(thing):
        call = f"lagnet.{name}{signature(thing)}"
        yield f"```text\n{textwrap.fill(call, 96, subsequent_indent='    ')}\n```"
    parts = sections(thing)
    examples = parts.pop("Examples", "")
    for heading, text in parts.items():
        body = "\n".join(items(text)) if heading in LISTS else text
        yield f"**{heading}**\n\n{body}" if heading else body
    if inspect.isclass(thing) and (listed := "\n".join(members(thing))):
        yield f"**Methods and properties**\n\n{listed}"
    if examples and not inspect.isclass(thing):  # a result's repeats that of its function
        yield f"```pycon\n{examples}\n```"


def one_line(text: str) -> str:
    return " ".join(text.split())


def generated() -> dict[Path, str]:
    names = [name for name in lagnet.__all__ if callable(getattr(lagnet, name))]
    groups = {
        "Functions": [name for name in names if name.islower()],
        "Results and errors": [name for name in names if not name.islower()],
    }
    blocks = [INTRODUCTION.strip()]
    for title, group in groups.items():
        blocks += [f"## {title}", ", ".join(f"[{name}](#{name.lower()})" for name in group)]
        blocks += [block for name in group for block in entry(name)]
    return {PAGE: "\n\n".join(blocks) + "\n"}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")

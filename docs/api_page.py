"""Writes api.md from the docstrings of the names in `lagnet.__all__`: `make docs`."""

import inspect
import re
import textwrap
from collections.abc import Container, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import lagnet
from lagnet.pipeline.study import section_models

PAGE = Path(__file__).with_name("api.md")
GUIDES = {  # the page on which each function has a worked example
    "reading.md": ["read_prices"],
    "own-data.md": ["log_returns", "screen"],
    "methods/audit.md": ["network"],
    "methods/connectedness.md": ["connectedness", "log_volatility"],
    "methods/leaders.md": ["fit_forecast", "horizons", "market_delay"],
    "methods/residuals.md": ["residualise"],
    "methods/search.md": ["fit_var", "search_var", "select_order"],
    "methods/svar.md": ["fit_svar"],
    "methods/trawl.md": ["fit_trawl"],
}
SETTINGS = {"read_prices": "read", "screen": "screen"}  # the section that shares their arguments
PLAIN = "bool", "int", "float", "str"  # types that a default or the meaning shows
COMMON = "`summary()`", "`plot()`"  # which the introduction describes
INTRODUCTION = """# The library's functions and results

<!-- `make docs` writes this page from the docstrings. -->

The functions take pandas or polars tables and arrays, with a time index or an integer one. A
missing value or a missing row is a gap, and no lag reaches across it. Every result has `summary()`,
which gives its main table with notes, and `plot()`, which gives a matplotlib figure. `help` shows a
short example of each function, and the [tutorial](tutorial.py) puts the main ones together.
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


def items(text: str, without: Container[str] = ()) -> Iterator[str]:
    """A numpydoc section of named items as a list."""
    for item in re.split(r"\n(?=\S)", text):
        head, _, meaning = item.partition("\n")
        name, _, kind = head.partition(" : ")
        if name.split(",")[0] not in without:
            kind = kind.removesuffix(", optional")  # the signature shows that
            typed = f"`{name}` ({kind})" if kind and kind not in PLAIN else f"`{name}`"
            yield f"- {typed}: {one_line(meaning)}" if meaning else f"- {typed}"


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
        if label in COMMON:
            continue
        if member.__doc__:
            yield f"- {label}: {one_line(sections(member)[''])}"
        else:
            bare.append(label)
    if bare:
        yield f"- Also {', '.join(bare)}."


def function_entry(name: str) -> Iterator[str]:
    parts = sections(getattr(lagnet, name))
    call = f"lagnet.{name}{signature(getattr(lagnet, name))}"
    yield f"```text\n{textwrap.fill(call, 96, subsequent_indent='    ')}\n```"
    guide = next(page for page, names in GUIDES.items() if name in names)
    yield f"{parts['']} See [the example]({guide})."
    if key := SETTINGS.get(name):
        listed = [*items(parts["Parameters"], section_models()[key].model_fields)]
        listed.append(f"- The others are [the settings of `{key}`](configuration.md#{key}).")
    else:
        listed = [*items(parts["Parameters"])]
    yield "\n".join(listed)
    kind, _, meaning = parts["Returns"].partition("\n")
    shown = link(kind) if kind in lagnet.__all__ else kind
    article = "an" if kind[0] in "AEIOU" else "a"
    yield f"It returns {article} {shown}. {one_line(meaning)}".strip()
    if "References" in parts:
        yield f"Sources: {one_line(parts['References'])}"


def result_entry(name: str) -> Iterator[str]:
    kind = getattr(lagnet, name)
    parts = sections(kind)
    yield parts[""]
    attributes = items(parts["Attributes"]) if "Attributes" in parts else []
    if listed := "\n".join([*attributes, *members(kind)]):
        yield listed


def link(name: str) -> str:
    """To a name's entry. A result that is called like a function has the second such anchor."""
    second = not name.islower() and name.lower() in lagnet.__all__
    return f"[{name}](#{name.lower()}{'-1' if second else ''})"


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
        blocks += [f"## {title}", ", ".join(map(link, group))]
        for name in group:
            entry = function_entry if name.islower() else result_entry
            blocks += [f"### {name}", *entry(name)]
    return {PAGE: "\n\n".join(blocks) + "\n"}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")

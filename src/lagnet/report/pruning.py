"""The shipped documents serve every study, so what has nothing to say is taken out of them."""

import re

from lagnet.report.latex import counted
from lagnet.report.quoting import MISSING

_BETWEEN = re.compile(r"((?<=[.?])\s+(?=[A-Z\\\x03$\d])|\n\s*\n)")  # sentences
_HEADING = re.compile(r"\\(?:paragraph|(?:sub)?section\*?)\{[^}]*\}(?:\\label\{[^}]*\})?\s*")
_FLOAT = re.compile(r"(\\begin\{(?:figure|table)\}.*?\\end\{(?:figure|table)\})")
_STRUCTURE = re.compile(
    rf"((?:{_HEADING.pattern}|\\(?:begin|end)\{{(?:abstract|itemize)\}}|\\item ))"
)


def pruned(body: str) -> str:
    """Drop each bracket and sentence that needs an undefined value or an absent label."""
    labels = set(re.findall(r"\\label\{([^}]*)\}", body))
    body = re.sub(r"\\ref\{([^}]*)\}", lambda m: m[0] if m[1] in labels else MISSING, body)
    body = re.sub(rf"\s*\([^()]*{MISSING}[^()]*\)", "", body)
    pieces = (piece for part in _FLOAT.split(body) for piece in _STRUCTURE.split(part))
    body = "".join(map(_whole_sentences, pieces))
    body = re.sub(
        r"\\paragraph\{[^}]*\}\s*(?=\\(?:paragraph|section|begin\{(?:fig|tab)))", "", body
    )
    return re.sub(r"\n\s*\n\s*", "\n\n", re.sub(r"\\item\s*(?=\\item|\\end)", "", body))


def _whole_sentences(text: str) -> str:
    parts, kept = [*_BETWEEN.split(text), ""], []
    for sentence, space in zip(parts[::2], parts[1::2], strict=True):
        ends_paragraph = space.count("\n") > 1
        kept.append(space * ends_paragraph if MISSING in sentence else sentence + space)
    return "".join(kept)


def closing_list(omissions: list[tuple[str, str]]) -> str:
    """A section that says what was left out and why, with each reason once."""
    by_reason: dict[str, list[str]] = {}
    for what, why in omissions:
        by_reason.setdefault(why.replace(MISSING, "").strip(), []).append(what)
    items = []
    for why, things in by_reason.items():
        names = [thing for thing in dict.fromkeys(things) if thing != "figure"]
        if figures := things.count("figure"):
            names.append(counted(figures, "figure", "figures"))
        phrase = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        items.append(rf"\item \emph{{{phrase[0].upper()}{phrase[1:]}.}} {why}")
    lines = r"\section*{What was left out}", r"\begin{itemize}", *items, r"\end{itemize}"
    return "\n".join(lines) if items else ""

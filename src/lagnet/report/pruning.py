"""The shipped documents serve every study, so what has nothing to say is taken out of them."""

import re

from lagnet.report.latex import counted
from lagnet.report.quoting import MISSING

_SENTENCE = re.compile(r"(?<=[.?])(\s+)(?=[A-Z\\\x03$]|\d)|(\n\s*\n)")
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
    sentences = (sentence or "" for piece in pieces for sentence in _SENTENCE.split(piece))
    body = "".join(sentence for sentence in sentences if MISSING not in sentence)
    body = re.sub(
        r"\\paragraph\{[^}]*\}\s*(?=\\(?:paragraph|section|begin\{(?:fig|tab)))", "", body
    )
    return re.sub(r"\n\s*\n\s*", "\n\n", re.sub(r"\\item\s*(?=\\item|\\end)", "", body))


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

"""Findings as LaTeX: number macros and tables. Text is always escaped."""

import re
import unicodedata
from typing import Any

_WORDS = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "`": "asciigrave"}
_WORDS |= {"<": "less", ">": "greater", '"': "quotedbl"}
_MATHS = {"×": r"\times", "≤": r"\leq", "≥": r"\geq", "→": r"\to", "±": r"\pm", "λ": r"\lambda"}
_MATHS |= {c: "\\" + unicodedata.name(c).split()[-1].lower() for c in "αβγδθκμνπρστφχ"}
_SYMBOLS = {
    **{char: "\\" + char for char in "&%$#_{}"},
    **{char: rf"\text{word}{{}}" for char, word in _WORDS.items()},
    **{char: rf"\({maths}\)" for char, maths in (_MATHS | {"²": "{}^2", "−": "-"}).items()},
    **{char: f"{{{char}}}" for char in "[]*"},  # which a row's end would take as its own
    **{"–": "–", "\n": " ", "\t": " "},
}
_DIGITS = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"]


def escape(text: str) -> str:
    """Text that prints as typed. A character that plain TeX fonts lack prints as its code point."""
    text = "".join(
        _SYMBOLS.get(char)
        or (char if " " <= char <= "~" or "À" <= char <= "ÿ" else f"(U+{ord(char):04X})")
        for char in text
    )
    return re.sub(r"([-,'])(?=\1)", r"\1{}", text)


def printed(value: Any, decimals: int | None = None) -> str:
    """A value as the paper prints it: to about three digits, unless `decimals` is given."""
    if value is None:
        return "undefined"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return escape(value)
    size = abs(value)
    if decimals is None and (0 < size < 1e-3 or size >= 1e9):
        mantissa, power = f"{value:.1e}".split("e")
        return rf"${mantissa}\times 10^{{{int(power)}}}$"
    if decimals is None:
        whole = size == int(size)
        decimals = 0 if whole else sum(size < limit for limit in (1000, 100, 1, 0.01))
    return f"{value:z,.{decimals}f}".replace("-", "$-$")


def macros(stage: str, findings: dict[str, Any]) -> str:
    r"""`\stageKeyName` for each number, and `\whenStageKeyName{if so}{if not}` for each truth.

    Keys that end in `_share` or `_rate` print as percentages.
    """
    status = {"done": findings["status"] == "done", "reason": findings.get("reason", "")}
    lines = []
    for key, value in (status | findings.get("numbers", {})).items():
        name = re.sub(r"\d", lambda d: _DIGITS[int(d[0])], key.title()).replace("_", "")
        if isinstance(value, bool):
            lines.append(rf"\newcommand{{\when{stage.title()}{name}}}[2]{{#{2 - value}}}")
            continue
        if key.endswith(("_share", "_rate")) and value is not None:
            text = (
                printed(100 * value, 2 if 0 < abs(value) < 0.02 else 1).removesuffix(".0") + r"\%"
            )
        else:
            text = printed(value)
        lines.append(rf"\newcommand{{\{stage}{name}}}{{{text}}}")
    return "\n".join(lines) + "\n"


def tabular(table: dict[str, Any]) -> str:
    """A table as `Findings` stores it. A heading may be broken over lines by newlines."""
    columns, rows, layout = table["columns"], table["rows"], table["layout"]
    kinds = ""
    for k, name in enumerate(columns):
        if name in layout["widths"]:
            kinds += rf">{{\raggedright{{}}}}p{{{layout['widths'][name]}\linewidth}}"
        else:
            kinds += "l" if all(isinstance(row[k], str | bool) for row in rows) else "r"
    headings = [name.split("\n") for name in columns]
    depth = max(map(len, headings))
    head = zip(*([""] * (depth - len(h)) + [*map(escape, h)] for h in headings), strict=True)
    body = [
        [
            printed(cell, layout["decimals"].get(name))
            for cell, name in zip(row, columns, strict=True)
        ]
        for row in rows[: layout["most_rows"]]
    ]
    hidden = len(rows) - len(body)
    if hidden or not rows:
        note = f"and {hidden:,} more in the CSV file" if hidden else "none"
        body.append([rf"\multicolumn{{{len(columns)}}}{{l}}{{\emph{{{note}}}}}"])
    top, rest = (
        "\n".join(" & ".join(row) + r" \tabularnewline" for row in part) for part in (head, body)
    )
    parts = rf"\begin{{tabular}}{{{kinds}}}", r"\toprule", top, r"\midrule", rest, r"\bottomrule"
    return "\n".join([*parts, r"\end{tabular}", ""])

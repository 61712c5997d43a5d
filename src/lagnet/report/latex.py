"""Findings as LaTeX, printed as a journal would print them. Text is always escaped."""

import re
import unicodedata
from datetime import date
from typing import Any

from lagnet.report.nouns import Noun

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
_LETTERS = {*map(chr, range(0xC0, 0x17F)), *"—‘’“”£"} - {*"ĦħĸĿŀŉŦŧ"}  # those that pdflatex has
_COUNTS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def escape(text: str) -> str:
    """Text that prints as typed. A character that plain TeX fonts lack prints as its code point."""
    text = "".join(
        _SYMBOLS.get(char)
        or (char if " " <= char <= "~" or char in _LETTERS else f"(U+{ord(char):04X})")
        for char in unicodedata.normalize("NFC", text)
    )
    return re.sub(r"([-,'])(?=\1)", r"\1{}", text)


def printed(value: Any, decimals: int | None = None) -> str:
    """A value as the paper prints it: to about three digits, unless `decimals` is given."""
    if value is None:
        return "--"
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
        decimals = 0 if whole else sum(size < limit for limit in (100, 10, 1, 0.01))
    return f"{value:z,.{decimals}f}".replace("-", "$-$")


def quoted(name: str, value: Any, decimals: int | None = None) -> str:
    """A value in prose. Names that end in `_share` or `_rate` print as percentages."""
    if isinstance(value, str) and re.fullmatch(r"\d{4}-(0\d|1[012])-[0-3]\d", value):
        day = date.fromisoformat(value)
        return f"{day.day}~{day:%B %Y}"
    if isinstance(value, int | float) and name.endswith(("_share", "_rate")):
        size = 100 * abs(value)
        usual = 2 if 0 < size < 2 else 1 if size < 10 or 99 < size < 100 else 0
        text = printed(100 * value, usual if decimals is None else decimals)
        return (re.sub(r"\.0+$", "", text) if decimals is None else text) + r"\%"
    if isinstance(value, float) and decimals is None and 0.1 <= abs(value) < 0.995:
        decimals = 2
    return printed(value, decimals)


def p_value(p: float) -> str:
    return "$p < 0.001$" if p < 0.001 else f"$p = {p:.{3 if p < 0.1 else 2}f}$"


def counted(count: float, one: str, many: str, capital: bool = False) -> str:
    """Such as "no edges", "one edge" and "25 edges". With no noun, zero is "none"."""
    if not (count or many):
        return "None" if capital else "none"
    number = _COUNTS[int(count)] if count in range(10) else printed(count)
    return f"{number.capitalize() if capital else number} {one if count == 1 else many}".strip()


def _reworded(cell: Any, noun: Noun) -> Any:
    return noun.reword(cell, has_names=True) if isinstance(cell, str) else cell


def tabular(table: dict[str, Any], noun: Noun) -> str:
    """A table as `Findings` stores it. A heading may be broken over lines by newlines."""
    columns, layout = table["columns"], table["layout"]
    rows = [
        [_reworded(cell, noun) for cell in row]
        for row in table["rows"]
        if any(cell is not None for cell in row[1:] or row)
    ]
    kinds = ""
    for k, name in enumerate(columns):
        if name in layout["widths"]:
            kinds += rf">{{\raggedright{{}}}}p{{{layout['widths'][name]}\linewidth}}"
        else:
            kinds += "l" if all(isinstance(row[k], str | bool | None) for row in rows) else "r"
    headings = [noun.reword(name).split("\n") for name in columns]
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
    if hidden:
        note = f"and {hidden:,} more in the CSV file"
        body.append([rf"\multicolumn{{{len(columns)}}}{{l}}{{\emph{{{note}}}}}"])
    top, rest = (
        "\n".join(" & ".join(row) + r" \tabularnewline" for row in part) for part in (head, body)
    )
    parts = rf"\begin{{tabular}}{{{kinds}}}", r"\toprule", top, r"\midrule", rest, r"\bottomrule"
    return "\n".join([*parts, r"\end{tabular}", ""])

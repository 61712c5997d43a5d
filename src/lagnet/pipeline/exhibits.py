"""A stage's figures and tables as files, with their captions."""

import csv
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lagnet.errors import LeftOut
from lagnet.io.formulas import inert
from lagnet.report.latex import tabular
from lagnet.report.nouns import Noun


def write_table(table: dict[str, Any] | None, sheet: Path, tex: Path, noun: Noun) -> str | None:
    """Write it whole as CSV and as printed, and return its caption if it has rows to show."""
    with sheet.open("w", newline="", encoding="utf-8") as file:
        headings = [name.replace("\n", " ") for name in table["columns"]] if table else ["Left out"]
        csv.writer(file).writerows(
            map(inert, row) for row in [headings, *(table["rows"] if table else [])]
        )
    tex.write_text(tabular(table, noun) if table else "Left out.\n", encoding="utf-8")
    return table["layout"]["caption"] if table and table["rows"] else None


def write_figure(
    draw: Callable[[], Any], pdf: Path, png: Path, simulated: bool, noun: Noun
) -> str | LeftOut:
    """Return the figure's caption. If it is left out, its files say why."""
    from matplotlib.text import Text

    from lagnet.report import style

    with style.applied():
        try:
            figure, caption = draw()
        except LeftOut as reason:
            figure, caption = style.blank(f"Left out. {reason}"), reason
        for label in figure.findobj(Text) if noun != Noun() else ():
            if "oin" in (text := label.get_text()):
                label.set_text(noun.reword(text, has_names=not text.startswith("Coin")))
        style.save_figure(figure, pdf, png, simulated)
    return caption


def write_report_caption(path: Path, caption: str | None) -> None:
    """For `snakemake --report`, which reads a caption as a template of reStructuredText."""
    text = "".join(
        f"\\{char}" if char in "\\*`|_:{}#<" else char for char in caption or "Left out."
    )
    path.write_text(f"\\ {text}\n", encoding="utf-8")

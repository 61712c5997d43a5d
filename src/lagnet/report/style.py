"""The one plot style: the page's width, 8-point type and Okabe and Ito's colour-blind-safe colours.

Text is never parsed as mathematics, so tickers print as typed. Write symbols in Unicode.
"""

import re
import textwrap
from collections.abc import Callable
from contextlib import AbstractContextManager
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib import ticker
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.style import context

WIDTH = 6.5  # inches: the manuscript's text width, so figures are never scaled
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#222222", "#8C8C8C"
COLOURS = [BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BLACK, GREY]
SEQUENTIAL, DIVERGING = "viridis", "RdBu_r"
DASHES = ["-", "--", "-.", ":"]
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

SETTINGS: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=COLOURS),
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "figure.labelsize": 8,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3,
    "image.cmap": SEQUENTIAL,
    "date.converter": "concise",
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
}


class InlineFigure(Figure):
    """A notebook shows it although pyplot does not know of it."""

    def _repr_png_(self) -> bytes:
        with applied():
            self.savefig(picture := BytesIO(), format="png", dpi=130)
        return picture.getvalue()


class Drawing(NamedTuple):
    figure: Figure
    caption: str  # plain text


def applied() -> AbstractContextManager:
    """The style for the length of a `with` block. The user's own settings are then restored."""
    return context(["default", SETTINGS])


def styled(draw: Callable[..., Drawing], *arguments: Any, **options: Any) -> Figure:
    """A drawing's figure, for a result's `plot`."""
    with applied():
        figure = draw(*arguments, **options).figure
        label_logs_plainly(figure)
        figure.draw_without_rendering()  # ticks take their style when they are first drawn
    return figure


def panels(
    rows: int = 1, columns: int = 1, height: float = 2.3, **options: Any
) -> tuple[Figure, Any]:
    """A figure of the page's width and `height` inches, and its axes as `subplots` gives them."""
    figure = InlineFigure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def shared_legend(figure: Figure, columns: int = 4) -> None:
    """One legend below all panels, with each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


def short(name: object, most: int = 14) -> str:
    """A name cut to fit a label. East Asian script, which the font lacks, becomes code points."""
    text = re.sub("[\u2e80-\uffff]", lambda char: f"({ord(char[0]):X})", str(name))
    return text if len(text) <= most else f"{text[: most - 1]}…"


def blank(text: str) -> Figure:
    """A figure that says why it is empty."""
    figure, axes = panels(height=0.9)
    axes.set_axis_off()
    axes.text(0.5, 0.5, textwrap.fill(text, 100), ha="center", va="center", color=GREY)
    return figure


def save_figure(figure: Figure, pdf: Path, png: Path, simulated: bool) -> None:
    """Write both files, with no date in them, marked if the study's market is simulated."""
    for mesh in figure.findobj(QuadMesh):
        mesh.set_rasterized(True)  # PDF viewers draw seams between its cells
    label_logs_plainly(figure)
    if simulated:
        figure.suptitle("Simulated data", x=0.995, ha="right", size=7, color=RED)
    if engine := figure.get_layout_engine():  # once, where `savefig` would draw each file twice
        figure.set_dpi(SETTINGS["savefig.dpi"])
        engine.execute(figure)
        figure.set_layout_engine(None)
    figure.savefig(png, metadata={"Software": None})
    drawn = BytesIO()  # matplotlib's own writing hides a full disk behind another error
    unstamped = {"CreationDate": None, "Creator": None, "Producer": None}
    figure.savefig(drawn, format="pdf", metadata=unstamped)
    pdf.write_bytes(drawn.getvalue())


def label_logs_plainly(figure: Figure) -> None:
    """The default labels of a logarithmic axis are mathematics, which this style does not parse."""
    for axes in figure.axes:
        for axis in axes.xaxis, axes.yaxis:
            if isinstance(axis.get_major_formatter(), ticker.LogFormatter):
                _plain_log_ticks(axis)


def _plain_log_ticks(axis: Any) -> None:
    low, high = sorted(axis.get_view_interval())

    def label(value: float, _: int) -> str:
        if low > 5e-4 and high < 2e4:
            return f"{value:,g}"
        digit, power = f"{value:.0e}".split("e")
        return f"{digit}×10".removeprefix("1×") + str(int(power)).translate(_RAISED)

    if axis.get_scale() == "log" and high < 30 * low:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(label)
    axis.set_minor_locator(ticker.NullLocator())

"""A network as named boxes and arrows, with the sign in the colour and the size in the width."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, Patch
from matplotlib.textpath import text_to_path

from lagnet.networks.registry import TITLES
from lagnet.networks.result import Network
from lagnet.report import style
from lagnet.report.plots.network_layout import DENSE, arrange, routes

MOST_EDGES = 1500
PAGE, TALLEST = 72 * style.WIDTH - 8, 520  # points, of the picture without its title and legend
INK, PALE, RIM = "#1F3345", "#F1F4F7", "#9AA7B3"
LEADER: dict[str, Any] = {"facecolor": INK, "edgecolor": INK, "linewidth": 0.5}
FOLLOWER: dict[str, Any] = {"facecolor": PALE, "edgecolor": RIM, "linewidth": 0.5}
FACE = FontProperties(family="DejaVu Sans", style="normal", weight="normal", size=1)
DASHED = (0, (3, 1.2))


@dataclass(frozen=True)
class Picture:
    """Edges laid out in points, with y running down. Arrays are by node unless they say not."""

    edges: pd.DataFrame
    pairs: np.ndarray  # by edge, the source's node and the target's
    names: pd.Index
    labels: list[str]
    fonts: np.ndarray
    sizes: np.ndarray
    centres: np.ndarray

    @property
    def leaders(self) -> np.ndarray:
        """Whether each node leads more than it follows."""
        led, followed = (np.bincount(end, minlength=len(self.names)) for end in self.pairs.T)
        return led > followed

    @property
    def height(self) -> float:
        return float((self.centres + self.sizes / 2)[:, 1].max())


def draw_network(network: Network) -> style.Drawing:
    """The edges between different series. Where a page cannot hold all, the strongest."""
    edges, coins = network.edges(), len(network.names)
    subject = f"The {TITLES[network.method]} network at {network.rule}"
    if edges.empty:
        figure = style.blank(f"No edge was found between the {coins:,} series at {network.rule}.")
        return style.Drawing(figure, f"{subject} has no edge between its {coins:,} coins.")
    picture = _fitted(edges)
    drawn = len(picture.edges)
    count = f"{len(edges):,} edge{'s' * (len(edges) > 1)}"
    count = count if drawn == len(edges) else f"the {drawn:,} most significant of {count}"
    among = f"{count} among {len(picture.names):,} of {coins:,}"

    above, below = 20 + 0.02 * picture.height, 24  # a mark for simulated data goes above
    height = above + picture.height + below
    figure = style.InlineFigure(figsize=(style.WIDTH, height / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-4, PAGE + 4), ylim=(height - above, -above))
    axes.set_axis_off()
    title = f"{among[0].upper()}{among[1:]} series, at {network.rule}"
    axes.text(0, 3 - above, title, va="top", size=7, color="#555555")
    keys = _draw_arrows(axes, picture) | _draw_names(axes, picture)
    spacing = {"columnspacing": 1.3, "handletextpad": 0.5, "handlelength": 1.8, "borderaxespad": 0}
    figure.legend(keys.values(), keys, loc="lower center", ncols=len(keys), **spacing)
    lags = f", summed over {network.lags} lags" * (network.lags > 1)
    return style.Drawing(
        figure,
        f"{subject}: {among} coins. An arrow runs from a coin to one that its past helps to "
        f"predict. Its width shows the size of the coefficient{lags}, and a dashed arrow has a "
        "negative one. A dark coin leads more coins than it follows. Coins with no arrow, and each "
        "coin's effect on itself, are not drawn.",
    )


def _fitted(edges: pd.DataFrame) -> Picture:
    """The largest type, and then the most edges, that fit a page."""
    edges = edges[:MOST_EDGES]
    for font in 7, 6, 5:
        if font == 5 or len(_nodes(edges)[1]) <= {7: 100, 6: 250}[font]:
            picture = lay_out(edges, font, PAGE, TALLEST - 30)
            if picture.height <= TALLEST:
                return picture
    return _fitted(edges[: int(len(edges) * np.clip(TALLEST / picture.height, 0.5, 0.9))])


def _nodes(edges: pd.DataFrame) -> tuple[np.ndarray, pd.Index]:
    codes, names = pd.factorize(pd.concat([edges.source, edges.target]))
    return codes.reshape(2, -1).T, names


def lay_out(
    edges: pd.DataFrame, font: float, width: float, tallest: float, any_script: bool = False
) -> Picture:
    """Give each series in `edges` a box and a place. One that leads many gets larger type.

    Characters that the figures' font lacks become code points, unless `any_script` can be shown.
    """
    pairs, names = _nodes(edges)
    texts = [" ".join(str(name).split()) for name in names]
    labels = _shortened(texts if any_script else [_printable(text, "({:X})") for text in texts])
    led = np.bincount(pairs[:, 0], minlength=len(names))
    fonts = font * (1 + 0.6 * np.clip((led - 5) / max(led.max() - 5, 40), 0, 1))
    sizes = fonts[:, None] * np.array([(_length(label) + 1, 1.6) for label in labels])
    centres = arrange(pairs, sizes, width, tallest)
    return Picture(edges, pairs, names, labels, fonts, sizes, centres)


def _printable(text: str, missing: str) -> str:
    """The text, with each code point that the font lacks put through the format `missing`."""
    font = get_font(findfont(FACE))
    return "".join(c if font.get_char_index(ord(c)) else missing.format(ord(c)) for c in text)


@lru_cache(10_000)
def _length(label: str) -> float:
    """In units of the type's size."""
    return text_to_path.get_text_width_height_descent(_printable(label, "W"), FACE, False)[0]


def _shortened(texts: list[str]) -> list[str]:
    """Long names lose their middles, and any that are then alike are numbered."""
    labels, seen = [], Counter[str]()
    for text in texts:
        label = text if len(text) <= 18 else f"{text[:10]}…{text[-7:]}"
        seen[label] += 1
        labels.append(label if seen[label] == 1 else f"{label} [{seen[label]}]")
    return labels


def stroke_widths(effects: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The widths, in points, for these `sizes` in a picture of `effects`. More get less ink."""
    largest = np.abs(effects).max() or 1
    thinnest = 0.2 if len(effects) > DENSE else 0.45
    thickest = np.clip(10 / np.sqrt(np.abs(effects).sum() / largest + 1), 0.6, 2.2)
    return thinnest + (thickest - thinnest) * np.abs(sizes) / largest


def _draw_arrows(axes: Axes, picture: Picture) -> dict[str, Line2D]:
    """Draw the largest effects last, and return the legend's entries."""
    order = np.argsort(picture.edges.coefficient.abs().to_numpy(), kind="stable")
    effects = picture.edges.coefficient.to_numpy()[order]
    paths = routes(picture.pairs, picture.centres, picture.sizes, 16)[order]
    largest, dense = np.abs(effects).max() or 1, len(effects) > DENSE
    shares, widths = np.abs(effects) / largest, stroke_widths(effects, effects)

    plane = paths @ [1, 1j]
    tips, lengths = plane[:, -1], (2.4 if dense else 3.2) + 1.4 * widths
    backward = np.exp(1j * np.angle(plane[:, -3] - tips)) * lengths
    heads = tips[:, None] + backward[:, None] * np.array([0, 1 + 0.4j, 0.8, 1 - 0.4j])
    shafts = np.where(abs(plane - tips[:, None]) < lengths[:, None], heads[:, 2:3], plane)
    colours = np.where(effects < 0, style.RED, style.BLUE).tolist()
    alpha = 0.35 + 0.65 * np.sqrt(shares) if dense else np.ones(len(shares))
    dashes = [DASHED if effect < 0 else "-" for effect in effects]
    lines, arrowheads = (np.dstack([part.real, part.imag]) for part in (shafts, heads))
    looks: dict[str, Any] = {
        "colors": colours,
        "linewidths": widths,
        "linestyles": dashes,
        "alpha": alpha**1.4,
    }
    axes.add_collection(LineCollection([*lines], **looks))
    axes.add_collection(PolyCollection([*arrowheads], fc=colours, lw=0, alpha=alpha, zorder=2))

    keys = {
        "Positive": Line2D([], [], color=style.BLUE),
        "Negative": Line2D([], [], color=style.RED, ls=DASHED),
    }
    for size in sorted({float(f"{size:.1g}") for size in (np.abs(effects).min(), largest)}):
        width = float(stroke_widths(effects, np.array(size)))
        keys[f"Size {size:g}"] = Line2D([], [], color=style.GREY, lw=width, solid_capstyle="butt")
    return keys


def _draw_names(axes: Axes, picture: Picture) -> dict[str, Patch]:
    """Draw each name in its box, and return the legend's entries."""
    leaders = picture.leaders
    for k, (centre, size) in enumerate(zip(picture.centres, picture.sizes, strict=True)):
        looks, ink = (LEADER, "white") if leaders[k] else (FOLLOWER, INK)
        shape = f"round,pad=0,rounding_size={0.3 * size[1]}"
        axes.add_artist(
            FancyBboxPatch(centre - size / 2, size[0], size[1], shape, **looks, zorder=3)
        )
        font, (x, y) = picture.fonts[k], centre
        axes.text(
            x, y + 0.36 * font, picture.labels[k], size=font, color=ink, ha="center", zorder=4
        )
    return {"Leads more than it follows": Patch(**LEADER), "Others": Patch(**FOLLOWER)}

"""Rolling betas against the market."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from lagnet.errors import LeftOut
from lagnet.report import style
from lagnet.report.style import Drawing

MOST_POINTS = 1500  # of a line


def draw_betas(betas: pd.DataFrame) -> Drawing:
    known = betas.dropna(axis=1, how="all")
    if known.empty:
        raise LeftOut("No asset has a beta. Choose a shorter window.")
    figure, axes = style.panels(height=2.6)
    colours = dict(zip(known, style.COLOURS, strict=False))
    beta_lines(axes, known, colours)
    axes.set_title(f"Betas against the market: {len(colours)} of {betas.shape[1]:,} assets")
    style.shared_legend(figure, 8 if len(colours) < 7 else 4)
    return Drawing(figure, "The rolling betas of the first assets.")


def beta_lines(axes: Axes, betas: pd.DataFrame, colours: Mapping[Any, Any]) -> None:
    """A line for each asset that has a colour, the first on top."""
    thinned = betas.iloc[:: len(betas) // MOST_POINTS + 1]
    if isinstance(thinned.index, pd.PeriodIndex):
        thinned = thinned.to_timestamp()
    for k, (asset, colour) in enumerate(colours.items()):
        label = f" {style.short(asset, 10)}"  # matplotlib hides a label that starts with "_"
        axes.plot(thinned[asset], color=colour, lw=0.8, label=label, zorder=3 - k / 20)
    zone = getattr(betas.index, "tz", None)
    axes.set(xlabel=f"Time ({zone})" if zone else "Time", ylabel="Beta")

"""Impacts and responses. A banded array holds the estimate, then its band's ends."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lagnet.report import style
from lagnet.report.plots.var import extent, name_ticks
from lagnet.report.style import Drawing
from lagnet.var.structural.paths import Paths

MOST_IN_GRID = 6
MOST_WRITTEN = 12  # series whose impacts are written in their cells
MOST_BANDED = 5  # and with their bands


def draw_impact(paths: Paths) -> Drawing:
    figure, axes = style.panels(height=float(np.clip(0.3 * len(paths.names), 2.2, 5)))
    impact_cells(axes, paths)
    figure.colorbar(axes.images[0], label="Impact")
    axes.set_title("Response to a shock of one standard deviation, in the shock's own step")
    return Drawing(figure, "The impact of each shock within its own step.")


def impact_cells(axes: Axes, paths: Paths, scale: float = 1) -> None:
    """The responses at step 0, times `scale`, with values and bands where there is room."""
    values, lower, upper = scale * paths.banded[:, 0]
    width, most = len(values), np.abs(values).max()
    axes.imshow(values, style.DIVERGING, vmin=-most, vmax=most, aspect="auto", extent=extent(width))
    decimals = max(0, 2 - int(np.floor(np.log10(most))))
    banded = paths.lower is not None and width <= MOST_BANDED
    for (i, j), value in np.ndenumerate(values) if width <= MOST_WRITTEN else ():
        text = f"{value:.{decimals}f}" if value else "0"
        if banded and lower[i, j] < upper[i, j]:
            text += f"\n({lower[i, j]:.{decimals}f}, {upper[i, j]:.{decimals}f})"
        elif banded and np.isnan(lower[i, j]):
            text += "\n(withheld)"
        colour = "white" if abs(value) > 0.6 * most else style.BLACK
        text = text.replace("-", "−")
        axes.text(j + 1, i + 1, text, ha="center", va="center", color=colour, size=6)
    axes.set(xlabel="Shock", ylabel="Response")
    name_ticks(axes.xaxis, paths.names)
    name_ticks(axes.yaxis, paths.names)


def draw_paths(paths: Paths, series: Sequence[object], scale: float = 1, skip: int = 0) -> Drawing:
    """A panel for each pair of the first `series`, times `scale`, without `skip` first steps."""
    shown = paths.names.get_indexer(series[:MOST_IN_GRID])
    width, banded = len(shown), scale * paths.banded[:, skip:]
    figure, grid = style.panels(
        width, width, height=0.9 + 0.7 * width, sharex=True, sharey="row", squeeze=False
    )
    for (i, j), axes in np.ndenumerate(grid):
        axes.axhline(0, color=style.GREY, linewidth=0.5)
        band(axes, banded[:, :, shown[i], shown[j]], paths.steps[skip], style.BLUE)
        axes.yaxis.set_major_locator(MaxNLocator(3))
    for name, top, side in zip(paths.names[shown], grid[0], grid[:, 0], strict=True):
        top.set_title(f"{style.short(name, 10)} shock")
        side.set_ylabel(style.short(name, 10))
    figure.supxlabel("Horizon" if paths.steps[0] else "Steps after the shock")
    figure.supylabel(f"{paths.kind} {paths.measure}".capitalize())
    return Drawing(figure, "The series in each row, after a shock to the series in each column.")


def band(axes: Axes, banded: np.ndarray, first: int, colour: str, label: str = "") -> None:
    """One path from the step `first`, with its band shaded."""
    steps = first + np.arange(banded.shape[1])
    axes.fill_between(steps, *banded[1:], color=colour, alpha=0.25, linewidth=0)
    given = np.pad(np.isfinite(banded[1]), 1)
    alone = given[1:-1] & ~given[:-2] & ~given[2:]  # shading needs two steps in a row
    if alone.any():
        axes.vlines(steps[alone], *banded[1:, alone], color=colour, alpha=0.25, linewidth=3)
    axes.plot(steps, banded[0], "-" if len(steps) > 1 else "o", color=colour, label=label)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))

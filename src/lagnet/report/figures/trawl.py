"""The trawl stage's figures, from `lagnet.trawl.summary.pictures`."""

from typing import Any

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from lagnet.report import style


def _names(data: dict[str, Any]) -> list[str]:
    return [style.short(name, 22) for name in data["names"]]


def trawl_series(data: dict[str, Any]) -> Figure:
    figure, (left, right) = style.panels(1, 2, width_ratios=[2, 3])
    (time, height, mark), caught = data["points"]["events"], data["points"]["caught"]
    left.fill_between(*data["points"]["curve"], color=style.SKY, alpha=0.3, linewidth=0)
    left.plot(*data["points"]["curve"], color=style.BLUE)
    size = 4 + 30 * (mark - 1) / mark.max(initial=1)
    left.scatter(time, height, size, np.where(caught, style.BLUE, style.GREY), linewidths=0)
    left.set(title="(a) The fitted trawl over simulated events", ylim=(0, 1))
    left.set(xlabel="Time (steps from the count)", ylabel="Height")

    block = data["block"]
    for series in data["series"].T:
        right.plot(block * np.arange(len(series)), series, linewidth=0.6, alpha=0.85)
    right.set(title="(b) The counts", xlabel="Time (steps from the start)")
    right.set_ylabel("Count" if block == 1 else f"Count (mean of {block:,} steps)")
    right.set_ylim(0, 1.2 * np.nanmax(data["series"]))
    right.legend(right.lines, _names(data), loc="upper right", ncols=2)
    return figure


def trawl_correlations(data: dict[str, Any]) -> Figure:
    names, reach = _names(data), len(data["sample"]) // 2
    lags = np.arange(-reach, reach + 1)
    cells = [(0, 0), (1, 1), (0, 1)] if len(names) == 2 else [(0, 0)]
    figure, grid = style.panels(1, len(cells), height=2.2, squeeze=False)
    for axes, letter, (i, j) in zip(grid[0], "abc", cells, strict=False):
        shown = lags > 0 if i == j else slice(None)
        if i == j:
            axes.axvspan(0, data["fitted_lags"], color="0.92", linewidth=0, label="Fitted lags")
        axes.axhline(0, color=style.GREY, linewidth=0.5)
        axes.plot(lags[shown], data["sample"][shown, i, j], "o", markersize=1.5, label="Data")
        axes.plot(lags[shown], data["model"][shown, i, j], color=style.RED, label="Model")
        axes.set(title=f"({letter}) {names[i] if i == j else 'Between the two'}")
        axes.set(xlabel="Lag (steps)", ylabel="Autocorrelation" if i == j else "Cross-correlation")
    style.shared_legend(figure)
    return figure


def trawl_margins(data: dict[str, Any]) -> Figure:
    names = _names(data)
    figure, grid = style.panels(len(names), 2, height=0.3 + 1.5 * len(names), squeeze=False)
    letters = iter("abcd")
    for (left, right), name, margin in zip(grid, names, data["margins"].values(), strict=True):
        seen, expected = margin["shares"]
        left.stairs(seen, margin["edges"], fill=True, color=style.SKY, label="Data")
        left.stairs(expected, margin["edges"], color=style.RED, linewidth=1.2, label="Model")
        left.set(title=f"({next(letters)}) {name}: law", xlabel="Count", ylabel="Share of steps")
        ends = [margin["quantiles"].min(), margin["quantiles"].max()]
        right.plot(ends, ends, color=style.RED)
        right.plot(*margin["quantiles"], "o", markersize=2)
        right.set(title=f"({next(letters)}) {name}: quantiles", xlabel="Model", ylabel="Data")
        for axes in left, right:
            axes.locator_params(axis="x", nbins=5, integer=True)
    grid[0, 0].legend()
    return figure


def trawl_joint(data: dict[str, Any]) -> Figure:
    if "joint" not in data:
        return style.blank("A joint histogram needs two series that are observed together.")
    joint, names = data["joint"], _names(data)
    seen, expected = joint["seen"].T, joint["expected"].T
    figure, grid = style.panels(1, 3, height=2.1, sharex=True, sharey=True)
    scale = LogNorm(0.5, max(seen.max(), expected.max(), 2))
    for axes, title, cells in zip(grid, ["(a) Data", "(b) Model"], [seen, expected], strict=False):
        mesh = axes.pcolormesh(joint["x"], joint["y"], np.ma.masked_less(cells, 0.5), norm=scale)
        axes.set_title(title)
    figure.colorbar(mesh, ax=grid[:2], pad=0.02).ax.set_title("Steps")
    excess = 2 * (np.sqrt(seen + 3 / 8) - np.sqrt(expected + 3 / 8))
    most = max(np.abs(excess).max(), 3)
    mesh = grid[2].pcolormesh(
        joint["x"], joint["y"], excess, cmap=style.DIVERGING, vmin=-most, vmax=most
    )
    figure.colorbar(mesh, ax=grid[2], label="Standardised excess")
    grid[2].set_title("(c) Data less model")
    grid[0].set_ylabel(names[1])
    for axes in grid:
        axes.set_xlabel(names[0])
        axes.locator_params(nbins=3, integer=True)
    return figure

"""Counts beside the trawl process that was fitted to them."""

import numpy as np
from matplotlib.colors import LogNorm

from lagnet.errors import LeftOut
from lagnet.report import style
from lagnet.report.style import Drawing
from lagnet.trawl.pictures import Pictures


def _names(pictures: Pictures) -> list[str]:
    return [style.short(name, 22) for name in pictures.names]


def draw_series(pictures: Pictures) -> Drawing:
    figure, (left, right) = style.panels(1, 2, width_ratios=[2, 3])
    events = pictures.events
    left.fill_between(*events.curve, color=style.SKY, alpha=0.3, linewidth=0)
    left.plot(*events.curve, color=style.BLUE)
    size = 4 + 30 * (events.mark - 1) / events.mark.max(initial=1)
    left.scatter(
        events.time,
        events.height,
        size,
        np.where(events.caught, style.BLUE, style.GREY),
        linewidths=0,
    )
    left.set(title="(a) The fitted trawl over simulated events", ylim=(0, 1))
    left.set(xlabel="Time (steps from the count)", ylabel="Height")

    block = pictures.block
    for series in pictures.series.T:
        right.plot(block * np.arange(len(series)), series, linewidth=0.6, alpha=0.85)
    right.set(title="(b) The counts", xlabel="Time (steps from the start)")
    right.set_ylabel("Count" if block == 1 else f"Count (mean of {block:,} steps)")
    right.set_ylim(0, 1.2 * np.nanmax(pictures.series))
    right.legend(right.lines, _names(pictures), loc="upper right", ncols=2)
    return Drawing(
        figure,
        "(a) The first series' fitted trawl over events simulated from the fit. The count at "
        "time 0 is the sum of the marks in the shaded set, and a larger point has a larger "
        "mark. (b) The counts through time.",
    )


def draw_correlations(pictures: Pictures) -> Drawing:
    names, reach = _names(pictures), len(pictures.seen_correlations) // 2
    lags = np.arange(-reach, reach + 1)
    cells = [(0, 0), (1, 1), (0, 1)] if len(names) == 2 else [(0, 0)]
    figure, grid = style.panels(1, len(cells), height=2.2, squeeze=False)
    for axes, letter, (i, j) in zip(grid[0], "abc", cells, strict=False):
        shown = lags > 0 if i == j else slice(None)
        if i == j:
            axes.axvspan(0, pictures.lags, color="0.92", linewidth=0, label="Fitted lags")
        axes.axhline(0, color=style.GREY, linewidth=0.5)
        seen, model = pictures.seen_correlations, pictures.model_correlations
        axes.plot(lags[shown], seen[shown, i, j], "o", markersize=1.5, label="Data")
        axes.plot(lags[shown], model[shown, i, j], color=style.RED, label="Model")
        axes.set(title=f"({letter}) {names[i] if i == j else 'Between the two'}")
        axes.set(xlabel="Lag (steps)", ylabel="Autocorrelation" if i == j else "Cross-correlation")
    style.shared_legend(figure)
    return Drawing(
        figure,
        "Correlations of the counts and of the model. Between two series, the second is the "
        "later one at positive lags.",
    )


def draw_margins(pictures: Pictures) -> Drawing:
    names = _names(pictures)
    figure, grid = style.panels(len(names), 2, height=0.3 + 1.5 * len(names), squeeze=False)
    letters = iter("abcd")
    laws = zip(grid, names, pictures.margins, pictures.quantiles, strict=True)
    for (left, right), name, margin, quantiles in laws:
        seen, expected = np.array([margin.seen, margin.expected]) / margin.seen.sum()
        left.stairs(seen, margin.edges[0], fill=True, color=style.SKY, label="Data")
        left.stairs(expected, margin.edges[0], color=style.RED, linewidth=1.2, label="Model")
        left.set(title=f"({next(letters)}) {name}: law", xlabel="Count", ylabel="Share of steps")
        ends = [quantiles.min(), quantiles.max()]
        right.plot(ends, ends, color=style.RED)
        right.plot(*quantiles, "o", markersize=2)
        right.set(title=f"({next(letters)}) {name}: quantiles", xlabel="Model", ylabel="Data")
        for axes in left, right:
            axes.locator_params(axis="x", nbins=5, integer=True)
    grid[0, 0].legend()
    return Drawing(figure, "Histograms and quantile plots against the fitted marginal laws.")


def draw_joint(pictures: Pictures) -> Drawing:
    if not (joint := pictures.joint):
        raise LeftOut("A joint histogram needs two series that are observed together.")
    names = _names(pictures)
    seen, expected = joint.seen.T, joint.expected.T
    figure, grid = style.panels(1, 3, height=2.1, sharex=True, sharey=True)
    scale = LogNorm(0.5, max(seen.max(), expected.max(), 2))
    for axes, title, cells in zip(grid, ["(a) Data", "(b) Model"], [seen, expected], strict=False):
        mesh = axes.pcolormesh(*joint.edges, np.ma.masked_less(cells, 0.5), norm=scale)
        axes.set_title(title)
    figure.colorbar(mesh, ax=grid[:2], pad=0.02).ax.set_title("Steps")
    excess = 2 * (np.sqrt(seen + 3 / 8) - np.sqrt(expected + 3 / 8))
    most = max(np.abs(excess).max(), 3)
    mesh = grid[2].pcolormesh(*joint.edges, excess, cmap=style.DIVERGING, vmin=-most, vmax=most)
    figure.colorbar(mesh, ax=grid[2], label="Standardised excess")
    grid[2].set_title("(c) Data less model")
    grid[0].set_ylabel(names[1])
    for axes in grid:
        axes.set_xlabel(names[0])
        axes.locator_params(nbins=3, integer=True)
    return Drawing(
        figure,
        "The joint histogram of the counts and the one that the model expects. Panel (c) is "
        "twice the difference of their square roots, which is red where the data has more "
        "steps.",
    )


DRAWINGS = {
    "series": draw_series,
    "correlations": draw_correlations,
    "margins": draw_margins,
    "joint": draw_joint,
}

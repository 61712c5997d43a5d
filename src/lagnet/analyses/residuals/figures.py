"""Networks before and after the market is taken out, and the minute targets."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lagnet.analyses.residuals.analysis import Residuals
from lagnet.analyses.residuals.minute import MinuteTargets, Targets
from lagnet.errors import LeftOut
from lagnet.inference.multiple_testing import p_values
from lagnet.networks.registry import TITLES
from lagnet.report import style
from lagnet.report.plots.residuals import beta_lines
from lagnet.report.style import Drawing

BASIS_POINTS = 1e4
SMALLEST = 1e-12  # eigenvalues below this are rounding error, and are drawn at it
PANELS = (
    "(a) Correlations of features and targets, with the assets in the legend's order. (c) The "
    "smallest eigenvalues are drawn at the foot of the axis. (d to g) Histograms and scatter plots "
    "in basis points, without the most extreme 2% of values."
)


def residuals_networks(found: Residuals) -> Drawing:
    if isinstance(networks := found.panel.networks, LeftOut):
        raise networks
    pairs = ~np.eye(len(found.panel.names), dtype=bool)
    chance = pairs.sum() * p_values(np.array(found.threshold))
    raw, residual = (kind["var"]["robust"].t_values for kind in (networks.raw, networks.residual))
    figure, (counts, values, degrees) = style.panels(1, 3, height=2.4, width_ratios=[1.15, 1, 1])
    edges = found.counts
    at = np.arange(len(edges))
    counts.barh(at - 0.2, edges.raw_edges, 0.4, color=style.GREY, label="Raw returns")
    counts.barh(at + 0.2, edges.residual_edges, 0.4, color=style.BLUE, label="Residual returns")
    for bars in counts.containers:
        counts.bar_label(bars, fmt="{:,.0f}", padding=2, size=6)
    counts.axvline(chance, color=style.RED, ls=":", label="Chance, for a calibrated test")
    counts.set_yticks(at, edges.method.map(TITLES) + ",\n" + edges["errors"], linespacing=0.95)
    counts.set(title="(a) Cross-coin edges", xlabel="Edges")
    counts.set_xlim(0, 1.4 * max(1, edges[["raw_edges", "residual_edges"]].max(axis=None), chance))
    counts.xaxis.set_major_locator(MaxNLocator(3, integer=True))
    counts.invert_yaxis()

    drawn = [t[pairs][:: pairs.sum() // 80_000 + 1] for t in (raw, residual)]
    size = np.clip(3000 / len(drawn[0]), 1, 10)
    values.scatter(*drawn, size, style.BLACK, alpha=0.4, lw=0, rasterized=True)
    for line in values.axvline, values.axhline:
        for sign in -1, 1:
            line(sign * found.threshold, color=style.GREY, lw=0.6)
    values.set(title="(b) VAR t-values", xlabel="Raw", ylabel="Residual")

    both = np.column_stack(
        [(pairs & (np.abs(t) > found.threshold)).sum(axis=1) for t in (raw, residual)]
    )
    points, coins = np.unique(both, axis=0, return_counts=True)
    degrees.scatter(*points.T, 8 * np.sqrt(coins), style.BLACK, alpha=0.6, lw=0)
    top = max(1, both.max())
    degrees.plot([0, top], [0, top], color=style.GREY, lw=0.6)
    degrees.set(title="(c) VAR out-degrees", xlabel="Raw", ylabel="Residual")
    for axis in degrees.xaxis, degrees.yaxis:
        axis.set_major_locator(MaxNLocator(5, integer=True))
    style.shared_legend(figure)
    return Drawing(
        figure,
        "Networks of raw and residual returns on the same rows, without self-loops. Panels (b) "
        "and (c) use robust errors. In (b) each point is a pair of coins, evenly thinned to at "
        "most 80,000, and the lines mark the threshold. In (c) a larger point stands for more "
        "coins.",
    )


def residuals_pair(found: Residuals) -> Drawing:
    return Drawing(_market(_minute(found).pair), f"Two assets as a market of their own. {PANELS}")


def residuals_all(found: Residuals) -> Drawing:
    return Drawing(
        _market(_minute(found).all),
        f"The market of all the assets with minute bars, of which at most 14 are drawn. {PANELS}",
    )


def _minute(found: Residuals) -> MinuteTargets:
    if isinstance(found.minute, LeftOut):
        raise found.minute
    return found.minute


def _market(market: Targets) -> Figure:
    figure, unused = style.panels(height=4.7)
    unused.remove()
    grid = figure.add_gridspec(2, 1, height_ratios=[1.75, 1])
    upper = grid[0].subgridspec(2, 2, width_ratios=[1, 1.05])
    assets = market.targets.columns
    palette = [*style.COLOURS, *colormaps["tab20b"]([0, 4, 12, 16, 3, 6])]
    colours = dict(zip(assets, palette, strict=False))
    _correlations(
        figure.add_subplot(upper[:, 0]), market.correlations.to_numpy(), [*market.correlations]
    )

    betas = figure.add_subplot(upper[0, 1])
    beta_lines(betas, market.betas, colours)
    betas.set_title("(b) Betas")

    spectrum, values = figure.add_subplot(upper[1, 1]), market.eigenvalues
    spectrum.semilogy(range(1, len(values) + 1), values.clip(SMALLEST), "o", color=style.BLACK)
    spectrum.set(title="(c) Eigenvalues of the targets' correlations", xlabel="Component")
    spectrum.set(xlim=(0.5, len(values) + 0.5), ylim=(SMALLEST / 10, 10 * values[0]))
    spectrum.set(ylabel="Eigenvalue", yticks=[SMALLEST, 1e-6, 1])
    spectrum.xaxis.set_major_locator(MaxNLocator(integer=True))

    lower = np.ravel(grid[1].subgridspec(1, 4).subplots(squeeze=False))
    _spread(lower[:2], market.returns, colours, "Return", "de")
    _spread(lower[2:], market.targets, colours, "Target", "fg")
    style.shared_legend(figure, 7)
    return figure


def _correlations(axes: Axes, matrix: np.ndarray, columns: list[tuple[str, str]]) -> None:
    image = axes.imshow(matrix, style.DIVERGING, vmin=-1, vmax=1, interpolation="none")
    kinds = pd.Series([kind.replace("_", " ") for kind, _ in columns])
    groups = kinds.index.to_series().groupby(kinds, sort=False)
    if len(columns) <= 20:
        places = kinds.index
        labels = [
            f"{kind} {style.short(name, 8)}" for kind, (_, name) in zip(kinds, columns, strict=True)
        ]
    else:
        places, labels = groups.mean(), list(groups.mean().index)
    axes.set_xticks(places, labels, rotation=90, size=6)
    axes.set_yticks(places, labels, size=6)
    for edge in groups.min().iloc[1:] - 0.5:
        axes.axhline(edge, color=style.BLACK, lw=0.3)
        axes.axvline(edge, color=style.BLACK, lw=0.3)
    axes.spines[:].set_visible(True)
    axes.set_title("(a) Correlations")
    axes.figure.colorbar(image, axes.inset_axes((1.03, 0, 0.04, 1)), ticks=[-1, 0, 1])


def _spread(
    panels: np.ndarray, table: pd.DataFrame, colours: dict, what: str, letters: str
) -> None:
    """Each asset's histogram, and the others against the first, over the central 98% of values."""
    (histogram, scatter), table = panels, table * BASIS_POINTS
    reach = np.nanquantile(table.abs(), 0.98) or 1
    bins, first = np.linspace(-reach, reach, 42), table.columns[0]
    sample = table.iloc[:: table.size // 8000 + 1]
    for asset in table.columns[::-1]:
        counts = np.histogram(table[asset].dropna(), bins)[0]
        histogram.stairs(100 * counts / max(1, table[asset].count()), bins, color=colours[asset])
        if asset != first:
            dots = scatter.scatter(sample[first], sample[asset], 1.5, color=colours[asset], lw=0)
            dots.set(alpha=0.5, rasterized=True)
    histogram.set(
        title=f"({letters[0]}) {what}s", xlabel=f"{what} (bp)", ylabel="Per cent of times"
    )
    others = style.short(table.columns[1], 10) if table.shape[1] == 2 else "Others"
    scatter.set(title=f"({letters[1]}) {what}s", xlim=(-reach, reach), ylim=(-reach, reach))
    scatter.set(xlabel=f"{style.short(first, 10)} (bp)", ylabel=f"{others} (bp)")

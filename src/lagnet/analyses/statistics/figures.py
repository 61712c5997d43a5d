"""The original paper's Figures 1 to 6."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lagnet.analyses.statistics.analysis import Statistics
from lagnet.analyses.statistics.headline import ORDERS, Curve
from lagnet.errors import LeftOut
from lagnet.networks.metrics.degrees import ccdf, cross, lorenz
from lagnet.networks.registry import PAPER_METHODS, TITLES
from lagnet.report import style
from lagnet.report.plots.methods import method_line
from lagnet.report.style import Drawing, panels

MOST_LINES = 6000
MEASURES = {"kl": ("KL divergence (nats)", 1e-3), "p": ("Spearman p-value", 1e-8)}  # label, floor


def figure1_capitalisation(found: Statistics) -> Drawing:
    if not len(found.known_capitalisations):
        raise LeftOut("The study has no values of capitalisation.")
    figure, axes = panels(height=2.1)
    axes.loglog(*ccdf(found.known_capitalisations), "o", color=style.BLACK, markersize=2.2)
    axes.set(xlabel="Market capitalisation", ylabel="Share of coins at or above")
    return Drawing(figure, "The complementary distribution of capitalisation, on logarithmic axes.")


def figure2_network(found: Statistics) -> Drawing:
    _need_edges(found)
    figure, (drawing, bars) = panels(1, 2, height=3.7, width_ratios=[1.6, 1])
    adjacency, names = found.networks["var"], np.array(found.adjacencies.names)
    degree = adjacency.sum(axis=1)
    order = np.argsort(-degree, kind="stable")
    _draw(drawing, cross(adjacency), order, names)

    top = order[:15]
    bars.barh(range(len(top)), degree[top], color=style.BLUE, label="Classical test")
    if found.robust:
        robust = found.robust["var"].sum(axis=1)[top]
        bars.barh(range(len(top)), robust, 0.4, color=style.ORANGE, label="Robust errors")
    bars.set_yticks(range(len(top)), map(style.short, names[top]))
    bars.set(title="(b) Largest hubs", xlabel="Out-degree", xlim=(0, 1.05 * max(1, degree.max())))
    bars.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    bars.invert_yaxis()
    style.shared_legend(figure)
    return Drawing(
        figure,
        "The VAR network and its largest hubs. (a) The coins of highest out-degree are named "
        "and their edges are blue. The others lie on the ring, sized by out-degree. (b) "
        "Out-degrees, with self-loops.",
    )


def _need_edges(found: Statistics) -> None:
    if not cross(found.networks["var"]).any():
        raise LeftOut("The VAR network has no edge between different coins.")


def _draw(axes: Axes, links: np.ndarray, order: np.ndarray, names: np.ndarray) -> None:
    """Hubs on an inner ring, and the other coins on an outer one near the hubs that lead them."""
    hubs, rest = np.split(order, [min(8, len(order))])
    place = np.zeros(len(order), complex)
    place[hubs] = 0.5j * np.exp(-2j * np.pi * np.arange(len(hubs)) / len(hubs))
    pull = np.angle(place[hubs] @ links[np.ix_(hubs, rest)] + 1e-6 * np.exp(1j * rest)).round(9)
    around = np.linspace(-np.pi, np.pi, len(rest), endpoint=False)
    place[rest[np.argsort(pull, kind="stable")]] = np.exp(1j * around)
    points = np.column_stack([place.real, place.imag])
    pairs = np.argwhere(links)
    shown = pairs[:: len(pairs) // MOST_LINES + 1]
    from_hub = np.isin(shown[:, 0], hubs)
    for part, colour, ink in (~from_hub, style.GREY, 250), (from_hub, style.BLUE, 200):
        alpha = float(np.clip(ink / max(1, part.sum()), 0.06, 0.7))
        lines = LineCollection(list(points[shown[part]]), color=colour, lw=0.45, alpha=alpha)
        axes.add_collection(lines).set_rasterized(True)
    axes.scatter(
        place[rest].real,
        place[rest].imag,
        s=3 + 30 * links[rest].sum(axis=1) / max(1, links.sum(axis=1).max()),
        c=style.BLACK,
        lw=0,
        zorder=3,
    )
    box = {"boxstyle": "round,pad=0.25", "fc": "white", "ec": style.BLUE, "lw": 0.8}
    for hub in hubs:
        x, y = points[hub]
        axes.text(x, y, style.short(names[hub]), ha="center", va="center", size=7, bbox=box)
    drawn = f", {len(shown):,} drawn" if len(shown) < len(pairs) else ""
    axes.set(title=f"(a) Classical test: {len(pairs):,} cross-coin edges{drawn}", aspect=1)
    axes.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05))
    axes.set_axis_off()


def figure3_out_degree(found: Statistics) -> Drawing:
    return Drawing(
        _degrees(found, 1, "Out-degree"),
        "Out-degree under the classical test: (a) the VAR network's histogram, (b) "
        "complementary distributions and (c) Lorenz curves. The diagonal is an even spread.",
    )


def figure4_in_degree(found: Statistics) -> Drawing:
    return Drawing(
        _degrees(found, 0, "In-degree"),
        "In-degree under the classical test: (a) the VAR network's histogram, (b) complementary"
        " distributions and (c) Lorenz curves.",
    )


def _degrees(found: Statistics, axis: int, name: str) -> Figure:
    _need_edges(found)
    figure, (histogram, tails, shares) = panels(1, 3, height=2.55)
    degrees = {method: edges.sum(axis=axis) for method, edges in found.networks.items()}
    width = degrees["var"].max() // 40 + 1
    bins = np.arange(-0.5, degrees["var"].max() + width, width)
    histogram.hist(degrees["var"], bins, color=style.BLUE)
    histogram.set(title="(a) VAR network", xlabel=name, ylabel="Coins")
    for side in histogram.xaxis, histogram.yaxis:
        side.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))

    for method, degree in degrees.items():
        look = method_line(method)
        tails.step(*ccdf(degree), **look, marker="." if len(degree) < 20 else "")
        shares.plot(
            np.linspace(0, 1, len(degree) + 1), lorenz(degree), **look, label=_label(found, method)
        )
    tails.set(xscale="log", yscale="log", xlabel=name, ylabel="Share of coins at or above")
    tails.set_title("(b) Complementary distribution")

    if len(values := found.known_capitalisations):
        coins = np.linspace(0, 1, len(values) + 1)
        shares.plot(coins, lorenz(values), color=style.BLACK, lw=0.9, label="Capitalisation")
    shares.plot([0, 1], [0, 1], color=style.GREY, lw=0.5)
    shares.axvline(0.2, color=style.GREY, lw=0.8, ls=":", label="Top 20% of coins")
    shares.set(
        title="(c) Lorenz curves",
        xlabel="Share of coins, largest first",
        ylabel="Share of the total",
    )
    style.shared_legend(figure, 2)
    return figure


def _label(found: Statistics, method: str) -> str:
    """A network's name and edge count, with the calibrated count beside the classical one."""
    totals = {"classical": found.networks[method].sum()} if method in PAPER_METHODS else {}
    totals |= {"robust": found.robust[method].sum()} if found.robust else {}
    counts = [f"{n:,} {k}" if n < 1e5 else f"{n / 1e6:.2f}M {k}" for k, n in totals.items()]
    return f"{TITLES[method]} (edges: {', '.join(counts)})"


def figure5_surrogates(found: Statistics) -> Drawing:
    if not found.surrogates:
        raise LeftOut("The authors published their networks but not their prices.")
    effects = {m: e for m, e in found.surrogates.effects.items() if not np.isnan(e.rates).all()}
    if not effects:
        raise LeftOut("There are too few pairs to map the rate of false positives.")
    figure, (both,) = panels(1, len(effects), height=2.8, squeeze=False)
    for axes, letter, (method, effect) in zip(both, "ab", effects.items(), strict=False):
        axes.set_title(f"({letter}) " + _label(found, method).replace(" (", "\n("))
        mesh = axes.pcolormesh(effect.x_edges, effect.y_edges, effect.rates.T, vmin=0, vmax=1)
        axes.axvline(effect.x_median, color=style.RED, lw=0.9, ls="--")
        axes.axhline(effect.y_median, color=style.RED, lw=0.9, ls="--")
        axes.set(xlabel="Simultaneous correlation of i with k", ylabel="|t| of k on j in the VAR")
    figure.colorbar(mesh, ax=both, label="False-positive rate", format=PercentFormatter(1))
    return Drawing(
        figure,
        "False-positive rates against the VAR network, under the classical test. For a target "
        "j, k is its strongest VAR source (for transfer entropy, other than j). A cell shows the "
        "share of its pairs (i, j) with no VAR edge that have one in the other network, if it "
        "has more than 10 such pairs. Dashed lines are medians.",
    )


def figure6_reduction(found: Statistics) -> Drawing:
    """Without capitalisations, only the first of the four panels can be drawn."""
    _need_edges(found)
    curves = found.headline.curves
    sized = not np.isnan(curves[Curve("var", "degree", "p")][1:]).all()
    size, letters = 2 if sized else 1, iter("abcd")
    figure, grid = panels(size, size, 2.05 * size, sharex=True, sharey="row", squeeze=False)
    for row, (measure, (label, floor)) in zip(grid, MEASURES.items(), strict=False):
        row[0].set_ylabel(label)
        for axes, (by, name) in zip(row, ORDERS.items(), strict=False):
            for method in found.networks:
                curve = np.maximum(curves[Curve(method, by, measure)], floor)
                axes.plot(curve, **method_line(method), label=_label(found, method))
            if measure == "p":
                axes.axhline(0.05, color=style.BLACK, lw=0.6, ls=":", label="5% level")
            axes.set(title=f"({next(letters)}) Removal by {name}", yscale="log")
    for axes in grid[-1]:
        axes.set_xlabel("Coins removed")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    style.shared_legend(figure, 2)
    below = " The lower panels give the p-value of their rank correlation with capitalisation."
    return Drawing(
        figure,
        "Reduction of the classical networks, with degrees recomputed after each removal. The "
        f"KL divergence is that of the out-degrees from a random graph's.{below * sized} Values "
        "are drawn no lower than the foot of each axis.",
    )

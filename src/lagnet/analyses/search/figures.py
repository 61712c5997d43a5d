"""Figures of the model search."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from lagnet.analyses.search.analysis import Search
from lagnet.errors import LeftOut
from lagnet.report import style
from lagnet.report.plots.search import link_squares
from lagnet.report.plots.var import FLOOR, draw_orders, order_lines
from lagnet.report.style import Drawing


def search_orders(found: Search) -> Drawing:
    """A report has this in place of `search_convergence`."""
    return draw_orders(found.checks.orders)


def search_convergence(found: Search) -> Drawing:
    if found.checks.evolution is None:
        raise LeftOut("Only the replication compares the search's methods.")
    figure, (orders, methods, direct) = style.panels(1, 3, 2.8, width_ratios=[1, 1.25, 1])
    order_lines(orders, found.checks.orders)
    orders.set_title("(a) The full VAR")

    colours = style.ORANGE, style.GREEN, style.PURPLE, style.SKY, style.BLACK
    for (name, gaps), colour in zip(found.curves.items(), colours, strict=True):
        gaps = gaps.iloc[1:].clip(lower=FLOOR)
        methods.plot(gaps.median(axis=1), color=colour, label=name)
        low, high = gaps.min(axis=1), gaps.max(axis=1)
        methods.fill_between(gaps.index, low, high, color=colour, alpha=0.25, linewidth=0)
    methods.set(
        title="(b) Searching structures",
        ylabel=f"{found.settings.criterion.upper()} above the best found",
    )

    for coins, gaps in found.checks.evolution.items():
        direct.plot(gaps.clip(lower=FLOOR), label=f"{coins} coins")
    direct.set(title="(c) Searching coefficients", ylabel="Excess over least squares")
    for axes in methods, direct:
        axes.set(xscale="log", yscale="log", xlabel="Evaluations")
    for axes in orders, methods, direct:
        place = {"loc": "upper center", "bbox_to_anchor": (0.45, -0.24)}
        axes.legend(**place, ncols=2, handlelength=1.4, columnspacing=1)
    return Drawing(
        figure,
        "(a) Criteria of the unweighted full VAR by order; dots mark the minima. "
        "(b) The best score so far: the median and range over "
        "starts. (c) Coefficients of the first coins' full VAR, searched directly: the mean "
        "excess of an equation's score. Smaller gaps than a millionth are drawn at that level.",
    )


def search_network(found: Search) -> Drawing:
    links, tested = found.links, found.tested["classical"]
    if not (links | tested).any():
        raise LeftOut("Neither the search nor the classical t-test finds a link.")
    figure, (pairs, counts) = style.panels(1, 2, 3.3, width_ratios=[1.15, 1])
    kinds = {
        "t-test only": (tested & ~links, "#BBBBBB"),
        "Search only": (links & ~tested, style.BLUE),
        "Both": (links & tested, style.RED),
    }
    link_squares(pairs, kinds)
    pairs.set(xlabel="Target coin", ylabel="Source coin")
    pairs.set_title("(a) The selected links and the classical t-test's")
    for axis in pairs.xaxis, pairs.yaxis, counts.yaxis:
        axis.set_major_locator(MaxNLocator(6, integer=True))

    places, null = np.arange(3), found.checks.null_links
    spread = np.abs([null.min() - null.mean(), null.max() - null.mean()])
    observed = found.models["links"][null.columns]
    bars = [
        counts.bar(places - 0.2, observed, 0.4, color=style.GREEN, label="Observed"),
        counts.bar(places + 0.2, null.mean(), 0.4, yerr=spread, color=style.ORANGE, label="Null"),
    ]
    for group in bars:
        counts.bar_label(
            group, fmt=lambda count: f"{count:,.1f}".removesuffix(".0"), padding=1, size=7
        )
    counts.set_xticks(places, ["Unweighted", "Weighted", "Weighted, EBIC"])
    top = 1.1 * max(1, observed.max(), null.max(axis=None))
    counts.set(title="(b) Links selected, and by chance", ylabel="Links", ylim=(0, top))
    style.shared_legend(figure, 5)
    return Drawing(
        figure,
        "(a) Links between different coins, numbered in the panel's order. (b) Links that each "
        "search selects in the data and in null markets (mean and range).",
    )

"""Figures of the model search."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from lagnet.analyses.search.analysis import Search
from lagnet.report import style
from lagnet.report.style import Drawing

FLOOR = 1e-6  # smaller gaps are drawn here


def search_convergence(found: Search) -> Drawing:
    figure, (orders, methods, direct) = style.panels(1, 3, 2.8, width_ratios=[1, 1.25, 1])
    changes = found.checks.orders - found.checks.orders.iloc[0]
    for name, line in zip(changes, ["-", "-", "-", ":"], strict=True):
        label, best = name.upper().replace("FPE", "log FPE"), changes[name].idxmin()
        (drawn,) = orders.plot(changes[name], line, label=label)
        orders.plot(best, changes[name][best], "o", color=drawn.get_color(), markersize=4)
    orders.set(title="(a) The full VAR", xlabel="Lags", ylabel="Criterion, less that of no lags")
    orders.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    unit = 10 ** np.floor(np.log10(max(changes.abs().max(axis=None) / 100, FLOOR)))
    orders.set_yscale("symlog", linthresh=unit)
    orders.yaxis.set_major_formatter("{x:g}")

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
        "(a) Criteria of the unweighted full VAR by order; dots mark the minima, and the scale "
        "is logarithmic away from zero. (b) The best score so far: the median and range over "
        "starts. (c) Coefficients of the first coins' full VAR, searched directly: the mean "
        "excess of an equation's score. Smaller gaps than a millionth are drawn at that level.",
    )


def search_network(found: Search) -> Drawing:
    figure, (pairs, counts) = style.panels(1, 2, 3.3, width_ratios=[1.15, 1])
    links, tested = found.links, found.tested["classical"]
    kinds = {
        "t-test only": (tested & ~links, "#BBBBBB"),
        "Search only": (links & ~tested, style.BLUE),
        "Both": (links & tested, style.RED),
    }
    side = float(np.clip(170 / len(links), 1.7, 12))  # in points
    for label, (chosen, colour) in kinds.items():
        source, target = np.array(np.nonzero(chosen)) + 1
        pairs.scatter(target, source, side**2, colour, "s", linewidths=0, rasterized=True)
        pairs.plot([], "s", color=colour, label=f"{label} ({chosen.sum():,})")
    ends = 0.5, len(links) + 0.5
    pairs.set(xlim=ends, ylim=ends[::-1], xlabel="Target coin", ylabel="Source coin")
    pairs.set_title("(a) The selected links and the classical t-test's")
    if not (links | tested).any():
        style.notice(pairs, "Neither finds a link.")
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

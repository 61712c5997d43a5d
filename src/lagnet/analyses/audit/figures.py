"""The audit's figures."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lagnet.analyses.audit.analysis import Audit
from lagnet.analyses.audit.findings import titles
from lagnet.analyses.statistics.headline import Curve
from lagnet.errors import LeftOut
from lagnet.inference.multiple_testing import p_values
from lagnet.networks.registry import PAPER_METHODS, TITLES
from lagnet.report import style
from lagnet.report.plots.network import draw_network
from lagnet.report.style import BLUE, ORANGE, Drawing, panels

SHOWN = {
    "cross_edges": "Cross-coin edges",
    "cross_gini": "Out-degree Gini",
    "cross_max": "Largest hub",
    "size_out_rho": "ρ with capitalisation",
}
TESTS = {"classical": ("Classical test", BLUE, "-"), "robust": ("Robust errors", ORANGE, "--")}
MEASURES = {"kl": ("KL divergence (nats)", 1e-3), "p": ("Spearman p-value", 1e-8)}  # with floors
PANELS = {
    "halves": ("Halves of the sample", "Robust t-values in the two halves."),
    "thresholds": ("Thresholds", "Edges by threshold."),
    "density": (
        "Density over time",
        "The share of cross-coin pairs flagged in rolling windows; the dotted line is the nominal "
        "rate.",
    ),
    "hubs": (
        "Classical hubs over time",
        "Out-degrees of the coins that reach the highest in any window.",
    ),
}


def audit_network(found: Audit) -> Drawing:
    if found.edges.empty:
        raise LeftOut("The audited network has no edge between different coins.")
    return draw_network(found.network)


def audit_null(found: Audit) -> Drawing:
    known, names = found.bands.p.dropna().index, [*titles(found)]
    shown = {k: text for k, text in SHOWN.items() if any(f"{n}_{k}" in known for n in names)}
    figure, grid = panels(4, len(shown), height=4.7)
    for row, (name, title) in zip(grid, titles(found).items(), strict=True):
        for axes, (key, label) in zip(row, shown.items(), strict=True):
            draws = found.null.numbers[f"{name}_{key}"].dropna()
            band = found.bands.loc[f"{name}_{key}"]
            if np.isnan(band.p):
                axes.set_axis_off()
                continue
            whole = draws.dtype.kind == "i"
            width = np.ptp(draws) // 20 + 1
            bins = np.arange(draws.min() - 0.5, draws.max() + width, width) if whole else 20
            axes.hist(draws, bins, histtype="stepfilled", color=style.SKY, label="Null markets")
            axes.axvline(band.observed, color=style.RED, label="Observed")
            axes.set(yticks=[], title=f"p = {band.p:.3f}")
            axes.spines.left.set_visible(False)
            axes.xaxis.set_major_locator(MaxNLocator(3, integer=whole, min_n_ticks=2))
            last = not any(f"{n}_{key}" in known for n in names[names.index(name) + 1 :])
            axes.set_xlabel(label if last else "")
        row[0].set_ylabel(title.replace(", ", ",\n"))
    style.shared_legend(figure)
    sizes = "The last column is the rank correlation of out-degree with capitalisation. "
    return Drawing(
        figure,
        f"Observed statistics of cross-coin edges against {len(found.null.numbers)} null "
        "markets. The first three rows use the classical test. "
        f"{sizes * ('size_out_rho' in shown)}Each p is the share of markets, the "
        "observed one included, with a value at least as large.",
    )


def audit_reduction(found: Audit) -> Drawing:
    curves = {
        key: curve for key, curve in found.observed.curves.items() if np.isfinite(curve[1:]).any()
    }
    measures = [measure for measure in MEASURES if any(key.measure == measure for key in curves)]
    methods = [method for method in PAPER_METHODS if any(key.network == method for key in curves)]
    if not curves:
        raise LeftOut("The classical networks have too few edges for reduction curves.")
    layout = {"sharex": True, "sharey": "row", "squeeze": False}
    figure, grid = panels(len(measures), len(methods), 0.7 + 1.5 * len(measures), **layout)
    orders = ("degree", "out-degree", BLUE, "-"), ("capitalisation", "capitalisation", ORANGE, "--")
    for column, method in zip(grid.T, methods, strict=True):
        for axes, measure in zip(column, measures, strict=True):
            label, floor = MEASURES[measure]
            axes.set(yscale="log", ylabel=label if method == methods[0] else "")
            for by, name, colour, dash in orders:
                if (key := Curve(method, by, measure)) not in curves:
                    continue
                draws = pd.DataFrame(found.null.curves[key])
                band = draws.quantile([0.025, 0.975]).clip(lower=floor).to_numpy()
                curve = np.maximum(curves[key], floor)
                axes.plot(curve, color=colour, ls=dash, label=f"Removal by {name}")
                shade = {"color": colour, "alpha": 0.2, "lw": 0, "label": f"Null band, by {name}"}
                axes.fill_between(draws.columns, *band, **shade)
        column[0].set_title(TITLES[method])
        column[-1].set_xlabel("Coins removed")
        column[-1].xaxis.set_major_locator(MaxNLocator(5, integer=True))
    style.shared_legend(figure, 2)
    return Drawing(
        figure,
        "The classical networks' reduction curves, with pointwise 95% bands from the null markets.",
    )


def audit_stability(found: Audit) -> Drawing:
    """A panel that the sample is too short for is left out."""
    stability, own = found.stability, np.eye(len(found.complete), dtype=bool)
    names = ["halves"] * bool(stability.halves) + ["thresholds"]
    names += ["density", "hubs"] * bool(stability.rolling)
    columns = 2 if len(names) == 4 else len(names)
    rows = len(names) // columns
    figure, grid = panels(rows, columns, height=2.3 * rows, squeeze=False)
    axes, caption = dict(zip(names, grid.flat, strict=True)), "Stability of the VAR network."
    for letter, name in zip("abcd", names, strict=False):
        axes[name].set_title(f"({letter}) {PANELS[name][0]}")
        caption += f" ({letter}) {PANELS[name][1]}"
    if stability.halves:
        halves = axes["halves"]
        for chosen, label, colour in (~own, "Cross-coin", style.GREY), (own, "Own lag", style.RED):
            points = np.array([t[chosen][:: chosen.sum() // 30_000 + 1] for t in stability.halves])
            dot = 1 if points.size > 5000 else 2.5
            halves.plot(*points, "o", ms=dot, mew=0, color=colour, label=label, rasterized=True)
        halves.set(xlabel="Robust t, first half", ylabel="Robust t, second half")
        halves.legend(loc="best", markerscale=2)

    counts, thresholds = stability.by_threshold, axes["thresholds"]
    for errors, (label, colour, dash) in TESTS.items():
        thresholds.plot(
            counts[errors].where(counts[errors] > 0), color=colour, ls=dash, label=label
        )
    chance = (~own).sum() * p_values(counts.index.to_numpy())
    thresholds.plot(counts.index, chance, color=style.BLACK, ls=":", label="Nominal chance")
    thresholds.set(xlabel="Threshold on |t|", ylabel="Cross-coin edges", yscale="log")
    thresholds.set_ylim(min(0.5, chance[0] / 10), 1.5 * max(chance[0], counts.max().max()))
    thresholds.legend(loc="best")

    if stability.rolling:
        _rolling(figure, axes["density"], axes["hubs"], stability.rolling, found.nominal_rate)
    return Drawing(figure, caption)


def _rolling(
    figure: Figure, density: Axes, hubs: Axes, rolling: dict[str, pd.DataFrame], nominal: float
) -> None:
    for errors, (label, colour, dash) in TESTS.items():
        share = 100 * rolling[errors].mean(axis=1) / (rolling[errors].shape[1] - 1)
        density.plot(share, color=colour, ls=dash, marker="o", label=label)
    density.axhline(100 * nominal, color=style.BLACK, ls=":")
    density.set(xlabel="End of window", ylabel="Pairs flagged (%)", ylim=(0, None))
    degrees = rolling["classical"]
    top = degrees[degrees.max().nlargest(10).index]
    mesh = hubs.pcolormesh(
        top.index, range(top.shape[1]), top.T, vmin=0, vmax=max(1, top.max().max())
    )
    hubs.set_yticks(range(top.shape[1]), map(style.short, top.columns))
    hubs.set_xlabel("End of window")
    hubs.invert_yaxis()
    if isinstance(top.index, pd.DatetimeIndex):
        for axes in density, hubs:
            axes.xaxis.set_major_locator(dates := AutoDateLocator(minticks=2, maxticks=6))
            axes.xaxis.set_major_formatter(ConciseDateFormatter(dates))
    figure.colorbar(mesh, ax=hubs, label="Out-degree", ticks=MaxNLocator(5, integer=True))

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
from lagnet.inference.multiple_testing import p_values
from lagnet.networks.registry import PAPER_METHODS, TITLES
from lagnet.report import style
from lagnet.report.style import BLUE, ORANGE, Drawing, notice, panels

SHOWN = {
    "cross_edges": "Cross-coin edges",
    "cross_gini": "Out-degree Gini",
    "cross_max": "Largest hub",
    "size_out_rho": "ρ with capitalisation",
}
TESTS = {"classical": ("Classical test", BLUE, "-"), "robust": ("Robust errors", ORANGE, "--")}


def audit_null(found: Audit) -> Drawing:
    figure, grid = panels(4, 4, height=4.7)
    for row, (name, title) in zip(grid, titles(found).items(), strict=True):
        for axes, (key, label) in zip(row, SHOWN.items(), strict=True):
            draws = found.null.numbers[f"{name}_{key}"].dropna()
            band = found.bands.loc[f"{name}_{key}"]
            if np.isnan(band.p):
                notice(axes, f"{label}: undefined", 18)
                continue
            whole = draws.dtype.kind == "i"
            width = np.ptp(draws) // 20 + 1
            bins = np.arange(draws.min() - 0.5, draws.max() + width, width) if whole else 20
            axes.hist(draws, bins, histtype="stepfilled", color=style.SKY, label="Null markets")
            axes.axvline(band.observed, color=style.RED, label="Observed")
            axes.set(yticks=[], title=f"p = {band.p:.3f}")
            axes.spines.left.set_visible(False)
            axes.xaxis.set_major_locator(MaxNLocator(3, integer=whole, min_n_ticks=2))
            axes.set_xlabel(label if name == "robust" else "")
        row[0].set_ylabel(title.replace(", ", ",\n"))
    style.shared_legend(figure)
    return Drawing(
        figure,
        f"Observed statistics of cross-coin edges against {len(found.null.numbers)} null "
        "markets. The first three rows use the classical test. The last column is the rank "
        "correlation of out-degree with capitalisation. Each p is the share of markets, the "
        "observed one included, with a value at least as large.",
    )


def audit_reduction(found: Audit) -> Drawing:
    figure, grid = panels(2, 3, height=3.7, sharex=True, sharey="row")
    orders = ("degree", "out-degree", BLUE, "-"), ("capitalisation", "capitalisation", ORANGE, "--")
    for column, method in zip(grid.T, PAPER_METHODS, strict=True):
        for axes, measure, floor in zip(column, ("kl", "p"), (1e-3, 1e-8), strict=True):
            for by, name, colour, dash in orders:
                draws = pd.DataFrame(found.null.curves[Curve(method, by, measure)])
                low, high = draws.quantile([0.025, 0.975]).clip(lower=floor).to_numpy()
                curve = np.maximum(found.observed.curves[Curve(method, by, measure)], floor)
                axes.plot(curve, color=colour, ls=dash, label=f"Removal by {name}")
                axes.fill_between(
                    draws.columns,
                    low,
                    high,
                    color=colour,
                    alpha=0.2,
                    lw=0,
                    label=f"Null band, by {name}",
                )
            if np.isnan(found.observed.curves[Curve(method, "degree", measure)]).all():
                axes.text(
                    0.5, 0.5, "Undefined", ha="center", color=style.GREY, transform=axes.transAxes
                )
                axes.set_ylim(floor, 2)
            axes.set_yscale("log")
        column[0].set_title(TITLES[method])
        column[1].set_xlabel("Coins removed")
        column[1].xaxis.set_major_locator(MaxNLocator(5, integer=True))
    grid[0, 0].set_ylabel("KL divergence (nats)")
    grid[1, 0].set_ylabel("Spearman p-value")
    style.shared_legend(figure, 2)
    return Drawing(
        figure,
        "The classical networks' reduction curves, with pointwise 95% bands from the null markets.",
    )


def audit_stability(found: Audit) -> Drawing:
    figure, ((halves, thresholds), (density, hubs)) = panels(2, 2, height=4.6)
    stability, own = found.stability, np.eye(len(found.network.names), dtype=bool)
    if stability.halves:
        for chosen, label, colour in (~own, "Cross-coin", style.GREY), (own, "Own lag", style.RED):
            points = np.array([t[chosen][:: chosen.sum() // 30_000 + 1] for t in stability.halves])
            dot = 1 if points.size > 5000 else 2.5
            halves.plot(*points, "o", ms=dot, mew=0, color=colour, label=label, rasterized=True)
        halves.set(xlabel="Robust t, first half", ylabel="Robust t, second half")
        halves.legend(loc="best", markerscale=2)
    else:
        notice(halves, "Half the sample is too short for this VAR.")

    counts = stability.by_threshold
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
        _rolling(figure, density, hubs, stability.rolling, found.nominal_rate)
    else:
        for axes in density, hubs:
            notice(axes, "A quarter of the sample is too short for this VAR.")
    names = "Halves of the sample", "Thresholds", "Density over time", "Classical hubs over time"
    for axes, letter, title in zip(figure.axes, "abcd", names, strict=False):
        axes.set_title(f"({letter}) {title}")
    return Drawing(
        figure,
        "Stability of the VAR network. (a) Robust t-values in the two halves. (b) Edges by "
        "threshold. (c) The share of cross-coin pairs flagged in rolling windows; the dotted "
        "line is the nominal rate. (d) Out-degrees of the coins that reach the highest in any "
        "window.",
    )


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

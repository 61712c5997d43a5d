"""The audit's figures."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lagnet.inference.multiple_testing import p_values
from lagnet.networks.registry import PAPER_METHODS, TITLES
from lagnet.report import style
from lagnet.report.style import BLUE, ORANGE, notice, panels

SHOWN = {
    "cross_edges": "Cross-coin edges",
    "cross_gini": "Out-degree Gini",
    "cross_max": "Largest hub",
    "size_out_rho": "ρ with capitalisation",
}
TESTS = {"classical": ("Classical test", BLUE, "-"), "robust": ("Robust errors", ORANGE, "--")}


def audit_null(data: dict) -> Figure:
    figure, grid = panels(4, 4, height=4.7)
    for row, (name, title) in zip(grid, data["titles"].items(), strict=True):
        for axes, (key, label) in zip(row, SHOWN.items(), strict=True):
            draws, found = (
                data["null"][f"{name}_{key}"].dropna(),
                data["bands"].loc[f"{name}_{key}"],
            )
            if np.isnan(found.p):
                notice(axes, f"{label}: undefined", 18)
                continue
            whole = draws.dtype.kind == "i"
            width = np.ptp(draws) // 20 + 1
            bins = np.arange(draws.min() - 0.5, draws.max() + width, width) if whole else 20
            axes.hist(draws, bins, histtype="stepfilled", color=style.SKY, label="Null markets")
            axes.axvline(found.observed, color=style.RED, label="Observed")
            axes.set(yticks=[], title=f"p = {found.p:.3f}")
            axes.spines.left.set_visible(False)
            axes.xaxis.set_major_locator(MaxNLocator(3, integer=whole, min_n_ticks=2))
            axes.set_xlabel(label if name == "robust" else "")
        row[0].set_ylabel(title.replace(", ", ",\n"))
    style.shared_legend(figure)
    return figure


def audit_reduction(data: dict) -> Figure:
    figure, grid = panels(2, 3, height=3.7, sharex=True, sharey="row")
    orders = ("degree", "out-degree", BLUE, "-"), ("size", "capitalisation", ORANGE, "--")
    for column, method in zip(grid.T, PAPER_METHODS, strict=True):
        for axes, measure, floor in zip(column, ("kl", "p"), (1e-3, 1e-8), strict=True):
            for by, name, colour, dash in orders:
                draws = pd.DataFrame(data["null_curves"][f"{method} {by} {measure}"])
                low, high = draws.quantile([0.025, 0.975]).clip(lower=floor).to_numpy()
                curve = np.maximum(data["curves"][method][by][measure], floor)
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
            if np.isnan(data["curves"][method]["degree"][measure]).all():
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
    return figure


def audit_stability(data: dict) -> Figure:
    figure, ((halves, thresholds), (density, hubs)) = panels(2, 2, height=4.6)
    if "halves" in data:
        for key, label, colour in (
            ("cross", "Cross-coin", style.GREY),
            ("own", "Own lag", style.RED),
        ):
            points = data["halves"][key]
            dot = 1 if points.size > 5000 else 2.5
            halves.plot(*points, "o", ms=dot, mew=0, color=colour, label=label, rasterized=True)
        halves.set(xlabel="Robust t, first half", ylabel="Robust t, second half")
        halves.legend(loc="best", markerscale=2)
    else:
        notice(halves, "Half the sample is too short for this VAR.")

    counts = data["thresholds"]
    for errors, (label, colour, dash) in TESTS.items():
        thresholds.plot(
            counts[errors].where(counts[errors] > 0), color=colour, ls=dash, label=label
        )
    chance = data["pairs"] * p_values(counts.index.to_numpy())
    thresholds.plot(counts.index, chance, color=style.BLACK, ls=":", label="Nominal chance")
    thresholds.set(xlabel="Threshold on |t|", ylabel="Cross-coin edges", yscale="log")
    thresholds.set_ylim(min(0.5, chance[0] / 10), 1.5 * max(chance[0], counts.max().max()))
    thresholds.legend(loc="best")

    if "rolling" in data:
        _rolling(figure, density, hubs, data)
    else:
        for axes in density, hubs:
            notice(axes, "A quarter of the sample is too short for this VAR.")
    titles = "Halves of the sample", "Thresholds", "Density over time", "Classical hubs over time"
    for axes, letter, title in zip(figure.axes, "abcd", titles, strict=False):
        axes.set_title(f"({letter}) {title}")
    return figure


def _rolling(figure: Figure, density: Axes, hubs: Axes, data: dict) -> None:
    for errors, (label, colour, dash) in TESTS.items():
        share = 100 * data["rolling"][errors].sum(axis=1) / data["pairs"]
        density.plot(share, color=colour, ls=dash, marker="o", label=label)
    nominal = 100 * float(p_values(np.array(data["threshold"])))
    density.axhline(nominal, color=style.BLACK, ls=":")
    density.set(xlabel="End of window", ylabel="Pairs flagged (%)", ylim=(0, None))
    degrees = data["rolling"]["classical"]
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

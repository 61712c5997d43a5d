"""The figures that papers on connectedness print, each with its uncertainty where there is one."""

from contextlib import suppress

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from lagnet.errors import LeftOut
from lagnet.report import style
from lagnet.report.style import Drawing
from lagnet.spillovers.result import Connectedness

MOST_PANELS, MOST_NODES, MOST_ARROWS = 12, 24, 30
SEND, RECEIVE = style.BLUE, style.ORANGE


def draw_total(found: Connectedness) -> Drawing:
    """The total and its lagged part, beside what chance gives."""
    times = _times(found)
    figure, (top, bottom) = style.panels(2, height=3.7, sharex=True, height_ratios=[3, 2])
    top.plot(times, found.total, color=style.BLUE, label="Estimate", zorder=3)
    dashed = {"color": style.RED, "lw": 0.8, "ls": "--", "zorder": 3}
    top.plot(times, found.simultaneous, **dashed, label="With every lag removed")  # type: ignore[arg-type]
    bottom.plot(times, found.lagged, color=style.BLUE, zorder=3)
    bands = ""
    with suppress(LeftOut):
        null = {name: rows.droplevel(1) for name, rows in found.null.groupby(level=1)}
        _band(top, found, null["independent"], style.GREEN, "Null: unrelated series")
        for axes, name in (top, "total"), (bottom, "lagged"):
            _band(axes, found, null[name], style.GREY, "Null: no lagged spillovers")
        bands = (
            f" The {_confidence(found)} null bands come from {found.replicates} replicates, at "
            f"{len(null['total']):,} of the {len(times):,} dates."
        )
    top.set(title="(a) Total connectedness", ylabel="Per cent", ylim=(0, None))
    bottom.set(title="(b) From lagged effects alone", ylabel="Per cent", ylim=(0, None))
    _date_ticks(bottom, times, 9)
    style.shared_legend(figure)
    return Drawing(
        figure,
        f"Total connectedness of {_subject(found)}. Where the dashed line covers the estimate, "
        "the total measures simultaneous correlation and nothing else. Panel (b) sets the errors' "
        f"correlations to zero.{bands}",
    )


def draw_net(found: Connectedness) -> Drawing:
    """Net positions through time, or with their intervals for one table."""
    if found.times is None:
        return _net_intervals(found)
    times, net = _times(found), found.net
    shown = net.columns[net.columns.isin(net.abs().mean().nlargest(MOST_PANELS).index)]
    columns = 2 if len(shown) < 5 else 5 if len(shown) in (5, 10) else 4 if len(shown) > 6 else 3
    rows = -(-len(shown) // columns)
    figure, grid = style.panels(rows, columns, 0.5 + 1.15 * rows, sharey=True, squeeze=False)
    intervals = None
    with suppress(LeftOut):
        intervals = found.net_intervals
    for place, (axes, name) in enumerate(zip(grid.flat, shown, strict=False)):
        axes.fill_between(times, net[name].clip(lower=0), color=SEND, lw=0, label="Sends more")
        axes.fill_between(times, net[name].clip(upper=0), fc=RECEIVE, lw=0, label="Receives more")
        if intervals is not None:
            label = f"{_confidence(found)} interval"
            _band(axes, found, intervals.xs(name, level=1), style.BLACK, label, width=0.6)
        axes.set_title(style.short(name))
        _date_ticks(axes, times, 3)
        axes.tick_params(labelbottom=place >= len(shown) - columns)
        axes.xaxis.offsetText.set_visible(place == len(shown) - 1)
    for axes in grid.flat[len(shown) :]:
        axes.remove()
    figure.supylabel("Net position (points)")
    style.shared_legend(figure)
    cut = f" The {len(shown)} largest in size are shown." * (len(shown) < len(found.names))
    return Drawing(
        figure,
        f"Net positions of {_subject(found)}: what each sends to the others, less what it "
        f"receives. A series that is more correlated with the rest stands higher.{cut}",
    )


def draw_network(found: Connectedness) -> Drawing:
    """The largest net pairwise flows, on a circle of senders and then receivers."""
    table = found.mean_table
    net = (table - table.T).sum()
    net = net.loc[net.abs().nlargest(MOST_NODES).index]
    net = pd.concat([net[net > 0], net[net <= 0]])  # the largest of each kind face each other
    flows = (table - table.T).loc[net.index, net.index].to_numpy()
    turns = np.pi / 2 - 2 * np.pi * np.arange(len(net)) / len(net)
    places = np.c_[1.45 * np.cos(turns), np.sin(turns)]
    radii = 3 + 5 * np.sqrt(net.abs().to_numpy() / (net.abs().max() or 1))
    figure, axes = style.panels(height=3.8)
    order = np.argsort(-flows, axis=None, kind="stable")[: min(MOST_ARROWS, (flows > 0).sum())]
    for target, source in zip(*np.unravel_index(order[::-1], flows.shape), strict=True):
        share = flows[target, source] / flows.max()
        ends = {"shrinkA": radii[source] + 1, "shrinkB": radii[target] + 2}
        looks = {"lw": 0.2 + 2 * share, "color": str(0.8 - 0.65 * share), "mutation_scale": 8}
        axes.add_artist(
            FancyArrowPatch(places[source], places[target], arrowstyle="-|>", **ends, **looks)
        )
    axes.scatter(*places.T, (2 * radii) ** 2, np.where(net > 0, SEND, RECEIVE), lw=0, zorder=3)
    for (name, position), place, turn in zip(net.items(), places, turns, strict=True):
        outward = np.array([np.cos(turn), np.sin(turn)])
        side = "center" if abs(outward[0]) < 0.1 else "left" if outward[0] > 0 else "right"
        text = style.short(name) + f" {position:+.1f}".replace("-", "−")
        axes.annotate(text, place, 15 * outward, textcoords="offset points", ha=side, va="center")
    axes.set(xlim=(-2.2, 2.2), ylim=(-1.2, 1.2))
    axes.set_axis_off()
    keys = {
        "Net sender": Line2D([], [], color=SEND, ls="", marker="o", ms=7),
        "Net receiver": Line2D([], [], color=RECEIVE, ls="", marker="o", ms=7),
        f"Net flow of {flows.max():.2g} points": Line2D([], [], color="0.15", lw=2.2),
    }
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=3)
    among = f" among the {len(net)} largest net positions" * (len(net) < len(table))
    return Drawing(
        figure,
        f"{'Net' if found.times is None else 'Mean net'} pairwise connectedness of "
        f"{_subject(found)}. The arrows are the {len(order)} largest net flows{among}, and each "
        "label gives the series' net position in points. An arrow does not show that one series "
        "moves before another.",
    )


def draw_bands(found: Connectedness) -> Drawing:
    """The total split by period, and the connectedness within each band."""
    figure, (left, right) = style.panels(1, 2, height=2.5)
    bands, within = found.bands, found.within_bands
    if found.times is None:
        for axes, values in (left, bands), (right, within):
            axes.bar(values.index, values, color=style.COLOURS[: len(values)])
            axes.set_xlabel("Period (time steps)")
    else:
        times = _times(found)
        left.stackplot(times, bands.T, labels=[f"Periods {band}" for band in bands], lw=0)
        right.plot(times, within, lw=0.9)
        for axes in left, right:
            _date_ticks(axes, times, 5)
        style.shared_legend(figure)
    left.set(title="(a) Parts of the total", ylabel="Per cent", ylim=(0, None))
    right.set(title="(b) Within each band", ylabel="Per cent")
    return Drawing(
        figure,
        f"Connectedness by frequency, of {_subject(found)}. Periods are in time steps. The parts "
        "in (a) add up to the total, and follow each band's share of the variance. Panel (b) "
        "divides by that share, so it is the one in which bands can be compared.",
    )


def draw_quantiles(found: Connectedness, totals: pd.DataFrame | pd.Series | None = None) -> Drawing:
    """`totals` is what `across_quantiles` returns, if it is at hand."""
    totals = found.across_quantiles() if totals is None else totals
    figure, axes = style.panels(height=2.1)
    if found.times is None:
        axes.plot(totals, marker="o")
        axes.set(xlabel="Quantile", ylabel="Total (per cent)", xlim=(0, 1))
    else:
        times, rows = _plain(totals.index), np.arange(totals.shape[1])
        figure.colorbar(axes.pcolormesh(times, rows, totals.T), label="Total (per cent)", pad=0.02)
        axes.set_yticks(rows, [f"{quantile:g}" for quantile in totals])
        axes.set_ylabel("Quantile")
        _date_ticks(axes, times, 9)
    return Drawing(
        figure,
        f"Total connectedness from quantile VARs of {_subject(found)}. Coefficients in the tails "
        "rest on few observations, and their noise alone raises the total there.",
    )


DRAWINGS = {
    "total": draw_total,
    "net": draw_net,
    "network": draw_network,
    "bands": draw_bands,
    "quantiles": draw_quantiles,
}


def _net_intervals(found: Connectedness) -> Drawing:
    net = found.net.loc[found.net.abs().nlargest(2 * MOST_NODES).index].sort_values()
    figure, axes = style.panels(height=0.8 + 0.15 * len(net))
    places = np.arange(len(net))
    axes.barh(places, net, color=np.where(net > 0, SEND, RECEIVE))
    axes.set_yticks(places, map(style.short, net.index))
    axes.set_xlabel("Net position (points)")
    with suppress(LeftOut):
        ends, label = found.net_intervals.loc[net.index], f"{_confidence(found)} interval"
        axes.hlines(places, ends.lower, ends.upper, style.BLACK, lw=0.8, label=label)
        axes.legend(loc="lower right")
    return Drawing(figure, f"Net positions of {_subject(found)}.")


def _band(
    axes: Axes, found: Connectedness, ends: pd.DataFrame, colour: str, label: str, width: float = 4
) -> None:
    """Shaded if every date has it, and otherwise one bar at each date that does."""
    times = _plain(ends.index)
    if len(times) == len(found.total) > 1:
        axes.fill_between(
            times, ends.lower, ends.upper, fc=colour, alpha=0.3, lw=0, zorder=0, label=label
        )
    else:
        axes.vlines(times, ends.lower, ends.upper, colour, alpha=0.7, lw=width, label=label)


def _times(found: Connectedness) -> pd.Index:
    if found.times is None:
        raise LeftOut('A path through time needs a window, or model="tvp".')
    return _plain(found.times)


def _plain(times: pd.Index) -> pd.Index:
    """Local clock times, which matplotlib converts far faster than times with a zone."""
    times = times.to_timestamp() if isinstance(times, pd.PeriodIndex) else times
    return times.tz_localize(None) if isinstance(times, pd.DatetimeIndex) else times


def _date_ticks(axes: Axes, times: pd.Index, about: int) -> None:
    axes.margins(x=0.01)
    if isinstance(times, pd.DatetimeIndex):
        locator = AutoDateLocator(minticks=2, maxticks=about + 2)
        axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
    else:
        axes.locator_params("x", nbins=about)
        axes.set_xlabel("Time step" if axes.get_subplotspec().is_last_row() else "")  # type: ignore[union-attr]


def _confidence(found: Connectedness) -> str:
    return f"{100 * (1 - found.level):g}%"


def _subject(found: Connectedness) -> str:
    subject = f"{len(found.names)} series of {found.kind}"
    if found.window:
        return f"{subject}, in windows of {found.window:,} time steps"
    return subject if found.times is None else f"{subject}, from a time-varying VAR"

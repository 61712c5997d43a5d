"""Delays behind the market: by rank, against size, and how the late series catch up."""

from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lagnet.leaders.delay import SIZES, MarketDelay
from lagnet.report import style
from lagnet.report.style import Drawing

MOST_NAMED = 15
KINDS = {"Late": (style.RED, "^"), "Early": (style.BLUE, "v"), "Neither": (style.GREY, "o")}


def draw_delay(found: MarketDelay) -> Drawing:
    table, ties = found.table.dropna().sort_values("delay"), found.ties
    count = 1 + len(ties) + (found.catch_up is not None)
    rows = 2 if count == 4 else 1
    figure, grid = style.panels(rows, count // rows, height=0.4 + 2.1 * rows, squeeze=False)
    panels = iter(grid.flat)
    axes, ranks = next(panels), pd.Series(np.arange(1, len(table) + 1), table.index)
    low, high = (table.delay + sign * 1.96 * table.std_error for sign in (-1, 1))
    _points(axes, found, ranks)
    if len(table) > MOST_NAMED:  # the wide intervals of short series would squeeze the rest
        axes.set_ylim(axes.get_ylim())
    axes.vlines(ranks, low, high, color="0.8", lw=0.6, zorder=0)
    axes.set(title="Each series", xlabel="Rank, from earliest to latest")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    if len(table) <= MOST_NAMED:
        axes.set_xticks(ranks, [style.short(name, 10) for name in table.index], rotation=90)
        axes.set_xlabel("")
    captions = ["Each series' delay, with its 95% interval."]
    for size, rho in ties.rho.items():
        _points(axes := next(panels), found, found.sizes[size])
        axes.set(title=f"ρ = {rho:.2f}", xlabel=SIZES[size].capitalize(), xscale="log")
        captions.append(f"Delay against {SIZES[size]}, with their rank correlation.")
    if found.catch_up is not None:
        _catching_up(next(panels), found)
        captions.append(
            "The share of a move of the other series that the late ones have taken up. The dotted "
            "line marks where they have made up 90% of what they first missed."
        )
    if count > 1:
        for axes, letter in zip(grid.flat, ascii_lowercase, strict=False):
            axes.set_title(f"({letter}) {axes.get_title('left')}")
        captions = [f"({k}) {text}" for k, text in zip(ascii_lowercase, captions, strict=False)]
    style.shared_legend(figure)
    return Drawing(
        figure,
        f"Delay behind the market. Late and early are at a false discovery rate of "
        f"{100 * found.level:g}%. {' '.join(captions)}",
    )


def _points(axes: Axes, found: MarketDelay, x: pd.Series) -> None:
    delay = found.table.delay.dropna()
    groups = found.late, found.early, delay.index.drop([*found.late, *found.early])
    axes.axhline(0, color=style.BLACK, lw=0.5)
    for (label, (colour, marker)), names in zip(KINDS.items(), groups, strict=True):
        if len(names):
            look: dict[str, Any] = {
                "ms": 4.5 if len(delay) < 50 else 2.8,
                "zorder": 2 + (label != "Neither"),
            }
            axes.plot(
                x.loc[names], delay.loc[names], marker, color=colour, mew=0, label=label, **look
            )
    axes.set_ylabel("Delay")


def _catching_up(axes: Axes, found: MarketDelay) -> None:
    response = found.profile.response.iloc[: len(found.taken_up) + 3]
    shares = 100 * response.cumsum() / response.iloc[: len(found.taken_up)].sum()
    axes.axhline(100, color=style.BLACK, lw=0.5)
    axes.axvline(found.catch_up or 0, color=style.GREY, lw=0.8, ls=":")
    axes.plot(shares, "^-", color=style.RED)
    axes.set(title="Catching up", xlabel=f"Bars after the move ({found.step})")
    axes.set_ylabel("Taken up (%)")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))

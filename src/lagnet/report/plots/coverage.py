"""The coverage picture: which coins have returns when, and how many the study can use."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from lagnet.market.screening.coverage import CoverageMap
from lagnet.report import style
from lagnet.report.style import Drawing

COLOURS = [style.BLUE, style.ORANGE, style.GREY]
NAMED = 30  # up to this many coins are named


def draw_coverage(found: CoverageMap) -> Drawing:
    present, coins, times = found.present, found.coins, found.times
    height = float(np.clip(0.11 * len(coins), 0.6, 3))
    figure, (top, bottom) = style.panels(
        2, height=height + 1.7, sharex=True, height_ratios=[height, 0.6]
    )
    ink = np.where(present < 1, 0.6 * present, 1)[..., None]  # one missing bar must show
    colours = np.array([to_rgb(colour) for colour in COLOURS])[found.groups, None]
    extent = 0, len(times), len(coins), 0
    top.imshow(1 - ink * (1 - colours), aspect="auto", interpolation="none", extent=extent)
    top.set_title("(a) Returns present; pale or white where some or all are missing")
    if len(coins) <= NAMED:
        top.set_yticks(
            np.arange(len(coins)) + 0.5, [style.short(coin, 20) for coin in coins], size=6
        )
        top.hlines(range(1, len(coins)), 0, len(times), "white", linewidth=0.6)
    else:
        top.set(yticks=[], ylabel="Coins, by coverage")
    in_complete, incomplete, _ = found.counts.values()
    if incomplete:
        bottom.stairs(found.kept, fill=True, color=style.ORANGE)
    bottom.stairs(in_complete * found.complete, fill=True, color=style.BLUE)
    bottom.set(ylabel="Coins", title="(b) Returns in use at each bar")
    bottom.yaxis.set_major_locator(MaxNLocator(3, integer=True))
    ticks = np.unique((len(times) * np.linspace(0.06, 0.92, 6)).astype(int))
    days = [times[k][:10] for k in ticks]
    bottom.set_xticks(
        ticks, days if len(set(days)) == len(days) else [times[k].replace(" ", "\n") for k in ticks]
    )
    bottom.set_xlabel("Row" if times[0].startswith("row") else "Time (UTC)")
    handles = [
        Patch(color=colour, label=f"{name.capitalize()} ({count:,})")
        for colour, (name, count) in zip(COLOURS, found.counts.items(), strict=True)
        if count
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=3)
    beside = ", and above them those of all kept coins" if incomplete else ""
    return Drawing(
        figure,
        "Coverage of the data. (a) One line a coin, grouped by what became of it. (b) The returns "
        f"of the complete panel, which loses a bar when any of its coins has a gap{beside}.",
    )

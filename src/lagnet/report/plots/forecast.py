"""A forecast's coefficients, and what trading it would have gained."""

import pandas as pd
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from lagnet.leaders.forecast import Forecaster
from lagnet.report import style
from lagnet.report.style import Drawing

MOST_POINTS = 2000
WAITS = {0: ("Trading at once", style.BLUE, "-"), 1: ("Waiting one bar", style.ORANGE, "--")}


def draw_forecast(found: Forecaster, gains: pd.DataFrame | None = None) -> Drawing:
    figure, (row,) = style.panels(1, 1 if gains is None else 2, height=2.5, squeeze=False)
    for line in row[0].axhline, row[0].axvline:
        line(0, color=style.BLACK, lw=0.5)
    row[0].plot(found.series.own, found.series.market, "o", color=style.GREEN, mew=0, alpha=0.7)
    row[0].set(xlabel="On its own last residual", ylabel="On the market's last return")
    row[0].locator_params(axis="x", nbins=5)
    caption = "Each series' fitted coefficients, after shrinkage."
    if gains is None:
        return Drawing(figure, caption)
    totals = 100 * gains.cumsum().iloc[:: len(gains) // MOST_POINTS + 1]
    for wait, (label, colour, dash) in WAITS.items():
        row[1].plot(totals[wait], color=colour, ls=dash, label=label)
    if isinstance(gains.index, pd.DatetimeIndex):
        row[1].xaxis.set_major_locator(dates := AutoDateLocator(minticks=3, maxticks=7))
        row[1].xaxis.set_major_formatter(ConciseDateFormatter(dates))
    row[0].set_title("(a) Coefficients")
    row[1].set(title="(b) Gains before costs", xlabel="Time", ylabel="Sum of gains (%)")
    row[1].legend(loc="best")
    return Drawing(
        figure,
        f"The forecast. (a) {caption} (b) The gains out of sample of a long-short portfolio that "
        "is rebalanced every bar, as a share of its positions' total size. They ignore fees and "
        "spreads, and the gap between the lines includes bid-ask bounce, which cannot be traded.",
    )

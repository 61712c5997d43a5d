"""Figures of the structural VARs. A banded array holds the estimate, then its band's ends."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lagnet.analyses.svar.analysis import Structural
from lagnet.report.style import (
    BLACK,
    BLUE,
    COLOURS,
    DIVERGING,
    GREY,
    SKY,
    Drawing,
    panels,
    shared_legend,
    short,
)

MOST_IN_GRID = 6


def svar_tutorial(found: Structural) -> Drawing:
    example = found.example
    figure, row = panels(1, 3, height=2.0, sharey=True)
    for shock, axes in enumerate(row):
        for k, name in enumerate(example.responses.names):
            _band(
                axes, example.responses.banded[:, :, k, shock], 0, COLOURS[k], f"Response of {name}"
            )
        axes.plot(example.truth[:, :, shock], "--", color=BLACK, linewidth=0.6, label="Truth")
        axes.set(
            title=f"Shock to {example.responses.names[shock]} (simulated)", xlabel="Steps after"
        )
    row[0].set_ylabel("Response")
    shared_legend(figure)
    return Drawing(
        figure,
        "The tutorial's example, on simulated data: the B-model's responses, with 90% bands.",
    )


def svar_impact(found: Structural) -> Drawing:
    names, (values, lower, upper) = _labels(found), 100 * found.leaders.responses.banded[:, 0]
    width, most = len(names), np.abs(values).max()
    figure, (left, right) = panels(
        1, 2, height=max(2.2, 0.3 * width), width_ratios=[min(width, 7), 2.5]
    )
    left.imshow(values, cmap=DIVERGING, vmin=-most, vmax=most, aspect="auto")
    decimals = max(0, 2 - int(np.floor(np.log10(most))))
    for (i, j), value in np.ndenumerate(values):
        text = f"{value:.{decimals}f}" if value else "0"
        if width <= 5 and lower[i, j] < upper[i, j]:
            text += f"\n({lower[i, j]:.{decimals}f}, {upper[i, j]:.{decimals}f})"
        elif width <= 5 and np.isnan(lower[i, j]):
            text += "\n(withheld)"
        colour = "white" if abs(value) > 0.6 * most else BLACK
        left.text(j, i, text.replace("-", "−"), ha="center", va="center", color=colour, size=6)
    left.set(title="(a) Return in the shock's own bar (%)", xlabel="Shock", ylabel="Response")
    left.set_xticks(range(width), names, rotation=0 if width <= 5 else 90)
    left.set_yticks(range(width), names)
    chosen, by_ordering = (100 * shares for shares in found.leaders.shares_of_others())
    least, greatest = by_ordering.min(axis=0), by_ordering.max(axis=0)
    right.hlines(range(width), least, greatest, SKY, linewidth=5, label="Range over orderings")
    right.plot(chosen, range(width), "o", color=BLACK, label="This model")
    right.set_yticks(range(width), names)
    right.set(title="(b) Ordering's effect", ylabel="Shock", ylim=(width - 0.5, -0.5))
    right.set_xlabel("Others' variance\nexplained (%)")
    shared_legend(figure)
    return Drawing(
        figure,
        "(a) The impact of each shock within its own bar, with 90% bands where there is room. "
        "(b) Each shock's mean share of the other coins' forecast error variance, in this model"
        f" and over {len(by_ordering)} Cholesky orderings.",
    )


def svar_responses(found: Structural) -> Drawing:
    names, paths = _labels(found)[:MOST_IN_GRID], 100 * found.leaders.responses.banded
    width = len(names)
    figure, grid = panels(width, width, height=0.9 + 0.7 * width, sharex=True, sharey="row")
    for (i, j), axes in np.ndenumerate(grid):
        axes.axhline(0, color=GREY, linewidth=0.5)
        _band(axes, paths[:, 1:, i, j], 1, BLUE)
        axes.yaxis.set_major_locator(MaxNLocator(3))
    for name, top, side in zip(names, grid[0], grid[:, 0], strict=True):
        top.set_title(f"{name} shock")
        side.set_ylabel(name)
    figure.supxlabel("Bars after the shock")
    figure.supylabel("Return (%)")
    return Drawing(
        figure,
        "Returns of the coin in each row in the bars after a shock to the coin in each column, "
        "for at most six coins. Shading marks the 90% bands that could be given.",
    )


def svar_shares(found: Structural) -> Drawing:
    names = _labels(found)
    width = len(names)
    figure, (*bars, scatter) = panels(1, 3, height=max(2.1, 0.24 * width))
    colours = COLOURS if width <= 6 else colormaps["Paired"].colors  # type: ignore[attr-defined]
    leaders, steps = found.leaders, found.leaders.settings.steps
    kinds = {
        "(a) Structural": leaders.shares.values[-1],
        "(b) Generalised": leaders.connectedness[steps].to_numpy(),
    }
    for axes, (title, matrix) in zip(bars, kinds.items(), strict=True):
        shares = 100 * matrix[:width, :width]
        starts = shares.cumsum(axis=1) - shares
        for k, name in enumerate(names):
            label = f"Shock to {name}"
            axes.barh(range(width), shares[:, k], left=starts[:, k], color=colours[k], label=label)
        axes.set_yticks(range(width), names)
        axes.set(title=title, xlabel="Share of variance (%)", xlim=(0, 100))
        axes.invert_yaxis()
    scatter.plot(
        found.degrees["classical"], 100 * found.sent, "o", color=GREY, markersize=2.5, alpha=0.7
    )
    scatter.set(title="(c) The wider market", xlabel="Out-degree", ylabel="To others (%)")
    scatter.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    shared_legend(figure)
    return Drawing(
        figure,
        f"Shares of each coin's forecast error variance over {steps} bars: (a) in the structural"
        " model; (b) generalised, and scaled to sum to 100. (c) The generalised shares that "
        "each coin sends to all others, summed, against its out-degree with classical errors.",
    )


def _band(axes: Axes, banded: np.ndarray, first: int, colour: str, label: str = "") -> None:
    steps = first + np.arange(banded.shape[1])
    axes.fill_between(steps, *banded[1:], color=colour, alpha=0.25, linewidth=0)
    given = np.pad(np.isfinite(banded[1]), 1)
    alone = given[1:-1] & ~given[:-2] & ~given[2:]  # shading needs two steps in a row
    axes.vlines(steps[alone], *banded[1:, alone], color=colour, alpha=0.25, linewidth=3)
    axes.plot(steps, banded[0], color=colour, label=label)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))


def _labels(found: Structural) -> list[str]:
    return [short(name, 10) for name in found.leaders.responses.names]

"""Figures of the structural VARs."""

from matplotlib import colormaps
from matplotlib.ticker import MaxNLocator

from lagnet.analyses.svar.analysis import Structural
from lagnet.errors import LeftOut
from lagnet.report.plots.svar import band, draw_paths, impact_cells
from lagnet.report.style import BLACK, COLOURS, GREY, SKY, Drawing, panels, shared_legend, short


def svar_tutorial(found: Structural) -> Drawing:
    if (example := found.example) is None:
        raise LeftOut("Only the replication has the simulated example.")
    figure, row = panels(1, 3, height=2.0, sharey=True)
    for shock, axes in enumerate(row):
        for k, name in enumerate(example.responses.names):
            band(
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
    names = _labels(found)
    width = len(names)
    figure, (left, right) = panels(
        1, 2, height=max(2.2, 0.3 * width), width_ratios=[min(width, 7), 2.5]
    )
    impact_cells(left, found.leaders.responses, scale=100)
    left.set_title("(a) Return in the shock's own bar (%)")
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
    responses = found.leaders.responses
    figure = draw_paths(responses, responses.names, scale=100, skip=1).figure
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


def _labels(found: Structural) -> list[str]:
    return [short(name, 10) for name in found.leaders.responses.names]

"""The links that a search selects, and how its score fell."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from lagnet.report import style
from lagnet.report.plots.var import FLOOR, name_ticks
from lagnet.report.style import Drawing
from lagnet.var.search.problem import SearchResult


def draw_search(model: SearchResult) -> Drawing:
    searched = model.trace is not None and len(model.trace) > 2
    figure, grid = style.panels(1, 1 + searched, height=3.3, squeeze=False)
    pairs, effects = grid[0, 0], model.coefficients.sum(axis=0)
    link_squares(
        pairs, {"Positive": (effects > 0, style.RED), "Negative": (effects < 0, style.BLUE)}
    )
    name_ticks(pairs.xaxis, model.problem.sample.names)
    name_ticks(pairs.yaxis, model.problem.sources)
    title = "Selected effects, summed over lags" if effects.any() else "No effect was selected"
    pairs.set(title=searched * "(a) " + title, xlabel="Target", ylabel="Source")
    if model.trace is not None and searched:
        gaps = (model.trace.iloc[1:] - model.trace.iloc[-1]).clip(lower=FLOOR)
        progress = grid[0, 1]
        progress.plot(gaps, ".-", color=style.BLACK, drawstyle="steps-post")
        progress.set(title="(b) The search", xscale="log", yscale="log", xlabel="Evaluations")
        progress.set_ylabel(f"{model.problem.criterion.upper()} above the best found")
    style.shared_legend(figure)
    return Drawing(figure, "The selected coefficients by sign, and the best score so far.")


def link_squares(axes: Axes, kinds: Mapping[str, tuple[np.ndarray, str]]) -> None:
    """A square for each link, numbered from 1. `kinds` gives a mask and a colour by label."""
    for label, (chosen, colour) in kinds.items():
        side = float(np.clip(170 / max(chosen.shape), 1.7, 12))  # in points
        source, target = np.array(np.nonzero(chosen)) + 1
        axes.scatter(target, source, side**2, colour, marker="s", linewidths=0, rasterized=True)
        axes.plot([], "s", color=colour, label=f"{label} ({chosen.sum():,})")
        axes.set(xlim=(0.5, chosen.shape[1] + 0.5), ylim=(len(chosen) + 0.5, 0.5))

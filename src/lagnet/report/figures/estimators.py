"""The estimators on planted networks."""

from typing import Any

from matplotlib.figure import Figure

from lagnet.networks.registry import TITLES
from lagnet.report.style import BLUE, GREY, METHOD_COLOURS, panels, shared_legend


def estimators_curves(data: dict[str, Any]) -> Figure:
    colours = {TITLES[method]: colour for method, colour in METHOD_COLOURS.items()}
    figure, row = panels(1, len(data["curves"]), height=2.4, sharey=True)
    for axes, letter, (name, curves) in zip(row, "abcd", data["curves"].items(), strict=True):
        axes.axhline(data["precision"], color=GREY, linewidth=0.6, linestyle=":")
        for title, precision in curves.items():
            dashes = "--" if title.endswith("classical") else "-"
            axes.plot(precision, color=colours.get(title, BLUE), linestyle=dashes, label=title)
        axes.set(title=f"({letter}) {data['titles'][name]}", xlim=(0, 1), ylim=(0, 1.02))
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "", "0.5", "", "1"])
        axes.set_xlabel("Recall of simulated edges")
    row[0].set_ylabel("Precision")
    shared_legend(figure, columns=5)
    return figure

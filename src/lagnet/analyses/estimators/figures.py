"""The estimators on planted networks."""

from string import ascii_lowercase

from lagnet.analyses.estimators import planted
from lagnet.analyses.estimators.analysis import Comparison
from lagnet.report import style
from lagnet.report.plots.methods import method_line
from lagnet.report.style import Drawing


def estimators_curves(found: Comparison) -> Drawing:
    figure, row = style.panels(1, len(found.scores), height=2.4, sharey=True)
    for axes, letter, (variant, scores) in zip(
        row, ascii_lowercase, found.scores.items(), strict=False
    ):
        axes.axhline(planted.PRECISION, color=style.GREY, linewidth=0.6, linestyle=":")
        for title, (method, errors) in planted.ESTIMATORS.items():
            look = method_line(method) | {"ls": "--" if errors == "classical" else "-"}
            axes.plot(planted.RECALLS, scores[title].precisions, **look, label=title)
        axes.set(title=f"({letter}) {planted.VARIANTS[variant]}", xlim=(0, 1), ylim=(0, 1.02))
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "", "0.5", "", "1"])
        axes.set_xlabel("Recall of simulated edges")
    row[0].set_ylabel("Precision")
    style.shared_legend(figure, columns=5)
    return Drawing(
        figure,
        "Precision against recall of edges between different coins, pooled over markets. The "
        "networks are simulated, and the noise is this study's returns with random signs. Each "
        "curve gives the best precision with at least that recall, and the dotted line marks 90%. "
        "Causation entropy ranks only the sources that it selects.",
    )

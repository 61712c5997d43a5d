"""A network's edges against what noisy prices alone give."""

from lagnet.errors import LeftOut
from lagnet.leaders.bounce import BounceNull
from lagnet.report import style
from lagnet.report.style import Drawing


def draw_bounce(found: BounceNull) -> Drawing:
    edges = found.edges()
    if edges.empty:
        raise LeftOut("The network has no edge between different series.")
    figure, axes = style.panels(height=2.6)
    for marked, label, colour, marker in (
        (False, "Beyond bounce", style.BLUE, "o"),
        (True, "Bounce could explain it", style.ORANGE, "x"),
    ):
        part = edges[edges.bounce == marked]
        axes.plot(part["shift"], part.t_value, marker, color=colour, label=label)
    axes.axline((0, 0), slope=1, color=style.GREY, lw=0.6, ls=":")
    axes.set(xlabel="What noise alone adds to the t-value", ylabel="Observed t-value")
    style.shared_legend(figure)
    return Drawing(
        figure,
        f"Each edge's t-value against its mean in {len(found.counts)} null markets whose prices "
        "are noisy but never late. On the dotted line the two are equal.",
    )

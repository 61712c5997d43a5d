"""How edges and delays fade as bars get longer."""

from matplotlib.ticker import MaxNLocator

from lagnet.leaders.delay import SIZES
from lagnet.leaders.horizons import Horizons
from lagnet.report import style
from lagnet.report.style import Drawing

EDGES = {"color": style.BLACK, "marker": "o", "label": "Edges"}
LINES = {  # by panel, then by column of the table
    "(a) Discoveries": {
        "edges": EDGES,
        "late": {"color": style.RED, "marker": "^", "label": "Late series"},
        "early": {"color": style.BLUE, "marker": "v", "label": "Early series"},
    },
    "(b) Detectable size": {
        "detectable_edge": EDGES,
        "detectable_delay": {"color": style.PURPLE, "marker": "s", "label": "Delay"},
    },
    "(c) Delay and size": {
        f"{size}_rho": {"color": colour, "marker": marker, "ls": "--", "label": name.capitalize()}
        for (size, name), colour, marker in zip(
            SIZES.items(), (style.GREEN, style.ORANGE), "Dx", strict=True
        )
    },
}
MEASURES = ["Count", "Effect", "Rank correlation"]


def draw_horizons(found: Horizons) -> Drawing:
    table = found.table.dropna(axis=1, how="all")
    shown = {title: lines for title, lines in LINES.items() if table.columns.isin(lines).any()}
    figure, row = style.panels(1, len(shown), height=2.5)
    for axes, (title, lines), measure in zip(row, shown.items(), MEASURES, strict=False):
        for column in table.columns.intersection([*lines]):
            axes.plot(table[column].to_numpy(), clip_on=False, **lines[column])
        axes.set_xticks(range(len(table)), table.index, rotation=90 * (len(table) > 6))
        axes.set(title=title, xlabel="Bar length", ylabel=measure)
    row[0].set_ylim(0, max(1, row[0].get_ylim()[1]))
    row[0].yaxis.set_major_locator(MaxNLocator(5, integer=True))
    row[1].set_ylim(0, None)
    caption = (
        "Edges and delays by bar length. (a) Counts at a false discovery rate of "
        f"{100 * found.level:g}%. (b) The standardised effect, and the delay, that would be found "
        "80% of the time if it were the only one. Longer bars are fewer, so it rises."
    )
    if len(shown) > 2:
        row[2].axhline(0, color=style.BLACK, lw=0.5)
        caption += " (c) The rank correlation of delay with size."
    style.shared_legend(figure, columns=6)
    return Drawing(figure, caption)

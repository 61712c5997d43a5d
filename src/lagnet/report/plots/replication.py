"""One period's edges in another."""

from lagnet.leaders.replication import Replication
from lagnet.report import style
from lagnet.report.style import Drawing

MOST_POINTS = 20_000


def draw_replication(
    found: Replication, first: str = "first period", later: str = "later period"
) -> Drawing:
    edges, others = found.table, found.pairs[~found.pairs.edge]
    others = others.iloc[:: len(others) // MOST_POINTS + 1]
    figure, (row,) = style.panels(1, 2 if len(edges) else 1, height=2.7, squeeze=False)
    groups = (
        (
            others,
            "Other pairs",
            {"color": "0.75", "ms": 1.5 + 2 * (len(others) < 500), "rasterized": True},
        ),
        (edges[edges.significant], "Edge, significant again", {"color": style.BLUE, "ms": 3.5}),
        (edges[~edges.significant], "Edge, not again", {"color": style.ORANGE, "marker": "s"}),
    )
    for pairs, label, look in groups:
        if len(pairs):
            look = {"marker": "o", "ls": "", "mew": 0, "label": label, **look}
            row[0].plot(pairs.t_value, pairs.later_t_value, **look)
    for line in row[0].axhline, row[0].axvline:
        line(0, color=style.BLACK, lw=0.5)
    row[0].set(xlabel=f"t-value, {first}", ylabel=f"t-value, {later}")
    caption = f"Each pair's t-value in the {first} and in the {later}."
    if len(edges):
        names = ["Same sign", "Significant again"]
        shares = [100 * found.same_sign_share, 100 * found.significant_share]
        bars = row[1].bar(names, shares, 0.5, color=style.SKY)
        counts = edges.same_sign.sum(), edges.significant.sum()
        row[1].bar_label(bars, [f"{count:,} of {len(edges):,}" for count in counts], padding=2)
        chance = [50, 100 * found.level], [-0.35, 0.65], [0.35, 1.35]
        row[1].hlines(*chance, color=style.BLACK, ls="--", lw=1, label="Chance")
        row[1].set(title="(b) Edges that last", ylabel="Share of edges (%)", ylim=(0, 110))
        row[0].set_title("(a) Both periods")
        caption = (
            f"(a) {caption} (b) The shares of the {first}'s edges that keep their sign, and that "
            f"pass a one-sided test at {100 * found.level:g}% in the {later}."
        )
    style.shared_legend(figure)
    return Drawing(figure, caption)

# %% [markdown]
# # Which edges and delays recur in the next year?

# %%
from itertools import pairwise

import pandas as pd

from lagnet.project import Table, panels, read_result, save_results, use_style

YEARS = 2021, 2022, 2023
networks = {year: read_result(f"results/crypto{year}/audit/result.pkl").network for year in YEARS}
delays = pd.DataFrame(
    {
        year: read_result(f"results/crypto{year}/leaders/delays.csv").pipe(
            lambda table: table.set_index(table.columns[0]).delay
        )
        for year in YEARS
    }
)

# %%
numbers, tested = {}, []
use_style()
figure, both = panels(1, 2, height=2.5, sharey=True)
for axes, letter, (year, later) in zip(both, "ab", pairwise(YEARS), strict=True):
    edges = networks[year].replicate(read_result(f"results/crypto{later}/returns.parquet")).table
    tested.append(edges)
    numbers |= {
        f"tested_{year}": len(edges),
        f"same_sign_{year}": edges.same_sign.sum(),
        f"significant_{year}": edges.significant.sum(),
        f"delay_rho_{year}": delays[year].corr(delays[later], method="spearman"),
    }
    for again, label, marker in (True, "Significant again", "o"), (False, "Not significant", "x"):
        part = edges[edges.significant == again]
        axes.plot(part.coefficient, part.later_coefficient, marker, label=label)
    axes.axhline(0, color="grey", lw=0.5)
    axes.axline((0, 0), slope=1, color="grey", lw=0.5, ls="--")
    axes.set(title=f"({letter}) Edges of {year}", xlabel=f"Effect in {year}")
both[0].set_ylabel("Effect in the next year")
both[0].legend()

# %% [markdown]
# The edges that pass the audit in more than one year, each year on its own.

# %%
effects = pd.DataFrame(
    {str(y): net.edges().set_index(["source", "target"]).coefficient for y, net in networks.items()}
)
recurring = effects[effects.count(axis=1) > 1].rename_axis(["Source", "Target"]).reset_index()
pooled = pd.concat(tested)
numbers |= {
    "recurring": len(recurring),
    "significant_share": pooled.significant.mean(),
    "kept_size_share": (pooled.later_coefficient / pooled.coefficient).median(),
}

save_results(
    "recurrence",
    numbers,
    {
        "edges": Table(
            recurring,
            "The edges that pass the audit in at least two years, with their effects. A dash marks "
            "a year in which the edge did not pass, or could not be tested.",
        )
    },
    {
        "effects": (
            figure,
            "Each audited edge's effect in its own year and in the next. An edge is significant "
            "again if it passes a one-sided test at 5%. On the dashed line an effect is unchanged.",
        )
    },
)

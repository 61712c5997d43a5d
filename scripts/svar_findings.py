# %% [markdown]
# # What the structural VARs show, and how connectedness compares with out-degree

# %%
import numpy as np
import pandas as pd

from lagnet.inference.rank_correlation import spearman
from lagnet.pipeline.findings import Table, save_findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save
from lagnet.var.structural import study

job = current_job("svar_findings")
models, adjacency = load(job.input["models"]), load(job.input["adjacency"])
names, tutorial, numbers = models["names"], models["tutorial"], models["numbers"]

# %% [markdown]
# The tutorial's bands against its truth, and the coins' lagged responses against zero.

# %%
lagged = models["responses"][1:, 1 : 1 + numbers["lags"]]
numbers |= study.band_numbers(tutorial["responses"][1:], tutorial["truth"], lagged)
numbers["example_observations"] = tutorial["observations"]

# %% [markdown]
# The first coin's shock, and how far its share of the others' variance depends on the ordering.

# %%
values = models["responses"][0]
others = ~np.eye(len(names), dtype=bool)
in_others = (models["orderings"] * others).sum(axis=1) / (len(names) - 1)
own_model = (models["shares"] * others).sum(axis=0) / (len(names) - 1)
numbers |= {
    "coins": ", ".join(names),
    "first": names[0],
    "pair": len(names) == 2,
    "own_impact": 100 * values[0, 0, 0],
    "least_impact": 100 * values[0, 1:, 0].min(),
    "most_impact": 100 * values[0, 1:, 0].max(),
    "largest_later": 100 * np.abs(values[1:, 1:, 0]).max(),
    "at_once_share": (values[0] ** 2).sum() / (values**2).sum(),
    "any_failed": numbers["failed"] > 0,
    "orderings": len(in_others),
    "first_share": own_model[0],
    "first_least_share": in_others[:, 0].min(),
    "first_most_share": in_others[:, 0].max(),
    "ordering_matters": np.ptp(in_others, axis=0).max() > 0.1,
    "connectedness_share": models["connectedness"][-2, -1],
}

# %% [markdown]
# What each coin sends to the others, against its out-degree in the VAR network.

# %%
sent = models["sent"]
degrees = {
    errors: pd.Series(edges.sum(axis=1), adjacency["names"])[sent.index].to_numpy(float)
    for errors, edges in adjacency["networks"]["var"].items()
}
for errors, degree in degrees.items():
    numbers[f"{errors}_rho"], numbers[f"{errors}_p"] = spearman(sent.to_numpy().round(10), degree)
rho, p = numbers["classical_rho"], numbers["classical_p"]
numbers |= {
    "market_coins": len(sent),
    "comparable": not np.isnan(rho),
    "related": p < 0.05,
    "agree": rho > 0,
}

# %%
spillovers = pd.DataFrame(100 * models["connectedness"], columns=[*names, "From\nothers"])
spillovers.insert(0, "Variance\nof", [*names, "To others", "Net"], allow_duplicates=True)
tables = {
    "svar_example": Table(study.printable(tutorial["table"]), dict.fromkeys(tutorial["table"], 3)),
    "svar_estimates": Table(
        study.printable(models["estimates"]).set_axis(
            ["Entry", "Estimate", "Standard error"], axis=1
        ),
        most_rows=15,
    ),
    "svar_connectedness": Table(spillovers, dict.fromkeys(spillovers, 1)),
}
save_findings(job.output["numbers"], numbers, tables)
ranges = np.stack([own_model, in_others.min(axis=0), in_others.max(axis=0)])
save(job.output["plots"], models | {"ranges": ranges, "degrees": degrees["classical"]})

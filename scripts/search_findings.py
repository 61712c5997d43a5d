# %% [markdown]
# # The selected model
# The starts are pooled equation by equation, and the result is set beside its checks.

# %%
import numpy as np
import pandas as pd

from lagnet.inference.multiple_testing import exceedance
from lagnet.io.spreadsheets import write_csv
from lagnet.pipeline.findings import Table, save_findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save
from lagnet.var.search import study
from lagnet.var.search.methods import best_of
from lagnet.var.search.problem import make_problem, with_weights

job = current_job("search_findings")
starts, checks = [*map(load, job.input["starts"])], load(job.input["checks"])
lags, budget = job.settings["max_lags"], job.settings["evaluations"]
panel, sizes = load(job.input["returns"]), load(job.input["capitalisation"])["chosen"]
returns = study.searchable(panel, sizes, lags, job.settings["max_coins"])
problem = with_weights(make_problem(returns, lags, job.settings["criterion"]))

# %%
model = best_of(problem, [run["structure"] for start in starts for run in start.values()])
curves = study.convergence(starts, model.score, budget)
methods = study.compare_methods(curves)
models, null, orders, direct = (checks[key] for key in ("models", "null", "orders", "direct"))
models.update(study.describe({study.WEIGHTED: model}))
models.insert(2, "null", null.mean())
selected, plain, full, strict = (
    models.loc[name] for name in (study.WEIGHTED, study.PLAIN, study.FULL, study.STRICT)
)

# %%
links, kept = model.adjacency.to_numpy(), panel.columns.isin(returns.columns)
tested = {
    errors: edges[np.ix_(kept, kept)] & ~np.eye(len(links), dtype=bool)
    for errors, edges in load(job.input["adjacency"])["networks"]["var"].items()
}
near = direct.index[direct.iloc[:, 0] < 1e-6]
numbers = {
    "coins": len(links),
    "whole_panel": bool(kept.all()),
    "observations": problem.sample.n,
    "max_lags": lags,
    "max_order": orders.index[-1],
    **{f"{name}_order": order for name, order in orders.idxmin().items()},
    "no_lag": bool(orders["bic"].idxmin() == 0),
    "criterion": job.settings["criterion"].upper(),
    "weighted": model.weighted,
    "evaluations": budget,
    "starts": len(starts),
    "replicates": len(null),
    "hybrid_gap": methods.loc["Hybrid", "mean"],
    "genetic_gap": methods.loc["Genetic algorithm", "mean"],
    "hybrid_exact": bool(methods.loc["Hybrid", "worst"] < 1e-8),
    "hybrid_best": bool(methods.loc["Hybrid", "mean"] <= methods["mean"].min() + 1e-8),
    "direct_converged": len(near) > 0,
    "direct_needed": near[0] if len(near) else None,
    "direct_budget": direct.index[-1],
    "direct_coins": int(direct.columns[-1]),
    "direct_wider": direct.shape[1] > 1,
    "direct_gap": round(direct.iloc[-1, -1], 8),
    "candidates": model.structure.size,
    "coefficients": model.structure.sum(),
    "longest_lag": max(model.lags, model.exog_lags),
    **{role: (model.roles == role).sum() for role in ("dependent", "independent", "unused")},
    "gain": round(models.loc[study.WEIGHTED_FULL, "score"] - model.score, 9),
    "selected_explained_share": 1 - selected.error,
    "full_explained_share": 1 - full.error,
    "beats_full": bool(selected.error < full.error),
    "beats_constant": bool(selected.error < 1),
    "beats_own": bool(selected.error < models.loc[study.OWN, "error"]),
    **{
        f"{name}_{key}": row[key] if row[key] % 1 else int(row[key])
        for name, row in (("selected", selected), ("plain", plain), ("strict", strict))
        for key in ("links", "null")
    },
    "null_p": exceedance(null[study.WEIGHTED].to_numpy(), selected.links),
    "any_links": bool(links.any()),
    "above_null": bool(selected.links > null[study.WEIGHTED].max()),
    **{f"{errors}_links": edges.sum() for errors, edges in tested.items()},
    **{f"{errors}_common": (edges & links).sum() for errors, edges in tested.items()},
}

# %%
models = models.astype({"coefficients": int, "links": int})
headings = {
    "coefficients": "Coefficients",
    "links": "Links",
    "null": "Links under\nthe null",
    "score": numbers["criterion"],
    "error": "Forecast\nerror",
}
shown = models.assign(null=models["null"].astype(object).where(models["null"].notna(), "–"))
gaps = {
    "mean": "Mean gap",
    "best": "Best gap",
    "worst": "Worst gap",
    "near": "Evaluations to\n99% of the gain",
}
tables = {
    "search_methods": Table(
        methods.rename(columns=gaps).reset_index(names="Method"),
        dict.fromkeys(gaps.values(), 4) | {gaps["near"]: 0},
    ),
    "search_models": Table(
        shown.rename(columns=headings).reset_index(names="Model"),
        {headings["null"]: 1, headings["score"]: 3, headings["error"]: 4},
    ),
}
save_findings(job.output["numbers"], numbers, tables)
drawn = {"curves": curves, "links": links, "tested": tested, "criterion": numbers["criterion"]}
save(job.output["plots"], checks | drawn)
write_csv(job.output["coefficients"], study.coefficient_table(model))
write_csv(job.output["roles"], pd.DataFrame({"role": model.roles}), index="coin")

# %% [markdown]
# # What the model search is held against
# Criteria by order, simpler models in and out of sample, the same search on markets with no links,
# and coefficients found without least squares.

# %%
import pandas as pd

from lagnet.inference.bootstrap import wild_bootstrap
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save
from lagnet.regression.sample import make_sample
from lagnet.var.search import study
from lagnet.var.search.direct import evolve_coefficients
from lagnet.var.search.problem import make_problem

job = current_job("search_checks")
lags, seed = job.settings["max_lags"], job.settings["seed"]
effort = job.settings["criterion"], seed, job.settings["evaluations"]
returns, sizes = load(job.input["returns"]), load(job.input["capitalisation"])["chosen"]

# %%
with job.optional("max_lags"):
    returns = study.searchable(returns, sizes, lags, job.settings["max_coins"])
    sample = make_sample(returns, lags)
    orders = study.criteria_by_order(returns, job.settings["max_order"])
    models = study.describe(study.rivals(sample, *effort))
    models["error"] = study.forecast_errors(sample, *effort)
    null = [
        study.describe(study.rivals(market, *effort))["links"][study.SEARCHED]
        for market in wild_bootstrap(sample, seed, range(job.settings["replicates"]))
    ]

# %%
direct = {
    str(count): evolve_coefficients(make_problem(returns.iloc[:, :count], lags), seed=seed)[1]
    for count in sorted({min(count, returns.shape[1]) for count in (2, 8, 32)})
}

# %%
checks = {"orders": orders, "models": models, "null": pd.DataFrame(null)}
save(job.output["checks"], checks | {"direct": pd.DataFrame(direct)})

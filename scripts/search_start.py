# %% [markdown]
# # One independent start of the model search
# Every metaheuristic gets the same problem, seed and budget.

# %%
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save
from lagnet.var.search.methods import HEURISTICS, solve
from lagnet.var.search.problem import make_problem, with_weights
from lagnet.var.search.study import searchable

job = current_job("search_start")
lags, seed = job.settings["max_lags"], job.settings["seed"] + int(job.wildcards["start"])
returns, sizes = load(job.input["returns"]), load(job.input["capitalisation"])["chosen"]

# %%
with job.optional("max_lags"):
    returns = searchable(returns, sizes, lags, job.settings["max_coins"])
    problem = with_weights(make_problem(returns, lags, job.settings["criterion"]))
models = {name: solve(problem, name, seed, job.settings["evaluations"]) for name in HEURISTICS}

# %%
found = {name: {"structure": m.structure, "trace": m.trace} for name, m in models.items()}
save(job.output["found"], found)

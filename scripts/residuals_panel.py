# %% [markdown]
# # The panel net of the market
# The paper's networks on residual returns, and next-step forecasts of the raw ones.

# %%
import pandas as pd

from lagnet.errors import InputError
from lagnet.io.spreadsheets import write_csv
from lagnet.market.residuals import residualise
from lagnet.market.weights import choose_weights
from lagnet.networks.registry import PAPER_METHODS
from lagnet.networks.residual import (
    ERRORS,
    complete_rows,
    discoveries,
    residual_networks,
    strongest,
)
from lagnet.panel.grid import step_name
from lagnet.pipeline.inputs import save_manifest
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save
from lagnet.var.forecast import walk_forward
from lagnet.var.skill import skill

job = current_job("residuals_panel")
returns, choice = complete_rows(load(job.input["returns"])), job.settings["weights"]
coins = returns.columns
weights, weighting = choose_weights(choice, coins, load(job.input["capitalisation"])["chosen"])
window = job.settings["panel_window"] or min(720, max(2, returns.iloc[:, 0].count() // 5))
save(job.output["residuals"], residualise(returns, weights, window, check_kind=False).residuals)
save_manifest(job.output["manifest"], dict.fromkeys(job.settings["files"], "supplied by the user"))
result = {"numbers": {"window": window, "weighting": weighting, "step": step_name(returns.index)}}

# %%
kinds = [(method, errors) for method in PAPER_METHODS for errors in ERRORS]
try:
    found = residual_networks(returns, weights, window, check_kind=False)
except InputError as reason:
    result["numbers"]["networks_reason"] = str(reason)
    for path in job.output["t_values"]:
        write_csv(path, pd.DataFrame({"Left out": [str(reason)]}))
else:
    result["numbers"] |= {"rows": found.nobs, "market_share": found.market_share}
    result["numbers"]["strongest"] = strongest(found.residual["var"]["robust"], coins)
    for (method, errors), path in zip(kinds, job.output["t_values"], strict=True):
        raw, net = found.raw[method][errors], found.residual[method][errors]
        write_csv(path, pd.DataFrame(net.t_values, coins, coins), index="source")
        stored = {"raw": raw.t_values, "residual": net.t_values}
        stored["discoveries"] = [discoveries(raw).sum(), discoveries(net).sum()]
        result.setdefault("networks", {}).setdefault(method, {})[errors] = stored

# %%
try:
    forecasts = walk_forward(returns, weights)
    draws = job.settings["replicates"], job.settings["seed"]
    result["scores"] = skill(returns, forecasts, weights, 1, *draws)
except InputError as reason:
    result["numbers"]["forecast_reason"] = str(reason)
save(job.output["result"], result)

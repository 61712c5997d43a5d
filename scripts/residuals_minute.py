# %% [markdown]
# # Features, residual targets and forecasts from minute bars
# For all the chosen assets, and for two of them as a market of their own.

# %%
import pandas as pd

from lagnet.market.features import features_and_targets
from lagnet.market.minute import choose_assets, choose_pair, describe, simulate_bars
from lagnet.market.read import read_bars
from lagnet.market.screening.bars import within
from lagnet.market.weights import choose_weights
from lagnet.panel.grid import step_name
from lagnet.pipeline.inputs import save_manifest
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save
from lagnet.var.forecast import walk_forward
from lagnet.var.skill import skill

job = current_job("residuals_minute")
settings, size = job.settings, load(job.input["capitalisation"])["chosen"]
horizon, window, seed = settings["horizon"], settings["window"], settings["seed"]
simulated = settings["bars"] == "simulated"
if simulated:
    bars = simulate_bars(size.index[:13], seed=seed)
else:
    bars = load(job.input["bars"]) if "bars" in job.input else read_bars(settings["bars"])
close = within(bars["close"], settings.get("start"), settings.get("end"))
close = close.dropna(how="all").dropna(how="all", axis=1)
save_manifest(job.output["manifest"], dict.fromkeys(settings["files"], "supplied with the study"))

# %%
assets = choose_assets(close.columns, settings["assets"], "residuals.assets")
weights, weighting = choose_weights(settings["weights"], assets, size)
pair = choose_pair(weights, settings["pair"])
markets = {
    "pair": pair,
    "all": [*pair, *weights.drop(pair).sort_values(ascending=False, kind="stable").index],
}
times = close.index
result = {
    "numbers": {"assets": len(assets), "first": pair[0], "second": pair[1], "weighting": weighting}
    | {"bars": len(times), "step": step_name(times), "horizon": horizon, "window": window}
    | {"lags": settings["lags"], "simulated": simulated}
}

# %%
for name, chosen in markets.items():
    with job.optional("horizon", "window"):
        data = features_and_targets(bars | {"close": close[chosen]}, weights, horizon, window)
    with job.optional("horizon", "window", "lags"):
        result[name] = describe(data)
        forecasts = walk_forward(data.targets, weights, horizon, settings["lags"], data.features)
        scores = skill(data.targets, forecasts, weights, horizon, settings["replicates"], seed)
    result[name]["scores"] = scores

# %%
table = pd.concat([data.features, pd.concat({"target": data.targets}, axis=1)], axis=1)
save(job.output["dataset"], table.set_axis(table.columns.map("_".join), axis=1))
save(job.output["result"], result)

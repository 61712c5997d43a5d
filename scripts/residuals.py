# %% [markdown]
# # Influence beyond the market: findings
# The only step of the stage that sees the threshold.

# %%
import numpy as np
import pandas as pd

from lagnet.inference.multiple_testing import p_values
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.registry import TITLES
from lagnet.networks.residual import compare
from lagnet.pipeline.findings import Table, save_findings
from lagnet.pipeline.job import LeftOut, current_job
from lagnet.pipeline.store import load, save
from lagnet.var.forecast import MODELS

job = current_job("residuals")
panel, size = load(job.input["panel"]), load(job.input["capitalisation"])["chosen"].to_numpy()
threshold, pairs = job.settings["threshold"], len(size) * (len(size) - 1)
numbers, plots, tables = panel["numbers"], {}, {}
try:
    if "minute" not in job.input:
        raise LeftOut("The study has no minute bars.")
    minute = load(job.input["minute"])
except LeftOut as reason:
    minute, numbers["minute_reason"] = {}, str(reason)
if not (minute or "networks" in panel or "scores" in panel):
    raise LeftOut(f"{numbers['networks_reason']} {numbers['forecast_reason']}")
numbers |= {"has_minute": bool(minute), "has_networks": "networks" in panel}
numbers |= {"has_forecast": "scores" in panel, "has_scores": bool(minute) or "scores" in panel}
plots["reasons"] = {part: numbers.get(f"{part}_reason") for part in ("networks", "minute")}

# %% [markdown]
# ## Raw and residual networks

# %%
HEADINGS = {
    "raw_edges": "Raw\nedges",
    "residual_edges": "Residual\nedges",
    "shared_edges": "In\nboth",
    "raw_discoveries": "Raw\ndiscoveries",
    "residual_discoveries": "Residual\ndiscoveries",
    "degree_rho": "Out-degrees'\ncorrelation",
}
rows = []
for method, by_errors in panel.get("networks", {}).items():
    for errors, t in by_errors.items():
        found = compare(t["raw"], t["residual"], threshold, size)
        found["raw_discoveries"], found["residual_discoveries"] = t["discoveries"]
        rows.append([TITLES[method], errors, *(found[key] for key in HEADINGS)])
        if errors == "robust":
            numbers |= {f"{method}_{key}": value for key, value in found.items()}
if rows:
    edges = pd.DataFrame(rows, columns=["Network", "Errors", *HEADINGS.values()])
    tables["residuals_edges"] = Table(edges, {HEADINGS["degree_rho"]: 2})
    numbers["chance_edges"] = pairs * p_values(np.array(threshold))
    numbers["beyond_market"] = numbers["var_residual_discoveries"] > 0
    numbers["pairwise_beyond_market"] = numbers["transfer_entropy_residual_discoveries"] > 0
    numbers["pairs"] = pairs
    numbers["mostly_market"] = (
        2 * numbers["transfer_entropy_residual_discoveries"]
        < numbers["transfer_entropy_raw_discoveries"]
    )
    numbers["has_size"] = np.isfinite(numbers["var_residual_size_rho"])
    numbers["size_matters"] = numbers["var_residual_size_p"] < 0.05
    robust = {kind: panel["networks"]["var"]["robust"][kind] for kind in ("raw", "residual")}
    drawn = np.flatnonzero(~np.eye(len(size), dtype=bool))[:: pairs // 80_000 + 1]
    plots["networks"] = {
        "edges": edges.iloc[:, :4].set_axis(["network", "errors", "raw", "residual"], axis=1),
        "chance": numbers["chance_edges"],
        "threshold": threshold,
        "t_values": {kind: t.ravel()[drawn] for kind, t in robust.items()},
        "degrees": {kind: cross(np.abs(t) > threshold).sum(axis=1) for kind, t in robust.items()},
    }

# %% [markdown]
# ## Minute targets, and all the forecasts

# %%
tests = (
    {"panel": (f"Next return ({numbers['step']})", panel["scores"])} if "scores" in panel else {}
)
if minute:
    about = minute["numbers"]
    numbers |= {f"minute_{key}": value for key, value in about.items()}
    for name, title in ("pair", "two"), ("all", about["assets"]):
        tests[name] = f"Targets of {title} assets", minute[name].pop("scores")
        plots[name] = minute[name]
        for key in "rank", "return_correlation", "target_correlation":
            numbers[f"{name}_{key}"] = minute[name][key]
    numbers["loses_rank"] = numbers["all_rank"] < about["assets"]
PHRASES = {"own": "each asset's own lags", "var": "the VAR", "ridge": "ridge regression"}
rows = []
for name, (title, scores) in tests.items():
    rows += [[title, MODELS[model], *row] for model, *row in scores.itertuples()]
    skilled = scores.index[scores["r2_low"] > 0]
    numbers[f"{name}_skill"] = len(skilled) > 0
    if len(skilled):
        best = scores["r2"][skilled].round(9).idxmax()  # for a pair, own lags and the VAR tie
        numbers |= {f"{name}_best": PHRASES[best], f"{name}_best_r2": scores.at[best, "r2"]}
    numbers[f"{name}_correlated"] = (scores["correlation_low"] > 0).any()
    numbers |= {f"{name}_var_{key}": scores.at["var", key] for key in ("r2", "r2_low", "r2_high")}
    numbers[f"{name}_var_harms"] = scores.at["var", "r2_high"] < 0
if rows:
    measures = ["Correlation", "Corr.\nlow", "Corr.\nhigh", "R²", "R²\nlow", "R²\nhigh"]
    forecasts = pd.DataFrame(rows, columns=["Forecast of", "Model", "Times", *measures])
    tables["residuals_forecasts"] = Table(forecasts, dict.fromkeys(measures, 4))

# %%
save_findings(job.output["numbers"], numbers, tables)
save(job.output["plots"], plots)

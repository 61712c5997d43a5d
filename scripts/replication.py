# %% [markdown]
# # The replication's statistics
# Degrees, concentration, capitalisation, classification and reduction, with the classical test.

# %%
import numpy as np
import pandas as pd

from lagnet.inference.multiple_testing import p_values
from lagnet.networks.headline import headline
from lagnet.networks.metrics.classification import classification
from lagnet.networks.metrics.degrees import cross, gini, power_law_p, top_fifth
from lagnet.networks.reduction import last_significant_range
from lagnet.networks.registry import TITLES
from lagnet.pipeline.findings import save_findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save
from lagnet.report.network_tables import dates_table, returns_table, scores_table, statistics_table

job = current_job("replication")
stored, capitalisation = load(job.input["adjacency"]), load(job.input["capitalisation"])
names, by_errors = pd.Index(stored["names"]), stored["networks"]
networks = {
    method: kinds.get("classical", kinds.get("robust")) for method, kinds in by_errors.items()
}
size = capitalisation["chosen"].to_numpy(dtype=float)
values = size[~np.isnan(size)] if capitalisation["date"] else np.array([])  # undated means ranks

# %%
numbers, curves = headline(networks, size)
out_degree = networks["var"].sum(axis=1)
robust = {method: kinds["robust"] for method, kinds in by_errors.items() if "robust" in kinds}
numbers |= {f"{method}_robust_edges": edges.sum() for method, edges in robust.items()}
numbers["earliest_last"], numbers["latest_last"] = last_significant_range(networks["var"], size)
numbers |= {
    "var_power_law_p": power_law_p(out_degree),
    "var_tail_power_law_p": power_law_p(out_degree, np.median(out_degree)),
    "nominal_rate": p_values(np.array(job.settings["threshold"])),
    "hub": names[out_degree.argmax()],
    "size_gini": gini(values),
    "size_top_share": top_fifth(values),
    "size_coins": np.isfinite(size).sum(),
    "size_date": capitalisation["date"],
    "has_size": np.isfinite(size).sum() > 2,
    "has_values": len(values) > 0,
    "has_edges": cross(networks["var"]).any(),
    "has_last": not np.isnan(numbers["latest_last"]),
    "has_extras": len(networks) > 3,
    "size_matters": numbers["var_size_out_p"] < 0.05,
}
others = {TITLES[method]: edges for method, edges in networks.items() if method != "var"}
tables = {
    "table2_statistics": statistics_table(numbers, list(networks)),
    "table3_classification": scores_table(others, networks["var"]),
    "capitalisation_dates": dates_table(
        capitalisation["by_date"], dict(list(networks.items())[:3])
    ),
}
var_p = tables["capitalisation_dates"].iloc[:, 3]
numbers |= {"dates": len(var_p), "significant_dates": (var_p < 0.05).sum()}
plots = {"names": list(names), "networks": networks, "values": values, "curves": curves}
plots |= {"robust": {method: edges.sum(axis=1) for method, edges in robust.items()}}

# %% [markdown]
# What needs the returns themselves.

# %%
if "returns" in job.input:
    from lagnet.errors import InputError
    from lagnet.networks.surrogates import implied_correlation_t, surrogate_effect
    from lagnet.regression.moments import lagged_moments
    from lagnet.regression.sample import make_sample

    returns, var = load(job.input["returns"]), load(job.input["var"])["classical"]["estimate"]
    tables["table1_returns"] = returns_table(returns)
    sample = make_sample(returns, len(var["effects"]))
    moments = lagged_moments(sample)
    scale = np.sqrt(np.diag(moments.yy))
    same_step = moments.yy / np.outer(scale, scale)
    for method, own in ("correlation", True), ("transfer_entropy", False):
        effect = surrogate_effect(
            var["t_values"], networks["var"], networks[method], same_step, own
        )
        plots[f"surrogates_{method}"] = effect
        numbers |= {f"{method}_{key}": effect[key] for key in ("corner_rate", "elsewhere_rate")}
    try:
        expected = np.abs(implied_correlation_t(sample, moments, networks["var"]))
    except InputError:
        numbers["stable"] = False
    else:
        predicted = cross(expected > job.settings["threshold"])
        scores = classification(predicted, cross(networks["correlation"]))
        numbers |= {"stable": True, "implied_edges": predicted.sum()}
        numbers |= {f"implied_{key}_share": scores[key] for key in ("precision", "recall")}

# %% [markdown]
# On a simulated market, every network is scored against the planted one.

# %%
if "planted" in job.input:
    planted = cross(load(job.input["planted"]).loc[names, names].to_numpy() != 0)
    found = {
        f"{TITLES[method]}, {errors}": cross(edges)
        for method, kinds in by_errors.items()
        for errors, edges in kinds.items()
    }
    tables["planted"] = scores_table(found, planted)
    numbers["planted_edges"] = planted.sum()

# %%
save_findings(job.output["numbers"], numbers, tables)
save(job.output["plots"], plots)

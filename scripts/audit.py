# %% [markdown]
# # The audit
# The observed networks against the null, and the audited edge list.

# %%
from dataclasses import replace

import numpy as np
import pandas as pd

from lagnet.inference.multiple_testing import exceedance, p_values
from lagnet.io.graphml import write_graphml
from lagnet.io.spreadsheets import write_csv
from lagnet.networks.audit import against_null, detectable_effect
from lagnet.networks.headline import headline
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.registry import PAPER_METHODS, TITLES
from lagnet.networks.result import Network
from lagnet.pipeline.findings import Table, save_findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save
from lagnet.report import audit_tables

job = current_job("audit")
threshold, level, method = (job.settings[key] for key in ("threshold", "level", "method"))
networks = {
    (stored["method"], errors): Network.from_dict(stored, threshold)
    for path in job.input["estimates"]
    for errors, stored in load(path).items()
}
net = networks[method, "robust"]
batches = [load(path) for path in job.input["batches"]]
null = pd.concat([batch["numbers"] for batch in batches], ignore_index=True)
size = load(job.input["capitalisation"])["chosen"].to_numpy(dtype=float)
stability = load(job.input["stability"])

# %% [markdown]
# The audited network: robust errors, and control of false discoveries or of any false edge.

# %%
family_p = exceedance(null.pop("largest_t").to_numpy(), np.abs(net.estimate.t_values))
chosen = {"fdr": net.estimate.discoveries(level), "fwer": family_p <= level}
edges = replace(net, selected=cross(chosen[job.settings["control"]])).edges()
edges["familywise_p"] = family_p[tuple(map(net.names.get_indexer, (edges.source, edges.target)))]
write_csv(job.output["edges"], edges)
write_graphml(job.output["graph"], net.names, edges)

# %%
tested = {name: networks[name, "classical"].selected for name in PAPER_METHODS}
observed, curves = headline(tested | {"robust": net.selected}, size)
bands = against_null(observed, null)
degree = cross(net.selected).sum(axis=1)
hubs = np.flatnonzero(exceedance(null["robust_cross_max"].to_numpy(), degree) <= level)
pairs, nominal = len(size) * (len(size) - 1), float(p_values(np.array(threshold)))
scale = load(job.input["returns"]).std().to_numpy()
if method in ("rank_var", "volatility"):  # ranks share one scale
    scale = np.ones(len(size))

numbers = stability["numbers"] | {
    "method": TITLES[method],
    "replicates": len(null),
    "level_share": level,
    "nominal_rate": nominal,
    "pairs": pairs,
    "by_fdr": job.settings["control"] == "fdr",
    "edges": len(edges),
    "has_edges": len(edges) > 0,
    "discoveries": cross(chosen["fdr"]).sum(),
    "familywise_edges": cross(chosen["fwer"]).sum(),
    "own_discoveries": chosen["fdr"].trace(),
    "detectable": detectable_effect(net.estimate.std_errors, scale, nominal),
    "detectable_alone": detectable_effect(net.estimate.std_errors, scale, level / pairs),
    "hub_count": len(hubs),
    "has_hubs": len(hubs) > 0,
    "hubs": audit_tables.leading(net.names[hubs], degree[hubs]),
    "over_rejects": bands["mean"]["var_cross_rate"] > 1.5 * nominal,
}
for name in *PAPER_METHODS, "robust":
    numbers[f"{name}_null_rate"] = bands["mean"][f"{name}_cross_rate"]
    for key in "cross_edges", "cross_gini", "cross_max", "size_out_rho":
        row = bands.loc[f"{name}_{key}"]
        numbers[f"{name}_{key}"] = observed[row.name]
        numbers |= {f"{row.name}_null": row["mean"], f"{row.name}_p": row.p}
        numbers[f"{row.name}_exceeds"] = row.p <= level

# %%
titles = {name: TITLES[name] for name in PAPER_METHODS} | {"robust": f"{TITLES[method]}, robust"}
tables = {
    "audit_bands": Table(audit_tables.bands_table(bands, observed, titles), {"p": 3}),
    "audit_control": audit_tables.control_table(networks, nominal, level),
    "audit_edges": Table(edges.rename(columns=audit_tables.EDGES), most_rows=8),
    "audit_sensitivity": Table(
        audit_tables.sensitivity_table(stability["table"]), {"Edges\nkept (%)": 0}
    ),
}
save_findings(job.output["numbers"], numbers, tables)
draws = {key: np.concatenate([b["curves"][key] for b in batches]) for key in batches[0]["curves"]}
save(
    job.output["plots"],
    stability["plots"]
    | {"null": null, "bands": bands, "titles": titles, "curves": curves, "null_curves": draws}
    | {"threshold": threshold, "pairs": pairs},
)

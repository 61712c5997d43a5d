# %% [markdown]
# # Edges: the pairs whose |t| is above the threshold

# %%
from lagnet.networks.result import Network
from lagnet.pipeline.findings import save_findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save, write_csv
from lagnet.report.graphml import write_graphml

job = current_job("edges")
threshold = job.settings["threshold"]
networks = [
    Network.from_dict(stored, threshold)
    for path in job.input["estimates"]
    for stored in load(path).values()
]

# %%
adjacency, numbers = {}, {"observations": networks[0].nobs, "lags": networks[0].lags}
for net, sheet, graph in zip(networks, job.output["edges"], job.output["graphs"], strict=True):
    edges = net.edges()
    write_csv(sheet, edges)
    write_graphml(graph, net.names, edges)
    adjacency.setdefault(net.method, {})[net.errors] = net.selected
    numbers[f"{net.method}_{net.errors}_edges"] = len(edges)
    numbers[f"{net.method}_{net.errors}_loops"] = net.selected.trace()

# %%
save(job.output["adjacency"], {"names": list(networks[0].names), "networks": adjacency})
save_findings(job.output["numbers"], numbers | {"one_lag": networks[0].lags == 1})

# %% [markdown]
# # Edges: the pairs whose |t| is above the threshold

# %%
from lagnet.io.graphml import write_graphml
from lagnet.io.spreadsheets import write_csv
from lagnet.networks.result import Network
from lagnet.pipeline.findings import save_findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save

job = current_job("edges")
threshold = job.settings["threshold"]
networks = (  # one at a time, to save memory
    Network.from_dict(stored, threshold)
    for path in job.input["estimates"]
    for stored in load(path).values()
)

# %%
adjacency, numbers = {}, {}
for net, sheet, graph in zip(networks, job.output["edges"], job.output["graphs"], strict=True):
    edges = net.edges(own_lags=True)
    write_csv(sheet, edges)
    write_graphml(graph, net.names, edges)
    adjacency.setdefault(net.method, {})[net.errors] = net.selected
    numbers[f"{net.method}_{net.errors}_edges"] = len(edges)
    numbers[f"{net.method}_{net.errors}_loops"] = net.selected.trace()

# %%
numbers |= {"observations": net.nobs, "lags": net.lags, "one_lag": net.lags == 1}
save(job.output["adjacency"], {"names": list(net.names), "networks": adjacency})
save_findings(job.output["numbers"], numbers)

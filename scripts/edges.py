# %% [markdown]
# # Edges: the pairs whose |t| is above the threshold

# %%
from lagnet.analyses.networks import analysis
from lagnet.analyses.networks.analysis import Estimates
from lagnet.analyses.networks.findings import findings
from lagnet.analyses.networks.settings import NetworkSettings
from lagnet.analyses.settings import General
from lagnet.io.graphml import write_graphml
from lagnet.io.spreadsheets import write_csv
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import save_manifest
from lagnet.pipeline.store import load, save

job = current_job("edges")
threshold, settings = job.settings(General).threshold, job.settings(NetworkSettings)
networks = [
    net.at_threshold(threshold)
    for path in job.input["estimates"]
    for net in load(path, Estimates).by_errors.values()
]
found = analysis.adjacencies(networks)

# %%
for sheet, graph in zip(job.output["edges"], job.output["graphs"], strict=True):
    net = networks.pop(0)  # one at a time, to free their p-values
    listed = analysis.strongest(net) if settings.abridges(len(net.names)) else net
    edges = listed.edges(own_lags=True)
    write_csv(sheet, edges)
    write_graphml(graph, found.names, edges)
save(job.output["adjacencies"], found)
save_manifest(job.output["manifest"], [settings.controls], "supplied by the user")
findings(found).save(job.output["numbers"])

# %% [markdown]
# # The authors' networks

# %%
from lagnet.analyses.networks.findings import findings
from lagnet.analyses.settings import General
from lagnet.analyses.statistics.published import edge_list, published_study
from lagnet.io.graphml import write_graphml
from lagnet.io.spreadsheets import write_csv
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import save

job = current_job("published")
found, ranks = published_study(job.settings(General).data / "published")

# %%
files = zip(found.networks.values(), job.output["edges"], job.output["graphs"], strict=True)
for by_errors, sheet, graph in files:
    edges = edge_list(found.names, by_errors["classical"])
    write_csv(sheet, edges)
    write_graphml(graph, found.names, edges)
save(job.output["adjacencies"], found)
save(job.output["capitalisation"], ranks)
findings(found).save(job.output["numbers"])

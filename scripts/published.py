# %% [markdown]
# # The authors' networks
# They published no capitalisations, but their node order gives each coin's rank.

# %%
import numpy as np
import pandas as pd

from lagnet.io.graphml import write_graphml
from lagnet.io.spreadsheets import write_csv
from lagnet.networks.published import read_published
from lagnet.pipeline.findings import save_findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import save

job = current_job("published")
names, networks = read_published(job.settings["folder"])

# %%
numbers = {}
for method, sheet, graph in zip(networks, job.output["edges"], job.output["graphs"], strict=True):
    sources, targets = np.nonzero(networks[method])
    edges = pd.DataFrame({"source": names[sources], "target": names[targets]})
    write_csv(sheet, edges)
    write_graphml(graph, names, edges)
    numbers[f"{method}_classical_edges"] = len(edges)
    numbers[f"{method}_classical_loops"] = networks[method].trace()

# %%
classical = {method: {"classical": adjacency} for method, adjacency in networks.items()}
ranks = pd.Series(np.arange(len(names), 0, -1), names)
save(job.output["adjacency"], {"names": list(names), "networks": classical})
save(job.output["capitalisation"], {"chosen": ranks, "date": None, "by_date": pd.DataFrame()})
save_findings(job.output["numbers"], numbers)

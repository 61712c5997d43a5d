# %% [markdown]
# # The original paper's statistics

# %%
from lagnet.analyses.networks.analysis import Adjacencies, Estimates
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.settings import General
from lagnet.analyses.statistics import analysis
from lagnet.analyses.statistics.findings import findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, load_table, save

job = current_job("network_statistics")
adjacencies = load(job.input["adjacencies"], Adjacencies)
capitalisations = load(job.input["capitalisation"], Capitalisations)
returns = var = effects = None
if "returns" in job.input:
    returns = load_table(job.input["returns"])
    var = load(job.input["var"], Estimates).by_errors["classical"]
if "planted" in job.input:
    effects = load_table(job.input["planted"])

# %%
result = analysis.run(
    adjacencies, capitalisations, job.settings(General).threshold, returns, var, effects
)

# %%
save(job.output["result"], result)
findings(result).save(job.output["numbers"])

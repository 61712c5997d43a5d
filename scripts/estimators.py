# %% [markdown]
# # Which estimator finds the most true edges?

# %%
from lagnet.analyses.estimators import analysis
from lagnet.analyses.estimators.findings import findings
from lagnet.analyses.estimators.settings import EstimatorSettings
from lagnet.analyses.networks.analysis import read_controls
from lagnet.analyses.networks.settings import NetworkSettings
from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load_table, save

job = current_job("estimators")
returns, model = load_table(job.input["returns"]), job.settings(NetworkSettings)
settings, seed = job.settings(EstimatorSettings), job.settings(General).seed

# %%
result = analysis.run(returns, settings, model.lags, read_controls(model), seed)

# %%
save(job.output["result"], result)
findings(result).save(job.output["numbers"])

# %% [markdown]
# # A batch of null markets
# The wild bootstrap keeps volatility, own autocorrelation and simultaneous correlation, and removes
# every lagged effect between coins.

# %%
from lagnet.analyses.audit.null import null_markets
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.analyses.networks.analysis import read_controls
from lagnet.analyses.networks.settings import NetworkSettings
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, load_table, save
from lagnet.regression.sample import make_sample

job = current_job("null_markets")
general, model = job.settings(General), job.settings(NetworkSettings)
sample = make_sample(load_table(job.input["returns"]), model.lags, read_controls(model))
capitalisation = load(job.input["capitalisation"], Capitalisations).of(sample.names)
replicates = range(int(job.wildcards["first"]), int(job.wildcards["stop"]))
method = job.settings(AuditSettings).method

# %%
batch = null_markets(sample, capitalisation, method, general.threshold, general.seed, replicates)

# %%
save(job.output["batch"], batch)

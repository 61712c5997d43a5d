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
from lagnet.networks.registry import METHODS
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, load_table, save
from lagnet.regression.sample import make_sample

job = current_job("null_markets")
general, model = job.settings(General), job.settings(NetworkSettings)
method, controls = job.settings(AuditSettings).method, read_controls(model)
complete = make_sample(load_table(job.input["complete"]), model.lags, controls)
audited = METHODS[method].sample(load_table(job.input["returns"]), model.lags, controls)
sizes = load(job.input["capitalisation"], Capitalisations)
replicates = range(int(job.wildcards["first"]), int(job.wildcards["stop"]))

# %%
batch = null_markets(complete, audited, sizes, method, general.threshold, general.seed, replicates)

# %%
save(job.output["batch"], batch)

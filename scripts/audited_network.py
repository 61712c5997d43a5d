# %% [markdown]
# # The audited network's estimate
# Every coin counts, late listings and delistings too. Markets with noisy prices then show which
# edges bid-ask bounce could explain.

# %%
from lagnet.analyses.audit.audited import audited
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.analyses.networks.analysis import read_controls
from lagnet.analyses.networks.settings import NetworkSettings
from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load_table, save

job = current_job("audited_network")
returns, model = load_table(job.input["returns"]), job.settings(NetworkSettings)
settings, seed = job.settings(AuditSettings), job.settings(General).seed

# %%
result = audited(returns, settings, model.lags, read_controls(model), seed)

# %%
save(job.output["audited"], result)

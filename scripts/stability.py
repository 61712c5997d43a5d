# %% [markdown]
# # Stability of the VAR network, a second null, and the fit's diagnostics

# %%
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.analyses.audit.stability import stability
from lagnet.analyses.networks.analysis import read_controls
from lagnet.analyses.networks.settings import NetworkSettings
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, load_table, save
from lagnet.regression.sample import make_sample

job = current_job("stability")
general, model = job.settings(General), job.settings(NetworkSettings)
sample = make_sample(load_table(job.input["returns"]), model.lags, read_controls(model))
capitalisation = load(job.input["capitalisation"], Capitalisations).of(sample.names)

# %%
result = stability(
    sample, capitalisation, job.settings(AuditSettings), general.threshold, general.seed
)

# %%
save(job.output["stability"], result)

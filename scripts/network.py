# %% [markdown]
# # One estimator's t-values
# Entry (i, j) is the effect of coin i's past on coin j. No threshold is applied here.

# %%
from lagnet.analyses.networks import analysis
from lagnet.analyses.networks.analysis import read_controls
from lagnet.analyses.networks.settings import NetworkSettings
from lagnet.io.spreadsheets import write_csv
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load_table, save

job = current_job("network")
returns, settings = load_table(job.input["returns"]), job.settings(NetworkSettings)

# %%
estimates = analysis.run(returns, job.wildcards["method"], settings.lags, read_controls(settings))

# %%
wide = settings.abridges(returns.shape[1])
for errors, net in estimates.by_errors.items():
    write_csv(job.output[errors], net.t_values.round(2) if wide else net.t_values, index="source")
save(job.output["estimates"], analysis.in_single_precision(estimates) if wide else estimates)

# %% [markdown]
# # The t-values of the paper's three estimators, or of a further one
# Entry (i, j) is the effect of coin i's past on coin j. No threshold is applied here.

# %%
from lagnet.analyses.networks import analysis
from lagnet.analyses.networks.analysis import read_controls
from lagnet.analyses.networks.settings import NetworkSettings
from lagnet.io.spreadsheets import write_csv
from lagnet.networks.registry import PAPER_METHODS
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load_table, save

job = current_job("network")
returns, settings = load_table(job.input["returns"]), job.settings(NetworkSettings)

# %%
methods = [job.wildcards["method"]] if job.wildcards else PAPER_METHODS
found = analysis.run(returns, methods, settings.lags, read_controls(settings))

# %%
wide, sheets = settings.abridges(returns.shape[1]), iter(job.output["t_values"])
for path, estimates in zip(job.output["estimates"], found, strict=True):
    for net in estimates.by_errors.values():
        write_csv(next(sheets), net.t_values.round(2) if wide else net.t_values, index="source")
    save(path, analysis.in_single_precision(estimates) if wide else estimates)

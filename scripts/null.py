# %% [markdown]
# # A batch of null markets
# The wild bootstrap keeps volatility, own autocorrelation and simultaneous correlation, and removes
# every lagged effect between coins. Each replicate is measured as the observed market is.

# %%
import numpy as np
import pandas as pd

from lagnet.market.read import read_panel
from lagnet.networks.audit import Audit
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save
from lagnet.regression.sample import make_sample

job = current_job("null")
settings = job.settings
exog = settings["controls"] and read_panel(settings["controls"])
sample = make_sample(load(job.input["returns"]), settings["lags"], exog)
size = load(job.input["capitalisation"])["chosen"].to_numpy(dtype=float)

# %%
replicates = range(int(job.wildcards["first"]), int(job.wildcards["stop"]))
audit = Audit(settings["method"], settings["threshold"], size)
numbers, curves = zip(*audit.null(sample, settings["seed"], replicates), strict=True)

# %%
stacked = {
    f"{network} {by} {measure}": np.array([draw[network][by][measure] for draw in curves])
    for network, orders in curves[0].items()
    for by, measures in orders.items()
    for measure in measures
}
save(job.output["batch"], {"numbers": pd.DataFrame(numbers), "curves": stacked})

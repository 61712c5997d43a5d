# %% [markdown]
# # One estimator's t-values
# Entry (i, j) is the effect of coin i's past on coin j. No threshold is applied here.

# %%
from lagnet.io.spreadsheets import write_csv
from lagnet.market.read import read_panel
from lagnet.networks.estimate import network
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save

job = current_job("network")
returns = load(job.input["returns"])
exog = job.settings["controls"] and read_panel(job.settings["controls"])

# %%
networks = {
    errors: network(
        returns, job.wildcards["method"], errors, job.settings["lags"], exog=exog, check_kind=False
    )
    for errors in ("classical", "robust")
    if errors in job.output
}

# %%
for errors, net in networks.items():
    write_csv(job.output[errors], net.t_values, index="source")
save(job.output["estimates"], {errors: net.to_dict() for errors, net in networks.items()})

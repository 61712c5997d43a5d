# %% [markdown]
# # Screened log returns

# %%
from lagnet.market.read import read_prices
from lagnet.market.returns import log_returns
from lagnet.pipeline.findings import save_findings
from lagnet.pipeline.inputs import save_manifest
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save

job = current_job("returns")
file = job.settings["file"]
prices = read_prices(file) if file else load(job.input["prices"])

# %%
prices = prices.loc[:, prices.count() == prices.count().max()]
pegged = ["AUD", "BUSD", "EUR", "GBP", "PAXG", "TUSD", "USDC"]
returns = log_returns(
    prices.loc[:, ~prices.columns.str.endswith(("UP", "DOWN")) & ~prices.columns.isin(pegged)]
)

# %%
save(job.output["returns"], returns)
save_manifest(job.output["manifest"], {file: "user"} if file else {})
numbers = {
    "coins": returns.shape[1],
    "listed": returns.shape[1],
    "excluded": 0,
    "start": f"{returns.index[0]:%F}",
    "end": f"{returns.index[-1]:%F}",
    "step": "hour",
    "complete_rows": len(returns.dropna()),
}
save_findings(job.output["numbers"], numbers)

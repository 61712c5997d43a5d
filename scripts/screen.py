# %% [markdown]
# # Screened log returns
# Returns never span a gap and nothing is filled. Every coin that is left out has a reason.

# %%
from lagnet.analyses.reading.settings import ReadSettings
from lagnet.analyses.returns import analysis
from lagnet.analyses.returns.analysis import MarketData, read_market
from lagnet.analyses.returns.settings import ScreenSettings
from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import save_manifest
from lagnet.pipeline.store import load, save, save_table

job = current_job("screen")
general = job.settings(General)
if "market" in job.input:
    market = load(job.input["market"], MarketData)
else:
    market = read_market(general.prices, general.returns, job.settings(ReadSettings))

# %%
screening, quality = analysis.run(market, job.settings(ScreenSettings))

# %%
save_table(job.output["returns"], screening.sample)
save_table(job.output["complete"], screening.complete)
save(job.output["result"], quality)
save_manifest(job.output["manifest"], job.arguments["files"], "supplied by the user")

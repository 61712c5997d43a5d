# %% [markdown]
# # A simulated market with a planted network

# %%
from lagnet.analyses.returns.analysis import MarketData
from lagnet.analyses.returns.settings import SimulationSettings
from lagnet.analyses.settings import General
from lagnet.market.simulate import simulate_market
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import save, save_table

job = current_job("simulate")
settings = job.settings(SimulationSettings)
market = simulate_market(**dict(settings), seed=job.settings(General).seed)

# %%
save(job.output["market"], MarketData(market.prices))
save_table(
    job.output["capitalisation"], market.capitalisation.to_frame(f"{market.prices.index[0]:%F}")
)
save_table(job.output["planted"], market.effects)

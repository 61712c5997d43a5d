# %% [markdown]
# # A simulated market with a planted network

# %%
from lagnet.market.simulate import simulate_market
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import save

job = current_job("simulate")
market = simulate_market(**job.settings)

# %%
save(job.output["prices"], market.prices)
save(job.output["capitalisation"], market.capitalisation.to_frame(f"{market.prices.index[0]:%F}"))
save(job.output["planted"], market.effects)

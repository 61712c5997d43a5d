# %% [markdown]
# # Features, residual targets and forecasts from minute bars

# %%
from lagnet.analyses.residuals.minute import minute_targets
from lagnet.analyses.residuals.settings import ResidualSettings
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.settings import General
from lagnet.market.minute import simulate_bars
from lagnet.market.read import read_bars
from lagnet.market.screening.bars import within
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import save_manifest
from lagnet.pipeline.store import load, save, save_table

job = current_job("residuals_minute")
settings, seed = job.settings(ResidualSettings), job.settings(General).seed
capitalisation = load(job.input["capitalisation"], Capitalisations).chosen
simulated = job.arguments["bars"] == "simulated"
if simulated:
    bars = simulate_bars(capitalisation.index[:13], seed=seed)
else:
    bars = (
        load(job.input["bars"], dict) if "bars" in job.input else read_bars(job.arguments["bars"])
    )
bars["close"] = within(bars["close"], *job.arguments["period"])

# %%
result, dataset = minute_targets(
    bars, job.arguments["weights"], capitalisation, settings, seed, simulated
)

# %%
save(job.output["minute"], result)
save_table(job.output["dataset"], dataset)
save_manifest(job.output["manifest"], job.arguments["files"], "supplied with the study")

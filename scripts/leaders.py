# %% [markdown]
# # Who leads whom
# The market's delay, longer bars, replication between periods, and a forecast.

# %%
from lagnet.analyses.leaders import analysis
from lagnet.analyses.leaders.findings import findings
from lagnet.analyses.leaders.settings import LeaderSettings
from lagnet.analyses.reading.settings import ReadSettings
from lagnet.analyses.returns.analysis import Capitalisations, MarketData, read_market
from lagnet.analyses.returns.quality import Quality
from lagnet.analyses.returns.settings import SimulationSettings
from lagnet.analyses.settings import General
from lagnet.errors import LeftOut
from lagnet.io.spreadsheets import write_csv
from lagnet.market.simulate import simulate_market
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import save_manifest
from lagnet.pipeline.store import load, load_table, save, save_left_out

job = current_job("leaders")
settings, general = job.settings(LeaderSettings), job.settings(General)
returns, traded = load_table(job.input["returns"]), load(job.input["quality"], Quality).traded
if settings.volumes:
    if "market" in job.input:
        data = load(job.input["market"], MarketData)
    else:
        data = read_market(general.prices, general.returns, job.settings(ReadSettings))
    traded = analysis.read_traded(settings.volumes, returns, data.table if data.is_prices else None)
truth = None
if job.arguments["simulated"]:
    truth = simulate_market(**dict(job.settings(SimulationSettings)), seed=general.seed)

# %%
result = analysis.run(
    returns,
    load_table(job.input["complete"]),
    load(job.input["capitalisation"], Capitalisations).chosen,
    traded,
    settings,
    general.threshold,
    general.seed,
    truth,
)

# %%
for name, table in result.sheets().items():
    if isinstance(table, LeftOut):
        save_left_out(job.output[name], table)
    else:
        write_csv(job.output[name], table)
save(job.output["result"], result)
findings(result).save(job.output["numbers"])
save_manifest(job.output["manifest"], job.arguments["files"], "supplied by the user")

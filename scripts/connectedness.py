# %% [markdown]
# # How connected are the leading coins, and how much of that is a lagged effect?

# %%
from lagnet.analyses.connectedness import analysis
from lagnet.analyses.connectedness.findings import findings
from lagnet.analyses.connectedness.settings import ConnectednessSettings
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.settings import General
from lagnet.io.spreadsheets import write_csv
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, load_table, save

job = current_job("connectedness")
returns = load_table(job.input["returns"])
capitalisation = load(job.input["capitalisation"], Capitalisations).chosen
settings, seed = job.settings(ConnectednessSettings), job.settings(General).seed

# %%
result = analysis.run(returns, capitalisation, settings, seed)

# %%
save(job.output["result"], result)
write_csv(job.output["rolling"], result.to_frame())
findings(result).save(job.output["numbers"])

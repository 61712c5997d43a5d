# %% [markdown]
# # What the model search is held against

# %%
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.search import analysis
from lagnet.analyses.search.settings import SearchSettings
from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, load_table, save

job = current_job("search_checks")
returns, capitalisation = (
    load_table(job.input["returns"]),
    load(job.input["capitalisation"], Capitalisations).chosen,
)

# %%
settings, seed = job.settings(SearchSettings), job.settings(General).seed
found = analysis.checks(returns, capitalisation, settings, seed, job.arguments["demonstrations"])

# %%
save(job.output["checks"], found)

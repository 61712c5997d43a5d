# %% [markdown]
# # One independent start of the model search

# %%
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.search import analysis
from lagnet.analyses.search.settings import SearchSettings
from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, load_table, save

job = current_job("search_start")
returns, capitalisation = (
    load_table(job.input["returns"]),
    load(job.input["capitalisation"], Capitalisations).chosen,
)
seed = job.settings(General).seed + int(job.wildcards["start"])

# %%
settings = job.settings(SearchSettings)
found = analysis.start(returns, capitalisation, settings, seed, job.arguments["demonstrations"])

# %%
save(job.output["found"], found)

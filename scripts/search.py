# %% [markdown]
# # The selected model

# %%
from lagnet.analyses.networks.analysis import Adjacencies
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.search import analysis
from lagnet.analyses.search.analysis import Checks, Start
from lagnet.analyses.search.findings import findings
from lagnet.analyses.search.settings import SearchSettings
from lagnet.io.spreadsheets import write_csv
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, load_table, save

job = current_job("search")
returns, capitalisation = (
    load_table(job.input["returns"]),
    load(job.input["capitalisation"], Capitalisations).chosen,
)
starts, checked = (
    [load(path, Start) for path in job.input["starts"]],
    load(job.input["checks"], Checks),
)
adjacencies = load(job.input["adjacencies"], Adjacencies)

# %%
result = analysis.run(
    returns, capitalisation, starts, checked, adjacencies, job.settings(SearchSettings)
)

# %%
write_csv(job.output["coefficients"], result.coefficients)
write_csv(job.output["roles"], result.roles.to_frame("role"), index="coin")
save(job.output["result"], result)
findings(result).save(job.output["numbers"])

# %% [markdown]
# # What the structural VARs show, and how connectedness compares with out-degree

# %%
from lagnet.analyses.networks.analysis import Adjacencies
from lagnet.analyses.svar import analysis
from lagnet.analyses.svar.analysis import Example, Leaders
from lagnet.analyses.svar.findings import findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save

job = current_job("svar")
simulated = load(job.input["example"], Example) if "example" in job.input else None
leading = load(job.input["leaders"], Leaders)

# %%
result = analysis.run(simulated, leading, load(job.input["adjacencies"], Adjacencies))

# %%
save(job.output["result"], result)
findings(result).save(job.output["numbers"])

# %% [markdown]
# # Counts as trawl processes
# The counts come from the study's file, or else from its extreme returns.

# %%
from lagnet.analyses.settings import General
from lagnet.analyses.trawl import analysis
from lagnet.analyses.trawl.findings import findings
from lagnet.analyses.trawl.settings import TrawlSettings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import save_manifest
from lagnet.pipeline.store import load_table, save

job = current_job("trawl")
settings, seed = job.settings(TrawlSettings), job.settings(General).seed

# %%
if "returns" in job.input:
    result = analysis.run_on_returns(load_table(job.input["returns"]), settings, seed)
else:
    result = analysis.run(analysis.read_counts(settings), settings, seed)

# %%
save_manifest(job.output["manifest"], [settings.counts, settings.messages], "supplied by the user")
save(job.output["result"], result)
findings(result).save(job.output["numbers"])

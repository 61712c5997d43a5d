# %% [markdown]
# # Capitalisations, and the account of the data's quality

# %%
from lagnet.analyses.reading.settings import CapitalisationReadSettings
from lagnet.analyses.returns import analysis
from lagnet.analyses.returns.findings import findings
from lagnet.analyses.returns.quality import Quality
from lagnet.analyses.returns.settings import CapitalisationSettings
from lagnet.analyses.settings import General
from lagnet.market.capitalisation import read_capitalisation
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import save_manifest
from lagnet.pipeline.store import load, load_table, save

job = current_job("capitalisation")
quality, file = load(job.input["quality"], Quality), job.settings(General).capitalisation
provided = load_table(job.input["provided"]) if "provided" in job.input else None
own = read_capitalisation(file, **dict(job.settings(CapitalisationReadSettings))) if file else None

# %%
chosen = analysis.capitalisations(quality, provided, own, job.settings(CapitalisationSettings).date)

# %%
save(job.output["capitalisation"], chosen)
save_manifest(job.output["manifest"], [file], "supplied by the user")
findings(quality, chosen).save(job.output["numbers"])

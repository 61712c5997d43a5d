# %% [markdown]
# # Structural VARs: the tutorial's example and the leading coins

# %%
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.settings import General
from lagnet.analyses.svar import analysis
from lagnet.analyses.svar.settings import SvarSettings
from lagnet.io.spreadsheets import write_csv
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, load_table, save

job = current_job("svar_models")
returns, capitalisation = (
    load_table(job.input["returns"]),
    load(job.input["capitalisation"], Capitalisations).chosen,
)
ragged = load_table(job.input["ragged"]) if "ragged" in job.input else None
settings, seed = job.settings(SvarSettings), job.settings(General).seed

# %%
leading = analysis.leaders(returns, capitalisation, settings, seed, ragged)

# %%
write_csv(job.output["responses"], leading.to_frame())
save(job.output["leaders"], leading)
if "example" in job.output:
    save(job.output["example"], analysis.example(settings.draws, seed))

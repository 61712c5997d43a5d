# %% [markdown]
# # The claims table
# The authors' column comes from the `published` study's committed numbers, so it needs no download.

# %%
from lagnet.analyses.audit.analysis import Audit
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.analyses.claims import analysis
from lagnet.analyses.claims.findings import findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.paths import HOME
from lagnet.pipeline.store import load
from lagnet.report.findings import load_numbers

job = current_job("claims")
study = load_numbers(job.input["statistics"])
authors = load_numbers(HOME / job.arguments["authors"]) if job.arguments["authors"] else study
null = load(job.input["audit"], Audit).null.numbers if "audit" in job.input else None

# %%
verdicts = analysis.run(authors, study, null)

# %%
findings(verdicts, job.settings(AuditSettings).level).save(job.output["numbers"])

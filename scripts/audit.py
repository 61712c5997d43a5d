# %% [markdown]
# # The audit
# The observed networks against the null, and the audited edge list.

# %%
from lagnet.analyses.audit import analysis
from lagnet.analyses.audit.audited import Audited
from lagnet.analyses.audit.findings import findings
from lagnet.analyses.audit.null import NullMarkets, joined
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.analyses.audit.stability import Stability
from lagnet.analyses.networks.analysis import Estimates
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.settings import General
from lagnet.io.graphml import write_graphml
from lagnet.io.spreadsheets import write_csv
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save

job = current_job("audit")
estimates = [load(path, Estimates) for path in job.input["estimates"]]

# %%
result = analysis.run(
    [net for each in estimates for net in each.by_errors.values()],
    load(job.input["audited"], Audited),
    joined([load(path, NullMarkets) for path in job.input["batches"]]),
    load(job.input["stability"], Stability),
    load(job.input["capitalisation"], Capitalisations),
    job.settings(AuditSettings),
    job.settings(General).threshold,
)

# %%
write_csv(job.output["edges"], result.edges)
write_graphml(job.output["graph"], result.network.names, result.edges)
save(job.output["result"], result)
findings(result).save(job.output["numbers"])

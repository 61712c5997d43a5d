# %% [markdown]
# # Influence beyond the market: findings

# %%
from lagnet.analyses.residuals import analysis
from lagnet.analyses.residuals.analysis import ResidualPanel
from lagnet.analyses.residuals.findings import findings
from lagnet.analyses.residuals.minute import MinuteTargets
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.settings import General
from lagnet.errors import LeftOut
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save

job = current_job("residuals")
panel = load(job.input["panel"], ResidualPanel)
capitalisation = load(job.input["capitalisation"], Capitalisations).of(panel.names)
minute: MinuteTargets | LeftOut = LeftOut("The study has no minute bars.")
if "minute" in job.input:
    try:
        minute = load(job.input["minute"], MinuteTargets)
    except LeftOut as reason:
        minute = LeftOut(str(reason))

# %%
result = analysis.run(panel, minute, capitalisation, job.settings(General).threshold)

# %%
save(job.output["result"], result)
findings(result).save(job.output["numbers"])

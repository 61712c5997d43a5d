# %% [markdown]
# # The panel net of the market
# The paper's networks on residual returns, and next-step forecasts of the raw ones.

# %%
import pandas as pd

from lagnet.analyses.residuals.analysis import residual_panel
from lagnet.analyses.residuals.settings import ResidualSettings
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.settings import General
from lagnet.errors import LeftOut
from lagnet.io.spreadsheets import write_csv
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import save_manifest
from lagnet.pipeline.store import load, load_table, save, save_left_out, save_table

job = current_job("residuals_panel")
returns, settings = load_table(job.input["returns"]), job.settings(ResidualSettings)
capitalisation = load(job.input["capitalisation"], Capitalisations).chosen

# %%
panel, residuals = residual_panel(returns, capitalisation, settings, job.settings(General).seed)

# %%
for path in job.output["t_values"]:
    if isinstance(panel.networks, LeftOut):
        save_left_out(path, panel.networks)
    else:
        t_values = panel.networks.residual[path.parent.parent.name][path.parent.name].t_values
        write_csv(path, pd.DataFrame(t_values, panel.names, panel.names), index="source")
save(job.output["panel"], panel)
save_table(job.output["residuals"], residuals)
save_manifest(job.output["manifest"], job.arguments["files"], "supplied by the user")

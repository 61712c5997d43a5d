# %% [markdown]
# # The screened coins' capitalisations

# %%
import numpy as np
import pandas as pd

from lagnet.market.capitalisation import read_capitalisation
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save

job = current_job("capitalisation")
coins, file = load(job.input["returns"]).columns, job.settings["file"]
table = read_capitalisation(file) if file else pd.DataFrame()
table = (load(job.input["simulated"]) if "simulated" in job.input else table).reindex(coins)
date = next(iter(table), None)
chosen = table[date] if date else pd.Series(np.nan, coins)
save(job.output["capitalisation"], {"by_date": table, "date": date, "chosen": chosen})

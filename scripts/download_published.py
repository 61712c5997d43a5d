# %% [markdown]
# # The authors' networks and tickers

# %%
from pathlib import Path

from lagnet.io.download.client import otherwise
from lagnet.io.download.published import FILES, REPOSITORY, download_published
from lagnet.pipeline.inputs import save_manifest
from lagnet.pipeline.job import current_job

job = current_job("download_published")
folder = Path(job.settings["data"], "published")

# %%
with otherwise(
    f"Run again to resume, or put {', '.join(FILES)} (the header of correlation_matrix.csv, one "
    f"ticker a line) from GitHub's {REPOSITORY} in {folder.absolute()}. --data chooses that folder."
):
    download_published(folder, job.settings["download"])

# %%
save_manifest(job.output["manifest"], {folder / name: f"GitHub's {REPOSITORY}" for name in FILES})

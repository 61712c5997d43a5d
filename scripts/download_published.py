# %% [markdown]
# # The authors' networks and tickers

# %%
from lagnet.analyses.returns.settings import DownloadSettings
from lagnet.analyses.settings import General
from lagnet.io.download.client import otherwise
from lagnet.io.download.published import FILES, REPOSITORY, download_published
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import save_manifest

job = current_job("download_published")
folder = job.settings(General).data / "published"

# %%
with otherwise(
    f"Run again to resume, or put {', '.join(FILES)} (the header of correlation_matrix.csv, one "
    f"ticker a line) from GitHub's {REPOSITORY} in {folder.absolute()}. --data chooses that folder."
):
    download_published(folder, dict(job.settings(DownloadSettings)))

# %%
save_manifest(job.output["manifest"], [folder / name for name in FILES], f"GitHub's {REPOSITORY}")

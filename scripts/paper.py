# %% [markdown]
# # Compile the paper

# %%
import shutil
import tempfile
from pathlib import Path

from lagnet.analyses.settings import General
from lagnet.pipeline.job import current_job
from lagnet.pipeline.paths import HOME
from lagnet.report.manuscript import compile_with_tex, compile_with_typst, has_tex

job = current_job("paper")
engine = job.settings(General).engine

# %%
with tempfile.TemporaryDirectory() as folder:
    shutil.unpack_archive(job.input["archive"], folder)
    if engine == "latex" or (engine == "auto" and has_tex()):
        pdf = compile_with_tex(Path(folder))
    else:
        pdf = compile_with_typst(Path(folder), HOME / "paper/typst")
    shutil.copyfile(pdf, job.output["pdf"])

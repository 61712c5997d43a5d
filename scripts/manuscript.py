# %% [markdown]
# # The manuscript as an archive that compiles alone
# The prose, with this study's number macros, tables and figures.

# %%
import zipfile
from pathlib import Path

from lagnet.pipeline.findings import read_json
from lagnet.pipeline.home import HOME
from lagnet.pipeline.job import current_job
from lagnet.report.latex import macros

job = current_job("manuscript")
files = {name: (HOME / "paper" / name).read_bytes() for name in job.settings["prose"]}

# %%
for folder in "figures", "tables":
    files |= {f"{folder}/{path.name}": path.read_bytes() for path in map(Path, job.input[folder])}
stages = {Path(path).stem: read_json(path) for path in job.input["numbers"]}
stages["study"] = {"status": "done", "numbers": job.settings["study"]}
files["numbers.tex"] = "".join(macros(*stage) for stage in stages.items()).encode()

# %%
with zipfile.ZipFile(job.output["archive"], "w") as archive:
    for name, content in files.items():
        member = zipfile.ZipInfo(name)
        member.external_attr = 0o100644 << 16
        archive.writestr(member, content, zipfile.ZIP_DEFLATED)

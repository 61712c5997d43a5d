# %% [markdown]
# # Refresh a study's reference
# Its numbers, for `verify`; its figures, if its data is real; its paper, if it has prices too.

# %%
import shutil
from pathlib import Path

from lagnet.pipeline.findings import write_json
from lagnet.pipeline.job import current_job
from lagnet.pipeline.reference import record

job = current_job("snapshot")
name = job.settings["name"]
numbers, figures = Path("paper/reference", name), Path("figures/reference", name)

# %%
findings = record(Path(job.input["provenance"]).parent)
for old in *numbers.glob("*.json"), *figures.glob("*.png"):
    old.unlink()
numbers.mkdir(parents=True, exist_ok=True)
for stage, content in findings.items():
    write_json(numbers / f"{stage}.json", content)
for figure in job.input.get("figures", []):
    figures.mkdir(parents=True, exist_ok=True)
    shutil.copy(figure, figures)
if "paper" in job.input:
    shutil.copy(job.input["paper"], numbers.parent)

# %% [markdown]
# # The numbers behind a project's manuscript, and what they were built from

# %%
from pathlib import Path

from lagnet.pipeline.job import current_job
from lagnet.pipeline.reference import checksums, shortened
from lagnet.report.findings import read_json, write_json

job = current_job("project_numbers")

# %%
files = {f"{path.parts[1]}.{path.stem}": path for path in map(Path, job.input["numbers"])}
files |= {path.name: path / "numbers.json" for path in map(Path, job.input["steps"])}
inputs = {
    f"{path.parts[1]}: {name}": digest
    for path in map(Path, job.input["manifests"])
    for name, digest in checksums(read_json(path)).items()
}
settings = {name: study["settings"] for name, study in job.arguments["studies"].items()}

# %%
findings = {name: shortened(read_json(path)) for name, path in files.items()}
write_json(job.output["record"], findings | {"origin": {"inputs": inputs, "settings": settings}})

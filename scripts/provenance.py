# %% [markdown]
# # Provenance
# The inputs' sources and checksums, the settings (with the seed), and the software's versions.

# %%
from lagnet.pipeline.job import current_job
from lagnet.pipeline.provenance import versions
from lagnet.report.findings import read_json, write_json

job = current_job("provenance")
config = job.arguments["config"]
inputs = [entry for path in job.input["manifests"] for entry in read_json(path).get("inputs", [])]

# %%
about = {"study": job.study, "inputs": inputs, "seed": config["seed"], "config": config}
about["files"] = job.arguments["files"]
write_json(job.output["provenance"], about | {"versions": versions()})

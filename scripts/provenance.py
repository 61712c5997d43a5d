# %% [markdown]
# # Provenance
# The inputs' sources and checksums, the settings (with the seed), and the software's versions.

# %%
import platform
import re
from importlib.metadata import requires, version

from lagnet.pipeline.findings import read_json, write_json
from lagnet.pipeline.job import current_job

job = current_job("provenance")
libraries = [
    re.split(r"[^\w-]", need)[0] for need in requires("lagnet") or [] if "extra" not in need
]

# %%
write_json(
    job.output["provenance"],
    {
        "study": job.settings["name"],
        "inputs": [e for path in job.input["manifests"] for e in read_json(path).get("inputs", [])],
        "seed": job.settings["config"]["seed"],
        "config": job.settings["config"],
        "versions": {"python": platform.python_version()}
        | {name: version(name) for name in ["lagnet", *libraries]},
    },
)

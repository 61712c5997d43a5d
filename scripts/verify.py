# %% [markdown]
# # Verify a study
# Rebuild its numbers in a clean folder, and compare each with the reference.

# %%
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from lagnet.errors import InputError
from lagnet.pipeline.findings import read_json
from lagnet.pipeline.home import HOME
from lagnet.pipeline.job import current_job
from lagnet.pipeline.reference import compare, record

job = current_job("verify")
name = job.settings["name"]
folders = [root / "paper/reference" / name for root in (Path(), HOME)]
folder = next((folder for folder in folders if (folder / "origin.json").is_file()), None)
if folder is None:
    raise InputError(f"The study {name} has no reference. Make one with the target `snapshot`.")
reference = {path.stem: read_json(path) for path in sorted(folder.glob("*.json"))}

# %%
with tempfile.TemporaryDirectory() as clean:
    study = Path(clean, f"{name}.yaml")
    study.write_text(json.dumps(job.settings["study"], ensure_ascii=False), encoding="utf-8")
    options = "--study", str(study), "--out", clean, "--cores", str(job.threads)
    command = [sys.executable, "-P", "-m", "lagnet", "run", "numbers", *options]
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
        raise InputError(f"The rebuild of {name} failed, for the reason above.")
    lines, moved = compare(reference, record(Path(clean, "results", name)))

# %%
print(*lines, sep="\n", flush=True)
if moved:
    raise InputError(f"The study {name} does not reproduce {folder}.")

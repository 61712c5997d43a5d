"""Running the workflow from a test."""

import hashlib
import json
import subprocess
import sys

import yaml


def lagnet_run(folder, *arguments, check=True, **settings):
    """`lagnet run` in `folder`, on one core. Settings make a study named `trial`."""
    if settings:
        (folder / "trial.yaml").write_text(yaml.safe_dump(settings))
        arguments = (*arguments, "--study", "trial.yaml")
    command = [sys.executable, "-m", "lagnet", "run", *arguments, "--cores", "1"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def findings(folder, stage, study="trial"):
    return json.loads((folder / "results" / study / "numbers" / f"{stage}.json").read_text())


def built(folder):
    """A digest of every file that a build made, but for its logs and provenance."""
    return {
        file.relative_to(folder): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in folder.rglob("*")
        if file.is_file()
        and not {".snakemake", ".jobs", "logs", "provenance.json"} & set(file.parts)
    }

"""Running the workflow from a test."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import unicodedata

import yaml
from pypdf import PdfReader

from lagnet.pipeline.paths import HOME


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
        and not {".snakemake", ".snakemake_timestamp", ".jobs", "logs", "provenance.json"}
        & set(file.parts)
    }


def text_of(pdf):
    """Without spaces, hyphens or ligatures, which depend on where the lines break."""
    text = "".join(page.extract_text() for page in PdfReader(pdf).pages)
    return re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", text))


def copy_checkout(root):
    for part in "src", "scripts", "workflow", "config", "paper":
        shutil.copytree(HOME / part, root / part, ignore=shutil.ignore_patterns("*.pdf", "*.zip"))
    shutil.copy(HOME / "Snakefile", root)


def follow_recipe(page, heading, root):
    """Write the titled code blocks under a heading of the manual into their files."""
    section = (HOME / "docs" / page).read_text().partition(f"## {heading}\n")[2].split("\n## ")[0]
    block = r"^```\w+ title=\"([^\"]+)\"(?: after=(.)(.+)\2)?\n([\s\S]*?)^```"
    blocks = re.findall(block, section, re.M)
    assert blocks
    for name, _, after, code in blocks:
        (file := root / name).parent.mkdir(parents=True, exist_ok=True)
        if after:
            before, found, rest = file.read_text().partition(after + "\n")
            assert found
            code = before + found + code + rest
        file.write_text(code)

"""What users wrote or built with release 0.1.0 still works."""

import os
import re
import subprocess
import sys

import pytest
from builds import findings, lagnet_run

from lagnet.market.simulate import simulate_market
from lagnet.pipeline.study import load_study


def blocks(release, language):
    for page in release / "README.md", *sorted(release.glob("docs/**/*.md")):
        text = page.read_text(encoding="utf-8")
        yield page.name, re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


@pytest.fixture(autouse=True)
def prices(tmp_path, monkeypatch):
    market = simulate_market(coins=6, hours=600)
    market.prices.to_csv(tmp_path / "prices.csv")
    market.capitalisation.to_csv(tmp_path / "caps.csv", index_label="symbol", header=["market_cap"])
    monkeypatch.chdir(tmp_path)


def test_the_programs_of_its_manual_run(first_release):
    ran = 0
    for page, programs in blocks(first_release, "python"):
        names = {}
        for program in programs:
            exec(compile(program, page, "exec"), names)
            ran += 1
    assert ran > 8


def test_its_study_files_open_whole(first_release, tmp_path):
    texts = [text for _, found in blocks(first_release, "yaml") for text in found]
    texts += [file.read_text() for file in first_release.glob("config/*.yaml")]
    for text in texts:
        (tmp_path / "old.yaml").write_text(text)
        stated = load_study({"study": "old.yaml"}, tmp_path).as_file(stated_only=True)
        assert set(re.findall(r"^(\w+):", text, re.M)) - {"extends"} <= set(stated)


def test_every_setting_of_its_manual_still_exists(first_release, tmp_path):
    settings = load_study({}, tmp_path).as_file()
    for part in (first_release / "docs/configuration.md").read_text().split("\n### ")[1:]:
        section = settings.get(part.partition("\n")[0].strip("`"), settings)
        assert set(re.findall(r"^\| `(\w+)`", part, re.M)) <= set(section)


@pytest.mark.slow
def test_a_folder_that_it_built_is_rebuilt_in_place(first_release, tmp_path):
    command = [sys.executable, "-m", "lagnet", "run", "--prices", "prices.csv"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(first_release / "src")}, check=True)
    (tmp_path / "results/custom/notes.txt").write_text("mine")
    lagnet_run(tmp_path, "--prices", "prices.csv")
    assert findings(tmp_path, "audit", "custom")["numbers"]["method"] == "Weighted VAR"
    assert (tmp_path / "results/custom/notes.txt").read_text() == "mine"

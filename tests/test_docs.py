"""The manual's examples run, its commands are accepted, and its links lead somewhere."""

import re
import runpy
import shlex
import subprocess
import sys

import pytest

from lagnet.market.simulate import simulate_market
from lagnet.pipeline.paths import HOME
from lagnet.pipeline.study import load_study

PAGES = [HOME / "README.md", *sorted(HOME.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """The files that the manual speaks of."""
    market = simulate_market(coins=6, hours=600)
    market.prices.to_csv(tmp_path / "prices.csv")
    market.capitalisation.to_csv(tmp_path / "caps.csv", index_label="symbol", header=["market_cap"])
    (tmp_path / "strict.yaml").write_text(blocks(HOME / "docs/configuration.md", "yaml")[0])
    monkeypatch.chdir(tmp_path)


@pages_with("python")
def test_examples_run(page):
    names = {}
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), names)
    assert len(names) > 1


@pages_with("yaml")
def test_study_files_are_valid(page, tmp_path):
    for text in blocks(page, "yaml"):
        (tmp_path / "example.yaml").write_text(text)
        sections = load_study({"study": "example.yaml"}, tmp_path).sections.values()
        assert any(section.model_fields_set for section in sections)


@pages_with("sh")
def test_commands_plan_a_build(page):
    """Planned and not built, since some would download or submit. tests/workflow builds them."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    for words in (shlex.split(line, comments=True) for line in lines):
        program = words[0].removeprefix(".venv/bin/") if words else ""
        if program in ("lagnet", "snakemake") and "--report" not in words:
            ours = ["--snakefile", str(HOME / "Snakefile")] if program == "snakemake" else []
            command = [sys.executable, "-m", program, *words[1:], *ours, "--dry-run"]
            done = subprocess.run(command, capture_output=True, text=True)
            assert done.returncode == 0, f"{words}\n{done.stdout}{done.stderr}"


def test_links_lead_somewhere():
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_the_list_of_settings_is_current():
    script = runpy.run_path(str(HOME / "docs/settings_page.py"))
    for path, text in script["generated"]().items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"

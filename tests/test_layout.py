"""The rules of docs/architecture.md."""

import re
import subprocess
import sys

import pytest

import lagnet
from lagnet.pipeline.paths import HOME, LAYERS, PACKAGE


@pytest.mark.parametrize("part", LAYERS[:-1])
def test_imports_run_one_way(part):
    """Only an import inside a function, as in a result's `plot`, may reach a later folder."""
    allowed = {*LAYERS[: LAYERS.index(part) + 1], "errors", "progress", "display"}
    for file in (PACKAGE / part).rglob("*.py"):
        code = file.read_text(encoding="utf-8")
        assert set(re.findall(r"^(?:from|import) lagnet\.?(\w*)", code, re.M)) <= allowed, file
        assert "snakemake" not in re.findall(r"(?:from|import) (\w+)", code), file


def test_the_manuscript_shows_every_figure_and_refers_to_it():
    prose = "".join(file.read_text(encoding="utf-8") for file in HOME.glob("paper/sections/*.tex"))
    shown = re.findall(r"\\(fig|tab)\{(\w+)\}", prose)
    code = "".join(f.read_text(encoding="utf-8") for f in PACKAGE.glob("analyses/*/figures.py"))
    drawn = re.findall(r"^def ([a-z]\w+)\(.*-> Drawing", code, re.M)
    assert {name for kind, name in shown if kind == "fig"} == set(drawn)
    assert [name for kind, name in shown if rf"\ref{{{kind}:{name}}}" not in prose] == []


def test_a_type_checker_sees_the_top_level_names(tmp_path):
    lines = [f"reveal_type(lagnet.{name})" for name in lagnet.__all__]
    (tmp_path / "use.py").write_text("\n".join(["import lagnet", *lines, "lagnet.netwrok"]))
    command = [sys.executable, "-m", "mypy", tmp_path / "use.py", "--no-error-summary"]
    said = subprocess.run(command, cwd=HOME, capture_output=True, text=True).stdout
    assert said.count("Revealed type") == len(lagnet.__all__)
    assert 'Revealed type is "Any"' not in said
    assert 'no attribute "netwrok"' in said
    assert all(getattr(lagnet, name) for name in lagnet.__all__)

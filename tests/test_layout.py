"""The rules of docs/architecture.md."""

import re

import pytest

from lagnet.pipeline.home import HOME, PACKAGE

MAY_IMPORT = {
    "market": set(),
    "var": {"market"},
    "trawl": {"market"},
    "networks": {"market", "var"},
    "report": {"market", "var", "trawl", "networks"},
}


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_run_one_way(part):
    for file in (PACKAGE / part).rglob("*.py"):
        code = file.read_text(encoding="utf-8")
        imported = set(
            re.findall(r"^\s*(?:from|import) (?:lagnet\.?|(?=snakemake))(\w*)", code, re.M)
        )
        assert imported <= MAY_IMPORT[part] | {part, "errors"}, file


def test_the_manuscript_shows_every_figure_and_table_and_refers_to_it():
    prose = "".join(file.read_text(encoding="utf-8") for file in HOME.glob("paper/sections/*.tex"))
    shown = re.findall(r"\\(fig|tab)\{(\w+)\}", prose)
    assert {name for _, name in shown} == {f.stem for f in HOME.glob("workflow/report/*/*.rst")}
    assert [name for kind, name in shown if rf"\ref{{{kind}:{name}}}" not in prose] == []

"""The tutorial runs, and finds what its text says that it will."""

import runpy
import tempfile

import jupytext

from lagnet.pipeline.paths import HOME

TUTORIAL = HOME / "docs/tutorial.py"


def test_it_finds_the_planted_edges_and_the_slow_coin(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    made = runpy.run_path(str(TUTORIAL))
    assert made["planted"].sum() >= 5
    assert made["planted"].mean() >= 0.8
    assert made["delay"].late[0] == "SIM12"
    assert made["rolling"].total.min() < made["spillovers"].total < made["rolling"].total.max()
    assert (made["folder"] / "explorer.html").stat().st_size > 0


def test_it_opens_as_a_notebook():
    assert {cell.cell_type for cell in jupytext.read(TUTORIAL).cells} == {"markdown", "code"}

"""The stage, from each source of counts."""

import json

import numpy as np
import pandas as pd
import pytest
from builds import findings, lagnet_run
from pypdf import PdfReader

from lagnet.trawl.model import TrawlModel
from lagnet.trawl.shapes import Exponential

SMALL = {"extends": "demo", "simulation": {"coins": 10}}
SMALL["leave_out"] = ["audit", "estimators", "residuals", "search", "svar"]
NAMES = ["A_B&C%$", "b", "c", "d", "e"]


@pytest.fixture
def counts():
    model = TrawlModel((Exponential(0.5),) * 5, 1.0, np.ones(5), np.full(5, 2.0))
    return pd.DataFrame(model.simulate(600), columns=NAMES)


def paper_text(folder):
    pages = PdfReader(folder / "paper/trial.pdf").pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def test_a_table_of_counts_reaches_the_figures_and_the_provenance(tmp_path, counts):
    counts.to_csv(tmp_path / "counts.csv", index=False)
    lagnet_run(
        tmp_path, "trawl", **SMALL, trawl={"counts": "counts.csv", "trawl": "exp", "draws": 39}
    )
    numbers = findings(tmp_path, "trawl")["numbers"]
    assert (numbers["first"], numbers["series"], numbers["subset"]) == (NAMES[0], 4, True)
    assert numbers["correlation"] == pytest.approx(counts.corr().iloc[0, 1])
    assert numbers["gains"]
    assert not numbers["misfit"]
    assert len(list(tmp_path.glob("figures/trial/trawl_*.pdf"))) == 4
    inputs = json.loads((tmp_path / "results/trial/inputs/counts.json").read_text())["inputs"]
    assert [entry["file"] for entry in inputs] == ["counts.csv"]


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["auto", "typst"])
def test_every_source_reaches_the_paper(tmp_path, counts, shared, engine):
    counts.iloc[:, :1].to_csv(tmp_path / "one.csv", index=False)
    counts.assign(b=7).to_csv(tmp_path / "constant.csv", index=False)
    messages = shared / "reference/trawl/lobster_AMZN_2012-06-21_message_1.csv.gz"
    for source, phrase in [
        ({}, "we count the coins"),
        ({"messages": str(messages)}, "The two agree to within 0.1"),
        ({"counts": "one.csv", "method": "pairwise", "draws": 39}, "by the pairwise likelihood"),
        ({"counts": "constant.csv"}, "The counts of b are constant"),
    ]:
        lagnet_run(tmp_path, "paper", **SMALL, engine=engine, trawl=source)
        assert phrase in (text := paper_text(tmp_path))
        assert ("Dependence." in text) == ("counts" not in source)  # which takes two series

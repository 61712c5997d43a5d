"""Whole builds, down to the text of the PDF."""

import shutil
import subprocess
import sys
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
from builds import built, findings, lagnet_run
from pypdf import PdfReader

from lagnet.market.simulate import simulate_market
from lagnet.pipeline.paths import HOME

TICKER = "A_B&C%"
STAGES = ["audit", "estimators", "residuals", "search", "svar", "trawl"]


def text_of(pdf):
    return "".join("".join(page.extract_text().split()) for page in PdfReader(pdf).pages)


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my study")
    market = simulate_market(coins=10, hours=2000)
    hub = (market.effects != 0).sum(axis=1).idxmax()
    market.prices.rename(columns={hub: TICKER}).to_csv(folder / "prices.csv")
    sizes = market.capitalisation.rename({hub: TICKER}).iloc[:-1]
    sizes.to_csv(folder / "caps.csv", index_label="symbol", header=["market_cap"])
    return folder


def test_own_prices_reach_the_pdf(own, engine):
    files = "--prices", "prices.csv", "--capitalisation", "caps.csv"
    done = lagnet_run(own, *files, "--config", f"engine={engine}")

    text = text_of(own / "paper/custom.pdf")
    numbers = findings(own, "statistics", "custom")["numbers"]
    assert [findings(own, stage, "custom")["status"] for stage in STAGES] == ["done"] * 6
    assert (numbers["coins"], numbers["size_coins"]) == (10, 9)
    assert f"has{numbers['var_edges']}edges" in text
    assert f"thatof{numbers['hub']}" in text
    assert TICKER in text
    assert "??" not in text
    assert "Warning" not in done.stderr
    assert done.stdout.splitlines()[-1].endswith(str(own / "paper/custom.pdf"))


def test_an_empty_network_of_few_days_reaches_the_pdf(tmp_path):
    days = pd.bdate_range("2024-01-01", periods=60, name="date")
    walk = np.random.default_rng(0).normal(0, 0.02, (60, 3)).cumsum(axis=0)
    pd.DataFrame(100 * np.exp(walk), days, ["AAA", "BBB", TICKER]).to_csv(tmp_path / "prices.csv")

    done = lagnet_run(tmp_path, prices="prices.csv", threshold=50, audit={"replicates": 19})

    numbers = findings(tmp_path, "statistics")["numbers"]
    assert (numbers["var_edges"], numbers["var_out_gini"]) == (0, None)
    assert "Ginicoefficientofundefined" in text_of(tmp_path / "paper/trial.pdf").replace(
        "ﬃ", "ffi"
    ).replace("ﬁ", "fi")
    assert "Warning" not in done.stderr


@pytest.mark.slow
def test_one_core_and_two_give_the_same_bytes(own):
    for cores in "12":
        command = [sys.executable, "-m", "lagnet", "run", "--prices", "prices.csv", "-c", cores]
        subprocess.run([*command, "--out", f"cores {cores}"], cwd=own, check=True)
    assert built(own / "cores 1") == built(own / "cores 2")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_builds_a_paper(own, tmp_path, source):
    """From the last commit, in an empty environment whose path has a space."""
    environment, clone = tmp_path / "an environment", tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", HOME, clone], check=True)
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip = [environment / "bin/python", "-m", "pip", "--quiet"]
    package = f"git+{clone.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, clone], check=True)
        package = tmp_path / f"lagnet-{version('lagnet')}-py3-none-any.whl"
    subprocess.run([*pip, "install", package], check=True)
    shutil.rmtree(clone)

    command = [
        environment / "bin/lagnet",
        "run",
        "--prices",
        "prices.csv",
        "--out",
        tmp_path / "o ut",
    ]
    subprocess.run(command, cwd=own, check=True)

    assert TICKER in text_of(tmp_path / "o ut/paper/custom.pdf")

"""Whole builds, down to the text of the PDF."""

import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version

import pytest
from builds import built, findings, lagnet_run, text_of

from lagnet.market.simulate import simulate_market
from lagnet.pipeline.paths import HOME
from lagnet.pipeline.study import optional_stages
from lagnet.report.latex import counted

TICKER = "A_B&C%"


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
    words = "title=R&D 100%", "authors=[The R&D group]", "series=stock"
    done = lagnet_run(own, *files, "--config", f"engine={engine}", *words)

    text = text_of(own / "paper/custom.pdf")
    numbers = findings(own, "statistics", "custom")["numbers"]
    assert {findings(own, stage, "custom")["status"] for stage in optional_stages()} == {"done"}
    assert (numbers["coins"], numbers["size_coins"]) == (10, 9)
    assert text.startswith("R&D100%TheR&DgroupFindings")
    assert "Thestudycovers10stocks" in text
    assert f"network{counted(numbers['transfer_entropy_cross_edges'], '', '')}.Table" in text
    assert TICKER in text
    for foreign in "??", "coin", "Coin", "excerpt", "tutorial", "metaheuristic", "undefined":
        assert foreign not in text.replace("coincide", "")
    assert "Warning" not in done.stderr
    assert str(own / "paper/custom.pdf") in done.stdout


@pytest.mark.slow
def test_one_core_and_two_give_the_same_bytes(own):
    for cores in "12":
        command = [sys.executable, "-m", "lagnet", "run", "--prices", "prices.csv", "-c", cores]
        subprocess.run([*command, "--out", f"cores {cores}"], cwd=own, check=True)
    assert built(own / "cores 1") == built(own / "cores 2")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git", "oldest"])
def test_an_installed_copy_builds_a_paper(own, tmp_path, source):
    """From the last commit, in an empty environment whose path has a space.

    "oldest" takes each dependency at its lower bound.
    """
    environment, clone = tmp_path / "an environment", tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", HOME, clone], check=True)
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip = [environment / "bin/python", "-m", "pip", "--quiet"]
    package = f"git+{clone.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, clone], check=True)
        package = tmp_path / f"lagnet-{version('lagnet')}-py3-none-any.whl"
    needs = tomllib.loads((clone / "pyproject.toml").read_text())["project"]["dependencies"]
    assert all(">=" in need for need in needs)
    oldest = [need.replace(">=", "==").partition(",")[0] for need in needs if source == "oldest"]
    subprocess.run([*pip, "install", package, *oldest], check=True)
    shutil.rmtree(clone)

    lagnet, out = environment / "bin/lagnet", tmp_path / "o ut"
    command = [lagnet, "run", "--prices", "prices.csv", "--out", out, "--config", "engine=typst"]
    subprocess.run(command, cwd=own, check=True)
    subprocess.run([*command, "--report", out / "report.html"], cwd=own, check=True)
    subprocess.run([lagnet, "init", tmp_path / "project"], check=True)
    subprocess.run([lagnet, "run"], cwd=tmp_path / "project", check=True)

    assert TICKER in text_of(out / "paper/custom.pdf")
    assert "simulatedmarket" in text_of(tmp_path / "project/paper/main.pdf")
    assert "lagnet @ " in (tmp_path / "project/requirements.txt").read_text()

"""Fixtures for every test. Real data and reference values are read in place, never copied."""

import os
import subprocess
from functools import cache
from pathlib import Path

for library in "OMP", "OPENBLAS", "MKL":  # tests run in parallel, so each keeps to one core
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

import hypothesis
import numpy as np
import pandas as pd
import pytest
from providers import Providers

import lagnet
from lagnet.io.download import client
from lagnet.pipeline.paths import HOME
from lagnet.report.engines import has_tex

hypothesis.settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True)
hypothesis.settings.load_profile("quick")


def absent(reason):
    """Skip a test, unless this is a run in which everything must be there."""
    (pytest.fail if os.environ.get("LAGNET_NO_SKIPS") else pytest.skip)(reason)


@pytest.fixture(params=["latex", "typst"])
def engine(request):
    if request.param == "latex" and not has_tex():
        absent("needs latexmk, pdflatex and the manuscript's packages")
    return request.param


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("LAGNET_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "reference").is_dir():
        absent("needs real data that cannot be redistributed: set LAGNET_SHARED to its folder")
    return folder.resolve()


@pytest.fixture(scope="session")
def real_returns(shared):
    """Hourly returns of the 171 complete ordinary coins of 2021."""
    coins = pd.read_csv(shared / "reference/crypto2021_coins.csv")
    complete = coins.symbol[(coins.kind == "coin") & (coins.bars == coins.bars.max())]
    prices = lagnet.read_prices(shared / "data/crypto2021/prices.csv.gz")
    return lagnet.log_returns(prices[complete])


@pytest.fixture
def market():
    """Makes a small table of random-walk prices."""

    def make(rows=60, coins=("ADA", "BTC", "ETH"), freq="h", start="2021-01-12", scale=0.01):
        times = pd.date_range(start, periods=rows, freq=freq, tz="UTC", name="time", unit="us")
        walks = np.random.default_rng(0).normal(0, scale, (rows, len(coins))).cumsum(axis=0)
        levels = np.resize([3.5, 29000, 730], len(coins))
        return pd.DataFrame(
            (levels * np.exp(walks)).round(4), pd.DatetimeIndex(times, freq=None), [*coins]
        )

    return make


@pytest.fixture(scope="session")
def panel(shared):
    """Reads a real study's prices or volumes, once."""

    @cache
    def read(study, name="prices"):
        return lagnet.read_prices(next((shared / "data" / study).glob(f"{name}.*")))

    return read


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE", 0.01)
    with Providers() as providers:
        yield providers
        providers.shutdown()


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    """The files of release 0.1.0."""
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "-C", HOME, "archive", "907afa2"], capture_output=True)
    if archive.returncode:
        pytest.skip("needs the repository's history")
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder

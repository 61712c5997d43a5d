"""A build deletes only what it made, and leaves nothing stale."""

import os
import shutil

import pandas as pd
import pytest
from builds import built, findings, lagnet_run

from lagnet.market.simulate import simulate_market

OWN = "--prices", "prices.csv"
RETURNS = "results/custom/returns.parquet"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    for name, coins in ("prices", 4), ("other", 5):
        simulate_market(coins=coins, hours=400).prices.to_csv(folder / f"{name}.csv")
    lagnet_run(folder, "networks", "provenance", *OWN)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def screened(folder, study="custom"):
    return pd.read_parquet(folder / f"results/{study}/returns.parquet")


def test_a_copied_study_is_rebuilt_and_its_original_left_alone(folder):
    before = built(folder / "results/custom")
    shutil.copytree(folder / "results/custom", folder / "results/trial")
    (notes := folder / "results/trial/networks/notes.txt").write_text("mine")
    lagnet_run(folder, "networks", prices="other.csv")
    assert built(folder / "results/custom") == before
    assert screened(folder, "trial").shape[1] == 5
    assert notes.read_text() == "mine"


@pytest.mark.parametrize("name", ["paper/custom.pdf", "results/custom/numbers/networks.json"])
def test_a_file_of_the_users_is_never_overwritten(folder, name):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    done = lagnet_run(folder, *OWN, check=False)
    assert done.returncode
    assert f"would overwrite {name}" in done.stderr
    assert (folder / name).read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--returns", RETURNS], "is an input, but the study custom writes its results there"),
        (["--prices", "prcies.csv"], "prcies.csv does not exist"),
        (["--prices", "bad.csv"], "bad.csv"),
        (["--prices", "other.csv", "--capitalisation", "bad.csv"], "bad.csv"),
    ],
)
def test_a_bad_input_costs_no_result(folder, arguments, message):
    (folder / "bad.csv").write_text("nothing of use\n")
    before = built(folder)
    done = lagnet_run(folder, "networks", *arguments, check=False)
    assert done.returncode
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert built(folder) == before


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(folder):
    file = folder / "prices.csv"
    assert "up to date" in lagnet_run(folder, RETURNS, *OWN).stderr
    stat = file.stat()
    file.write_text(file.read_text().replace("SIM", "NEW"))
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    lagnet_run(folder, RETURNS, *OWN)
    assert screened(folder).columns.str.startswith("NEW").all()


def test_other_prices_are_announced_and_leave_nothing_of_the_first(folder):
    done = lagnet_run(folder, RETURNS, "--prices", "other.csv")
    assert "was built from prices.csv. Results from other.csv now take its place" in done.stderr
    assert screened(folder).shape[1] == 5
    left = {path.name for path in built(folder / "results")}
    assert not left & {"edges.csv", "networks.json", "t_values.csv"}
    assert not (folder / "results/custom/provenance.json").exists()


def test_the_database_backend_rebuilds_once(folder):
    arguments = RETURNS, *OWN, "--persistence-backend", "db"
    assert "screen" in lagnet_run(folder, *arguments).stderr
    assert "up to date" in lagnet_run(folder, *arguments).stderr


def test_a_co_author_verifies_in_another_folder(folder, tmp_path):
    weights = "".join(f"{coin},{k + 1}\n" for k, coin in enumerate(screened(folder)))
    (folder / "weights.csv").write_text("symbol,weight\n" + weights)
    study = {"prices": "prices.csv", "residuals": {"panel_weights": "weights.csv"}}
    study["leave_out"] = ["audit", "estimators", "search", "svar", "trawl"]
    lagnet_run(folder, "snapshot", "--out", "build", **study)
    assert findings(folder / "build", "residuals")["status"] == "done"
    elsewhere = folder.rename(tmp_path / "else where")
    lines = lagnet_run(elsewhere, "verify", "--out", "build", **study).stdout.splitlines()
    assert lines[1] == "The settings are the same as the reference's."
    assert lines[2].startswith("None of the numbers moved")


def test_verify_removes_nothing(folder):
    lagnet_run(folder, "verify", *OWN, "--config", "threshold=3", check=False)
    assert (folder / "results/custom/provenance.json").exists()

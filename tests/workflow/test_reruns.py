"""What reruns after each kind of change, in a copy of the project that the tests may edit."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import jupytext
import nbclient
import pytest
from builds import copy_checkout, findings, lagnet_run

from lagnet.market.simulate import simulate_market

STUDY = """\
prices: my prices.csv
leave_out: [connectedness, estimators, leaders, residuals, search, svar, trawl]
audit: {replicates: 19}
engine: typst
"""
PAPER = {"submission", "paper", "all"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("a project")
    copy_checkout(root)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(root / "src"))
        (root / "out").mkdir()
        simulate_market(coins=6, hours=700).prices.to_csv(root / "out/my prices.csv")
        (root / "out/trial.yaml").write_text(STUDY)
        lagnet_run(root / "out", "--study", "trial.yaml")
        yield root


def planned(folder, *arguments):
    """The rules that a build would run."""
    plan = lagnet_run(folder, "--study", "trial.yaml", "--dry-run", *arguments)
    return set(re.findall(r"^ *(?:local)?rule (\w+):", plan.stdout + plan.stderr, re.M))


def planned_after_editing(project, file):
    original = (project / file).read_bytes()
    try:
        (project / file).write_bytes(original + b"\n")
        return planned(project / "out")
    finally:
        (project / file).write_bytes(original)


def test_a_second_run_does_nothing_even_after_a_move(project):
    moved = (project / "out").rename(project / "moved")
    try:
        assert planned(moved) <= {"provenance", "all"}  # which records the inputs' full paths
    finally:
        moved.rename(project / "out")
    done = lagnet_run(project / "out", "--study", "trial.yaml")
    assert "up to date" in done.stderr
    assert str(project / "out/paper/trial.pdf") in done.stdout


def test_a_new_threshold_reruns_nothing_above_thresholding(project):
    rules = planned(project / "out", "--config", "threshold=3")
    assert {"edges", "network_statistics", "null_markets", "paper"} <= rules
    assert not rules & {"screen", "capitalisation", "network"}


def test_the_plot_style_reruns_only_figures_and_the_paper(project):
    rules = planned_after_editing(project, "src/lagnet/report/style.py")
    assert rules == {
        f"{stage}_exhibits" for stage in ("returns", "statistics", "audit", "claims")
    } | PAPER | {"explore"}


def test_an_estimator_reruns_what_depends_on_it(project):
    rules = planned_after_editing(project, "src/lagnet/networks/estimators/pairwise.py")
    assert {"network", "edges", "network_statistics", "null_markets"} | PAPER <= rules
    assert not rules & {"screen", "capitalisation", "returns_exhibits"}


def test_the_prose_reruns_only_the_paper(project):
    assert planned_after_editing(project, "paper/sections/findings.tex") == PAPER


def test_results_without_snakemakes_records_are_not_trusted(project, tmp_path):
    shutil.copytree(project / "out", tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))
    assert "screen" in planned(tmp_path / "copy")


def test_a_script_runs_as_a_notebook_and_leaves_the_results_alone(project, monkeypatch):
    monkeypatch.setenv("LAGNET_STUDY", "trial")
    before = (project / "out/results/trial/numbers/statistics.json").stat().st_mtime_ns
    notebook = jupytext.read(project / "scripts/network_statistics.py")
    nbclient.execute(notebook, cwd=project / "out/results")
    (written,) = (project / "out/results/trial/notebook").rglob("statistics.json")
    assert json.loads(written.read_text()) == findings(project / "out", "statistics")
    assert (project / "out/results/trial/numbers/statistics.json").stat().st_mtime_ns == before


def test_snakemakes_report_has_the_figures_and_tables_with_captions(project):
    command = [sys.executable, "-m", "snakemake", "-s", project / "Snakefile", "--report", "r.zip"]
    subprocess.run([*command, "--config", "study=trial.yaml"], cwd=project / "out", check=True)
    with zipfile.ZipFile(project / "out/r.zip") as report:
        page = report.read("r/report.html").decode()
    for name in "figure2_network.png", "claims.csv", "Network statistics under the classical test":
        assert name in page


def test_verify_names_a_changed_result(project):
    out = project / "out"
    lagnet_run(out, "snapshot", "--study", "trial.yaml")
    reference = out / "paper/reference/trial/statistics.json"
    content = json.loads(reference.read_text())
    content["numbers"]["var_mean_degree"] *= 1.0001
    reference.write_text(json.dumps(content))

    done = lagnet_run(out, "verify", "--study", "trial.yaml", check=False)

    lines = done.stdout.splitlines()
    assert done.returncode
    assert lines[0] == "The inputs are the same as the reference's."
    assert lines[2].startswith("1 of the numbers moved")
    assert "statistics.numbers.var_mean_degree" in lines[3]


def test_an_older_copy_of_the_input_reruns_everything(project):
    file = project / "out/my prices.csv"
    file.write_text(file.read_text().replace("SIM1", "OLD1"))
    shutil.copystat(project / "src/lagnet/py.typed", file)
    assert {"screen", "network", "paper"} <= planned(project / "out")

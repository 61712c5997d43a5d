"""A project of the user's own, from `lagnet init` to a co-author's `verify`."""

import shutil
import subprocess
import sys
import zipfile

import jupytext
import nbclient
import pytest
from builds import built, findings, follow_recipe, lagnet_run, text_of

from lagnet.market.simulate import simulate_market


def lagnet(folder, *arguments):
    command = [sys.executable, "-m", "lagnet", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def write_in(project, text):
    main = project / "paper/main.tex"
    main.write_text(main.read_text().replace("\\bibliographystyle", text + "\n\\bibliographystyle"))
    return main.read_text().partition(text)[0].count("\n") + 1


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    simulate_market(coins=6, hours=3000).prices.to_csv(folder / "my prices.csv")
    assert lagnet(folder, "init", "a thesis", "--prices", "my prices.csv").returncode == 0
    project = folder / "a thesis"
    with (project / "studies/market.yaml").open("a") as study:
        study.write("audit: {replicates: 19, shuffles: 1}\n")
    (project / "studies/second.yaml").write_text(
        "source: simulated\nsimulation: {coins: 4, hours: 99}"
    )
    follow_recipe("projects.md", "Add a step", project)
    write_in(
        project,
        r"Calmest: \result{calm.calmest} of \result{second.returns.coins}.\tab{calm.spread}",
    )
    lagnet_run(project, "snapshot")
    return project


@pytest.fixture
def project(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def test_it_builds_what_the_manuscript_quotes_and_no_more(original):
    text, numbers = text_of(original / "paper/main.pdf"), findings(original, "audit", "market")
    assert f"noisealonegives{numbers['numbers']['var_cross_edges_null']:.1f}"[:-1] in text
    assert "Westudy6series" in text
    assert "Calmest:SIM" in text
    stages = {
        path.relative_to(original).as_posix() for path in original.glob("results/*/numbers/*")
    }
    expected = "market/numbers/returns", "market/numbers/audit", "second/numbers/returns"
    assert stages == {f"results/{name}.json" for name in expected}
    assert "up to date" in lagnet_run(original).stderr
    listed = lagnet(original, "names", "returns.coins").stdout.split()
    assert listed[:4] == [
        r"\result{market.returns.coins}",
        "6",
        r"\result{second.returns.coins}",
        "4",
    ]


def test_init_overwrites_nothing(project):
    (project / "Snakefile").unlink()
    before = built(project)
    assert "exist already" in lagnet(project, "init", ".").stderr
    assert built(project) == before


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"\result{market.audit.egdes}", "market.audit.edges"),
        (r"\result{markte.audit.edges}", "market.audit.edges"),
        (r"\fig{market.audit_nul}", "market.audit_null"),
    ],
)
def test_a_misspelt_name_gets_its_line_and_the_right_one(project, typed, meant):
    line = write_in(project, typed)
    done = lagnet_run(project, check=False)
    assert f"Error: paper/main.tex, line {line}: " in done.stderr
    assert f"Did you mean {meant}?" in done.stderr
    assert "Traceback" not in done.stderr


def test_an_edited_step_reruns_alone_and_a_co_author_sees_what_moved(project, tmp_path):
    step = project / "steps/volatility.py"
    step.write_text(step.read_text().replace("volatility.median()", "volatility.mean()"))
    (project / "paper/notes.txt").write_text("private")
    ran = [line.split()[1] for line in lagnet_run(project).stderr.splitlines() if line[0] == "["]
    assert ran == ["volatility", "submission", "paper", "all"]
    with zipfile.ZipFile(project / "paper/main.zip") as archive:
        assert "figures/volatility.histogram.pdf" in archive.namelist()
        assert "notes.txt" not in archive.namelist()

    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for command in (
        ["init"],
        ["add", "."],
        ["commit", "-m", "x"],
        ["clone", ".", tmp_path / "clone"],
    ):
        subprocess.run(["git", *identity, *command], cwd=project, check=True, capture_output=True)
    lines = lagnet_run(tmp_path / "clone", "verify", check=False).stdout.splitlines()
    assert [line.split()[1:3] for line in lines[:2]] == [["inputs", "are"], ["settings", "are"]]
    assert lines[2].startswith("1 of the numbers moved")
    assert "volatility.numbers.median" in lines[3]


def test_a_step_opens_as_a_notebook_and_leaves_the_results_alone(project):
    before = built(project / "results/steps")
    nbclient.execute(jupytext.read(project / "steps/volatility.py"), cwd=project / "steps")
    assert built(project / "results/steps") == before
    assert (
        built(project / "results/notebook/volatility").keys()
        == built(project / "results/steps/volatility").keys()
    )


def test_a_step_cannot_read_what_its_rule_does_not_list(project):
    with (project / "steps/calm.py").open("a") as step:
        step.write('read_result("results/second/returns.parquet")\n')
    assert "Add 'results/second/returns.parquet' to" in lagnet_run(project, check=False).stderr

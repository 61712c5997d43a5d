"""Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from builds import findings, lagnet_run

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.geteuid() or not shutil.which("slurmctld"), reason=__doc__),
]


def through_slurm(folder, *arguments):
    (folder / "slurm").mkdir()
    namespaces = ["unshare", "--net", "--uts", "--mount", "--pid", "--fork", "--mount-proc"]
    cluster = [*namespaces, "bash", Path(__file__).with_name("slurm.sh"), folder / "slurm"]
    build = [sys.executable, "-m", "lagnet", "run", *arguments, "--study", "trial.yaml"]
    flags = ["--out", "cluster", "--slurm", "--slurm-no-account", "--slurm-status-command=squeue"]
    return subprocess.run(
        [*cluster, *build, *flags], cwd=folder, capture_output=True, text=True, timeout=900
    )


def test_a_cluster_gives_the_same_numbers(tmp_path):
    study = {"source": "simulated", "simulation": {"coins": 20, "hours": 3000}}
    lagnet_run(tmp_path, "audit", "search", **study, audit={"replicates": 60, "batch": 20})

    done = through_slurm(tmp_path, "audit", "search")

    assert done.returncode == 0, done.stderr
    for stage in "audit", "search":
        assert findings(tmp_path, stage)["status"] == "done"
        assert findings(tmp_path / "cluster", stage) == findings(tmp_path, stage)
    jobs = (tmp_path / "slurm/jobs.txt").read_text().splitlines()
    assert sum("null_markets" in job for job in jobs) == 3
    assert all(
        re.search(r"JobState=COMPLETED.*TimeLimit=\d.*MinMemoryNode=[1-9]", job) for job in jobs
    )


def test_a_failure_on_the_cluster_shows_its_cause(tmp_path):
    (tmp_path / "trial.yaml").write_text(
        "source: simulated\nsimulation: {coins: 4, hours: 300}\nsvar: {coins: [SIM1, ABC]}"
    )
    done = through_slurm(tmp_path, "svar")
    assert done.returncode
    assert "svar.coins names ABC" in done.stderr

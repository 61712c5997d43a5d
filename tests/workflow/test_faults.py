"""Builds that are killed, run out of space or meet another build."""

import os
import signal
import subprocess
import sys
import time

import pytest
from builds import built, lagnet_run

from lagnet.market.simulate import simulate_market

COMMAND = [sys.executable, "-m", "lagnet", "run", "--prices", "prices.csv", "--cores", "2"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    simulate_market(coins=12, hours=2000).prices.to_csv(folder / "prices.csv")
    lagnet_run(folder, "networks", "--prices", "prices.csv", "--out", "clean")
    return folder


def start_until(folder, out, log, target="networks", stderr=None):
    """Start a build, and return once the step with this log has begun."""
    (path := folder / out / f"results/custom/logs/{log}.log").unlink(missing_ok=True)
    command = [*COMMAND, target, "--out", out]
    build = subprocess.Popen(command, cwd=folder, stderr=stderr, start_new_session=True)
    deadline = time.monotonic() + 300
    while not path.exists():
        assert build.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)
    return build


def test_a_killed_build_resumes(folder):
    prices = (folder / "prices.csv").read_bytes()
    for log, kill in ("screen", os.killpg), ("network", os.kill), ("edges", os.killpg):
        build = start_until(folder, "killed", log)
        kill(build.pid, signal.SIGKILL)
        build.wait()
    lagnet_run(folder, "networks", "--prices", "prices.csv", "--out", "killed")
    assert built(folder / "killed") == built(folder / "clean")
    assert (folder / "prices.csv").read_bytes() == prices


@pytest.mark.slow
def test_a_whole_build_that_is_killed_in_each_late_stage_resumes(folder):
    for log in "audited_network", "find_leaders", "measure_connectedness", "explore":
        if not (folder / f"late/results/custom/.jobs/{log}.json").exists():
            build = start_until(folder, "late", log, "all")
            os.killpg(build.pid, signal.SIGKILL)
            build.wait()
    for out in "late", "whole":
        lagnet_run(folder, "--prices", "prices.csv", "--out", out)
    assert built(folder / "late") == built(folder / "whole")


def test_a_build_ends_when_it_is_stopped_after_its_terminal_has_gone(folder):
    reader, writer = os.pipe()
    os.close(reader)
    build = start_until(folder, "unread", "null_markets.0_100", "audit", stderr=writer)
    os.close(writer)
    os.killpg(build.pid, signal.SIGTERM)
    assert build.wait(timeout=60) != 0


def test_a_second_build_is_refused(folder):
    first = start_until(folder, "busy", "screen")
    os.killpg(first.pid, signal.SIGSTOP)
    second = lagnet_run(folder, "--out", "busy", check=False)
    os.killpg(first.pid, signal.SIGCONT)
    assert second.returncode
    assert second.stderr.startswith("Error: Another build is using")
    assert first.wait() == 0
    assert built(folder / "busy") == built(folder / "clean")


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to mount a small file system")
@pytest.mark.parametrize("kilobytes", [8, 24, 100, 220, 260, 300, 380])
def test_a_build_that_ran_out_of_space_resumes(folder, kilobytes):
    script = f"""
        mkdir -p small && mount -t tmpfs -o size={kilobytes}k tmpfs small || exit
        "$@" && exit 9
        mount -o remount,size=100m small && "$@" 2>/dev/null && cp -r small resumed{kilobytes}
    """
    command = [
        "unshare",
        "--mount",
        "sh",
        "-c",
        script,
        "sh",
        *COMMAND,
        "networks",
        "--out",
        "small",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "No space left on device" in done.stderr
    assert "Traceback" not in done.stderr
    assert built(folder / f"resumed{kilobytes}") == built(folder / "clean")

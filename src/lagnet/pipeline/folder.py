"""A build's folder: one build at a time, and nothing left over from earlier ones."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from lagnet.errors import InputError
from lagnet.pipeline.job import logged_jobs

main_outputs: dict[str, str] = {}  # paths by label, which the workflow fills in


def announce(current: Callable[[str], bool]) -> None:
    """Name the main outputs that are up to date."""
    for label, path in main_outputs.items():
        if current(path):
            print(f"{label + ':':<15}{Path(path).absolute()}")


def claim(folder: Path) -> None:
    """Hold the folder until this process ends, however it ends."""
    _claim(folder.resolve())


@cache
def _claim(folder: Path) -> FileLock:
    (folder / ".snakemake").mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".snakemake/lagnet.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another build is using {folder}. Wait for it, or choose another folder with --out."
        ) from None
    # This also keeps a job that outlived its build from delivering its outputs.
    for scratch in folder.glob("results/*/logs/.partial-*"):
        shutil.rmtree(scratch, ignore_errors=True)
    return lock


def drop_leftovers(results: Path, current: set[str]) -> None:
    """Delete what a study's earlier jobs wrote and its present ones do not."""
    for job in logged_jobs(results):
        for paths in job.output.values():
            for path in {*([paths] if isinstance(paths, str) else paths)} - current:
                with suppress(OSError):
                    Path(path).unlink()
                    Path(path).parent.rmdir()

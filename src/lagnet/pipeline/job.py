"""What a script knows of its job, whether Snakemake runs it or it is open as a notebook."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lagnet.errors import InputError


class LeftOut(Exception):
    """Ends a step of an optional stage. Its outputs, and those that follow, carry the reason."""


@dataclass
class Job:
    script: str
    input: dict[str, Any]  # by the rule's names: a path or a list of paths
    output: dict[str, Any]
    wildcards: dict[str, str]
    settings: dict[str, Any]
    given: list[str]  # the settings that the study states
    threads: int

    @contextmanager
    def optional(self, *settings: str) -> Iterator[None]:
        """Leave the stage out if the data does not suit it, unless the study chose `settings`."""
        try:
            yield
        except InputError as error:
            if set(settings) & set(self.given):
                raise
            raise LeftOut(str(error)) from error

    def redirect(self, folder: Path) -> dict[Path, Path]:
        """Send the outputs to one folder, and return where each was meant to go."""
        folder.mkdir(parents=True, exist_ok=True)
        meant: dict[Path, Path] = {}

        def moved(path: str) -> Path:
            meant[new := folder / "~".join(Path(path).parts[-4:])] = Path(path)
            return new

        for name, paths in self.output.items():
            self.output[name] = [*map(moved, paths)] if isinstance(paths, list) else moved(paths)
        return meant


def logged_jobs(results: Path) -> Iterator[Job]:
    """The jobs that have run for a study, latest first. A log's first line describes its job."""
    for log in sorted(results.glob("logs/*.log"), key=os.path.getmtime, reverse=True):
        with suppress(ValueError, TypeError):  # a log that a killed job left unfinished
            yield Job(**json.loads(log.read_bytes().partition(b"\n")[0]))


running: list[Job] = []


def current_job(script: str) -> Job:
    """The job that runs `script`. In a notebook: its last job, writing to a scratch folder.

    The notebook may stand anywhere under a build's folder. LAGNET_STUDY chooses the study.
    """
    if running:
        return running[0]
    results = Path("results", os.environ.get("LAGNET_STUDY", "demo"))
    for folder in Path.cwd(), *Path.cwd().parents:
        for job in logged_jobs(folder / results):
            if Path(job.script).stem == script:
                os.chdir(folder)
                job.redirect(results / "notebook")
                return job
    raise InputError(f"No job of {script} is in {results}. Build that study first: lagnet run")

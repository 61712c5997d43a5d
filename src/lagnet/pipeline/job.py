"""What a script knows of its job, whether Snakemake runs it or it is open as a notebook."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from lagnet.analyses.settings import Section
from lagnet.errors import InputError
from lagnet.pipeline.records import LEDGER, read_records

S = TypeVar("S", bound=Section)


@dataclass
class Job:
    script: str
    study: str
    input: dict[str, Any]  # by the rule's names: a path or a list of paths
    output: dict[str, Any]
    wildcards: dict[str, str] = field(default_factory=dict)
    arguments: dict[str, Any] = field(default_factory=dict)  # what the rule tells its script
    values: dict[str, dict[str, Any]] = field(default_factory=dict)  # the settings, by section
    stated: dict[str, list[str]] = field(default_factory=dict)  # those that are no default
    threads: int = 1

    def settings(self, kind: type[S]) -> S:
        """A section of the study. It holds only the settings that the rule lists in its params.

        Using another raises an AttributeError, since a change to it would not rerun the job.
        """
        values = self.values[kind.key]
        section = kind.model_validate(values)
        section.model_fields_set.intersection_update(self.stated[kind.key])
        for name in kind.model_fields.keys() - values.keys():
            del vars(section)[name]
        return section

    def redirect(self, folder: Path) -> dict[Path, Path]:
        """Send the outputs into a folder, and return where each was meant to go."""
        meant: dict[Path, Path] = {}

        def moved(path: str) -> Path:
            new = folder.joinpath(*Path(path).parts[-4:])
            new.parent.mkdir(parents=True, exist_ok=True)
            meant[new] = Path(path)
            return new

        self.output = {
            name: [*map(moved, paths)] if isinstance(paths, list) else moved(paths)
            for name, paths in self.output.items()
        }
        return meant


running: list[Job] = []


def current_job(script: str) -> Job:
    """The job that runs `script`. In a notebook: its last job, writing to a scratch folder.

    The notebook may stand anywhere under a build's folder. LAGNET_STUDY chooses the study.
    """
    if running:
        return running[0]
    results = Path("results", os.environ.get("LAGNET_STUDY", "demo"))
    for folder in Path.cwd(), *Path.cwd().parents:
        for record in read_records(folder / results / LEDGER):
            if record.job["script"] == script:
                os.chdir(folder)
                job = Job(**record.job)
                job.redirect(results / "notebook")
                return job
    raise InputError(f"No job of {script} is in {results}. Build that study first: lagnet run")

"""What the rules call: a study's settings and raw files as params, and a script as a command."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lagnet.analyses.settings import General
from lagnet.errors import InputError
from lagnet.pipeline import warm
from lagnet.pipeline.build import Build, claim
from lagnet.pipeline.code_hash import code_hash
from lagnet.pipeline.paths import HOME
from lagnet.pipeline.raw_files import files_of, fingerprint
from lagnet.pipeline.study import Study

main_outputs: dict[str, str] = {}  # paths by label, which the command line names when it ends
loaded: dict[str, "Wiring"] = {}  # by study


@contextmanager
def refusing() -> Iterator[None]:
    """Stop at bad input with its message alone. Snakemake would add a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


def announce(current: Callable[[str], bool]) -> None:
    """Name the main outputs that are up to date."""
    for label, path in main_outputs.items():
        if current(path):
            print(f"{label + ':':<14} {Path(path).absolute()}")


@dataclass(frozen=True)
class Stage:
    figures: list[str]  # functions of its `figures.py`
    tables: list[str]  # keys of its findings
    files: list[str]  # further outputs of its target
    simulated: bool
    left_out: str | None  # the reason, if the settings alone decide that


@dataclass
class Wiring:
    study: Study
    workflow: Any  # Snakemake's
    stages: dict[str, Stage] = field(default_factory=dict)
    own_files: dict[Path, str] = field(default_factory=dict)  # the user's, with their fingerprints

    def __post_init__(self) -> None:
        backend = self.workflow.workflow_settings.persistence_backend
        self.build = Build(self.study.name, str(backend).lower())
        loaded[self.study.name] = self
        os.environ["LAGNET_PYTHON"] = sys.executable  # so that no command holds a machine's path

    def stage(
        self,
        name: str,
        figures: Iterable[str] = (),
        tables: Iterable[str] = (),
        files: Iterable[str] = (),
        simulated: bool | None = None,
        left_out: str | None = None,
    ) -> None:
        """Give a stage its target, and a rule that writes its figures and tables.

        Its own rules write `numbers/<name>.json` and, if it has figures, `<name>/result.pkl`.
        """
        if simulated is None:
            simulated = self.study[General].origin == "simulated"
        self.stages[name] = Stage([*figures], [*tables], [*files], simulated, left_out)

    def settings(self, *keys: str, **arguments: Any) -> Callable[[Any], str]:
        """The param for whole sections, single settings and further `arguments` of a script."""
        chosen: dict[str, set[str]] = {}
        for key in keys:
            section, _, name = key.rpartition(".")
            if key in self.study.sections:
                chosen[key] = set(type(self.study.sections[key]).model_fields)
            else:
                chosen.setdefault(section or General.key, set()).add(name)
        text = json.dumps(self._sections(chosen) | {"arguments": portable(arguments)})
        return lambda wildcards: text  # as plain text, its braces would be taken for wildcards

    def _sections(self, chosen: dict[str, set[str]]) -> dict[str, Any]:
        sections = [(key, self.study.sections[key], names) for key, names in chosen.items()]
        return {
            "values": {key: portable(s.model_dump(include=names)) for key, s, names in sections},
            "stated": {key: sorted(s.model_fields_set & names) for key, s, names in sections},
        }

    def named_files(self, wildcards: Any, input: Any, output: Any, threads: int) -> str:
        """The param that tells a script its files by name. Snakemake reruns nothing for it.

        So it also carries the `download` section, which changes no result.
        """
        named = {"input": dict(input.items()), "output": dict(output.items())}
        named["input"].pop("restart", None)
        download = set(type(self.study.sections["download"]).model_fields)
        about = {"study": self.study.name, "records": str(self.build.snakemake_records)}
        about |= {"wildcards": dict(wildcards.items()), "threads": threads}  # type: ignore[dict-item]
        return json.dumps(named | about | self._sections({"download": download}))

    def checksums(self, *paths: Path | None) -> str:
        """The param that reruns a rule when the content of the user's files changes."""
        for path in filter(None, paths):
            self.own_files[path] = fingerprint([path], self.build.checksums, downloads=False)
        return " ".join(self.own_files[path] for path in paths if path)

    def download_checksums(self, *paths: Path | None) -> str:
        """The same for files in the data folder, which may be absent or the rule's own work."""
        return fingerprint(paths, self.build.checksums, downloads=True)

    def script(self, name: str, uses: Iterable[Path | None] = ()) -> str:
        """The command that runs `scripts/<name>.py`.

        It holds a hash of the script, of the modules that it leads to and of the files that it
        `uses`, so an edit to any of them reruns the rule.
        """
        code = code_hash([HOME / "scripts" / f"{name}.py", *filter(None, uses)])
        return (
            f'"$LAGNET_PYTHON" -P -m lagnet.pipeline.warm --script {name} --code {code} '
            "--settings {params.settings:q} --files {params.files:q} --log {log:q}"
        )

    def inspect(self) -> None:
        """Check the study's folder, once all its rules are defined."""
        if not self.workflow.is_main_process:
            return
        outputs = []
        for pattern in (file for rule in self.workflow.rules for file in rule.output):
            if self.build.has_place_for(pattern) and "{" in pattern:
                found = Path().glob(re.sub(r"\{[^}]*\}", "*", pattern))
                outputs += [path for path in found if pattern.match(str(path))]
            elif self.build.has_place_for(pattern):
                outputs.append(Path(pattern))
        with refusing():
            for path in () if self.workflow.output_settings.dryrun else self.own_files:
                if not path.exists():
                    raise InputError(f"{path} does not exist.")
            self.build.inspect(sorted(set(outputs)), self.own_files)

    def start(self) -> None:
        """Before the first job: take the folder, and read the input files if they are new."""
        general, checked = self.study[General], self.build.restart.with_suffix(".checked")
        state = json.dumps([portable(self.study.as_file()), [*self.own_files.values()]])
        with refusing():
            claim(Path.cwd())
            if not self.workflow.non_local_exec:
                warm.start()
            if self.own_files and not (checked.exists() and checked.read_text() == state):
                from lagnet.pipeline.preflight import check_inputs

                check_inputs(self.study)
                checked.write_text(state)
            self.build.start(
                portable(general.prices or general.returns or f"{general.source} data")
            )

    def tidy(self, succeeded: bool) -> set[str]:
        """Remove what is out of date, and return the build's outputs."""
        jobs, paper = self.workflow.dag.jobs, f"paper/{self.study.name}.pdf"
        made = {str(path) for job in jobs for path in job.output}
        whole = succeeded and any(job.rule.name == "all" and paper in job.input for job in jobs)
        if made:  # `verify` makes nothing, and leaves the folder as it is
            self.build.finish(portable(self.study.as_file()), made if whole else None)
        return made

    def finish(self, succeeded: bool) -> None:
        """After the last job: tidy up, and name what was built."""
        made = self.tidy(succeeded)
        announce(lambda path: succeeded and any(output.startswith(path) for output in made))


def portable(value: Any) -> Any:
    """Paths inside the working folder become relative, so that moving the folder reruns nothing."""
    if isinstance(value, dict):
        return {key: portable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [*map(portable, value)]
    return str(value).removeprefix(f"{Path.cwd()}{os.sep}") if isinstance(value, Path) else value


def memory(copies: float = 8, raw: Iterable[Path | None] = (), made_mb: float = 0) -> Callable:
    """Megabytes on a cluster: so many copies of a job's inputs, `raw` files and what it makes."""
    return lambda _, input, attempt: (
        attempt * int(700 + copies * (made_mb + _megabytes(input, raw)))
    )


def minutes(seconds_per_mb: float = 2, raw: Iterable[Path | None] = ()) -> Callable:
    """A job's time limit on a cluster, from the size of its inputs."""
    return lambda _, input, attempt: attempt * int(5 + seconds_per_mb * _megabytes(input, raw) / 60)


def _megabytes(inputs: Iterable[str], raw: Iterable[Path | None]) -> float:
    return sum(path.stat().st_size for path in files_of([*inputs, *raw])) / 1e6

"""What a project's rules call: its studies, and the files that its manuscript needs."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

from lagnet.analyses.settings import General
from lagnet.errors import InputError
from lagnet.pipeline.quoted import STEPS
from lagnet.pipeline.reference import portable_settings
from lagnet.pipeline.study import Study, command_line, load_study, section_models
from lagnet.pipeline.wiring import Wiring, announce, loaded, portable, refusing
from lagnet.report.quotable import unknown
from lagnet.report.quoting import mentions
from lagnet.report.sources import read_source

MANUSCRIPT = Path("paper/main.tex")
RESERVED = "main", "steps", "reference"


class Project:
    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        """Of `config`, the keys that are lagnet's settings apply to every study."""
        flags, origin = command_line(Path.cwd())
        known = {*General.model_fields, *section_models()}
        self.overrides = {key: value for key, value in (config | flags).items() if key in known}
        files = sorted([*Path("studies").glob("*.yaml"), *Path("studies").glob("*.yml")])
        for file in files:
            if file.stem in RESERVED or not re.fullmatch(r"[A-Za-z]\w*", file.stem):
                raise InputError(
                    f"Rename {file}. A project's study takes its name from its file, which holds "
                    f"letters, digits and underscores, and is not {' or '.join(RESERVED)}."
                )
        self.configs = {file.stem: self.overrides | {"study": str(file)} for file in files}
        engine = {key: self.overrides[key] for key in self.overrides.keys() & {"engine"}}
        self.workflow, self.source = workflow, read_source(MANUSCRIPT)
        self.paper = Wiring(Study("main", load_study(engine, origin).sections), workflow)
        self.manuscript_files = [*map(str, [*self.source.read, *self.source.attachments.values()])]
        self.problems: list[str] = []

    @property
    def studies(self) -> dict[str, Wiring]:
        return {name: loaded[name] for name in self.configs}

    @cached_property
    def steps(self) -> dict[str, Any]:
        """The user's rules that write a folder of results, by that folder's name."""
        outputs = ((Path(file), rule) for rule in self.workflow.rules for file in rule.output)
        return {path.name: rule for path, rule in outputs if path.parent == STEPS}

    @cached_property
    def needs(self) -> dict[str, list[str]]:
        """By kind, the files behind the names that the manuscript quotes."""
        needs = defaultdict(set)
        for name, place in mentions(self.source):
            first, _, rest = name.partition(".")
            if first in self.steps:
                needs["steps"].add(str(STEPS / first))
            elif first in self.studies and (files := self._files(first, rest)) is not None:
                for kind, file in files.items():
                    needs[kind].add(file)
            else:
                self.problems.append(f"{place}: {unknown(name, self._names_like(name))}")
        return {kind: sorted(needs[kind]) for kind in ("numbers", "captions", "figures", "steps")}

    def _files(self, study: str, name: str) -> dict[str, str] | None:
        """None if the study has no such stage, figure or table."""
        if name.startswith("study."):
            return {}
        for stage, declared in self.studies[study].stages.items():
            if name.startswith(f"{stage}.") or name in declared.tables:
                return {"numbers": f"results/{study}/numbers/{stage}.json"}
            if name in declared.figures:
                captions = f"results/{study}/captions/{stage}.json"
                return {"captions": captions, "figures": f"figures/{study}/{name}.pdf"}
        return None

    def _names_like(self, name: str) -> list[str]:
        """The figures and tables, and the name's last part under every stage and step."""
        last = name.rpartition(".")[2]
        names = [f"{step}.{last}" for step in self.steps]
        for study, wiring in self.studies.items():
            for stage, declared in wiring.stages.items():
                names += [f"{study}.{part}" for part in declared.figures + declared.tables]
                if name.count(".") > 1 or name.startswith(f"{stage}."):
                    names.append(f"{study}.{stage}.{last}")
        return names

    def quoted(self, _: Any) -> dict[str, list[str]]:
        return self.needs | {"restart": [str(self.paper.build.restart)]}

    def recorded(self, _: Any) -> dict[str, list[str]]:
        """The numbers behind all that the manuscript quotes, and their studies' raw inputs."""
        drawn = (path.replace("/captions/", "/numbers/") for path in self.needs["captions"])
        numbers, steps = sorted({*self.needs["numbers"], *drawn}), self.needs["steps"]
        read = [*numbers, *(str(f) for step in steps for f in self.steps[Path(step).name].input)]
        manifests = [
            str(file)
            for study, wiring in self.studies.items()
            if any(map(wiring.build.has_place_for, read))
            for rule in self.workflow.rules
            for file in rule.output
            if re.fullmatch(rf"results/{study}/inputs/\w*(prices|published|sation)\.json", file)
        ]
        return self.quoted(_) | {
            "numbers": numbers,
            "manifests": manifests,
            "figures": [],
            "captions": [],
        }

    def settings(self, wildcards: Any) -> str:
        """The param that tells a script each study's settings, and the tables that it declares."""
        studies = {
            name: {
                "settings": portable_settings(
                    portable(wiring.study.as_file()), portable([*wiring.own_files])
                ),
                "tables": [table for stage in wiring.stages.values() for table in stage.tables],
            }
            for name, wiring in self.studies.items()
        }
        return self.paper.settings(studies=studies)(wildcards)

    def start(self) -> None:
        rules = {job.rule.name for job in self.workflow.dag.jobs}
        if self.problems and rules & {"submission", "numbers"}:
            with refusing():
                raise InputError("\n".join(dict.fromkeys(self.problems)))
        for wiring in *self.studies.values(), self.paper:
            wiring.start()

    def finish(self, succeeded: bool) -> None:
        for wiring in *self.studies.values(), self.paper:
            wiring.tidy(succeeded)
        made = {str(path) for job in self.workflow.dag.jobs for path in job.output}
        announce(lambda path: succeeded and path in made)

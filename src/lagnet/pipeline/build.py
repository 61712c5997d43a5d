"""A study's files during a build: nothing of the user's is lost, and nothing stale is left."""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from lagnet.errors import InputError, listing
from lagnet.pipeline.checksums import Checksums
from lagnet.pipeline.records import LEDGER, Record, read_records
from lagnet.progress import say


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


@dataclass
class Build:
    """Paths are relative to the build's folder, which is the working one."""

    study: str
    backend: str  # where Snakemake keeps its records: "file" or "db"
    checksums: Checksums = field(default_factory=Checksums)
    unrecorded: list[Path] = field(default_factory=list)

    @property
    def results(self) -> Path:
        return Path("results", self.study)

    @property
    def snakemake_records(self) -> Path:
        return Path(".snakemake/lagnet", self.backend, self.study)

    @property
    def restart(self) -> Path:
        """An input of every first step. It is rewritten when the whole study must be rebuilt."""
        return Path(".snakemake/lagnet", f"{self.study}.restart")

    def has_place_for(self, path: str | Path) -> bool:
        """Whether a path is among those that this study's outputs may have."""
        papers = [Path("paper", f"{self.study}.{suffix}") for suffix in ("pdf", "zip")]
        folders = self.results, Path("figures", self.study)
        return Path(path) in papers or any(map(Path(path).is_relative_to, folders))

    def inspect(self, outputs: list[Path], raw: Iterable[Path]) -> None:
        """Refuse to harm a raw input or a file of the user's, and find the outputs to distrust.

        Snakemake deletes a job's outputs before it runs, and trusts an output that it has no
        record of. This changes no result, so it is safe in a dry run.
        """
        records = read_records(self.results / LEDGER)
        written = [Path(p) for record in records for p in record.outputs if self.has_place_for(p)]
        self._spare(raw, [*outputs, *written])
        ours = {digest for record in records for digest in record.outputs.values()}
        store = Path(".snakemake", "metadata.db" if self.backend == "db" else "metadata")
        known = read_records(self.snakemake_records) if store.exists() else []
        current = {item for record in known for item in record.outputs.items()}
        found = {path: self.checksums.of(path) for path in outputs if path.is_file()}
        self.unrecorded = [path for path in found if (str(path), found[path]) not in current]
        foreign = [path for path in self.unrecorded if found[path] not in ours]
        earlier = _names_from_first_release(self.results) if foreign else set()
        if foreign := [path for path in foreign if path in written or path.name not in earlier]:
            raise InputError(
                f"The study {self.study} would overwrite {listing(foreign, 5)}, which lagnet did "
                "not write or which was changed since. Move or delete it, or build elsewhere "
                "with --out."
            )
        states = {f"{path} {path.stat().st_ctime_ns}" for path in self.unrecorded}
        if not (self.restart.exists() and states <= set(self.restart.read_text().splitlines())):
            self.restart.parent.mkdir(parents=True, exist_ok=True)
            self.restart.write_text("\n".join(sorted(states)))
        self.checksums.save()

    def _spare(self, raw: Iterable[Path], outputs: list[Path]) -> None:
        places = [path.resolve() for path in outputs]
        for path in raw:
            if any(place.is_relative_to(path.resolve()) for place in places):
                raise InputError(
                    f"{path} is an input, but the study {self.study} writes its results there. "
                    "Give a copy from another folder, or build elsewhere with --out."
                )

    def start(self, data: str) -> None:
        """Remove the outputs that are not known to be current. `data` names the study's input."""
        for path in self.unrecorded:
            path.unlink(missing_ok=True)
        note = self.results / LEDGER / "data.txt"
        if note.exists() and (earlier := note.read_text(encoding="utf-8")) != data:
            say(
                f"{self.results} was built from {earlier}. Results from {data} now take its "
                "place. To keep both, build each in a folder of its own with --out."
            )
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(data, encoding="utf-8")

    def finish(self, settings: dict[str, object], wanted: set[str] | None = None) -> None:
        """Remove what was built from results that have since changed.

        After a whole build, `wanted` holds its outputs, and what earlier settings left goes too.
        """
        records = read_records(self.results / LEDGER)
        makers = {path: record for record in records[::-1] for path in record.outputs}
        outdated: set[str] = set()
        while stale := {
            path
            for path in makers.keys() - outdated
            if self._is_stale(makers[path], outdated, settings)
        }:
            outdated |= stale
        unwanted = outdated if wanted is None else makers.keys() - wanted
        removed = [
            path for path in sorted(unwanted) if self._drop(path, makers[path].outputs[path])
        ]
        if removed and wanted is None:
            papers = "".join(
                f", {path} among them" for path in removed if path.endswith(f"{self.study}.pdf")
            )
            say(f"Removed the results that are now out of date: {len(removed)}{papers}.")

    def _is_stale(self, record: Record, changed: set[str], settings: dict[str, object]) -> bool:
        if record.job["script"] == "provenance" and record.job["arguments"]["config"] != settings:
            return True
        return any(
            path in changed or (Path(path).is_file() and self.checksums.of(path) != digest)
            for path, digest in record.inputs.items()
        )

    def _drop(self, path: str, digest: str) -> bool:
        """Delete a file only if it is in this study's place, and as a job of the study wrote it."""
        file = Path(path)
        if not (self.has_place_for(file) and file.is_file() and self.checksums.of(file) == digest):
            return False
        file.unlink()
        with suppress(OSError):
            file.parent.rmdir()
        return True


def _names_from_first_release(results: Path) -> set[str]:
    """The files that release 0.1.0 wrote for a study. It listed them in each log's first line."""
    names = set()
    for log in results.glob("logs/*.log"):
        with suppress(ValueError, KeyError, TypeError):
            for paths in json.loads(log.read_bytes().partition(b"\n")[0])["output"].values():
                names |= {
                    Path(path).name for path in ([paths] if isinstance(paths, str) else paths)
                }
    return names

"""The `lagnet` command. `run` starts the shipped Snakefile or a project's own."""

import argparse
import errno
import gc
import json
import logging
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from lagnet import __version__
from lagnet.errors import InputError, listing
from lagnet.pipeline.build import claim
from lagnet.pipeline.paths import HOME, is_project
from lagnet.pipeline.study import optional_stages, shipped_studies
from lagnet.pipeline.wiring import announce, refusing
from lagnet.progress import say

OWN_DATA = "prices", "returns", "capitalisation"


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="lagnet", description="From prices to networks and a paper.")
    top.add_argument("--version", action="version", version=f"lagnet {__version__}")
    commands = top.add_subparsers(dest="command", required=True)
    run = commands.add_parser(
        "run",
        usage="lagnet run [TARGET ...] [options] [snakemake's flags]",
        help="build a study, or the project in this folder",
        allow_abbrev=False,
        description="Targets: all (the default), returns, networks, statistics, claims, "
        f"{', '.join(optional_stages())}, explore, numbers, figures, paper, submission, verify, "
        "snapshot.",
    )
    studies = ", ".join(name for name in shipped_studies() if name != "custom")
    run.add_argument("--study", metavar="NAME|FILE", help=f"{studies} (default: demo)")
    run.add_argument("--data", metavar="DIR", help="the folder of raw inputs (default: data)")
    _add_own_data(run)
    run.add_argument("--out", metavar="DIR", default=".", help="where to build (default: here)")
    run.add_argument("--slurm", action="store_true", help="submit the steps to a Slurm cluster")
    run.add_argument("--given", help=argparse.SUPPRESS)  # how `verify` hands over a project's flags

    inspect = commands.add_parser("inspect", help="show how a file or folder is read and screened")
    inspect.add_argument("path", metavar="PATH")
    kinds = ["prices", "returns", "capitalisation"]
    inspect.add_argument("--kind", choices=kinds, default="prices")
    inspect.add_argument("--study", metavar="FILE", help="a study file with settings to apply")
    inspect.add_argument("--config", nargs="+", default=[], metavar="KEY=VALUE", help="settings")

    init = commands.add_parser("init", help="start a project with a manuscript of your own")
    init.add_argument("folder", metavar="DIR", type=Path)
    _add_own_data(init)

    names = commands.add_parser("names", help="list the results that a manuscript can quote")
    names.add_argument("text", nargs="?", default="", help="only the names that contain this")
    return top


def _add_own_data(command: argparse.ArgumentParser) -> None:
    own = command.add_mutually_exclusive_group()
    own.add_argument("--prices", metavar="PATH", help="your prices: a file or a folder")
    own.add_argument("--returns", metavar="PATH", help="your log returns")
    command.add_argument("--capitalisation", metavar="PATH", help="your capitalisations")


def main() -> None:
    known, rest = parser().parse_known_args()
    with refusing():
        if known.command == "run":
            built = _build(known, rest)
            gc.freeze()  # or exiting would take half a second, to collect what ends anyway
            sys.exit(0 if built else 1)
        with suppress(BrokenPipeError):
            print(_answer(parser().parse_args()), flush=True)


def _answer(given: argparse.Namespace) -> str:
    """Each command's module loads only when it is used."""
    if given.command == "inspect":
        from lagnet.pipeline.inspection import inspect_path

        return inspect_path(given.path, given.kind, given.study, given.config)
    if given.command == "names":
        from lagnet.pipeline.names import listed_names

        return listed_names(given.text)
    from lagnet.pipeline.init import init_project

    data = {key: Path(path).expanduser() for key in OWN_DATA if (path := getattr(given, key))}
    return init_project(given.folder.expanduser(), data)


def _build(given: argparse.Namespace, rest: list[str]) -> bool:
    flags = {key: path for key in ("study", "data", *OWN_DATA) if (path := getattr(given, key))}
    out, origin, home = Path(given.out).expanduser().absolute(), Path.cwd(), HOME
    if given.slurm:
        rest = [*rest, "--profile", str(HOME / "workflow/profiles/slurm")]
    if flags.keys() <= {"data"} and is_project(out):
        flags = {key: str(Path(path).expanduser().absolute()) for key, path in flags.items()}
        origin = home = out
    elif flags.keys() <= {"data"} and is_project(origin):
        raise InputError("A project builds in its own folder, so it takes no --out.")
    # Through the environment, since --config would parse a path as YAML and is the user's to give.
    os.environ["LAGNET_OPTIONS"] = given.given or json.dumps(
        {"config": flags, "origin": str(origin)}
    )
    return run(home / "Snakefile", out, rest)


def run(snakefile: Path, out: Path, arguments: list[str]) -> bool:
    from snakemake.cli import args_to_api, parse_args
    from snakemake.utils import available_cpu_count

    ours = ["--scheduler", "greedy", "--snakefile", str(snakefile), f"--directory={out}"]
    # The last of our flags takes no value, so the user's targets can follow it.
    snakemake, args = parse_args([*ours, "--rerun-incomplete", *arguments])
    if args.cores is None and args.jobs is None:
        args.cores = available_cpu_count()
    if args.executor in (None, "local"):  # a cluster's limit, whose timer holds the exit a second
        args.max_jobs_per_timespan = None
    if not args.dryrun:
        claim(out)
        shutil.rmtree(out / ".snakemake/locks", ignore_errors=True)  # those of a dead build
    if not (args.dryrun or args.verbose or args.printshellcmds or args.quiet is not None):
        logging.getLogger("snakemake.logging").addFilter(Progress(whole={*args.targets} <= {"all"}))
    return bool(args_to_api(args, snakemake))


class Progress(logging.Filter):
    """Cuts Snakemake's messages down to one line a finished step, warnings and errors."""

    def __init__(self, whole: bool) -> None:
        super().__init__()
        self.whole = whole  # whether everything was asked for
        self.names: dict[int, str] = {}
        self.finished: list[str] = []
        self.failed = False

    def filter(self, record: logging.LogRecord) -> bool:
        facts, event = vars(record), vars(record).get("event")
        if event == "job_info":
            self.names[facts["jobid"]] = " ".join(
                [facts["rule_name"], *facts["wildcards"].values()]
            )
        elif event == "job_finished":
            self.finished.append(self.names.get(facts["job_id"], ""))
        elif event == "progress":
            say(f"[{facts['done']}/{facts['total']}] {', '.join(self.finished)}")
            self.finished.clear()
        elif event in ("job_error", "group_error"):
            for job in facts.get("job_error_info", [facts]):
                self._failure(job)
            self.failed = True
        elif f"[Errno {errno.ENOSPC}]" in record.getMessage():  # in Snakemake's own files
            say(f"Error: {os.strerror(errno.ENOSPC)}. Free some, and run the same command again.")
        elif record.levelno >= logging.WARNING:
            return not self.failed and "CalledProcessError" not in record.getMessage()
        elif record.getMessage().startswith("Nothing to be done"):
            say("Everything is up to date.")
            announce(lambda path: self.whole and Path(path).exists())
        return False

    def _failure(self, job: dict[str, Any]) -> None:
        logs = [Path(log) for log in job["log"] if Path(log).is_file()]
        if len(logs) > 1:  # with a log of the cluster's, the job could not reach the terminal
            say(logs[0].read_text(encoding="utf-8").partition("\n")[2].rstrip())
        if self.names.pop(job["jobid"], None):
            where = f" Log: {listing(map(Path.absolute, logs))}" if logs else ""
            say(f"The step {job['rule_name']} failed.{where}")

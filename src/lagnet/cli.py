"""`lagnet run`: the shipped Snakefile, started in a folder of the user's choice."""

import argparse
import json
import logging
import os
import shutil
import sys
from pathlib import Path
from typing import Any

from lagnet import __version__
from lagnet.errors import InputError, listing
from lagnet.pipeline.build import claim
from lagnet.pipeline.paths import HOME
from lagnet.pipeline.wiring import announce, refusing


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="lagnet", description="From prices to networks and a paper.")
    top.add_argument("--version", action="version", version=f"lagnet {__version__}")
    commands = top.add_subparsers(dest="command", required=True)
    inspect = commands.add_parser("inspect", help="show how a file or folder is read and screened")
    inspect.add_argument("path", metavar="PATH")
    inspect.add_argument(
        "--kind", choices=["prices", "returns", "capitalisation"], default="prices"
    )
    inspect.add_argument("--study", metavar="FILE", help="a study file with settings to apply")
    inspect.add_argument("--config", nargs="+", default=[], metavar="KEY=VALUE", help="settings")
    run = commands.add_parser(
        "run",
        usage="lagnet run [TARGET ...] [options] [snakemake's flags]",
        help="build a study",
        allow_abbrev=False,
        description="Targets: all (the default), returns, networks, statistics, audit, estimators, "
        "residuals, search, svar, trawl, numbers, figures, paper, submission, verify, snapshot.",
    )
    run.add_argument(
        "--study",
        metavar="NAME|FILE",
        help="demo (default), crypto2021, crypto2022, crypto2023, crypto5m, published",
    )
    run.add_argument("--data", metavar="DIR", help="the folder of raw inputs (default: data)")
    own = run.add_mutually_exclusive_group()
    own.add_argument("--prices", metavar="PATH", help="your prices: a file or a folder")
    own.add_argument("--returns", metavar="PATH", help="your log returns")
    run.add_argument("--capitalisation", metavar="PATH", help="your capitalisations")
    run.add_argument("--out", metavar="DIR", default=".", help="where to build (default: here)")
    run.add_argument("--slurm", action="store_true", help="submit the steps to a Slurm cluster")
    return top


def main() -> None:
    known, rest = parser().parse_known_args()
    if known.command == "inspect":
        from lagnet.pipeline.inspection import inspect_path

        with refusing():
            known = parser().parse_args()
            return print(inspect_path(known.path, known.kind, known.study, known.config))
    options = {key: value for key, value in vars(known).items() if value is not None}
    del options["command"]
    if options.pop("slurm"):
        rest = [*rest, "--profile", str(HOME / "workflow/profiles/slurm")]
    out = Path(options.pop("out")).expanduser().absolute()
    # Through the environment, since --config would parse a path as YAML and is the user's to give.
    os.environ["LAGNET_OPTIONS"] = json.dumps({"config": options, "origin": str(Path.cwd())})
    try:
        sys.exit(0 if run(out, rest) else 1)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


def run(out: Path, arguments: list[str]) -> bool:
    from snakemake.cli import args_to_api, parse_args
    from snakemake.utils import available_cpu_count

    ours = ["--scheduler", "greedy", "--snakefile", str(HOME / "Snakefile"), f"--directory={out}"]
    # The last of our flags takes no value, so the user's targets can follow it.
    snakemake, args = parse_args([*ours, "--rerun-incomplete", *arguments])
    if args.cores is None and args.jobs is None:
        args.cores = available_cpu_count()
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
            _say(f"[{facts['done']}/{facts['total']}] {', '.join(self.finished)}")
            self.finished.clear()
        elif event in ("job_error", "group_error"):
            for job in facts.get("job_error_info", [facts]):
                self._failure(job)
            self.failed = True
        elif record.levelno >= logging.WARNING:
            return not self.failed and "CalledProcessError" not in record.getMessage()
        elif record.getMessage().startswith("Nothing to be done"):
            _say("Everything is up to date.")
            announce(lambda path: self.whole and Path(path).exists())
        return False

    def _failure(self, job: dict[str, Any]) -> None:
        logs = [Path(log) for log in job["log"] if Path(log).is_file()]
        if len(logs) > 1:  # with a log of the cluster's, the job could not reach the terminal
            _say(logs[0].read_text(encoding="utf-8").partition("\n")[2].rstrip())
        if self.names.pop(job["jobid"], None):
            _say(f"The step {job['rule_name']} failed. Log: {listing(map(Path.absolute, logs))}")


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)

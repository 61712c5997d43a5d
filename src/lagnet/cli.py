"""`lagnet run`: the shipped Snakefile, started in a folder of the user's choice."""

import argparse
import json
import os
import sys
from importlib.metadata import version
from pathlib import Path

from lagnet.pipeline.home import HOME


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="lagnet", description="From prices to networks and a paper.")
    top.add_argument("--version", action="version", version=f"lagnet {version('lagnet')}")
    run = top.add_subparsers(dest="command", required=True).add_parser(
        "run",
        usage="lagnet run [TARGET ...] [options] [snakemake's flags]",
        help="build a study",
        allow_abbrev=False,
        description="Targets: all (the default), returns, networks, statistics, audit, estimators, "
        "residuals, search, svar, trawl, numbers, figures, paper, submission, verify, snapshot.",
    )
    run.add_argument("--study", metavar="NAME|FILE", help="demo (default), crypto2021, published")
    run.add_argument("--data", metavar="DIR", help="the folder of raw inputs (default: data)")
    own = run.add_mutually_exclusive_group()
    own.add_argument("--prices", metavar="PATH", help="your prices: a file or a folder")
    own.add_argument("--returns", metavar="PATH", help="your log returns")
    run.add_argument("--capitalisation", metavar="PATH", help="your capitalisations")
    run.add_argument("--out", metavar="DIR", default=".", help="where to build (default: here)")
    return top


def main() -> None:
    known, rest = parser().parse_known_args()
    options = {key: value for key, value in vars(known).items() if value is not None}
    del options["command"]
    out = Path(options.pop("out")).expanduser().absolute()
    # Through the environment, since --config would parse a path as YAML and is the user's to give.
    os.environ["LAGNET_OPTIONS"] = json.dumps({"config": options, "origin": str(Path.cwd())})
    ours = ["--cores", "all", "--snakefile", str(HOME / "Snakefile"), "--directory", str(out)]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *ours, *rest])

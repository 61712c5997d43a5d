# The study, its paths, and the helpers that every rule is wired with.

import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

from lagnet.errors import InputError, check_replicates
from lagnet.pipeline.folder import announce, claim, drop_leftovers, main_outputs
from lagnet.pipeline.home import HOME, code_hash, module_file
from lagnet.pipeline.inputs import files_of, fingerprint
from lagnet.pipeline.settings import load_study


@contextmanager
def refusing():
    """Stop at a bad setting with its message alone. Snakemake would add a traceback."""
    try:
        yield
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        os._exit(1)


OPTIONS = json.loads(os.environ.get("LAGNET_OPTIONS", "{}"))  # from `lagnet run`
ORIGIN = Path(OPTIONS.get("origin", workflow.workdir_init))
with refusing():
    STUDY = load_study(config | OPTIONS.get("config", {}), ORIGIN)

SETTINGS = STUDY.settings
SOURCE = "files" if SETTINGS["prices"] or SETTINGS["returns"] else SETTINGS["source"]
OPTIONAL = ["audit", "estimators", "residuals", "search", "svar", "trawl"]
NO_PRICES = "The authors published their networks but not their prices."

RESULTS = f"results/{STUDY.name}"
RETURNS = f"{RESULTS}/returns.parquet"
CAPITALISATION = f"{RESULTS}/capitalisation.zip"
ADJACENCY = f"{RESULTS}/networks/adjacency.zip"

PYTHON = sys.executable
RUN = "{PYTHON:q} -P -m lagnet.pipeline.run {params.job:q} {log:q}"
STAGES = {}
MANIFESTS = []


def stage(name, figures=(), tables=(), files=(), left_out=None, simulated=SOURCE == "simulated"):
    """Declare a stage, whose rules write `numbers(name)` and, if it has figures, `plots(name)`.

    This gives it a target, and rules for its figures and tables. `files` are its further outputs.
    """
    STAGES[name] = dict(
        figures=list(figures),
        tables=list(tables),
        files=list(files),
        left_out=left_out,
        simulated=simulated,
    )


def numbers(name):
    return f"{RESULTS}/numbers/{name}.json"


def plots(name):
    return f"{RESULTS}/plots/{name}.zip"


def logs(name):
    return f"{RESULTS}/logs/{name}.log"


def manifest(name):
    """An output that lists raw inputs, and so joins the provenance."""
    MANIFESTS.append(f"{RESULTS}/inputs/{name}.json")
    return MANIFESTS[-1]


def portable(value):
    """Make paths inside the working folder relative, so that moving the folder reruns nothing."""
    if isinstance(value, dict):
        return {key: portable(item) for key, item in value.items()}
    return value.removeprefix(os.getcwd() + os.sep) if isinstance(value, str) else value


def step(script, *keys, uses=(), **values):
    """A rule's params: its script, the settings named by `keys`, and further `values`.

    The job reruns when any of them changes, or the script, a module it leads to, or a file in `uses`.
    """
    settings, given = STUDY.pick(keys)
    settings = portable(settings | values)

    def job(wildcards, input, output, threads):
        named = {"input": dict(input.items()), "output": dict(output.items())}
        facts = {"wildcards": dict(wildcards.items()), "settings": settings, "given": given}
        return json.dumps({"script": script, **named, **facts, "threads": threads})

    code = code_hash([HOME / "scripts" / f"{script}.py", *uses])
    return {"settings": lambda _: json.dumps([settings, given]), "code": code, "job": job}


def sized(copies=8, seconds_per_mb=2, raw=(), made_mb=0):
    """A rule's memory and run time on a cluster, from its inputs, `raw` files and what it makes."""

    def size(input):
        return made_mb + sum(path.stat().st_size for path in files_of([*input, *raw])) / 1e6

    return {
        "mem_mb": lambda _, input, attempt: attempt * int(700 + copies * size(input)),
        "runtime": lambda _, input, attempt: attempt * int(5 + seconds_per_mb * size(input) / 60),
    }

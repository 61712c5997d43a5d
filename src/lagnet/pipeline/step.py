"""Runs one script for Snakemake. Outputs take their names only when all of them are whole."""

import argparse
import gc
import json
import logging
import runpy
import sys
import tempfile
from pathlib import Path

from lagnet.errors import InputError, LeftOut
from lagnet.pipeline.checksums import sha256
from lagnet.pipeline.job import Job, running
from lagnet.pipeline.paths import HOME
from lagnet.pipeline.records import LEDGER, Record, write_record
from lagnet.pipeline.store import save_left_out

logger = logging.getLogger("lagnet")


def run(job: Job, log: Path, snakemake_records: Path) -> None:
    described = vars(job).copy()
    paths = (
        p for given in job.input.values() for p in ([given] if isinstance(given, str) else given)
    )
    inputs = {path: sha256(path) for path in paths if Path(path).is_file()}
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=log.parent) as scratch:
        meant = job.redirect(Path(scratch))
        running.append(job)
        try:
            runpy.run_path(str(HOME / "scripts" / f"{job.script}.py"), run_name="__main__")
        except LeftOut as reason:
            logger.info(f"Left out: {reason}")
            for path in meant:
                save_left_out(path, reason)
        outputs = {str(final): sha256(path) for path, final in meant.items()}
        for folder in log.parent.parent / LEDGER, snakemake_records:
            write_record(folder / f"{log.stem}.json", Record(described, inputs, outputs))
        for path, final in meant.items():
            path.replace(final)


def main(arguments: list[str]) -> int:
    gc.set_threshold(100_000)  # importing and drawing make many objects and little garbage
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "script", "code", "settings", "files", "log":
        parser.add_argument(f"--{name}", required=True)
    given = parser.parse_args(arguments)
    facts, settings = json.loads(given.files), json.loads(given.settings)
    for part in "values", "stated":
        facts[part] |= settings[part]
    records = Path(facts.pop("records"))
    job = Job(given.script, arguments=settings["arguments"], **facts)

    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    logger.addHandler(terminal)
    logger.setLevel(logging.INFO)
    logging.raiseExceptions = False  # the log may be on a full disk
    try:
        logger.addHandler(logging.FileHandler(given.log, "w", encoding="utf-8"))
        logger.info(f"Running scripts/{job.script}.py for the study {job.study}.")
        run(job, Path(given.log), records)
    except (InputError, OSError, MemoryError) as error:
        logger.error(f"Error: {str(error) or 'out of memory'}")
    except KeyboardInterrupt:
        logger.error("Interrupted.")
    except Exception:
        logger.exception("The step failed.")
    else:
        logger.info("Done.")
        return 0
    finally:
        sys.stdout.flush()
    return 1

"""Runs one script for Snakemake. Outputs take their names only when all of them are whole."""

import gc
import json
import os
import resource
import runpy
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path

from lagnet.errors import InputError
from lagnet.pipeline.home import HOME
from lagnet.pipeline.job import Job, LeftOut, running


def run(description: str, log: Path) -> None:
    job, start = Job(**json.loads(description)), time.perf_counter()
    log.write_text(description + "\n", encoding="utf-8")
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=log.parent) as scratch:
        meant = job.redirect(Path(scratch))
        running.append(job)
        try:
            runpy.run_path(str(HOME / "scripts" / f"{job.script}.py"), run_name="__main__")
        except LeftOut as reason:
            for path in meant:
                path.write_text(json.dumps({"status": "left out", "reason": str(reason)}) + "\n")
        for path, final in meant.items():
            path.replace(final)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    with log.open("a") as file:
        seconds = time.perf_counter() - start
        file.write(f"Took {seconds:.2f} s, {time.process_time():.2f} s of CPU, {peak:.0f} MB\n")


def main(description: str, log: str) -> int:
    try:
        run(description, Path(log))
    except (InputError, OSError, MemoryError) as error:
        cause = f"Error: {str(error) or 'out of memory'}"
    except KeyboardInterrupt:
        cause = "Interrupted."
    except Exception:
        cause = traceback.format_exc()
    else:
        return 0
    print(cause, file=sys.stderr, flush=True)
    with suppress(OSError), Path(log).open("a", encoding="utf-8") as file:  # the disk may be full
        print(cause, file=file)
    return 1


if __name__ == "__main__":
    gc.set_threshold(100_000)  # importing and drawing make many objects and little garbage
    status = main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(status)  # unloading the scientific libraries would cost every job a tenth of a second

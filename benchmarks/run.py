"""Run the benchmarks and print a table: `python benchmarks/run.py [NAME ...]`.

Each `bench_NAME.py` has a generator `rows()` of `harness.Row`.
"""

import sys
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits


def line(row):
    ratio = row.ours / row.theirs if row.floor else row.theirs / row.ours
    shown = f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.1f}"
    verdict = f"{shown} times its time" if row.floor else f"{shown} times faster"
    memory = "" if row.megabytes is None else f"{row.megabytes:,.0f}"
    cells = row.task, f"{row.ours:.3g}", memory, row.against, verdict, row.target
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    found = sorted(path.stem for path in Path(__file__).parent.glob("bench_*.py"))
    print("| Task | Seconds | MB | Beside | Ratio | Target |\n|---|--:|--:|---|---|---|")
    for name in [f"bench_{name}" for name in sys.argv[1:]] or found:
        module = import_module(name)
        import_module("scipy.linalg")  # has a BLAS of its own, which must be loaded to be limited
        with threadpool_limits(1):
            for row in module.rows():
                print(line(row), flush=True)

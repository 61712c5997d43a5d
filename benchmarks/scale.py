"""Time the whole workflow by size: `python benchmarks/scale.py [SIZE ...]`.

A size is a key of SIZES. Builds use two cores; the table gives the seconds of each target.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from harness import SHARED

from lagnet.market.simulate import simulate_market

FEW = {"audit": {"replicates": 19, "shuffles": 2}}
SIZES = {
    "small": ((10, 8760), {}),
    "demo": (None, {"extends": "demo"}),
    "real": (None, {"extends": "crypto2021", "data": str(SHARED.absolute() / "data")}),
    "wide": ((2610, 8760), FEW),
    "long": ((261, 87600), FEW),
}
TARGETS = {
    "returns": "simulate|screen|capitalisation|download_(prices|capitalisation)|returns",
    "networks": "network|edges",
    "statistics": "replication|statistics",
    "audit": "null_markets|stability|audit",
    **{name: f".*{name}" for name in ("estimators", "search", "svar", "trawl")},
    "residuals": ".*(residual|minute)",
    "paper": "",
}


def build(folder, *arguments):
    start = time.perf_counter()
    command = [sys.executable, "-m", "lagnet", "run", "--study", "size.yaml", *arguments]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure(folder, shape, study):
    if shape:
        market = simulate_market(*shape)
        market.prices.to_csv(folder / "prices.csv", float_format="%.7g")
        market.capitalisation.to_csv(
            folder / "caps.csv", index_label="symbol", header=["market_cap"]
        )
        study = study | {"prices": "prices.csv", "capitalisation": "caps.csv"}
    (folder / "size.yaml").write_text(json.dumps(study))
    whole, idle = build(folder, "-c2"), build(folder, "-c2")
    seconds, peak = Counter(), 0
    for log in folder.glob("results/size/logs/*.log"):
        took, megabytes = re.search(r"Took ([\d.]+) s.* (\d+) MB", log.read_text()).groups()
        seconds[next(t for t, rules in TARGETS.items() if re.match(rules, log.stem))] += float(took)
        peak = max(peak, int(megabytes))
    pdf = (folder / "paper/size.pdf").stat().st_size / 1e6
    return [
        *(f"{seconds[t]:.0f}" for t in TARGETS),
        f"{whole:.0f}",
        f"{idle:.1f}",
        f"{peak:,}",
        f"{pdf:.1f}",
    ]


if __name__ == "__main__":
    columns = ["Size", *TARGETS, "Clock, s", "Idle, s", "Largest job, MB", "PDF, MB"]
    print(f"| {' | '.join(columns)} |\n|---{'|--:' * (len(columns) - 1)}|")
    for name in sys.argv[1:] or SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"| {name} | {' | '.join(measure(Path(scratch), *SIZES[name]))} |", flush=True)

"""Time whole builds by size: `python benchmarks/scale.py [SIZE ...]`.

A size is a key of SIZES. Builds use two cores, and the table gives the seconds of each target's
jobs. With LAGNET_EARLIER set to the `src` folder of another release, that is timed in the same run.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pandas as pd
from harness import SHARED

from lagnet.market.simulate import simulate_market

DATA = SHARED.absolute() / "data"
FEW = {"audit": {"replicates": 19, "shuffles": 2}}
FIVE_MINUTES = {
    "prices": str(DATA / "crypto5m/prices.parquet"),
    "capitalisation": str(DATA / "crypto5m/capitalisation.csv"),
}
SIZES = {
    "small": ((10, 8760), {}),
    "demo": (None, {"extends": "demo"}),
    "crypto2021": (None, {"extends": "crypto2021", "data": str(DATA)}),
    "crypto5m": (None, FIVE_MINUTES),
    "wide": ((2610, 8760), FEW),
    "long": ((261, 87600), FEW),
}
TARGETS = {
    "figures": ".*_exhibits|explore|paper",
    "networks": "simulate|screen|capitalisation|network|edges",
    "audit": "null_markets|stability|audit",
    **{name: f".*{name}" for name in ("leaders", "estimators", "search")},
    "other": "",
}


def build(folder, **variables):
    start = time.perf_counter()
    command = [sys.executable, "-m", "lagnet", "run", "--study", "size.yaml", "--cores", "2"]
    command += ["--out", "earlier" if variables else "."]
    subprocess.run(command, cwd=folder, env=os.environ | variables, check=True, stdout=sys.stderr)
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
    whole, idle, seconds = build(folder), build(folder), Counter()
    for file in folder.glob("results/size/logs/*.tsv"):
        target = next(name for name, rules in TARGETS.items() if re.match(rules, file.stem))
        seconds[target] += pd.read_csv(file, sep="\t").s.sum()
    earlier = os.environ.get("LAGNET_EARLIER")
    before = f"{build(folder, PYTHONPATH=earlier):.0f}" if earlier else ""
    return [
        *(f"{seconds[target]:.0f}" for target in TARGETS),
        f"{whole:.0f}",
        before,
        f"{idle:.1f}",
    ]


if __name__ == "__main__":
    columns = ["Size", *TARGETS, "Whole build", "Earlier release", "Nothing to do"]
    print(f"| {' | '.join(columns)} |\n|---{'|--:' * (len(columns) - 1)}|")
    for name in sys.argv[1:] or SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"| {name} | {' | '.join(measure(Path(scratch), *SIZES[name]))} |", flush=True)

"""Reading price files, beside a bare `pandas.read_csv`, and the memory that a huge one takes."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from harness import Row, panel, seconds
from pyarrow import csv

import lagnet

BARE = "`pandas.read_csv`"
PROBE = """import re, sys, time, pandas, lagnet.market.read as read
start = time.process_time()
{}(sys.argv[1])
print(time.process_time() - start)
print(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1])"""


def write_long(path, rows=24_000_000, coins=14, piece=1_400_000):
    """A file of the size and layout of G-Research's train.csv."""
    rng = np.random.default_rng(0)
    fields = "Count", "Open", "High", "Low", "Close", "Volume", "VWAP", "Target"
    numbers = pa.array(rng.uniform(1, 60000, piece).round(5)).cast(pa.string())
    with path.open("wb") as file:
        for start in range(0, rows, piece):
            minute, coin = np.divmod(np.arange(start, min(rows, start + piece)), coins)
            table = {"timestamp": 1514764860 + 60 * minute, "Asset_ID": coin}
            table |= dict.fromkeys(fields, numbers[: len(coin)])
            options = csv.WriteOptions(include_header=not start, quoting_style="none")
            csv.write_csv(pa.table(table), file, options)


def apart(reader, path):
    """CPU seconds and peak resident megabytes, in a process of its own (Linux)."""
    done = subprocess.run(
        [sys.executable, "-c", PROBE.format(reader), path], capture_output=True, check=True
    )
    time, kilobytes = map(float, done.stdout.split())
    return time, kilobytes / 1000


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for coins, hours, name in (
            (10, 8760, "csv"),
            (261, 8760, "csv"),
            (261, 8760, "csv.gz"),
            (2610, 8760, "csv"),
            (10, 525_600, "csv"),
        ):
            prices = (100 * np.exp(panel(coins, hours).cumsum() / 10)).round(4)
            table = pa.table(
                {"time": prices.index.strftime("%Y-%m-%dT%H:%M:%SZ"), **dict(prices.items())}
            )
            with pa.output_stream(path := f"{folder}/wide.{name}") as file:
                csv.write_csv(table, file, csv.WriteOptions(quoting_style="none"))
            ours, bare = (
                seconds(partial(read, path)) for read in (lagnet.read_prices, pd.read_csv)
            )
            yield Row(
                f"`read_prices`, {coins:,} x {hours:,}, {name}", ours, BARE, bare, "1.5", floor=True
            )
        write_long(path := Path(folder, "train.csv"))
        bare, _ = apart("pandas.read_csv", path)
        for reader in "read_prices", "read_bars":
            ours, memory = apart(f"read.{reader}", path)
            yield Row(
                f"`{reader}`, 24 million long rows",
                ours,
                BARE,
                bare,
                "under 4,000 MB",
                True,
                memory,
            )

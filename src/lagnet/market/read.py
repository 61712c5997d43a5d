"""Prices and other numbers by time and coin, from a wide table, a long table or a folder."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from lagnet.errors import InputError
from lagnet.io.assemble import MOST_STEPS
from lagnet.io.layouts import BAR_FIELDS
from lagnet.io.tables import read_fields
from lagnet.panel.grid import intervals, spacing

EVIDENCE = {"opens": "open", "volumes": "volume"}  # the fields behind these arguments of `screen`


def read_prices(path: str | Path) -> pd.DataFrame:
    """Prices with an ascending UTC index and one float column per coin."""
    return read_bars(path, ["close"])["close"]


def read_prices_and_evidence(path: str | Path) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """Prices, and the `opens` and `volumes` for `screen` where the files hold usable ones."""
    with suppress(InputError):  # a volume such as 1.2K must not stop a study of the prices
        bars = read_bars(path, ["close", *EVIDENCE.values()])
        if "close" in bars:
            return bars["close"], {name: bars[f] for name, f in EVIDENCE.items() if f in bars}
    return read_prices(path), {}


def read_bars(path: str | Path, fields: Sequence[str] = BAR_FIELDS) -> dict[str, pd.DataFrame]:
    """Those of `fields` that the files hold, each as a table like that of `read_prices`."""
    tables = read_fields(path, fields)
    for table in tables.values():
        check_span(table.index, path)
    return tables


def read_panel(path: str | Path) -> pd.DataFrame:
    """Any numbers by time and series, such as returns, counts or controls.

    The index holds UTC times, or the file's own counter, or else the rows' numbers.
    """
    table = read_fields(path, ["value"])["value"]
    check_span(table.index, path)
    return table


def read_weights(path: str | Path) -> pd.Series:
    """Weights by ticker, from G-Research's asset_details.csv or a file of two columns."""
    table = read_fields(path, ["weight"])["weight"]
    if len(table) > 1:
        raise InputError(f"{path} must hold one weight a coin, under the headings symbol, weight.")
    return table.iloc[0].rename("weight")


def check_span(index: pd.Index, path: str | Path) -> None:
    """Refuse a grid that is too long, or a few times far from the rest: a mistyped year."""
    if index.dtype.kind != "M" or len(index) < 3:
        return
    bars = intervals(index) / spacing(index)
    widest = int(bars.argmax())
    before, after = widest + 1, len(bars) - widest
    stray = min(before, after) <= max(1, len(index) // 100) and bars[widest] > max(
        300, 3 * len(index)
    )
    if stray or bars.sum() > MOST_STEPS:
        size = "" if stray else f" The grid would pass its limit of {MOST_STEPS:,} steps."
        raise InputError(
            f"{path}: nothing lies between {index[widest]} and {index[widest + 1]}, which are "
            f"{bars[widest]:,.0f} bars apart.{size} Is one of them mistyped?"
        )

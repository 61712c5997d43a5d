"""Prices and other numbers by time and coin, from a wide table, a long table or a folder."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.assemble import MOST_STEPS
from lagnet.io.layouts import BAR_FIELDS
from lagnet.io.options import ReadOptions
from lagnet.io.tables import Reading, read_fields
from lagnet.panel.grid import intervals, spacing, step_name

EVIDENCE = {"opens": "open", "volumes": "volume"}  # the fields behind these arguments of `screen`
Column = str | int
logger = logging.getLogger(__name__)


def read_prices(
    path: str | Path,
    time: Column | Sequence[Column] | None = None,
    symbol: Column | None = None,
    value: Column | Sequence[Column] | None = None,
    *,
    header: int | Sequence[int] | None = None,
    sheet: str | Sequence[str] | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: str | float | Sequence[str | float] | None = None,
    encoding: str | None = None,
    zone: str | None = None,
    day_start: bool | None = None,
    ticks: bool | None = None,
) -> pd.DataFrame:
    r"""Read prices from a wide table, a long table, a workbook or a folder of files.

    Usual layouts need only the path. Where a file can be read in two ways, an `InputError` names
    the argument that decides.

    Parameters
    ----------
    path
        A file or a folder.
    time
        The column of times; or those of a date and a time of day; or those of a year, a month and
        a day. A column is given by its heading, or by its number from 1.
    symbol
        The column that names each row's series.
    value
        The column of prices. A list gives the columns of a wide table, and "all" takes them all.
    header
        The line or lines of the header, counted from 1, or 0 if there is none.
    sheet
        The sheet or sheets of a workbook.
    delimiter, decimal
        The character between cells, and the decimal mark.
    day_first
        Whether 01/02/2021 is the first of February.
    missing
        Further codes for a missing value.
    encoding
        The encoding of text that is not UTF-8, UTF-16 or cp1252.
    zone
        The zone of times that have none, and that in which daily bars in UTC take their date.
    day_start
        Whether a daily price is that of the day's start, and so the close of the day before.
    ticks
        Whether the rows are trades, so that the last of equal times counts.

    Returns
    -------
    pandas.DataFrame
        One column of floats a series, on ascending times in UTC. A daily or longer bar stands at
        midnight of its written date.

    Examples
    --------
    >>> import lagnet
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     file = Path(folder, "prices.csv")
    ...     _ = file.write_text("day;firm;bid;ask\n01/02/2021;A;1,5;1,6\n01/02/2021;B;7,0;7,1\n")
    ...     prices = lagnet.read_prices(file, symbol="firm", value="bid", day_first=True)
    >>> prices.loc["2021-02-01"].to_dict()
    {'A': 1.5, 'B': 7.0}
    """
    settings = {name: given for name, given in locals().items() if name != "path"}
    return read_bars(path, ["close"], **settings)["close"]


def read_bars(
    path: str | Path, fields: Sequence[str] = BAR_FIELDS, **settings: Any
) -> dict[str, pd.DataFrame]:
    """The first of `fields` and those others that the files hold, each as `read_prices` gives."""
    return warned(read_checked(path, fields, ReadOptions.of(settings)))


def read_panel(path: str | Path, **settings: Any) -> pd.DataFrame:
    """Any numbers by time and series, such as returns, counts or controls.

    The index holds UTC times, or the file's own counter, or else the rows' numbers. The settings
    are those of `read_prices`.
    """
    return read_bars(path, ["value"], **settings)["value"]


def read_weights(path: str | Path) -> pd.Series:
    """Weights by ticker, from G-Research's asset_details.csv or a file of two columns."""
    table = read_bars(path, ["weight"])["weight"]
    if len(table) > 1:
        raise InputError(f"{path} must hold one weight a coin, under the headings symbol, weight.")
    return table.iloc[0].rename("weight")


def read_checked(path: str | Path, fields: Sequence[str], options: ReadOptions) -> Reading:
    reading = read_fields(path, fields, options)
    if not reading.ticks:  # which lie on no grid until they are resampled
        check_span(reading.tables[fields[0]].index, path)
    return reading


def read_with_evidence(path: str | Path, options: ReadOptions) -> Reading:
    try:
        return read_checked(path, ["close", *EVIDENCE.values()], options)
    except InputError:  # a volume such as 1.2K must not stop a study of the prices
        return read_checked(path, ["close"], options)


def evidence_in(bars: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    return {name: bars[field] for name, field in EVIDENCE.items() if field in bars}


def warned(reading: Reading) -> dict[str, pd.DataFrame]:
    """The tables, after a warning of all in the reading that a user should know."""
    for line in reading.account["warning"]:
        logger.warning(line)
    return reading.tables


def describe(reading: Reading) -> dict[str, str]:
    """What was understood, in a few words for each part that applies."""
    account, table = reading.account, next(iter(reading.tables.values()))
    facts = {"layout": ", ".join(account["layout"])}
    for part in "sheet", "time", "symbol", "value", "other fields", "ignored":
        facts[part] = listing(account[part], 8)
    if account["layout"] == ["a wide table"]:
        del facts["value"]  # its columns are the series
    facts["series"] = f"{table.shape[1]:,} ({listing(table.columns, 6)})"
    facts["rows"] = f"{len(table):,}"
    if isinstance(times := table.index, pd.DatetimeIndex):
        form = "%F" if (times == times.normalize()).all() else "%F %T UTC"
        facts["period"] = f"{times[0]:{form}} to {times[-1]:{form}}"
        facts["bar"] = "" if reading.ticks or len(times) < 2 else step_name(times)
    return {part: words for part, words in facts.items() if words}


def one_line(path: str | Path, reading: Reading) -> str:
    facts = describe(reading)
    layout, details = facts.pop("layout"), (f"{part} {words}" for part, words in facts.items())
    return f"Read {Path(path).name} as {layout}: {'; '.join(details)}."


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

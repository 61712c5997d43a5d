"""One file as a table: where its header is, and its columns as text or numbers."""

import csv
import io
import lzma
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.io.common import get_handle
from pyarrow import csv as arrow_csv

from lagnet.errors import InputError
from lagnet.io import layouts
from lagnet.io.parsing import MISSING, BadCell, decimal_mark, is_number, is_time, to_numbers
from lagnet.io.tickers import plain

PEEK = 40  # rows that show a file's layout
BINARY = {".parquet": pd.read_parquet, ".pq": pd.read_parquet, ".feather": pd.read_feather}
WORKBOOKS = ".xlsx", ".xlsm", ".xls", ".ods"
SUFFIXES = {*BINARY, *WORKBOOKS, ".csv", ".tsv", ".txt", ".json", ".gz", ".bz2", ".xz", ".zip"}
Columns = tuple[list[pd.Series], list[np.ndarray]]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file in whatever goes wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    except (ValueError, OSError, EOFError, BadZipFile, csv.Error, zlib.error, lzma.LZMAError) as e:
        raise InputError(f"{path} cannot be read as a table: {str(e).strip()}") from None


def open_sheet(path: Path) -> "Sheet":
    suffix = path.suffix.lower()
    if suffix in BINARY:
        return TypedSheet(BINARY[suffix](path))
    if suffix in WORKBOOKS:
        from python_calamine import CalamineError

        try:
            sheets = pd.read_excel(
                path, None, header=None, dtype=object, engine="calamine", na_filter=False
            )
        except CalamineError as error:
            raise ValueError(error) from None
        tables = [s for s in sheets.values() if min(s.shape) > 1] or list(sheets.values())
        return TextSheet(tables[0].to_csv(header=False, index=False).encode())
    if ".json" in path.suffixes[-2:]:
        table = pd.read_json(path, dtype=False, precise_float=True)
        named, dated = (axis.dtype.kind != "i" for axis in (table.columns, table.index))
        return TextSheet(table.to_csv(header=named, index=dated).encode())
    return TextSheet(path)


class Sheet:
    names: list[str]  # each column's heading
    coins: list[str] | None = None  # each column's coin, under a header of two rows
    sample: list[list[str]]  # each column's first cells that are not empty

    def read(self, labels: list[int], numbers: list[int]) -> Columns:
        """Some columns as they are written, and some as floats."""
        raise NotImplementedError

    def where(self, cell: str) -> str:
        return repr(cell)

    def _numbers(self, table: pd.DataFrame, columns: list[int], semicolons: bool) -> list[Any]:
        cells = pd.concat([table[k].astype(str) for k in columns], ignore_index=True)
        try:
            return list(to_numbers(cells, semicolons).reshape(len(columns), -1))
        except BadCell as bad:
            name = self.names[columns[bad.position // len(table)]]
            raise InputError(f"under {name}, {self.where(cells[bad.position])} {bad}.") from None


class TypedSheet(Sheet):
    def __init__(self, table: pd.DataFrame) -> None:
        if isinstance(table.index, pd.PeriodIndex):
            table = table.to_timestamp()
        if table.index.names != [None] or table.index.dtype.kind != "i":
            table = table.reset_index()
        levels = [
            [*map(str, table.columns.get_level_values(k))] for k in range(table.columns.nlevels)
        ]
        if len(levels) == 2:
            levels.sort(key=lambda level: "close" not in map(plain, level))
            self.coins = levels[1]
        self.names = levels[0]
        self.table = table.set_axis(range(table.shape[1]), axis=1)
        self.sample = [[*map(str, cells.dropna())] for _, cells in self.table.head(PEEK).items()]

    def read(self, labels: list[int], numbers: list[int]) -> Columns:
        values = [
            self.table[k].to_numpy(float, na_value=np.nan)
            if self.table[k].dtype.kind in "fiub"
            else self._numbers(self.table, [k], False)[0]
            for k in numbers
        ]
        return [self.table[k] for k in labels], values


class TextSheet(Sheet):
    def __init__(self, source: Path | bytes) -> None:
        self.source = source
        with self._open() as file:
            lines = list(islice(file, PEEK))
        if any("\0" in line for line in lines):
            raise UnicodeError
        self.delimiter = _delimiter(lines)
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
        numbered = [([cell.strip() for cell in row], reader.line_num) for row in reader]
        numbered = [(row, line) for row, line in numbered if any(row) and row[0][:2] != "# "]
        if not numbered:
            raise InputError("the file is empty.")
        rows = [row for row, _ in numbered]
        top = _header_row(rows)
        first, body = rows[top], top + 1
        if {plain(row[0]) for row in rows[top : top + 2]} == {layouts.FIELD_ROW, layouts.COIN_ROW}:
            by_label = {plain(row[0]): row for row in rows[top : top + 2]}
            first, self.coins = (
                ["time", *by_label[layouts.FIELD_ROW][1:]],
                by_label[layouts.COIN_ROW],
            )
            body += 1 + (len(rows) > top + 2 and not is_time(rows[top + 2][0]))
        elif _is_data(first):
            first, body = _headings(first), top
        elif len(rows) > body and all(len(r) == len(first) + 1 and r[-1] for r in rows[body:]):
            first = ["", *first]  # R leaves the row names without a heading
        self.names, self.skip = first, numbered[body - 1][1] if body else 0
        columns = zip_longest(first, *(row for row in rows[body:] if row != first), fillvalue="")
        absent = set(MISSING)
        self.sample = [[cell for cell in cells[1:] if cell not in absent] for cells in columns]

    @contextmanager
    def _open(self, text: bool = True) -> Iterator[Any]:
        source = io.BytesIO(self.source) if isinstance(self.source, bytes) else self.source
        with get_handle(
            source, "r" if text else "rb", encoding="utf-8-sig", compression="infer", is_text=text
        ) as handles:
            yield handles.handle

    def where(self, cell: str) -> str:
        with self._open() as file:
            rows = csv.reader(file, delimiter=self.delimiter, skipinitialspace=True)
            lines = (rows.line_num for row in rows if cell.strip() in map(str.strip, row))
            return f"{cell!r} on line {next(lines, '?')}"

    def read(self, labels: list[int], numbers: list[int]) -> Columns:
        semicolons = self.delimiter == ";"
        mark = decimal_mark(cell for k in numbers for cell in self.sample[k])
        if mark or not semicolons:
            with suppress(pa.ArrowInvalid):
                return self._read_tidy(labels, numbers, mark or ".")
        width = len(self.names)
        with self._open() as file:
            rows = csv.reader(
                islice(file, self.skip, None), delimiter=self.delimiter, skipinitialspace=True
            )
            parts = []
            while part := list(islice(rows, 1 + 1_000_000 // width)):
                whole = [row + [""] * (width - len(row)) for row in part if self._holds_data(row)]
                parts.append(
                    pd.DataFrame(
                        {k: [row[k] for row in whole] for k in labels + numbers}, dtype=str
                    )
                )
        if not sum(map(len, parts)):
            raise InputError("the file has a header but no rows.")
        table = pd.concat(parts, ignore_index=True)
        return [table[k] for k in labels], self._numbers(table, numbers, semicolons)

    def _holds_data(self, row: list[str]) -> bool:
        """False for a blank row, a comment and a repeated header."""
        if extra := [cell for cell in row[len(self.names) :] if cell.strip()]:
            raise InputError(
                f"{self.where(extra[0])} lies beyond the header's {len(self.names)} columns. "
                f"Quote cells that hold {self.delimiter!r}."
            )
        return bool("".join(row).strip()) and row[0][:2] != "# " and row != self.names

    def _read_tidy(self, labels: list[int], numbers: list[int], mark: str) -> Columns:
        """The fast way, for a file whose rows are all whole and whose numbers are all plain."""
        names = [*map(str, range(len(self.names)))]
        kinds = {names[k]: pa.large_string() for k in labels} | {
            names[k]: pa.float64() for k in numbers
        }
        parse = arrow_csv.ParseOptions(delimiter=self.delimiter)
        convert = arrow_csv.ConvertOptions(
            column_types=kinds, include_columns=[*kinds], null_values=MISSING, decimal_point=mark
        )
        options = arrow_csv.ReadOptions(use_threads=False, skip_rows=self.skip, column_names=names)
        texts: dict[int, list[Any]] = {k: [] for k in labels}
        floats = {k: bytearray() for k in numbers}  # they grow in place, so nothing is held twice
        with self._open(text=False) as file:
            while block := file.read(max(1 << 22, 20_000 * len(names))) + file.readline():
                options.block_size = len(block) + 1
                table = arrow_csv.read_csv(pa.BufferReader(block), options, parse, convert)
                options.skip_rows = 0
                for k, chunks in texts.items():
                    chunks += table[names[k]].chunks
                for k, column in floats.items():
                    column += table[names[k]].to_numpy().data
        return (
            [pa.chunked_array(texts[k], pa.large_string()).to_pandas() for k in labels],
            [np.frombuffer(floats[k]) for k in numbers],
        )


def _delimiter(lines: list[str]) -> str:
    """The first candidate that splits most lines. Commas come last, since numbers hold them too."""
    lines = [line for line in lines if line.strip()]
    for delimiter in filter("".join(lines).__contains__, "\t;|"):
        if sum(len(row) > 1 for row in csv.reader(lines, delimiter=delimiter)) >= max(
            2, len(lines) / 2
        ):
            return delimiter
    return ","


def _header_row(rows: list[list[str]]) -> int:
    """The first row that is as wide as the table, passing over titles and notes."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(filled[len(rows) // 2 :]).most_common(1)[0][0]
    least = min(2, max(filled))
    wide = [k for k, count in enumerate(filled) if count >= max(least, usual - 1)]
    for k in wide:
        known = layouts.HEADINGS.intersection(map(plain, rows[k]))
        if known and not any(
            is_time(cell) and not is_number(cell) for cell in rows[k][1:2] if filled[k] < usual
        ):
            return k
        if _is_data(rows[k]) and filled[k] >= usual:
            break
    return next((k for k in wide if filled[k] + (not rows[k][0]) >= usual), wide[0])


def _is_data(row: list[str]) -> bool:
    numbers = all(is_number(cell) or cell in MISSING for cell in row[1:])
    counted = row == [*map(str, range(len(row)))]  # pandas' own headings
    named = plain(row[0]) in {"", *layouts.HEADINGS} or (len(row) == 1 and not is_number(row[0]))
    return numbers and not counted and not named


def _headings(row: list[str]) -> list[str]:
    """The columns of a file that has no header."""
    if len(row) == 2 and not (is_number(row[0]) and not is_time(row[0])):
        return ["time" if is_time(row[0]) else "symbol", "close"]
    if len(row) in layouts.HEADLESS and is_time(row[0]):
        with suppress(ValueError):
            bar = [float(cell.replace(",", ".")) for cell in row[1:5]]
            if (bar[1], bar[2]) == (max(bar), min(bar)):
                return layouts.HEADLESS[len(row)]
    raise InputError("the table has no header. Add a first row that names each column.")

"""One table of a file: its headings, and whole columns as they are written or as numbers."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from itertools import islice
from typing import Any, TextIO

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from lagnet.errors import InputError
from lagnet.io import layouts
from lagnet.io.assemble import check_size
from lagnet.io.headers import Row, find_top, headings, kind_of, usual_headings
from lagnet.io.options import ReadOptions
from lagnet.io.parsing import MISSING, BadCell, as_text, decimal_mark, is_missing, to_numbers
from lagnet.io.tickers import plain

HEAD = 120  # lines in which the header is sought. What a column holds is judged from all its rows.
SAMPLE = 30
UTF_8 = "utf-8-sig"  # with or without a byte-order mark


class Sheet:
    def __init__(self, names: Row, series: Row | None, options: ReadOptions) -> None:
        self.names, self.series, self.options = names, series, options
        self.keys = [*map(plain, names)]
        check_size("the table", len(set(series or names)) - 1, 1)
        crsp = layouts.CRSP_MISSING if layouts.CRSP in self.keys else []
        self.missing = [*(options.missing or []), *crsp]
        self.columns: dict[int, Any] = {}  # those read so far: floats in an array, or a Series
        self.passed_over: list[str] = []  # what else the file holds
        self.mark: str | None = options.decimal
        self.semicolons = False
        self.one_of_many = False  # whether it is read with other files or sheets

    def read(self, columns: Sequence[int]) -> None:
        """Make some columns ready. Reading them in one go is quicker."""

    def where(self, cell: str) -> str:
        return repr(cell)

    def find(self, name: str, setting: str) -> int:
        """The column that a setting gives by its heading or number."""
        for names, wanted in (self.names, name), (self.keys, plain(name) or None):
            if wanted in names:
                return names.index(wanted)
        if name.isdecimal() and 0 < int(name) <= len(self.names):
            return int(name) - 1
        raise InputError(
            f"{self.options.key}.{setting} names {name!r}, but the columns are "
            f"{', '.join(map(repr, self.names[:20]))}."
        )

    def cells(self, k: int) -> pd.Series:
        self.read([k])
        return pd.Series(self.columns[k], copy=False)

    def sample(self, k: int, distinct: bool = False) -> Row:
        """Cells that are not missing, taken evenly from the whole column."""
        cells = self.cells(k).dropna()
        cells = cells.drop_duplicates() if distinct else cells
        texts = map(as_text, cells.iloc[:: 1 + len(cells) // SAMPLE].tolist())
        return [text for text in texts if not is_missing(text) and text not in self.missing]

    def kind(self, k: int) -> str:
        """Whether a column holds numbers (or nothing), times or words."""
        if isinstance(self.columns[k], np.ndarray):
            return "number"
        for distinct in False, True:  # a code for gaps may fill most rows of a column of numbers
            kinds = [
                "number" if re.fullmatch(r"\W?[\d.,]+ ?\w?", cell) and kind == "word" else kind
                for cell in self.sample(k, distinct)
                for kind in [kind_of(cell)]
            ]
            for kind in "number", "time":
                if kinds and 2 * kinds.count(kind) >= len(kinds):
                    return kind
        return "word" if kinds else "number"

    def numbers(self, columns: Sequence[int]) -> list[np.ndarray]:
        self.read(columns)
        if text := [k for k in columns if not isinstance(self.columns[k], np.ndarray)]:
            cells = pd.concat([self.columns[k].astype(str) for k in text], ignore_index=True)
            try:
                values = to_numbers(cells, self.missing, self.mark, self.semicolons, self.options)
            except BadCell as bad:
                name = self.names[text[bad.position * len(text) // len(cells)]]
                cell = self.where(cells[bad.position])
                raise InputError(f"under {name}, {cell} {bad}.") from None
            self.columns |= zip(text, values.reshape(len(text), -1), strict=True)
        codes = pd.to_numeric(self.missing, errors="coerce") if self.missing else []
        found = [self.columns[k] for k in columns]
        return [np.where(np.isin(x, codes), np.nan, x) for x in found] if len(codes) else found


class TypedSheet(Sheet):
    """A table from a format that knows its columns' types."""

    def __init__(self, table: pd.DataFrame, options: ReadOptions) -> None:
        if table.index.names != [None] or table.index.dtype.kind != "i":
            labels = [name or "" for name in table.index.names]
            table = table.rename_axis(labels).reset_index(allow_duplicates=True)
        levels = range(table.columns.nlevels)
        header = [[*map(str, table.columns.get_level_values(k))] for k in levels]
        if table.empty:
            raise InputError("the file has no rows.")
        super().__init__(*headings(header, options), options)
        for k, (_, cells) in enumerate(table.reset_index(drop=True).items()):
            if isinstance(cells.dtype, pd.PeriodDtype):
                cells = cells.dt.to_timestamp()
            numeric = cells.dtype.kind in "fiub"
            self.columns[k] = cells.to_numpy(float, na_value=np.nan) if numeric else cells


class TextSheet(Sheet):
    def __init__(
        self, opener: Callable[[], AbstractContextManager[TextIO]], options: ReadOptions
    ) -> None:
        self.open = opener
        with self.open() as file:
            lines = list(islice(file, HEAD + max(options.header or [0])))
        self.delimiter = options.delimiter or _delimiter(lines)
        rows = dict(self._rows(lines, options.header or []))
        if not rows:
            raise InputError("the file is empty.")
        self.top = top = find_top(rows, options)
        self.above = {_filled(row) for line, row in rows.items() if line < top.body}
        self.head = [row for line, row in rows.items() if line >= top.body]
        header = top.header or [usual_headings(self.head[0], options)]
        if all(len(row) == len(header[-1]) + 1 and row[-1] for row in self.head):
            header = [["", *row] for row in header]  # R leaves the row names without a heading
        super().__init__(*headings(header, options), options)
        self.semicolons = self.delimiter == ";"
        if titles := [line for line in rows if line < top.body and line not in top.lines]:
            last = f"s {titles[0]} to" if len(titles) > 1 else ""
            self.passed_over.append(f"line{last} {titles[-1]}")
        if len(top.lines) > 1 and not self.series:
            used = (n for n in top.lines if set(self.names[1:]) <= {"", *rows[n]})
            self.passed_over += [f"line {n}" for n in sorted({*top.lines} - {next(used, 0)})]

    def _rows(self, lines: Any, kept: Sequence[int] = ()) -> Iterator[tuple[int, Row]]:
        """The rows that are neither blank nor comments, each with its first line's number."""
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
        line = 1
        for row in reader:
            cells = [*map(str.strip, row)]
            if any(cells) and (cells[0][:2] != "# " or line in kept):
                yield line, cells
            line = reader.line_num + 1

    def where(self, cell: str) -> str:
        with self.open() as file:
            lines = (n for n, row in self._rows(file) if n >= self.top.body and cell.strip() in row)
            return f"{cell!r} on line {line}" if (line := next(lines, 0)) else repr(cell)

    def read(self, columns: Sequence[int]) -> None:
        if not (columns := [k for k in columns if k not in self.columns]):
            return
        with suppress(pa.ArrowInvalid):
            if not self.columns and self._read_tidy(columns):
                return
        width, parts = len(self.names), []
        with self.open() as file:
            rows = self._body(file)
            while part := list(islice(rows, 1 + 1_000_000 // width)):
                cells = [*zip(*part, strict=True)]
                parts.append(pd.DataFrame({k: cells[k] for k in range(width)}, dtype=str))
        self.columns = dict(pd.concat(parts, ignore_index=True).items())

    def _body(self, file: TextIO) -> Iterator[Row]:
        """The table's rows at full width, without notes and repeats of the header."""
        width, noted, header, before = len(self.names), False, 0, 0
        for line, row in self._rows(file):
            apart, before = noted or line > before + 1, line
            if line < self.top.body:
                continue
            if _filled(row) in self.above:
                header = header or (line if noted and len(_filled(row)) > 1 else 0)
            elif self._is_text(row, apart):
                noted, header = True, header or (line if len(_filled(row)) > 1 else 0)
                self.passed_over.append(f"line {line}")
            elif header and self.options.header:
                self.passed_over.append(f"lines from {header} on")
                return
            elif header:
                raise InputError(
                    f"a second table begins on line {header}. To choose one table by the line of "
                    f"its header, {self.options.advice(header=(self.top.lines or [0])[-1])}."
                )
            elif extra := _filled(row[width:]):
                raise InputError(
                    f"{extra[0]!r} on line {line} lies beyond the header's {width} columns. "
                    f"Quote cells that hold {self.delimiter!r}."
                )
            else:
                noted = False
                yield row[:width] + [""] * (width - len(row))

    def _is_text(self, row: Row, apart: bool) -> bool:
        """Whether a row is a note or a header, and not values that are all gaps or mistyped."""
        if len(self.names) == 1 or any(kind_of(cell) in ("number", "time") for cell in row):
            return False
        if len(_filled(row)) == 1:
            return True
        lead = self.top.numeric[:1] == [0]  # a time or a number belongs there
        return lead or (apart and not any(map(is_missing, _filled(row))))

    def _read_tidy(self, columns: list[int]) -> bool:
        """The fast way. It fails unless all rows are whole and all numbers plain."""
        labels = {k for k in columns if self.keys[k] in layouts.COINS}
        labels |= {self.find(self.options.symbol, "symbol")} if self.options.symbol else set()
        rows = [row for row in self.head[:: 1 + len(self.head) // 5] if len(row) == len(self.names)]
        firsts = {k: next((r[k] for r in rows if not is_missing(r[k])), "") for k in columns}
        numeric = [k for k in columns if k not in labels and kind_of(firsts[k]) in ("number", "")]
        numbers = (row[k] for row in self.head for k in numeric if k < len(row))
        mark = self.mark or decimal_mark(cell for cell in numbers if not cell.isdecimal())
        if not rows or not numeric or (self.semicolons and not mark):
            return False
        floats = {k: bytearray() for k in numeric}  # they grow in place, so nothing is held twice
        texts: dict[int, list[Any]] = {k: [] for k in columns if k not in floats}
        kinds = {str(k): pa.float64() if k in floats else pa.large_string() for k in columns}
        notes: list[str] = []
        parse = arrow_csv.ParseOptions(
            delimiter=self.delimiter, invalid_row_handler=partial(_skip_note, notes)
        )
        convert = arrow_csv.ConvertOptions(
            column_types=kinds,
            include_columns=[*kinds],
            null_values=MISSING + self.missing,
            decimal_point=mark or ".",
        )
        names = [*map(str, range(len(self.names)))]
        options = arrow_csv.ReadOptions(use_threads=False, column_names=names)
        options.skip_rows = self.top.body - 1
        with self.open() as file:
            source: Any = file.buffer if file.encoding == UTF_8 else file  # Arrow takes UTF-8
            while block := source.read(max(1 << 22, 20_000 * len(names))) + source.readline():
                block = block if isinstance(block, bytes) else block.encode()
                options.block_size = len(block) + 1
                table = arrow_csv.read_csv(pa.BufferReader(block), options, parse, convert)
                options.skip_rows = 0
                for k, chunks in texts.items():
                    chunks += table[str(k)].chunks
                for k, column in floats.items():
                    column += table[str(k)].to_numpy().data
        self.columns |= {k: np.frombuffer(column) for k, column in floats.items()}
        for k, chunks in texts.items():
            self.columns[k] = pa.chunked_array(chunks, pa.large_string()).to_pandas()
        self.mark = mark
        self.passed_over += notes
        return True


def _skip_note(notes: list[str], row: Any) -> str:
    """A line of words alone, such as a source under the table, need not slow the reading."""
    if row.actual_columns > 1 or kind_of(row.text.strip()) != "word":
        return "error"
    notes.append(repr(row.text[:40]))
    return "skip"


def _filled(row: Row) -> tuple[str, ...]:
    return tuple(filter(None, row))


def _delimiter(lines: list[str]) -> str:
    """The first candidate that splits most lines. Commas and spaces, which cells hold, are last."""
    lines = [line for line in lines if line.strip()]
    for delimiter in filter("".join(lines).__contains__, "\t;|, "):
        split = sum(len(row) > 1 for row in csv.reader(lines, delimiter=delimiter))
        if split >= max(2, len(lines) / 2):
            return delimiter
    return ","

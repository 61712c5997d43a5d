"""The files of a folder, and the tables in a file."""

import bz2
import csv
import gzip
import io
import lzma
import os
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, TextIO
from zipfile import BadZipFile, ZipFile

import pandas as pd
from charset_normalizer import from_bytes

from lagnet.errors import InputError, listing
from lagnet.io import layouts
from lagnet.io.options import Account, ReadOptions
from lagnet.io.sheets import UTF_8, Sheet, TextSheet, TypedSheet


def _only_member(path: Path) -> IO[bytes]:
    with ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX", name)]
        if len(names) != 1:
            raise InputError(f"it holds {len(names)} files. Unpack it and give the folder.")
        return archive.open(names[0])


TYPED = {".parquet": pd.read_parquet, ".pq": pd.read_parquet, ".feather": pd.read_feather}
TYPED |= {".dta": pd.read_stata}
PACKED: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
PACKED |= {".zip": _only_member}
WORKBOOKS = ".xlsx", ".xlsm", ".xls", ".ods"
SUFFIXES = {*TYPED, *WORKBOOKS, *PACKED, ".csv", ".tsv", ".txt", ".json"}
UNSUPPORTED = {".rds", ".rdata", ".rda", ".mat", ".sav", ".sas7bdat", ".h5", ".hdf5", ".pkl", ".db"}
UNSUPPORTED |= {".pickle", ".npy", ".npz", ".sqlite", ".xlsb", ".pdf", ".html", ".tar", ".7z"}
GUESSED = "The text is not Unicode, and is taken as cp1252. If that garbles its headings, "
_DAMAGE = ValueError, OSError, EOFError, BadZipFile, csv.Error, zlib.error, lzma.LZMAError


@contextmanager
def reading(place: str | Path, options: ReadOptions) -> Iterator[None]:
    """Name the file in whatever goes wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except UnicodeError:
        advice = options.advice(encoding="cp1252")
        raise InputError(f"{place} cannot be decoded. To name its encoding, {advice}.") from None
    except (*_DAMAGE, struct.error) as error:
        raise InputError(f"{place} cannot be read as a table: {str(error).strip()}") from None


def tables_in(folder: Path, account: Account) -> list[Path]:
    """The files of a folder, and of those in it or linked from it, that may hold values."""
    files, seen = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        for name in names:
            file = Path(parent, name)
            if name.startswith((".", "~$", "__")) or name.lower() == layouts.DETAILS:
                continue
            if file.suffix.lower() in UNSUPPORTED:
                account.add("warning", f"{name} is left out, since its format is not supported.")
            if file.suffix.lower() in SUFFIXES and not re.fullmatch(layouts.NOT_PRICES, name, re.I):
                files.append(file)
            else:
                account.add("ignored", name)
    if not files:
        raise InputError(
            f"{folder} holds no table. Its files must end in {listing(sorted(SUFFIXES), 20)}."
        )
    return sorted(files)


def sheets_of(path: Path, options: ReadOptions, account: Account) -> dict[str, Callable[[], Sheet]]:
    """What opens each sheet of a file, by its name. Only a workbook's sheets have names."""
    suffixes = [suffix.lower() for suffix in path.suffixes[-2:]] or [""]
    inner = suffixes[0] if suffixes[-1] in PACKED else suffixes[-1]
    if inner in UNSUPPORTED:
        raise InputError(f"the format {inner} is not supported. Save the table as CSV or Parquet.")
    if suffixes[-1] in WORKBOOKS:
        texts = _workbook(path, options, account)
    elif options.sheet:
        raise InputError(f"{options.key}.sheet is set, but this is no workbook.")
    elif inner in TYPED:
        return {"": lambda: TypedSheet(TYPED[inner](path), options)}
    else:
        opener = _text_opener(path, options, account)
        if inner != ".json":
            return {"": partial(TextSheet, opener, options)}
        with opener() as file:
            table = pd.read_json(file, dtype=False, precise_float=True)
        named, dated = (axis.dtype.kind != "i" for axis in (table.columns, table.index))
        texts = {"": table.to_csv(header=named, index=dated, sep=options.delimiter or ",")}
    return {
        name: partial(TextSheet, partial(_from_memory, text.encode()), options)
        for name, text in texts.items()
    }


def _from_memory(text: bytes) -> TextIO:
    return io.TextIOWrapper(io.BytesIO(text), UTF_8)


def _text_opener(path: Path, options: ReadOptions, account: Account) -> Callable[[], TextIO]:
    unpack = PACKED.get(path.suffix.lower(), partial(Path.open, mode="rb"))
    encoding = options.encoding
    if encoding is None:
        with unpack(path) as file:
            head = file.read(1 << 20).rstrip(bytes(range(128, 256)))  # not half a character
        # Other code pages cannot be told from these in a text that is nearly all digits.
        best = from_bytes(head, threshold=9, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        if best is None or "\0" in str(best)[:1000]:
            raise InputError(
                "this is not text in a usual encoding, nor a supported format. Save the table as "
                f"CSV or Parquet, or {options.advice(encoding='gbk')}."
            )
        if (encoding := best.encoding) == "cp1252":
            account.add("warning", GUESSED + f"{options.advice(encoding='gbk')}.")
    marked = UTF_8 if re.fullmatch(r"(?i)utf.?8", encoding) else encoding
    return lambda: io.TextIOWrapper(unpack(path), marked)


def _workbook(path: Path, options: ReadOptions, account: Account) -> dict[str, str]:
    """The sheets to read, each as CSV text in which a line is a row."""
    from python_calamine import CalamineError

    def written(cell: object) -> str:
        if isinstance(cell, float):
            return str(cell).replace(".", options.decimal or ".")
        return str(cell).replace("\n", " ")

    if path.suffix.lower() in (".xlsx", ".xlsm"):
        _refuse_stray_cells(path)
    texts = {}
    try:
        with pd.ExcelFile(path, "calamine") as book:
            if absent := [name for name in options.sheet or [] if name not in book.sheet_names]:
                raise InputError(
                    f"{options.key}.sheet names {absent[0]!r}, but the sheets are "
                    f"{listing(book.sheet_names)}."
                )
            for name in book.sheet_names:
                if options.sheet and name not in options.sheet:
                    account.add("ignored", f"sheet {name}")
                    continue
                cells = pd.read_excel(book, name, header=None, dtype=object, na_filter=False)
                if len(cells):
                    texts[name] = cells.map(written).to_csv(
                        header=False, index=False, sep=options.delimiter or ","
                    )
    except CalamineError as error:
        raise ValueError(error) from None
    if not texts:
        raise InputError("the workbook is empty.")
    return texts


def _refuse_stray_cells(path: Path) -> None:
    """A sheet is loaded as one rectangle, which a single far cell can make larger than memory."""
    with ZipFile(path) as book:
        for part in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, book.namelist()):
            cells = re.findall(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>', book.read(part))
            if not cells:
                continue
            right = max({column for column, _ in cells}, key=lambda name: (len(name), name))
            width = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(right)))
            height = int(cells[-1][1])
            if width * height > 1_000_000 + 100 * len(cells):
                raise InputError(
                    f"a sheet of {len(cells):,} cells reaches to column {right.decode()} and row "
                    f"{height:,}. Delete the stray cells that lie far from its table."
                )

"""Numbers as people and programs write them."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa

from lagnet.errors import InputError
from lagnet.io.options import ReadOptions

MISSING = ["", "-", "--", "–", "—", ".", "..", "?", "\\N", "NA", "N/A", "n/a", "n.a.", "#N/A N/A"]
MISSING += ["#N/A", "NaN", "nan", "NaT", "NULL", "null", "None", "<NA>", "missing", "ND"]
_SPREADSHEET_ERROR = r"#[A-Za-z].*|\$\$ER.*"  # Excel's, Bloomberg's and Datastream's

_DECORATION = "[\\s\u00a0\u202f\u2009'’$€£¥₹]|^(?:USDT?|EUR|US)|(?:USDT?|EUR)$"
_NUMBER = r"[+-]?(?:(?:[1-9]\d{{0,2}}(?:\{0}\d{{2,3}})*\{0}\d{{3}}|\d+)(?:\{1}\d*)?|\{1}\d+)"
_WRITTEN = {
    mark: _NUMBER.format(other, mark) + r"(?:[eE][+-]?\d+)?%?" for mark, other in (".,", ",.")
}


class BadCell(InputError):
    """A cell that cannot be read, by its position among those given."""

    def __init__(self, position: int, problem: str) -> None:
        super().__init__(problem)
        self.position = int(position)


def as_text(cell: object) -> str:
    """A cell of any type, with no decimals for a whole number."""
    return f"{cell:.0f}" if isinstance(cell, float) and cell.is_integer() else str(cell).strip()


def is_missing(cell: str) -> bool:
    return cell in MISSING or (cell[0] in "#$" and bool(re.fullmatch(_SPREADSHEET_ERROR, cell)))


def is_number(cell: str) -> bool:
    if cell.replace(".", "", 1).isdecimal():
        return True
    if ":" in cell:
        return False
    bare = re.sub(_DECORATION, "", cell).replace("−", "-").strip("()")
    return any(re.fullmatch(pattern, bare) for pattern in _WRITTEN.values())


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first cell that can be read with only one of them."""
    for cell in cells:
        marks = [mark for mark, pattern in _WRITTEN.items() if re.fullmatch(pattern, cell)]
        if len(marks) == 1:
            return marks[0]
    return None


def to_numbers(
    cells: pd.Series, missing: list[str], mark: str | None, semicolons: bool, options: ReadOptions
) -> np.ndarray:
    """Text as floats, with one decimal mark for all of it and NaN for what is marked missing."""
    cells = cells.fillna("").str.strip()
    text = cells.str.replace(_DECORATION, "", regex=True).str.replace("−", "-")
    text = text.str.replace(r"^\((.+)\)$", r"-\1", regex=True)
    absent = text.str.lower().isin([*map(str.lower, MISSING), "inf", "-inf"])
    absent = (absent | cells.isin(missing) | cells.str.fullmatch(_SPREADSHEET_ERROR)).to_numpy()
    fits = {m: text.str.fullmatch(pattern).to_numpy() | absent for m, pattern in _WRITTEN.items()}
    if (bad := ~(fits["."] | fits[","])).any():
        advice = options.advice(missing=[*(options.missing or []), cells.iloc[bad.argmax()]])
        raise BadCell(bad.argmax(), f"is not a number. Correct it or, if it marks a gap, {advice}")
    if mark is None and all(fit.all() for fit in fits.values()):
        dotted, commas = (text.str.contains(m, regex=False).to_numpy() & ~absent for m in ".,")
        unsure = commas | (dotted & semicolons)
        if semicolons and (commas | absent).all():
            mark = ","
        elif unsure.any() and not (dotted | absent).all():
            advice = options.advice(decimal="," if semicolons else ".")
            raise BadCell(
                unsure.argmax(), f"may have decimals or thousands. To give the mark, {advice}"
            )
    mark = mark or max(fits, key=lambda m: fits[m].sum())
    if not fits[mark].all():
        raise BadCell(fits[mark].argmin(), f"has another decimal mark than {mark!r}. Use one mark")
    text = text.str.replace("," if mark == "." else ".", "").str.replace(",", ".")
    values = pa.array(text.str.rstrip("%").mask(absent)).cast(pa.float64())
    return values.to_numpy(zero_copy_only=False) / np.where(text.str.endswith("%"), 100, 1)

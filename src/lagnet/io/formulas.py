"""Text that a spreadsheet will not run."""

from typing import Any


def inert(cell: Any) -> Any:
    """Keep a spreadsheet from running text as a formula, by the usual leading apostrophe."""
    formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if formula else cell

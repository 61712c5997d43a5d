"""How every result shows itself: one line, a summary in text or HTML, and a figure."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from html import escape
from textwrap import fill
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Summary(pd.DataFrame):
    """A table that prints with a title above it and notes below. Its slices are plain tables."""

    _metadata = ["title", "notes"]  # noqa: RUF012

    def __init__(self, table: pd.DataFrame, title: str = "", notes: Iterable[str] = ()) -> None:
        super().__init__(table)
        self.title, self.notes = title, [*notes]

    def __repr__(self) -> str:
        table = [] if self.empty else [repr(pd.DataFrame(self))]
        return "\n\n".join([self.title, *table, *(fill(note, 88) for note in self.notes)])

    def _repr_html_(self) -> str:
        table = "" if self.empty else pd.DataFrame(self).to_html(max_rows=30, max_cols=20)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return f"<p><strong>{escape(self.title)}</strong></p>{table}{notes}"


class Result(ABC):
    """A dataclass that derives from this passes `repr=False`."""

    @abstractmethod
    def __repr__(self) -> str:
        """One short line."""

    @abstractmethod
    def summary(self) -> Summary:
        """The main table, with notes on how to read it."""

    @abstractmethod
    def plot(self, *arguments: Any, **options: Any) -> "Figure":
        """The figure that the workflow draws of such a result."""

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

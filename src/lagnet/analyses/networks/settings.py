"""The stage's settings."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from lagnet.analyses.settings import Distinct, File, Section
from lagnet.networks.registry import METHODS, PAPER_METHODS

if TYPE_CHECKING:
    MethodName = str
    FurtherMethod = str
else:
    MethodName = Literal[*METHODS]
    FurtherMethod = Literal[*(name for name in METHODS if name not in PAPER_METHODS)]

MOST_SERIES, MOST_EDGES = 1_000, 10_000  # in files that are whole by default, and in the others


class NetworkSettings(Section):
    """The estimators. The paper's three always run, with both kinds of errors."""

    key = "networks"
    extra_methods: Annotated[list[FurtherMethod], Distinct] = Field(
        [],
        description="Further estimators to pass through the statistics, the figures and the "
        "false-discovery control.",
    )
    lags: int = Field(
        1, ge=1, le=24, description="Lags of each source. Above 1, an edge is a joint Granger test."
    )
    full_files: bool = Field(
        False,
        description="Whether a panel of over 1,000 series gets whole edge lists and t-values at "
        "full precision, which can take many gigabytes. Otherwise it gets each network's 10,000 "
        "strongest edges, and t-values to two decimals. The audited list is always whole.",
    )
    controls: File | None = Field(
        None,
        description="A table of control series by time, which enter every equation at the "
        "response's time.",
    )

    def abridges(self, series: int) -> bool:
        """Whether the files of a panel this wide are kept small."""
        return series > MOST_SERIES and not self.full_files

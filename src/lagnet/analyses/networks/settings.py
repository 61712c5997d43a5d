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
    controls: File | None = Field(
        None,
        description="A table of control series by time, which enter every equation at the "
        "response's time.",
    )

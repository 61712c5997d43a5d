"""The stage's settings."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from lagnet.analyses.settings import Distinct, File, Section
from lagnet.errors import MOST_DRAWS


class TrawlSettings(Section):
    """Counts as trawl processes.

    Without `counts` or `messages`, the stage counts the coins with extreme returns at each time.
    """

    key = "trawl"
    counts: File | None = Field(
        None,
        description="Your table of counts, one column a series, with or without a column of times.",
    )
    series: Annotated[list[str], Distinct] = Field(
        [],
        description="The columns of `counts` to fit. If empty, the first four. Figures show the "
        "first two.",
    )
    messages: File | None = Field(
        None, description="A LOBSTER message file, whose submissions and deletions are counted."
    )
    start: str = Field(
        "11:00",
        pattern=r"^([01]?\d|2[0-3]):[0-5]\d$",
        description="The time of day from which `messages` are counted.",
    )
    end: str = Field(
        "12:00",
        pattern=r"^(([01]?\d|2[0-3]):[0-5]\d|24:00)$",
        description="The time of day up to which `messages` are counted.",
    )
    seconds: int = Field(5, ge=1, le=86_400, description="The length of a bin of `messages`.")
    quantile: float = Field(
        0.95,
        ge=0.5,
        lt=1,
        description="A return net of the market is extreme when its size is above this quantile "
        "of its coin's.",
    )
    trawl: Literal["auto", "exp", "double_exp", "sup_ig", "long_memory"] = Field(
        "auto", description="The trawl function. `auto` fits all four and takes the lowest BIC."
    )
    marginal: Literal["negbin", "poisson"] = Field("negbin", description="The law of each count.")
    dependence: Literal["independent", "common", "common_plus_own"] = Field(
        "common_plus_own", description="Which factors drive the series."
    )
    method: Literal["moments", "pairwise"] = Field(
        "moments", description="Moments, or the pairwise likelihood."
    )
    lags: int = Field(
        10,
        ge=3,
        le=500,
        description="The lags that the fit uses, from 1 to this. It is also the longer forecast "
        "horizon.",
    )
    draws: int = Field(
        99, ge=39, le=MOST_DRAWS, description="Bootstrap replicates for the intervals."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.counts and self.messages:
            raise ValueError("Set trawl.counts or trawl.messages, not both")
        return self

"""The stage's settings."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from lagnet.analyses.settings import Distinct, Section


class ConnectednessSettings(Section):
    """Diebold and Yilmaz's connectedness of the leading coins."""

    key = "connectedness"
    coins: Annotated[list[str], Distinct] = Field(
        [],
        max_length=200,
        description="The coins by name. Empty takes the `leading` largest of those with complete "
        "data.",
    )
    leading: int = Field(10, ge=2, le=200, description="How many coins to take by capitalisation.")
    series: Literal["returns", "volatilities"] = Field(
        "returns", description="What is analysed: each bar's returns, or daily log volatilities."
    )
    model: Literal["var", "lasso", "tvp"] = Field(
        "var",
        description="`lasso` suits more coins than a window can hold. `tvp` puts a time-varying "
        "VAR in place of the windows.",
    )
    lags: int = Field(1, ge=1, le=48, description="The VAR's lag order.")
    horizon: int = Field(
        10, ge=1, le=1000, description="The steps over which responses are summed."
    )
    window: int | None = Field(
        None,
        ge=10,
        description="A window's length in time steps. Null takes a twelfth of the sample, kept "
        "between 200 and 720, and at most half of it.",
    )
    windows: int = Field(
        250, ge=2, le=100_000, description="The most windows. They are evenly spaced."
    )
    bands: Annotated[list[Annotated[float, Field(ge=2, le=500)]], Distinct] = Field(
        [6, 24],
        max_length=7,
        description="The periods, in time steps, between frequency bands. Empty gives no bands.",
    )
    quantiles: Annotated[list[Annotated[float, Field(gt=0, lt=1)]], Distinct] = Field(
        [0.05, 0.25, 0.5, 0.75, 0.95],
        max_length=19,
        description="The rows of the heat map of quantile VARs. Empty gives no map.",
    )
    quantile_windows: int = Field(24, ge=2, le=100_000, description="The most windows in that map.")
    replicates: int | None = Field(
        None,
        ge=39,
        le=10_000,
        description="Stating this gives every window its 95% null bands and intervals. Null gives "
        "them to the whole sample and to at most 6 windows, from at most 199 replicates.",
    )

    @model_validator(mode="after")
    def _not_one_coin(self) -> Self:
        if len(self.coins) == 1:
            raise ValueError("connectedness.coins needs at least two coins")
        return self

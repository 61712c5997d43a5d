"""The stage's settings."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from lagnet.analyses.settings import Distinct, Section

Entries = dict[str, dict[str, float | Literal["free"]]]


class SvarSettings(Section):
    """The structural VAR of the leading coins.

    With no restrictions given, it is Cholesky's model in the coins' order.
    """

    key = "svar"
    coins: Annotated[list[str], Distinct] = Field(
        [],
        max_length=12,
        description="The coins by name, in their assumed causal order. Empty takes the `leading` "
        "largest.",
    )
    leading: int = Field(
        4,
        ge=2,
        le=12,
        description="How many coins to take by capitalisation. Those of unknown size follow, by "
        "their correlation with the mean return.",
    )
    lags: int = Field(2, ge=1, le=48, description="The VAR's lag order.")
    A: Entries = Field(
        {},
        description="Entries of A by row and column, each a number or `free`, as in `{ETH: {BTC: "
        "free}}`. The rest are the identity's.",
    )
    B: Entries = Field(
        {},
        description="Entries of B, in the same form. The rest are free on the diagonal and zero "
        "off it.",
    )
    long_run: bool = Field(
        False,
        description="In place of A and B, let no shock have a lasting effect on the price of an "
        "earlier coin (Blanchard and Quah).",
    )
    errors: Literal["auto", "classical", "robust"] = Field(
        "auto",
        description="Standard errors and the test of the restrictions. `classical` is the normal "
        "theory of R's `vars`; `auto` takes it only for a long sample with neither "
        "heavy tails nor changing volatility.",
    )
    iterations: int = Field(
        200, ge=1, le=100_000, description="The most steps of the likelihood's maximisation."
    )
    steps: int = Field(
        6,
        ge=2,
        le=200,
        description="The horizon of responses and variance decompositions, in bars.",
    )
    draws: int = Field(499, ge=50, le=20_000, description="Bootstrap draws behind the 90% bands.")
    block: int | None = Field(
        None,
        ge=1,
        le=10_000_000,
        description="The bootstrap's block length in bars. Null takes n to the power 2/3, and at "
        "most n/8, for n observations.",
    )
    market_coins: int = Field(
        300,
        ge=2,
        le=5000,
        description="The most coins, largest first, whose connectedness is compared with their "
        "out-degrees. Each needs five rows.",
    )

    @model_validator(mode="after")
    def _not_one_coin(self) -> Self:
        if len(self.coins) == 1:
            raise ValueError("svar.coins needs at least two coins")
        return self

"""The stage's settings."""

from typing import Annotated, Literal

from pydantic import Field

from lagnet.analyses.settings import Distinct, File, Section

Weighting = Literal["equal", "capitalisation", "competition"]


class ResidualSettings(Section):
    """Returns net of the market.

    The first two are for the study's own panel, and the next seven for minute bars.
    """

    key = "residuals"
    panel_weights: Weighting | File = Field(
        "equal",
        union_mode="left_to_right",
        description="The market's weights in the panel, which are `equal`, `capitalisation`, "
        "`competition` (G-Research's) or a file of symbols and weights.",
    )
    panel_window: int | None = Field(
        None,
        ge=2,
        le=20_000_000,
        description="Steps of the panel behind each beta. By default 720, or a fifth of the panel"
        " if that is less.",
    )
    bars: Literal["auto", "none"] | File = Field(
        "auto",
        union_mode="left_to_right",
        description="Minute bars, such as G-Research's train.csv, or `none`. `auto` simulates "
        "some in a simulated study, takes six weeks of 2021 of 13 coins in a Binance "
        "study that includes them, and takes `prices` if that is G-Research's file.",
    )
    assets: Annotated[list[str], Distinct] = Field(
        [], description="The assets of the bars that make up the market. By default all."
    )
    pair: Annotated[list[str], Distinct] = Field(
        [],
        max_length=2,
        description="Two assets to study as a market of their own. By default BTC and ETH, or "
        "else the two heaviest.",
    )
    weights: Literal["auto"] | Weighting | File = Field(
        "auto",
        union_mode="left_to_right",
        description="The market's weights in the bars, as for `panel_weights`. `auto` takes "
        "asset_details.csv if it lies beside the bars, the competition's weights for "
        "the downloaded bars, and else equal weights.",
    )
    horizon: int = Field(
        16,
        ge=2,
        le=100_000,
        description="A forward return runs from step t + 1 to step t + horizon.",
    )
    window: int = Field(
        3750, ge=2, le=20_000_000, description="Steps of the bars behind each beta."
    )
    lags: int = Field(
        3,
        ge=1,
        le=24,
        description="Earlier targets, a horizon apart, that the forecasts from bars use.",
    )
    replicates: int = Field(
        999, ge=39, le=100_000, description="Bootstrap draws behind each forecast score's interval."
    )

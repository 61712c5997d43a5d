"""The stage's settings."""

from typing import Annotated

from pydantic import Field

from lagnet.analyses.settings import Distinct, File, Section, Time


class LeaderSettings(Section):
    """Who leads whom: the market's delay, horizons, replication and the forecast."""

    key = "leaders"
    bars: Annotated[
        list[Annotated[str, Field(pattern=r"^[1-9]\d{0,3}([smhdw]|mo)$")]], Distinct
    ] = Field(
        [],
        max_length=20,
        description="The bar lengths to compare, such as `[5m, 15m, 1h]`. By default the study's "
        "own and the next four usual ones, as far as the sample is long enough.",
    )
    split: Time | None = Field(
        None,
        description="A day or time in UTC. The networks before it and from it on are compared, as "
        "the sample's halves always are.",
    )
    volumes: File | None = Field(
        None,
        description="A table of volumes by time and coin, in units of the coin, in place of those "
        "that came with the prices. With `returns`, it must hold traded values.",
    )
    horizon: int = Field(
        12, ge=1, le=200, description="Bars over which the late coins' catching up is followed."
    )
    level: float = Field(
        0.05, gt=0, lt=1, description="The false discovery rate of delays, edges and changes."
    )
    replicates: int = Field(
        10,
        ge=2,
        le=1000,
        description="Null markets, each with and without noise in its prices, behind the share of "
        "the transfer entropy network that bounce accounts for.",
    )

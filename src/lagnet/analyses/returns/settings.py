"""The stage's settings."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from lagnet.analyses.settings import Day, Distinct, Section, Time
from lagnet.errors import MOST_SIMULATED, check_count


class ScreenSettings(Section):
    """Which coins, times and returns enter the study."""

    key = "screen"
    start: Time | None = Field(None, description="The first day or time to use, in UTC.")
    end: Time | None = Field(None, description="The last day or time to use, which is included.")
    resample: str | None = Field(
        None,
        pattern=r"^([1-9]\d{0,3}[smhd]|1w|(1|3|12)mo)$",
        description="Longer bars to make from the last price in each, such as 5m, 4h, 1d, 1w, "
        "1mo, 3mo or 12mo. Ticks need it.",
    )
    min_coverage: float | None = Field(
        None,
        ge=0,
        le=1,
        description="The share of bars for which a coin must have a return. By default no "
        "coin is left out for its gaps, except from the analyses that need complete rows.",
    )
    exclude: list[str] = Field([], description="Coins to leave out.")
    keep: list[str] = Field(
        [],
        description="Coins to keep in every analysis, even if they are pegged, leveraged, gappy or "
        "copies of another.",
    )
    keep_copies: bool | None = Field(
        None,
        description="Whether series that copy another stay, such as wrapped tokens. By default "
        "they do only if the panel mostly consists of such pairs, as in a study of "
        "venues or of spot against futures.",
    )
    drop_faults: bool = Field(
        True,
        description="Whether frozen stretches, and large moves with evidence against them, become"
        " gaps.",
    )
    drop_moves: dict[str, list[Annotated[str, BeforeValidator(str)]]] = Field(
        {},
        description="By series, the times of moves to remove, such as `{ABC: [2021-03-01]}` for a"
        " split. A time is that of the data's own bar, before any resampling.",
    )
    handovers: dict[str, list[Time]] = Field(
        {},
        description="By ticker, the times from which it belongs to another coin, such as `{LUNA: "
        "[2022-05-31]}`. An empty list keeps it one series. For other tickers such times are "
        "found from the prices.",
    )
    percent: bool | None = Field(
        None,
        description="Whether `returns` are in per cent, and so are divided by 100. By default "
        "they are fractions, and are refused if they look like per cent.",
    )
    check_kind: bool = Field(
        True,
        description="Whether prices given as returns, and returns given as prices, are refused.",
    )


class CapitalisationSettings(Section):
    """Which capitalisations are used. Your own file is the top-level `capitalisation`."""

    key = "market_cap"
    date: Day | None = Field(
        None,
        description="The date to use. By default the last at or before the sample's start, else "
        "the earliest.",
    )
    download: bool | None = Field(
        None,
        description="Whether to take capitalisations from Coin Metrics. By default only for "
        "Binance's prices.",
    )
    dates: Annotated[list[Day], Distinct] = Field(
        [], description="The dates to download. By default the sample's first day."
    )
    aliases: dict[str, str] = Field(
        {},
        description="By ticker, Coin Metrics' id for the coin, where several of its coins share "
        "the ticker or its id is another.",
    )


class SimulationSettings(Section):
    """The market of a study whose source is `simulated`."""

    key = "simulation"
    coins: int = Field(261, ge=2, le=5000, description="How many coins.")
    hours: int = Field(8760, ge=20, le=1_000_000, description="How many hourly prices.")
    delay: float = Field(
        0.0,
        ge=0,
        lt=1,
        description="The share of the market's move that the smallest coin has still to take up "
        "after each hour. The larger half of the coins have no delay.",
    )
    bounce: float = Field(
        0.0,
        ge=0,
        lt=1,
        description="The noise in the smallest coin's price, in standard deviations of its return. "
        "Larger coins have less.",
    )
    late_listings: float = Field(0.0, ge=0, lt=1, description="The share of coins that start late.")
    delistings: float = Field(0.0, ge=0, lt=1, description="The share of coins that end early.")

    @model_validator(mode="after")
    def _within_memory(self) -> Self:
        check_count(
            "simulation.coins times simulation.hours", self.coins * self.hours, most=MOST_SIMULATED
        )
        return self


class BinanceSettings(Section):
    """The prices of a study whose source is `binance`."""

    key = "binance"
    symbols: list[str] = Field(
        [],
        description="The coins, such as BTC. With none, every pair of the quote currency is taken.",
    )
    quote: str = Field(
        "USDT", pattern=r"^[A-Z0-9]+$", description="The currency that prices are quoted in."
    )
    interval: Literal[
        "1s",
        "1m",
        "3m",
        "5m",
        "15m",
        "30m",
        "1h",
        "2h",
        "4h",
        "6h",
        "8h",
        "12h",
        "1d",
        "3d",
        "1w",
        "1mo",
    ] = Field("1h", description="The length of a bar.")
    start: Day = Field("2021-01-01", description="The first day, in UTC.")
    end: Day = Field("2021-12-31", description="The last day, which is included.")
    until: dict[str, Time] = Field(
        {},
        description="By symbol, the last bar to use, such as the one before a ticker passed to "
        "another coin.",
    )


class DownloadSettings(Section):
    """How raw data is fetched when the `data` folder lacks it. A change here reruns nothing."""

    key = "download"
    binance_url: str = Field(
        "https://data.binance.vision", description="The base address of Binance's public archive."
    )
    listing_url: str = Field(
        "https://s3-ap-northeast-1.amazonaws.com/data.binance.vision",
        description="The address that lists the archive's pairs.",
    )
    coinmetrics_url: str = Field(
        "https://community-api.coinmetrics.io/v4",
        description="The base address of Coin Metrics' community API.",
    )
    github_url: str = Field(
        "https://raw.githubusercontent.com",
        description="The base address of GitHub's raw files, for the authors' networks.",
    )
    workers: int = Field(8, ge=1, le=64, description="Requests under way at once.")
    attempts: int = Field(
        6,
        ge=1,
        le=20,
        description="Tries of each request, with pauses that double.",
    )

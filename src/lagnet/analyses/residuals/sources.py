"""Which minute bars and weights a study's residual targets use. It follows from the settings."""

from dataclasses import dataclass
from pathlib import Path

from lagnet.analyses.residuals.settings import ResidualSettings
from lagnet.analyses.returns.settings import BinanceSettings
from lagnet.analyses.settings import General

# Thirteen of the G-Research competition's assets, for six weeks of 2021.
SYMBOLS = "ADA BCH BNB BTC DOGE EOS ETC ETH IOTA LTC MKR TRX XMR".split()  # noqa: SIM905
START, END, READY = "2021-04-02", "2021-05-13", "minute2021/train.csv.gz"


@dataclass(frozen=True)
class BarSource:
    bars: str | Path  # "none", "simulated", "binance" or the user's file
    weights: str | Path
    details: Path | None  # G-Research's file of names and weights, if the bars come with one

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.bars, self.details, self.weights) if isinstance(path, Path)]


def bar_source(settings: ResidualSettings, general: General, binance: BinanceSettings) -> BarSource:
    bars = _usual_bars(general, binance) if settings.bars == "auto" else settings.bars
    details = details_beside(general.data / READY if bars == "binance" else bars)
    usual_weights = details or ("competition" if bars == "binance" else "equal")
    return BarSource(
        bars, usual_weights if settings.weights == "auto" else settings.weights, details
    )


def details_beside(bars: str | Path | None) -> Path | None:
    if not isinstance(bars, Path):
        return None
    details = (bars if bars.is_dir() else bars.parent) / "asset_details.csv"
    return details if details.is_file() else None


def _usual_bars(general: General, binance: BinanceSettings) -> str | Path:
    if general.origin == "files":
        own = general.prices
        return (
            own if own and (own.is_dir() or "train" in own.name) and details_beside(own) else "none"
        )
    if general.origin == "binance":
        has_coins = {symbol.upper() for symbol in binance.symbols or SYMBOLS} >= set(SYMBOLS)
        return "binance" if has_coins and binance.start <= START and binance.end >= END else "none"
    return "simulated"

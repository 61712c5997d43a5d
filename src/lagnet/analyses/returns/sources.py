"""Which files of the data folder can take the place of a study's downloads."""

from pathlib import Path

from lagnet.analyses.returns.settings import BinanceSettings


def ready_folder(
    data: Path, asked: BinanceSettings, shipped: dict[str, BinanceSettings]
) -> Path | None:
    """The folder of the shipped study that holds all the prices that are asked for."""
    symbols = {symbol.upper() for symbol in asked.symbols}
    for name, held in shipped.items():
        same_bars = (asked.quote, asked.interval) == (held.quote, held.interval)
        within = held.start <= asked.start and asked.end <= held.end
        if same_bars and within and symbols and symbols <= set(held.symbols):
            return data / name
    return None


def ready_file(folder: Path | None, *names: str) -> Path | None:
    """The first of some files that the folder has, or else where the first one would be."""
    paths = [folder / name for name in names] if folder else []
    return next(filter(Path.exists, paths), paths[0]) if paths else None

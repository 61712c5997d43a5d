"""Features, residual targets and forecasts from minute bars: for all assets, and for two alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lagnet.analyses.residuals import sources
from lagnet.analyses.residuals.settings import ResidualSettings
from lagnet.analyses.returns.settings import DownloadSettings
from lagnet.errors import InputError, listing
from lagnet.io.download.binance import download_bars
from lagnet.io.download.client import otherwise
from lagnet.io.tickers import base
from lagnet.market.features import Dataset, features_and_targets
from lagnet.market.read import read_bars
from lagnet.market.weights import choose_weights
from lagnet.panel.grid import step_name
from lagnet.var.forecast import walk_forward
from lagnet.var.skill import skill

MOST_ASSETS, MOST_ROWS = 14, 20_000  # in a picture
NEGLIGIBLE = 1e-6  # an eigenvalue of the targets' correlations below this adds nothing to the rank


@dataclass(frozen=True)
class Targets:
    """One market's targets. The tables hold evenly spaced rows of its first assets, to draw."""

    returns: pd.DataFrame
    targets: pd.DataFrame
    betas: pd.DataFrame
    correlations: pd.DataFrame  # of the features and targets
    eigenvalues: np.ndarray  # of all the targets' correlations
    return_correlation: float  # of the first two assets
    target_correlation: float
    scores: pd.DataFrame  # of the forecasts, as `skill` gives them

    @property
    def rank(self) -> int:
        return int((self.eigenvalues > NEGLIGIBLE).sum())


@dataclass(frozen=True)
class MinuteTargets:
    settings: ResidualSettings
    assets: list[str]  # the pair first, then by weight
    weighting: str
    bars: int
    step: str
    simulated: bool
    pair: Targets
    all: Targets


def minute_targets(
    bars: dict[str, pd.DataFrame],
    weighting: str | Path,
    capitalisation: pd.Series,
    settings: ResidualSettings,
    seed: int = 0,
    simulated: bool = False,
) -> tuple[MinuteTargets, pd.DataFrame]:
    """The result, and a table of every feature and target with columns such as `beta_BTC`."""
    close = bars["close"].dropna(how="all").dropna(how="all", axis=1)
    assets = choose_assets(close.columns, settings.assets, "residuals.assets")
    weights, phrase = choose_weights(str(weighting), assets, capitalisation)
    pair = choose_pair(weights, settings.pair)
    everyone = [*pair, *weights.drop(pair).sort_values(ascending=False, kind="stable").index]
    markets = []
    for chosen in pair, everyone:
        with settings.optional("horizon", "window"):
            data = features_and_targets(
                bars | {"close": close[chosen]}, weights, settings.horizon, settings.window
            )
        with settings.optional("horizon", "window", "lags"):
            markets.append(_targets(data, weights, settings, seed))
    table = _with_targets(data.features, data.targets)
    about = everyone, phrase, len(close), step_name(close.index), simulated
    result = MinuteTargets(settings, *about, pair=markets[0], all=markets[1])
    return result, table.set_axis(table.columns.map("_".join), axis=1)


def binance_minutes(
    data: Path, download: DownloadSettings
) -> tuple[dict[str, pd.DataFrame], list[Path]]:
    """The bars and their files. No trade counts are taken, since the ready file has none."""
    if (ready := data / sources.READY).exists():
        return read_bars(ready), [ready]
    with otherwise(
        f"Run again to resume, or put minute bars in G-Research's layout at {ready.absolute()}. "
        "To go without them, set residuals.bars to none."
    ):
        request = sources.SYMBOLS, sources.START, sources.END, "1m", dict(download)
        fetched = download_bars(data, *request, fields=["close", "high", "low", "volume"])
    return fetched.bars, fetched.files


def _with_targets(features: pd.DataFrame, targets: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([features, pd.concat({"target": targets}, axis=1)], axis=1)


def _targets(data: Dataset, weights: pd.Series, settings: ResidualSettings, seed: int) -> Targets:
    complete = data.targets.dropna()
    if len(complete) <= complete.shape[1] or not complete.std().all():
        raise InputError(
            f"The assets have varying targets together at too few times ({len(complete)}). "
            f"The fewest are those of {data.targets.count().idxmin()}."
        )
    shown, length = data.targets.columns[:MOST_ASSETS], len(data.targets)
    rows = np.linspace(0, length - 1, min(length, MOST_ROWS)).astype(int)
    features, targets = data.features.iloc[rows], data.targets.iloc[rows][shown]
    kinds, assets = (features.columns.get_level_values(level) for level in (0, 1))
    features = features.loc[:, assets.isin(shown) | (kinds == "calendar")]
    together = np.corrcoef(complete, rowvar=False)
    forecasts = walk_forward(data.targets, weights, settings.horizon, settings.lags, data.features)
    return Targets(
        data.returns.iloc[rows][shown],
        targets,
        features["beta"],
        _with_targets(features, targets).corr(),
        np.linalg.eigvalsh(together)[::-1],
        data.returns.iloc[:, 0].corr(data.returns.iloc[:, 1]),
        together[0, 1],
        skill(data.targets, forecasts, weights, settings.horizon, settings.replicates, seed),
    )


def choose_assets(present: pd.Index, wanted: Sequence[str], setting: str) -> pd.Index:
    """The assets that a setting names, or all if it names none."""
    spelt = {base(name): name for name in present}
    wanted = [name if name in present else spelt.get(base(name), name) for name in wanted]
    unknown = [name for name in wanted if name not in present]
    if unknown:
        raise InputError(
            f"{setting} names {listing(unknown)}, but the assets are {listing(present, 20)}."
        )
    chosen = pd.Index(wanted).unique() if wanted else present
    if len(chosen) < 2:
        raise InputError(f"{setting}: a market needs two assets, and there is only {chosen[0]}.")
    return chosen


def choose_pair(weights: pd.Series, wanted: Sequence[str]) -> list[str]:
    """The two assets that are wanted, or else BTC and ETH, or else the heaviest."""
    known = {"BTC", "ETH"} <= set(weights.index.map(base))
    usual = ["BTC", "ETH"] if known else weights.nlargest(2).index
    return list(choose_assets(weights.index, wanted or list(usual), "residuals.pair"))

"""Minute bars for the residual targets: simulating them, choosing assets, and what to show."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.tickers import base
from lagnet.market.features import Dataset
from lagnet.market.simulate import market_noise
from lagnet.panel.recursions import propagate

MOST_ASSETS, MOST_ROWS = 14, 20_000  # in a picture
NEGLIGIBLE = 1e-6  # an eigenvalue of the targets' correlations below this adds nothing to the rank


def simulate_bars(
    assets: Sequence[str], minutes: int = 20_160, mispricing: float = 1.0, seed: int = 0
) -> dict[str, pd.DataFrame]:
    """Minute bars of assets that share a market factor, as `read_bars` gives them.

    Each price is a random walk plus an error that fades by 5% a minute, which makes later returns
    partly predictable. `mispricing` is the size of its shocks beside the walk's; 0 is pure noise.
    """
    rng, shape = np.random.default_rng([seed, 1]), (minutes, len(assets))
    moves = 1e-3 * market_noise(rng, *shape)
    error = 1e-3 * mispricing * rng.standard_normal(shape)
    propagate(error, np.full((1, len(assets)), 0.95))
    close = np.exp(rng.normal(3, 2, len(assets)) + moves.cumsum(axis=0) + error)
    high, low = np.exp((np.abs(moves) + 2e-4) * rng.exponential(1, (2, *shape)))
    count = 1.0 + rng.poisson(3e4 * np.log(high * low))
    fields = {"close": close, "high": close * high, "low": close / low, "count": count}
    fields["volume"] = count * rng.lognormal(5, 0.5, shape) / close
    times = pd.date_range("2021-04-02", periods=minutes, freq="min", tz="UTC", name="time")
    return {name: pd.DataFrame(values, times, list(assets)) for name, values in fields.items()}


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


def describe(data: Dataset) -> dict:
    """The targets' eigenvalues and rank, and evenly spaced rows of the first assets to draw."""
    shown, length = data.targets.columns[:MOST_ASSETS], len(data.targets)
    rows = np.linspace(0, length - 1, min(length, MOST_ROWS)).astype(int)
    features, targets = data.features.iloc[rows], data.targets.iloc[rows][shown]
    kinds, assets = (features.columns.get_level_values(level) for level in (0, 1))
    features = features.loc[:, assets.isin(shown) | (kinds == "calendar")]
    table = pd.concat([features, pd.concat({"target": targets}, axis=1)], axis=1)
    complete = data.targets.dropna()
    if len(complete) <= complete.shape[1] or not complete.std().all():
        raise InputError(
            f"The assets have varying targets together at too few times ({len(complete)}). "
            f"The fewest are those of {data.targets.count().idxmin()}."
        )
    together = np.corrcoef(complete, rowvar=False)
    eigenvalues = np.linalg.eigvalsh(together)[::-1]
    return {
        "columns": table.columns.tolist(),
        "correlations": table.corr().to_numpy(),
        "returns": data.returns.iloc[rows][shown],
        "targets": targets,
        "betas": features["beta"],
        "eigenvalues": eigenvalues,
        "rank": (eigenvalues > NEGLIGIBLE).sum(),
        "target_correlation": together[0, 1],
        "return_correlation": data.returns.iloc[:, 0].corr(data.returns.iloc[:, 1]),
    }

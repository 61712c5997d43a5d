"""Simulated minute bars, for the residual targets."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lagnet.errors import MOST_SIMULATED, check_count
from lagnet.market.simulate import market_noise
from lagnet.panel.recursions import propagate


def simulate_bars(
    assets: Sequence[str], minutes: int = 20_160, mispricing: float = 1.0, seed: int = 0
) -> dict[str, pd.DataFrame]:
    """Minute bars of assets that share a market factor, as `read_bars` gives them.

    Each price is a random walk plus an error that fades by 5% a minute, which makes later returns
    partly predictable.

    Parameters
    ----------
    assets : sequence of str
        Their names.
    minutes : int
        The number of bars.
    mispricing : float
        The size of the error's shocks beside the walk's. At 0, returns are pure noise.
    seed : int
        The seed of the simulation.

    Returns
    -------
    dict of DataFrame
        "close", "high", "low", "count" and "volume", each by time and asset.

    Examples
    --------
    >>> from lagnet.market.minute import simulate_bars
    >>> simulate_bars(["BTC", "ETH"], minutes=60)["close"].shape
    (60, 2)
    """
    check_count("minutes", minutes, least=2, most=MOST_SIMULATED // (5 * max(1, len(assets))))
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

"""Simulated minute bars, for the residual targets."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lagnet.market.simulate import market_noise
from lagnet.panel.recursions import propagate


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

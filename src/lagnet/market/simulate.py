"""Simulated markets with a known lead-lag network."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.errors import MOST_SIMULATED, check_count
from lagnet.panel.recursions import propagate

OWN_LAG = -0.05
MOST_COINS = 5000


@dataclass(frozen=True)
class SimulatedMarket:
    prices: pd.DataFrame
    capitalisation: pd.Series
    effects: pd.DataFrame  # the planted standardised lag-1 effects, row = source


def garch_shocks(
    rng: np.random.Generator, steps: int, series: int, alpha: float = 0.08, beta: float = 0.9
) -> np.ndarray:
    """Independent GARCH(1, 1) series of unit variance, time x series."""
    shocks = rng.standard_normal((steps, series))
    variance = np.ones(series)
    for row in shocks:
        row *= np.sqrt(variance)
        variance = 1 - alpha - beta + alpha * row**2 + beta * variance
    return shocks


def market_noise(rng: np.random.Generator, steps: int, coins: int) -> np.ndarray:
    """Unit-variance returns with no lagged effect on the mean, time x coin.

    They have Student-t tails, a market factor, and log volatility that is part shared, part own.
    """
    memory = 0.98
    level = rng.standard_normal((steps, coins + 1))
    level[1:] *= np.sqrt(1 - memory**2)
    propagate(level, np.full((1, coins + 1), memory))
    shared, own = np.exp(0.45 * level[:, :1]), np.exp(0.3 * level[:, 1:])
    market = rng.standard_t(6, (steps, 1)) * rng.uniform(0.6, 1.2, coins)
    noise = shared * (market + own * rng.standard_t(5, (steps, coins)))
    return noise / noise.std(axis=0)


def planted_effects(
    rng: np.random.Generator,
    coins: int,
    density: float = 0.03,
    sizes: tuple[float, float] = (0.02, 0.06),
    positive: bool = False,
) -> np.ndarray:
    """A sparse matrix of standardised lag-1 effects with Pareto out-degrees, row = source."""
    reach = 1 + rng.pareto(1.5, coins)
    edges = rng.random((coins, coins)) < density * reach[:, None] / reach.mean()
    signs = 1 if positive else rng.choice([-1, 1], edges.shape)
    effects = edges * signs * rng.uniform(*sizes, edges.shape)
    np.fill_diagonal(effects, OWN_LAG)
    return effects


def simulate_market(coins: int = 261, hours: int = 8760, seed: int = 0) -> SimulatedMarket:
    """Hourly prices with an outage, Pareto capitalisations and a planted network with hubs.

    Coins are named in order of capitalisation, and larger coins tend to have more targets.
    """
    check_count("coins", coins, most=MOST_COINS)
    check_count("hours", hours, least=2, most=MOST_SIMULATED // coins)
    rng = np.random.default_rng(seed)
    effects = planted_effects(rng, coins, max(0.03, 1.5 / coins), sizes=(0.03, 0.12))
    degree_rank = np.count_nonzero(effects, axis=1).argsort(kind="stable").argsort()
    order = np.argsort(-degree_rank / coins + rng.normal(0, 0.8, coins))
    effects = effects[np.ix_(order, order)]
    returns = propagate(market_noise(rng, hours, coins), effects[None])
    returns *= np.linspace(0.008, 0.018, coins) * rng.uniform(0.85, 1.15, coins)
    prices = np.exp(rng.normal(1, 2, coins) + returns.cumsum(axis=0))
    prices[hours // 3 : hours // 3 + 4] = np.nan
    names = pd.Index([f"SIM{k:0{len(str(coins))}}" for k in range(1, coins + 1)])
    times = pd.date_range("2021-01-01", periods=hours, freq="h", tz="UTC", name="time")
    return SimulatedMarket(
        prices=pd.DataFrame(prices, times, names),
        capitalisation=pd.Series(np.sort(2e7 * (1 + rng.pareto(0.65, coins)))[::-1], names),
        effects=pd.DataFrame(effects, names, names),
    )

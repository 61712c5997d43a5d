"""Simulated markets with a known lead-lag network."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from lagnet.errors import MOST_SIMULATED, InputError, check_count
from lagnet.panel.recursions import propagate

OWN_LAG = -0.05
MOST_COINS = 5000


@dataclass(frozen=True)
class SimulatedMarket:
    prices: pd.DataFrame
    capitalisation: pd.Series
    effects: pd.DataFrame  # the planted standardised lag-1 effects, row = source
    frictions: pd.DataFrame  # by coin: the planted `slowness` and `bounce`, and the true `delay`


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


def simulate_market(
    coins: int = 261,
    hours: int = 8760,
    seed: int = 0,
    *,
    delay: float = 0.0,
    bounce: float = 0.0,
    late_listings: float = 0.0,
    delistings: float = 0.0,
) -> SimulatedMarket:
    """Hourly prices with an outage, Pareto capitalisations and a planted network with hubs.

    Coins are named in order of capitalisation, and larger coins tend to have more targets. The
    options change neither the network nor the shocks of a seed.

    Parameters
    ----------
    coins, hours, seed
        The market's size, and its seed.
    delay
        The share of the market's move that the smallest coin has still to take up after each hour.
        It falls with size, to zero for the larger half of the coins.
    bounce
        The noise in the smallest coin's log price, in standard deviations of its return. It falls
        with size, to zero for the largest coin.
    late_listings, delistings
        The shares of the coins that start late and that end early, within the middle four fifths
        of the period. The two largest coins do neither.

    Returns
    -------
    SimulatedMarket
        The prices and capitalisations, and the truth behind them.

    Examples
    --------
    >>> market = simulate_market(10, 200, late_listings=0.2)
    >>> int(market.prices.iloc[0].isna().sum())
    2
    """
    check_count("coins", coins, most=MOST_COINS)
    check_count("hours", hours, least=2, most=MOST_SIMULATED // coins)
    listings = {"late_listings": late_listings, "delistings": delistings}
    for name, value in {"delay": delay, "bounce": bounce, **listings}.items():
        if not (isinstance(value, Real) and 0 <= value < 1):
            raise InputError(f"{name} must be at least 0 and below 1, not {value!r}.")
    rng = np.random.default_rng(seed)
    effects = planted_effects(rng, coins, max(0.03, 1.5 / coins), sizes=(0.03, 0.12))
    degree_rank = np.count_nonzero(effects, axis=1).argsort(kind="stable").argsort()
    order = np.argsort(-degree_rank / coins + rng.normal(0, 0.8, coins))
    effects = effects[np.ix_(order, order)]
    shocks, smallness = market_noise(rng, hours, coins), np.linspace(0, 1, coins)
    slowness = delay * np.maximum(2 * smallness - 1, 0)
    due = _slow_down(shocks, slowness) if delay else np.zeros((hours, 1))
    returns = propagate(shocks, effects[None])
    scale = np.linspace(0.008, 0.018, coins) * rng.uniform(0.85, 1.15, coins)
    delays = _true_delays(returns, due, effects, scale)
    returns *= scale
    prices = rng.normal(1, 2, coins) + returns.cumsum(axis=0)
    if bounce:
        noise = np.random.default_rng([seed, 1]).standard_normal(prices.shape)
        prices += noise * bounce * smallness * scale
    np.exp(prices, out=prices)
    prices[hours // 3 : hours // 3 + 4] = np.nan
    _cut_histories(prices, late_listings, delistings, np.random.default_rng([seed, 2]))
    names = pd.Index([f"SIM{k:0{len(str(coins))}}" for k in range(1, coins + 1)])
    times = pd.date_range("2021-01-01", periods=hours, freq="h", tz="UTC", name="time")
    return SimulatedMarket(
        prices=pd.DataFrame(prices, times, names),
        capitalisation=pd.Series(np.sort(2e7 * (1 + rng.pareto(0.65, coins)))[::-1], names),
        effects=pd.DataFrame(effects, names, names),
        frictions=pd.DataFrame(
            {"slowness": slowness, "bounce": bounce * smallness, "delay": delays}, names
        ),
    )


def _slow_down(shocks: np.ndarray, slowness: np.ndarray) -> np.ndarray:
    """Spread each coin's part of the market's move over later steps, in place.

    It returns the part of each step's shock that is left from earlier steps.
    """
    market = shocks.mean(axis=1)
    moves = np.outer(market, market @ shocks / (market @ market))
    taken = propagate(moves * (1 - slowness), slowness[None])
    shocks += taken - moves
    return taken - moves * (1 - slowness)


def _true_delays(
    returns: np.ndarray, due: np.ndarray, effects: np.ndarray, scale: np.ndarray
) -> np.ndarray:
    """How the predictable part of each return goes with the market's past, beyond the market's own.

    Planted edges count too, since each source moves with the market.
    """
    market = returns @ scale / len(scale)
    betas = scale * (market @ returns) / (market @ market)
    past = market[:-1]
    slopes = scale * (past @ returns[:-1] @ effects + past @ due[1:]) / (past @ past)
    return slopes - betas * slopes.mean()


def _cut_histories(
    prices: np.ndarray, late_listings: float, delistings: float, rng: np.random.Generator
) -> None:
    hours, coins = prices.shape
    late, ended = round(late_listings * coins), round(delistings * coins)
    for k, coin in enumerate(rng.permutation(np.arange(2, coins))[: late + ended]):
        time = int(hours * rng.uniform(0.1, 0.9))
        prices[slice(time) if k < late else slice(time, None), coin] = np.nan

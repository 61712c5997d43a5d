"""Markets whose prices are noisy or late, made without the package's own code for either."""

import numpy as np
import pandas as pd

from lagnet.market.simulate import market_noise


def unpredictable(seed, hours=4000, coins=20):
    times = pd.date_range("2021-01-01", periods=hours, freq="h", tz="UTC")
    noise = 0.01 * market_noise(np.random.default_rng(seed), hours, coins)
    return pd.DataFrame(noise, times, [f"C{k}" for k in range(coins)])


def flipped(returns, seed):
    """Real returns with one random sign a row, which leaves nothing to predict."""
    return returns.mul(np.random.default_rng([seed, 7, 7]).choice([-1, 1], len(returns)), axis=0)


def noisy(returns, seed, most=0.4):
    """With independent noise in the log prices, from none to `most` standard deviations."""
    noise = np.random.default_rng([seed, 9, 9]).standard_normal(
        (len(returns) + 1, returns.shape[1])
    )
    size = np.linspace(0, most, returns.shape[1]) * returns.std().to_numpy()
    return returns + size * np.diff(noise, axis=0)


def late(returns, coins, shares):
    """`coins` take up these shares of the market's move one, two, ... bars late."""
    market, returns = returns.drop(columns=coins).mean(axis=1), returns.copy()
    for lag, share in enumerate(shares, 1):
        for coin in coins:
            returns[coin] += share * (market.shift(lag, fill_value=0) - market)
    return returns


def ragged(returns, seed):
    """A third of the coins start late or end early."""
    returns, rng = returns.copy(), np.random.default_rng([seed, 8, 8])
    for k in range(2, returns.shape[1], 3):
        time = int(rng.uniform(0.2, 0.8) * len(returns))
        returns.iloc[slice(time) if k % 2 else slice(time, None), k] = np.nan
    return returns

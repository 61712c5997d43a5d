# %% [markdown]
# # From a price file to edges, delays and connectedness
#
# This tutorial asks three questions of a file of prices. Which series help to predict which? Which
# take up the market's moves late? How much of each one's uncertainty comes from the others?
#
# Run it with `python docs/tutorial.py`, or make it a notebook with
# `jupytext --to ipynb docs/tutorial.py`. In a notebook, a result on a cell's last line shows its
# summary, and a figure shows itself. Elsewhere, save a figure with its `savefig`.

# %% [markdown]
# ## A file of prices
#
# We simulate a year of hourly prices for twelve coins, so that we know the right answers. Some
# coins lead others, and we make SIM12 slow: a quarter of each of its moves comes an hour late.
# The files go to a new temporary folder. To use your own data, set `path` to your file.

# %%
import tempfile
from pathlib import Path

import numpy as np

import lagnet
from lagnet.market.simulate import simulate_market

market = simulate_market(coins=12, hours=8760, seed=0)
slow = market.prices["SIM12"] ** 0.75 * market.prices["SIM12"].shift() ** 0.25

folder = Path(tempfile.mkdtemp(prefix="lagnet-tutorial-"))
path = folder / "prices.csv"
market.prices.assign(SIM12=slow).to_csv(path)

# %% [markdown]
# ## Returns
#
# `read_prices` works out the file's layout, and gives one column a series. `screen` turns the
# prices into log returns. It leaves out pegged and copied series and removes faulty prices, and
# its summary says what it did. It never fills a gap.

# %%
prices = lagnet.read_prices(path)
screening = lagnet.screen(prices)
returns = screening.sample
print(screening.summary())

# %% [markdown]
# ## Edges
#
# An edge says that the source's last return helps to predict the target's next one. `network`
# tests every pair. It keeps as many edges as it can while expecting at most 5% of them to be false.

# %%
net = lagnet.network(returns)
print(net.summary())
net.plot()

# %% [markdown]
# Here the truth is known, so we can count the edges that were planted. We leave aside those into
# SIM12, because its delay lets other coins lead it too. Skip this cell with your own data.

# %%
edges = net.edges().query("target != 'SIM12'")
planted = np.array([market.effects.at[s, t] != 0 for s, t in edges[["source", "target"]].values])
print(f"{planted.sum()} of these {len(edges)} edges were planted.")

# %% [markdown]
# With real data, the best check is whether the edges hold later. We find them in the first half of
# the year and test them again in the second.

# %%
half = len(returns) // 2
print(lagnet.network(returns.iloc[:half]).replicate(returns.iloc[half:]).summary())

# %% [markdown]
# You can list one coin's edges, or write a page on which to explore them all in a browser.

# %%
print(net.edges(returns.columns[0]))
print(net.explore(folder / "explorer.html"))

# %% [markdown]
# ## Delays
#
# Many edges into one series often have a simple cause: the series is late to take up moves of the
# whole market. `market_delay` tests each series for that. A positive delay means late, and SIM12
# should head the list.

# %%
delay = lagnet.market_delay(returns)
print(delay.summary())
delay.plot()

# %% [markdown]
# ## Connectedness
#
# Connectedness is the share of a series' forecast errors that comes from shocks to the others, in
# per cent. It counts moves within the same hour too, so it is high wherever series move together,
# even if none leads. In its table, a row receives and a column sends.

# %%
spillovers = lagnet.connectedness(returns, lags=1, horizon=10)
print(spillovers.summary())
spillovers.plot()

# %% [markdown]
# With a `window`, it is measured through time. Here each window is 30 days long, and we keep one
# window a day.

# %%
rolling = lagnet.connectedness(returns, window=720, step=24)
print(f"Total connectedness runs from {rolling.total.min():.0f}% to {rolling.total.max():.0f}%.")
rolling.plot()

# %% [markdown]
# ## Next steps
#
# `lagnet run --prices FILE` does all this and more, and writes a report. [The API page](api.md)
# describes every function, and [Your own data](own-data.md) the files that can be read.

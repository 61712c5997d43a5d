# %% [markdown]
# # How volatile is each series?
# A step of your own. It is a jupytext notebook, and the Snakefile runs it as a script.

# %%
from lagnet.project import Table, panels, read_result, save_results, use_style

returns = read_result("results/market/returns.parquet")
volatility = (100 * returns.std()).sort_values(ascending=False)

# %%
use_style()
figure, axes = panels(height=1.8)
axes.hist(volatility, bins=12)
axes.set(xlabel="Standard deviation of returns (%)", ylabel="Series")
largest = volatility.head(5).rename_axis("Series").reset_index(name="Standard deviation (%)")

# %%
save_results(
    "volatility",
    numbers={"median": volatility.median(), "wildest": volatility.index[0]},
    tables={"largest": Table(largest, "The most volatile series.")},
    figures={"histogram": (figure, "The volatility of each series.")},
)

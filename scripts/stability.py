# %% [markdown]
# # Stability of the VAR network, a second null, and the fit's diagnostics

# %%
from contextlib import suppress

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.inference.bootstrap import shuffle_within_days
from lagnet.market.read import read_panel
from lagnet.networks import stability
from lagnet.networks.audit import false_edge_rates
from lagnet.networks.metrics.degrees import cross
from lagnet.pipeline.job import LeftOut, current_job
from lagnet.pipeline.store import load, save
from lagnet.regression.sample import make_sample
from lagnet.var.fit import fit_sample

job = current_job("stability")
settings = job.settings
threshold, level = settings["threshold"], settings["level"]
exog = settings["controls"] and read_panel(settings["controls"])
sample = make_sample(load(job.input["returns"]), settings["lags"], exog)
size = load(job.input["capitalisation"])["chosen"].to_numpy(dtype=float)

# %% [markdown]
# Rolling windows. The default is a quarter of the sample, if that leaves the VAR room.

# %%
numbers, plots = {"window": settings["window"] or sample.n // 4}, {}
if settings["window"] or stability.roomy(sample.subset(slice(numbers["window"]))):
    with suppress(LeftOut), job.optional("window"):
        plots["rolling"] = stability.rolling_degrees(sample, numbers["window"], threshold)
        numbers["rolling_leaders"] = plots["rolling"]["classical"].idxmax(axis=1).nunique()
        numbers["windows"] = len(plots["rolling"]["classical"])

# %% [markdown]
# Other samples, controls, lags and thresholds. A variant that the data cannot support is skipped.

# %%
whole = stability.both_tests(sample)
base = np.abs(whole["classical"].t_values) > threshold
rows, halves = {"As reported": stability.summary(whole, threshold, level, base, size)}, []
for name, variant in stability.variants(sample).items():
    with suppress(InputError):
        if stability.roomy(variant):
            tests = stability.both_tests(variant)
            rows[name] = stability.summary(tests, threshold, level, base, size)
            if name.endswith("half"):
                halves.append(tests["robust"].t_values)
            elif variant.lags == sample.lags + 1:
                new = tests["robust"].discoveries(level) & ~whole["robust"].discoveries(level)
                numbers["deeper_discoveries"] = cross(new).sum()
for other in 2.0, 3.0, 4.0:
    rows[f"Threshold {other:g}"] = stability.summary(whole, other, level, base, size)
if len(halves) == 2:
    numbers |= {f"halves_{k}": v for k, v in stability.agreement(*halves, threshold).items()}
    every = halves[0].size // 30_000 + 1
    pairs = ~np.eye(len(base), dtype=bool)
    plots["halves"] = {
        "cross": np.array([t[pairs][::every] for t in halves]),
        "own": np.array([t.diagonal() for t in halves]),
    }
grid = np.linspace(1.5, 5, 36)
counts = {e: [cross(np.abs(found.t_values) > t).sum() for t in grid] for e, found in whole.items()}
plots["thresholds"] = pd.DataFrame(counts, grid)

# %% [markdown]
# The second null shuffles rows within days, so it needs several observations a day.

# %%
with suppress(InputError):
    draws = shuffle_within_days(sample, settings["seed"], range(settings["shuffles"]))
    numbers |= false_edge_rates(draws, threshold).mean().add_suffix("_shuffled_rate").to_dict()

# %%
fit = fit_sample(sample)
checks = fit.diagnostics()
numbers |= {
    "root": (root := fit.roots[0]),
    "stable": root < 1,
    "autocorrelated_share": (checks.autocorrelation_p < 0.05).mean(),
    "arch_share": (checks.arch_p < 0.05).mean(),
    "kurtosis": checks.excess_kurtosis.median(),
    "has_rolling": "rolling" in plots,
    "has_halves": "halves" in plots,
    "has_deeper": "deeper_discoveries" in numbers,
    "deeper_finds": numbers.get("deeper_discoveries", 0) > 0,
    "has_shuffles": "var_shuffled_rate" in numbers,
}
table = pd.DataFrame.from_dict(rows, orient="index")
save(job.output["stability"], {"numbers": numbers, "table": table, "plots": plots})

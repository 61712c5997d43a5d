# %% [markdown]
# # Counts as a trawl process
# Choose a trawl, bootstrap its parameters, and score forecasts of rows that were held out.

# %%
from lagnet.errors import InputError
from lagnet.pipeline.findings import Table, save_findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save
from lagnet.trawl import summary
from lagnet.trawl.fit import fit_trawl
from lagnet.trawl.sources import count_extremes

job = current_job("trawl_fit")
seed, lags, draws, quantile = (job.settings[key] for key in ("seed", "lags", "draws", "quantile"))
options = {key: job.settings[key] for key in ("trawl", "marginal", "dependence", "method", "lags")}
numbers = {"panel": "returns" in job.input, "messages": False, "quantile_share": quantile}
numbers |= {"start": "", "end": "", "seconds": 0, "offered": 2}

# %% [markdown]
# Counts that the model cannot fit are a finding: the paper prints the reason.

# %%
with job.optional():
    if numbers["panel"]:
        counts = count_extremes(load(job.input["returns"]), quantile)
    else:
        stored = load(job.input["counts"])
        counts, numbers = stored["counts"], numbers | stored["facts"]
    fits = summary.candidates(counts, **options)
    fit = fits[0]
    intervals = fit.intervals(draws, seed)
    two_stage = fit_trawl(counts, **vars(fit.recipe) | {"joint": False})

# %%
shapes, names = fit.model.shapes, counts.columns
numbers |= {
    "rows": len(counts.dropna(how="all")),
    "series": len(names),
    "subset": len(names) < numbers["offered"],
    "several": len(names) > 1,
    "first": names[0],
    "second": names[:2][-1],
    "negbin": options["marginal"] == "negbin",
    "dependence": {
        "independent": "independent factors",
        "common": "one common factor",
        "common_plus_own": "a common factor and a factor of each series' own",
    }[options["dependence"]],
    "pairwise": options["method"] == "pairwise",
    "lags": lags,
    "chosen": len(fits) > 1,
    "shape": shapes[0].label,
    "acf_first": fit.counts.acf(lags)[0, 0],
    "acf_last": fit.counts.acf(lags)[0, -1],
    "model_acf_first": round(shapes[0].acf(1), 3),
    "model_acf_last": round(shapes[0].acf(lags), 3),
    "draws": draws,
    "fitted_draws": intervals["draws"].iloc[0],
    "some_failed": bool(intervals["draws"].iloc[0] < draws),
} | summary.withheld(intervals)

# %%
pair = 0, min(len(names) - 1, 1)
correlation, fitted = fit.counts.correlation()[pair], fit.correlation().iloc[pair]
numbers |= {
    "correlation": correlation,
    "model_correlation": round(fitted, 3),
    "two_stage_correlation": round(two_stage.correlation().iloc[pair], 3),
    "mended": bool(fitted - two_stage.correlation().iloc[pair] > 0.01),
    "ceiling": round(fit.ceiling.iloc[pair], 3),
    "marginal_ceiling": round(fit.marginal_ceiling.iloc[pair], 3),
    "binds": fit.binds,
    "close": bool(abs(correlation - fitted) <= summary.CLOSE),
    "misfit": summary.misfits(fit, draws, seed),
    "beyond_model": bool(correlation - fit.marginal_ceiling.iloc[pair] > 0.1),
}

# %%
tables = {
    "trawl_summary": summary.describe(counts),
    "trawl_choice": Table(summary.comparison(fits).round(4), {"BIC above\nthe best": 1}),
    "trawl_parameters": summary.estimates(intervals),
}
try:
    scores = summary.held_out_scores(counts, [1, lags], **options)
except InputError as error:
    numbers |= {"scored": False, "unscored": str(error), "gain_share": None}
    numbers |= {"gains": False, "log_gains": False}
else:
    next_step = scores[scores["horizon"] == 1]
    gain = 1 - (next_step["ranked_score"] / next_step["marginal_ranked_score"]).mean()
    numbers |= {"scored": True, "unscored": "", "gain_share": round(gain, 3)}
    log_gain = (next_step["marginal_log_score"] - next_step["log_score"]).mean()
    numbers |= {"gains": bool(gain > 0.01), "log_gains": bool(log_gain > 0)}
    scores = scores.round(3).rename(columns=lambda name: name.capitalize().replace("_", "\n", 1))
    tables["trawl_forecasts"] = scores.rename(columns=lambda name: name.replace("_", " "))

# %%
save_findings(job.output["numbers"], numbers, tables)
save(job.output["plots"], summary.pictures(fit, seed))

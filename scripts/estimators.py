# %% [markdown]
# # Which estimator finds the most true edges?
# First on planted networks, with the study's returns as noise. Then on the returns as they are.

# %%
import numpy as np
import pandas as pd

from lagnet.market.read import read_panel
from lagnet.networks import planted
from lagnet.networks.estimate import network
from lagnet.networks.metrics.degrees import cross
from lagnet.pipeline.findings import Table, save_findings
from lagnet.pipeline.job import current_job
from lagnet.pipeline.store import load, save

job = current_job("estimators")
settings, returns = job.settings, load(job.input["returns"])
exog = settings["controls"] and read_panel(settings["controls"])
replicates, seed = settings["replicates"], settings["seed"]

# %%
with job.optional("replicates"):
    noise = planted.benchmark_noise(returns, seed)
    scores = {name: planted.compare(noise, name, replicates, seed) for name in planted.VARIANTS}
    counts = {}
    for method in "var", "rank_var", "causation_entropy", "volatility", "weighted_var":
        own = network(returns, method, lags=settings["lags"], exog=exog, check_kind=False)
        counts[method] = cross(own.selected).sum()

# %%
ours = {name: by_title["Weighted VAR"] for name, by_title in scores.items()}
ranks = {name: by_title["Rank VAR"] for name, by_title in scores.items()}
ratio = ours["random"].recall / (ranks["random"].recall or np.nan)
edges = own.edges()
numbers = {
    "steps": len(noise),
    "coins": noise.shape[1],
    "few_coins": planted.small_panel(noise.shape[1]),
    "density_share": planted.density(noise.shape[1]),
    "replicates": replicates,
    "recall_ratio": ratio,
    "has_ratio": np.isfinite(ratio),
    "classical_recall": scores["random"]["VAR, classical"].recall,
    "robust_recall": scores["random"]["VAR, robust"].recall,
    **{f"{name}_recall": score.recall for name, score in ours.items()},
    **{f"{name}_rank_recall": score.recall for name, score in ranks.items()},
    "never_loses": all(ours[name].recall >= ranks[name].recall for name in ours),
    "worst_edge_rate": max(score.false_edge_rate for score in ours.values()),
    "worst_discovery_rate": max(score.false_discovery_rate for score in ours.values()),
    "own_discoveries": counts.pop("weighted_var"),
    **{f"{method}_discoveries": count for method, count in counts.items()},
    "own_loops": own.selected.trace(),
    "own_sources": edges.source.nunique(),
    "own_positive": (edges.coefficient > 0).sum(),
    "finds_any": len(edges) > 0,
}
rows = [
    (planted.VARIANTS[name], title, s.recall, 100 * s.false_edge_rate, 100 * s.false_discovery_rate)
    for name, by_title in scores.items()
    for title, s in by_title.items()
]
decimals = {"Recall at 90%\nprecision": 2, "False edges\n(%)": 2, "False discoveries\n(%)": 1}
headings = {
    "source": "Source",
    "target": "Target",
    "coefficient": "Effect",
    "std_error": "Standard error",
    "t_value": "t",
    "q_value": "q",
}
tables = {
    "estimators_scores": Table(
        pd.DataFrame(rows, columns=["Variant", "Estimator", *decimals]), decimals
    ),
    "estimators_edges": Table(
        edges[list(headings)].rename(columns=headings),
        {"Effect": 3, "Standard error": 3, "t": 1},
        most_rows=10,
    ),
}
save_findings(job.output["numbers"], numbers, tables)

# %%
curves = {
    name: pd.DataFrame({title: s.precisions for title, s in by_title.items()}, planted.RECALLS)
    for name, by_title in scores.items()
}
titles = {name: planted.VARIANTS[name] for name in curves}
save(job.output["plots"], {"curves": curves, "titles": titles, "precision": planted.PRECISION})

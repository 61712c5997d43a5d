"""The replication's tables."""

import numpy as np
import pandas as pd

from lagnet.inference.rank_correlation import spearman
from lagnet.networks.metrics.classification import classification
from lagnet.networks.metrics.degrees import PROPERTIES
from lagnet.networks.registry import TITLES

STATISTICS = {
    "edges": "Edges, with self-loops",
    "cross_edges": "Cross-coin edges",
    "robust_edges": "Edges with robust errors",
    "mean_degree": "Mean degree",
    **{
        f"{side}_{key}": f"{side.title()}-degree: {name}"
        for side in ("out", "in")
        for key, name in {"median": "median", "sd": "SD", "max": "maximum", "gini": "Gini"}.items()
    },
    "clustering": "Mean clustering",
    "in_out_rho": "ρ, in-degree with out-degree",
    "in_out_p": "p-value",
    **{
        f"size_{key}_{kind}": text
        for key, name in PROPERTIES.items()
        for kind, text in (("rho", f"ρ, capitalisation with {name}"), ("p", "p-value"))
    },
}
SCORES = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "accuracy": "Accuracy",
    "true_positives": "True\npositives",
    "false_positives": "False\npositives",
    "false_negatives": "False\nnegatives",
    "true_negatives": "True\nnegatives",
}


def returns_table(returns: pd.DataFrame) -> pd.DataFrame:
    """Each coin's descriptive statistics, summarised over coins."""
    complete = returns.dropna()
    by_coin = {
        "Mean (%)": 100 * returns.mean(),
        "Standard deviation (%)": 100 * returns.std(),
        "Skewness": returns.skew(),
        "Excess kurtosis": returns.kurt(),
        "Largest absolute return (%)": 100 * returns.abs().max(),
        "Correlation with the mean return": complete.corrwith(complete.mean(axis=1)),
    }
    table = pd.DataFrame(by_coin).quantile([0, 0.25, 0.5, 0.75, 1]).T
    table.columns = ["Minimum", "Lower quartile", "Median", "Upper quartile", "Maximum"]
    return table.reset_index(names="Statistic")


def statistics_table(numbers: dict, methods: list[str]) -> pd.DataFrame:
    rows = [
        [text, *(numbers[f"{method}_{key}"] for method in methods)]
        for key, text in STATISTICS.items()
        if f"var_{key}" in numbers
    ]
    titles = [TITLES[method].replace(" ", "\n") for method in methods]
    return pd.DataFrame(rows, columns=["Statistic", *titles], dtype=object)


def scores_table(networks: dict[str, np.ndarray], truth: np.ndarray) -> pd.DataFrame:
    """How well each network, under its printed name, predicts `truth`."""
    rows = [{"Network": name} | classification(found, truth) for name, found in networks.items()]
    return pd.DataFrame(rows).rename(columns=SCORES)


def dates_table(by_date: pd.DataFrame, networks: dict[str, np.ndarray]) -> pd.DataFrame:
    """Spearman's correlation of out-degree with the capitalisations of each date."""
    rows = [
        [date, size.count()]
        + [v for edges in networks.values() for v in spearman(size.to_numpy(), edges.sum(axis=1))]
        for date, size in by_date.items()
    ]
    tests = [text for method in networks for text in (f"{TITLES[method]}\nρ", "p")]
    return pd.DataFrame(rows, columns=["Date", "Coins", *tests])

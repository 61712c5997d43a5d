"""The numbers that the original paper prints, and its tables."""

from typing import Any

import numpy as np
import pandas as pd

from lagnet.analyses.statistics.analysis import Statistics
from lagnet.analyses.statistics.reduction import last_significant_range
from lagnet.analyses.statistics.surrogates import Surrogates
from lagnet.inference.multiple_testing import p_values
from lagnet.inference.rank_correlation import spearman
from lagnet.networks.metrics.classification import classification
from lagnet.networks.metrics.degrees import PROPERTIES, cross, gini, power_law_p, top_fifth
from lagnet.networks.registry import PAPER_METHODS, TITLES
from lagnet.report.findings import Findings, Table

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


def findings(found: Statistics) -> Findings:
    networks, numbers = found.networks, _numbers(found)
    by_date = _by_date(found.capitalisations.by_date.reindex(found.adjacencies.names), networks)
    numbers |= {"dates": len(by_date), "significant_dates": (by_date["var_p"] < 0.05).sum()}
    others = {TITLES[method]: edges for method, edges in networks.items() if method != "var"}
    tables = {
        "table2_statistics": _statistics(numbers, list(networks)),
        "table3_classification": Table(
            _scores(others, networks["var"]),
            "The other networks as classifiers of the VAR network's edges, self-loops included.",
        ),
        "capitalisation_dates": _dates(by_date),
    }
    if found.moments is not None:
        tables["table1_returns"] = _returns(found.moments)
    if found.surrogates:
        numbers |= _surrogate_numbers(found.surrogates, networks["correlation"])
    if found.planted is not None:
        estimated = {
            f"{TITLES[method]}, {errors}": cross(edges)
            for method, kinds in found.adjacencies.networks.items()
            for errors, edges in kinds.items()
        }
        caption = "Cross-coin edges against the planted network. The data are simulated."
        tables["planted"] = Table(_scores(estimated, found.planted), caption)
        numbers["planted_edges"] = found.planted.sum()
    return Findings(numbers, tables)


def _numbers(found: Statistics) -> dict[str, Any]:
    names, var, values = found.adjacencies.names, found.networks["var"], found.known_capitalisations
    capitalisation, out_degree = found.capitalisations.of(names), var.sum(axis=1)
    earliest, latest = last_significant_range(var, capitalisation)
    return found.headline.numbers | {
        **{f"{method}_robust_edges": edges.sum() for method, edges in found.robust.items()},
        "earliest_last": earliest,
        "latest_last": latest,
        "var_power_law_p": power_law_p(out_degree),
        "var_tail_power_law_p": power_law_p(out_degree, np.median(out_degree)),
        "nominal_rate": p_values(np.array(found.threshold)),
        "hub": names[out_degree.argmax()],
        "size_gini": gini(values),
        "size_top_share": top_fifth(values),
        "size_coins": np.isfinite(capitalisation).sum(),
        "size_date": found.capitalisations.date,
        "has_size": np.isfinite(capitalisation).sum() > 2,
        "has_values": len(values) > 0,
        "has_edges": cross(var).any(),
        "has_last": not np.isnan(latest),
        "has_extras": len(found.networks) > 3,
        "size_matters": found.headline.numbers["var_size_out_p"] < 0.05,
    }


def _surrogate_numbers(surrogates: Surrogates, correlation: np.ndarray) -> dict[str, Any]:
    numbers: dict[str, Any] = {"stable": surrogates.implied is not None}
    for method, effect in surrogates.effects.items():
        numbers[f"{method}_corner_rate"] = effect.corner_rate
        numbers[f"{method}_elsewhere_rate"] = effect.elsewhere_rate
    if surrogates.implied is not None:
        scores = classification(surrogates.implied, cross(correlation))
        numbers["implied_edges"] = surrogates.implied.sum()
        numbers |= {f"implied_{key}_share": scores[key] for key in ("precision", "recall")}
    return numbers


def _returns(moments: pd.DataFrame) -> Table:
    by_coin = {
        "Mean (%)": 100 * moments["mean"],
        "Standard deviation (%)": 100 * moments["std"],
        "Skewness": moments["skewness"],
        "Excess kurtosis": moments["kurtosis"],
        "Largest absolute return (%)": 100 * moments["largest"],
        "Correlation with the mean return": moments["market_correlation"],
    }
    table = pd.DataFrame(by_coin).quantile([0, 0.25, 0.5, 0.75, 1]).T
    table.columns = ["Minimum", "Lower quartile", "Median", "Upper quartile", "Maximum"]
    return Table(
        table.reset_index(names="Statistic"),
        "Statistics of each coin's log returns, summarised over the coins.",
    )


def _statistics(numbers: dict[str, Any], methods: list[str]) -> Table:
    rows = [
        [text, *(numbers[f"{method}_{key}"] for method in methods)]
        for key, text in STATISTICS.items()
        if f"var_{key}" in numbers and (numbers["has_size"] or not key.startswith("size_"))
    ]
    titles = [TITLES[method].replace(" ", "\n") for method in methods]
    return Table(
        pd.DataFrame(rows, columns=["Statistic", *titles], dtype=object),
        "Network statistics under the classical test, or with robust errors for any estimator "
        "after the first three. Each ρ is a rank correlation.",
    )


def _scores(networks: dict[str, np.ndarray], truth: np.ndarray) -> pd.DataFrame:
    """How well each network, under its printed name, predicts `truth`."""
    rows = [{"Network": name} | classification(found, truth) for name, found in networks.items()]
    return pd.DataFrame(rows).rename(columns=SCORES)


def _by_date(capitalisations: pd.DataFrame, networks: dict[str, np.ndarray]) -> pd.DataFrame:
    """Spearman's correlation of out-degree with the capitalisations of each date."""
    degrees = [networks[method].sum(axis=1) for method in PAPER_METHODS]
    rows = [
        [date, values.count(), *(v for out in degrees for v in spearman(values.to_numpy(), out))]
        for date, values in capitalisations.items()
    ]
    tests = [f"{method}_{kind}" for method in PAPER_METHODS for kind in ("rho", "p")]
    return pd.DataFrame(rows, columns=["date", "coins", *tests])


def _dates(by_date: pd.DataFrame) -> Table:
    tests = [text for method in PAPER_METHODS for text in (f"{TITLES[method]}\nρ", "p")]
    return Table(
        by_date.set_axis(["Date", "Coins", *tests], axis=1),
        "Rank correlation of out-degree with the capitalisations of each date.",
    )

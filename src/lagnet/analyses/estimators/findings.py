"""The numbers and tables of the estimators' comparison."""

import numpy as np
import pandas as pd

from lagnet.analyses.estimators import planted
from lagnet.analyses.estimators.analysis import Comparison
from lagnet.report.findings import Findings, Table

HEADINGS = {
    "source": "Source",
    "target": "Target",
    "coefficient": "Effect",
    "std_error": "Standard error",
    "t_value": "t",
    "q_value": "q",
}


def findings(found: Comparison) -> Findings:
    weighted, ranks = (
        {variant: scores[title] for variant, scores in found.scores.items()}
        for title in ("Weighted VAR", "Rank VAR")
    )
    ratio, edges = (
        weighted["random"].recall / (ranks["random"].recall or np.nan),
        found.weighted.edges(),
    )
    others = {
        method: count for method, count in found.discoveries.items() if method != "weighted_var"
    }
    numbers = {
        "steps": found.steps,
        "coins": found.coins,
        "few_coins": planted.small_panel(found.coins),
        "density_share": planted.density(found.coins),
        "replicates": found.replicates,
        "recall_ratio": ratio,
        "has_ratio": np.isfinite(ratio),
        "classical_recall": found.scores["random"]["VAR, classical"].recall,
        "robust_recall": found.scores["random"]["VAR, robust"].recall,
        **{f"{variant}_recall": score.recall for variant, score in weighted.items()},
        **{f"{variant}_rank_recall": score.recall for variant, score in ranks.items()},
        "never_loses": all(weighted[name].recall >= ranks[name].recall for name in weighted),
        "worst_edge_rate": max(score.false_edge_rate for score in weighted.values()),
        "worst_discovery_rate": max(score.false_discovery_rate for score in weighted.values()),
        "own_discoveries": len(edges),
        **{f"{method}_discoveries": count for method, count in others.items()},
        "own_loops": found.weighted.selected.trace(),
        "own_sources": edges.source.nunique(),
        "own_positive": (edges.coefficient > 0).sum(),
        "finds_any": len(edges) > 0,
    }
    return Findings(
        numbers, {"estimators_scores": _scores(found), "estimators_edges": _edges(edges)}
    )


def _scores(found: Comparison) -> Table:
    rows = [
        (
            planted.VARIANTS[name],
            title,
            s.recall,
            100 * s.false_edge_rate,
            100 * s.false_discovery_rate,
        )
        for name, scores in found.scores.items()
        for title, s in scores.items()
    ]
    decimals = {"Recall at 90%\nprecision": 2, "False edges\n(%)": 2, "False discoveries\n(%)": 1}
    return Table(
        pd.DataFrame(rows, columns=["Variant", "Estimator", *decimals]),
        "The estimators on simulated networks. False edges are the share of absent edges with "
        "|t| > 2.57. False discoveries are the mean share of false edges among those reported at "
        "a false discovery rate of 10%. Errors are robust unless stated.",
        decimals,
    )


def _edges(edges: pd.DataFrame) -> Table:
    return Table(
        edges[list(HEADINGS)].rename(columns=HEADINGS),
        "The weighted VAR's edges between different coins in this study's complete rows, at a "
        "false discovery rate of 5%, strongest first.",
        {"Effect": 3, "Standard error": 3, "t": 1},
        most_rows=10,
    )

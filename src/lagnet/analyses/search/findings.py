"""The numbers and tables of the model search."""

from typing import Any

import pandas as pd

from lagnet.analyses.search import rivals
from lagnet.analyses.search.analysis import Search
from lagnet.inference.multiple_testing import exceedance
from lagnet.report.findings import Findings, Table


def findings(search: Search) -> Findings:
    criterion = search.settings.criterion.upper()
    numbers = _effort(search) | _selected(search) | {"criterion": criterion}
    tables = {"search_models": _models(search.models, criterion)}
    if search.checks.evolution is not None:
        methods = rivals.compare_methods(search.curves)
        numbers |= _race(methods) | _evolution(search.checks.evolution)
        tables["search_methods"] = _methods(methods, criterion)
    return Findings(numbers, tables)


def _effort(search: Search) -> dict[str, Any]:
    orders = search.checks.orders
    return {
        "coins": len(search.links),
        "whole_panel": search.whole_panel,
        "observations": search.observations,
        "max_lags": search.settings.max_lags,
        "max_order": orders.index[-1],
        **{f"{name}_order": order for name, order in orders.idxmin().items()},
        "no_lag": orders["bic"].idxmin() == 0,
        "order_at_limit": (orders.idxmin() == orders.index[-1]).any(),
        "weighted": search.weighted,
        "evaluations": search.settings.evaluations,
        "starts": search.curves["Hybrid"].shape[1],
        "replicates": len(search.checks.null_links),
    }


def _race(methods: pd.DataFrame) -> dict[str, Any]:
    hybrid = methods.loc["Hybrid"]
    return {
        "hybrid_gap": hybrid["mean"],
        "genetic_gap": methods.loc["Genetic algorithm", "mean"],
        "hybrid_exact": hybrid["worst"] < 1e-8,
        "hybrid_best": hybrid["mean"] <= methods["mean"].min() + 1e-8,
    }


def _selected(search: Search) -> dict[str, Any]:
    models, links, null = search.models, search.links, search.checks.null_links[rivals.WEIGHTED]
    selected, full = models.loc[rivals.WEIGHTED], models.loc[rivals.FULL]
    searched = {"selected": rivals.WEIGHTED, "plain": rivals.PLAIN, "strict": rivals.STRICT}
    return {
        "candidates": search.settings.max_lags * links.size,
        "coefficients": len(search.coefficients),
        "longest_lag": max(search.coefficients.lag, default=0),
        "lag_at_limit": (search.coefficients.lag == search.settings.max_lags).any(),
        **{role: (search.roles == role).sum() for role in ("dependent", "independent", "unused")},
        "gain": round(models.at[rivals.WEIGHTED_FULL, "score"] - selected.score, 9),
        "selected_explained_share": 1 - selected.error,
        "full_explained_share": 1 - full.error,
        "beats_full": selected.error < full.error,
        "beats_constant": selected.error < 1,
        "beats_own": selected.error < models.at[rivals.OWN, "error"],
        **{
            f"{name}_{key}": models.at[rival, key]
            for name, rival in searched.items()
            for key in ("links", "null")
        },
        "null_p": exceedance(null.to_numpy(), selected.links),
        "any_links": links.any(),
        "above_null": selected.links > null.max(),
        **{f"{errors}_links": edges.sum() for errors, edges in search.tested.items()},
        **{f"{errors}_common": (edges & links).sum() for errors, edges in search.tested.items()},
    }


def _evolution(gaps: pd.DataFrame) -> dict[str, Any]:
    fewest, most = gaps.columns[[0, -1]]
    near = gaps.index[gaps[fewest] < 1e-6]
    return {
        "direct_converged": len(near) > 0,
        "direct_needed": near[0] if len(near) else None,
        "direct_budget": gaps.index[-1],
        "direct_coins": most,
        "direct_wider": most > fewest,
        "direct_gap": round(gaps[most].iloc[-1], 8),
    }


def _methods(methods: pd.DataFrame, criterion: str) -> Table:
    gaps = {"mean": "Mean gap", "best": "Best gap", "worst": "Worst gap"}
    near = "Evaluations to\n99% of the gain"
    return Table(
        methods.rename(columns=gaps | {"near": near}).reset_index(names="Method"),
        f"Each method's final gap to the selected model's {criterion}, over the starts, and the "
        "evaluations after which it had made 99% of that model's gain over a constant.",
        dict.fromkeys(gaps.values(), 4) | {near: 0},
    )


def _models(models: pd.DataFrame, criterion: str) -> Table:
    headings = {"coefficients": "Coefficients", "links": "Links", "null": "Links under\nthe null"}
    headings |= {"score": criterion, "error": "Forecast\nerror"}
    shown = models.assign(null=models["null"].astype(object).where(models["null"].notna(), "–"))
    return Table(
        shown.rename(columns=headings).reset_index(names="Model"),
        "Fixed and searched models. Links join different coins, at any lag. The weights have a "
        "geometric mean of 1, so all scores are on one scale. Forecast error is unweighted, "
        "relative to the constant's, and averaged over coins.",
        {headings["null"]: 1, criterion: 3, headings["error"]: 4},
    )

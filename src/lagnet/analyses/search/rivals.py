"""The simpler models that the search is held against, and summaries of its runs."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagnet.errors import InputError
from lagnet.regression.sample import Sample, make_sample
from lagnet.var.fit import prediction_errors
from lagnet.var.order import log_criteria
from lagnet.var.search.methods import solve
from lagnet.var.search.problem import Problem, SearchResult, sample_problem, with_weights

TRAINING_SHARE = 0.8
CONSTANT, OWN, FULL, WEIGHTED_FULL = "Constant", "Own lags", "Full", "Full, weighted"
PLAIN, WEIGHTED, STRICT = "Search", "Search, weighted", "Search, weighted, EBIC"
LABELS = {
    "genetic": "Genetic algorithm",
    "scatter": "Scatter search",
    "grasp": "GRASP",
    "tabu": "Tabu search",
    "hybrid": "Hybrid",
}


def searchable(
    returns: pd.DataFrame, capitalisation: pd.Series, lags: int, most: int
) -> pd.DataFrame:
    """The largest coins: at most `most`, and few enough to leave two training rows a parameter."""
    rows = make_sample(returns, lags).n
    count = min(most, int((TRAINING_SHARE * rows / 2 - 1) / lags))
    if count < 2:
        raise InputError(f"{rows} observations are too few for a search with max_lags {lags}.")
    sizes = capitalisation.reindex(returns.columns)
    largest = sizes.sort_values(ascending=False, kind="stable").index[:count]
    return returns.loc[:, returns.columns.isin(largest)]


def criteria_by_order(returns: pd.DataFrame, most: int) -> pd.DataFrame:
    """Up to order `most`, or the highest that leaves two rows a parameter."""
    samples = (make_sample(returns, lags) for lags in range(most, 0, -1))
    return log_criteria(next(s for s in samples if s.n >= 2 * (len(s.regressors) + 1)))


def searches(
    plain: Problem, weighted: Problem, seed: int, evaluations: int
) -> dict[str, SearchResult]:
    """The hybrid's structures without weights, with them, and by EBIC."""
    found = solve(plain, "hybrid", seed, evaluations)
    strict = solve(replace(weighted, criterion="ebic"), "hybrid", seed, evaluations)
    return {
        PLAIN: found,
        WEIGHTED: found if weighted is plain else solve(weighted, "hybrid", seed, evaluations),
        STRICT: replace(strict, problem=weighted),
    }


def rivals(sample: Sample, criterion: str, seed: int, evaluations: int) -> dict[str, SearchResult]:
    """Fixed structures and the searched ones, all scored by `criterion`."""
    plain = sample_problem(sample, criterion)
    weighted = with_weights(plain)
    own = np.tile(np.eye(len(sample.names), dtype=bool), sample.lags)
    return {
        CONSTANT: plain.fit(np.zeros_like(own)),
        OWN: plain.fit(own),
        FULL: plain.fit(np.ones_like(own)),
        WEIGHTED_FULL: weighted.fit(np.ones_like(own)),
    } | searches(plain, weighted, seed, evaluations)


def searched_links(sample: Sample, criterion: str, seed: int, evaluations: int) -> pd.Series:
    """How many links each search selects."""
    plain = sample_problem(sample, criterion)
    return describe(searches(plain, with_weights(plain), seed, evaluations))["links"]


def describe(models: dict[str, SearchResult]) -> pd.DataFrame:
    rows = [(m.structure.sum(), m.adjacency.to_numpy().sum(), m.score) for m in models.values()]
    return pd.DataFrame(rows, list(models), ["coefficients", "links", "score"])


def forecast_errors(sample: Sample, criterion: str, seed: int, evaluations: int) -> pd.Series:
    """Choose and fit each rival on the earlier rows, and forecast the later ones a step ahead.

    Gives the mean over series of the squared error, as a multiple of the constant's.
    """
    split = int(TRAINING_SHARE * sample.n)
    earlier, later = sample.subset(slice(split)), sample.subset(slice(split, None))
    squares = pd.DataFrame(
        {
            name: (prediction_errors(later, model.problem.moments, model.slopes) ** 2).sum(axis=0)
            for name, model in rivals(earlier, criterion, seed, evaluations).items()
        }
    )
    return squares.div(squares[CONSTANT], axis=0).mean()


def convergence(
    traces: list[dict[str, pd.Series]], best: float, budget: int
) -> dict[str, pd.DataFrame]:
    """For each method, how far each start is above the `best` score, by evaluations spent."""
    grid = np.unique(np.r_[0, np.geomspace(5, budget, 120).round()])
    return {
        label: pd.DataFrame({k: start[method].asof(grid) - best for k, start in enumerate(traces)})
        .clip(lower=0)
        .round(9)
        for method, label in LABELS.items()
        if method in traces[0]
    }


def compare_methods(curves: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The final gaps, and when the mean gap first fell to a hundredth of the empty model's."""
    rows = []
    for gaps in curves.values():
        mean, last = gaps.mean(axis=1), gaps.iloc[-1]
        near = mean.index[mean <= mean.iloc[0] / 100]
        rows.append((last.mean(), last.min(), last.max(), near[0] if len(near) else "not reached"))
    return pd.DataFrame(rows, list(curves), ["mean", "best", "worst", "near"])

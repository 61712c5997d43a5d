"""The model search on a study's panel: independent starts, their checks, and the pooled model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.analyses.networks.analysis import Adjacencies
from lagnet.analyses.search import rivals
from lagnet.analyses.search.evolution import evolve_coefficients
from lagnet.analyses.search.settings import SearchSettings
from lagnet.inference.bootstrap import wild_bootstrap
from lagnet.networks.metrics.degrees import cross
from lagnet.progress import Progress
from lagnet.regression.sample import make_sample
from lagnet.var.search.methods import HEURISTICS, best_of, solve
from lagnet.var.search.problem import Problem, make_problem, with_weights


@dataclass(frozen=True)
class Start:
    """What each metaheuristic found from one seed, and its best score by evaluations spent."""

    structures: dict[str, np.ndarray]
    traces: dict[str, pd.Series]


@dataclass(frozen=True)
class Checks:
    orders: pd.DataFrame  # the full VAR's criteria by order
    models: pd.DataFrame  # by rival: its coefficients, links, score and forecast error
    null_links: pd.DataFrame  # null market x searched rival
    evolution: pd.DataFrame | None  # excess over least squares, by evaluations and number of coins


@dataclass(frozen=True)
class Search:
    settings: SearchSettings
    checks: Checks
    models: pd.DataFrame  # those of `checks`, with the pooled model as the weighted search
    curves: dict[str, pd.DataFrame]  # by method: evaluations x start, the gap to the pooled score
    links: np.ndarray  # of the pooled model, row = source
    tested: dict[str, np.ndarray]  # the VAR network's cross-coin edges, by kind of errors
    coefficients: pd.DataFrame
    roles: pd.Series
    observations: int
    whole_panel: bool
    weighted: bool


def start(
    returns: pd.DataFrame,
    capitalisation: pd.Series,
    settings: SearchSettings,
    seed: int,
    demonstrations: bool = True,
) -> Start:
    """The hybrid's search. With `demonstrations`, every method gets the same seed and budget."""
    problem = _problem(returns, capitalisation, settings)
    methods = HEURISTICS if demonstrations else ["hybrid"]
    models = {name: solve(problem, name, seed, settings.evaluations) for name in methods}
    return Start(
        {name: model.structure for name, model in models.items()},
        {name: model.trace for name, model in models.items()},
    )


def checks(
    returns: pd.DataFrame,
    capitalisation: pd.Series,
    settings: SearchSettings,
    seed: int,
    demonstrations: bool = True,
) -> Checks:
    """What the search is held against: simpler models and null markets.

    With `demonstrations`, the coefficients are also searched directly.
    """
    lags, effort = settings.max_lags, (settings.criterion, seed, settings.evaluations)
    with settings.optional("max_lags"):
        returns = rivals.searchable(returns, capitalisation, lags, settings.max_coins)
        sample = make_sample(returns, lags)
        orders = rivals.criteria_by_order(returns, settings.max_order)
        models = rivals.describe(rivals.rivals(sample, *effort))
        models["error"] = rivals.forecast_errors(sample, *effort)
        markets = wild_bootstrap(sample, seed, range(settings.replicates))
        null = pd.DataFrame(
            rivals.searched_links(market, *effort)
            for market in Progress(markets, "Searching null markets", settings.replicates)
        )
    if not demonstrations:
        return Checks(orders, models, null, None)
    evolution = {
        count: evolve_coefficients(make_problem(returns.iloc[:, :count], lags), seed=seed)[1]
        for count in sorted({min(count, returns.shape[1]) for count in (2, 8, 32)})
    }
    return Checks(orders, models, null, pd.DataFrame(evolution))


def run(
    returns: pd.DataFrame,
    capitalisation: pd.Series,
    starts: list[Start],
    checked: Checks,
    adjacencies: Adjacencies,
    settings: SearchSettings,
) -> Search:
    """Pool the starts equation by equation, and set the result beside its checks."""
    problem = _problem(returns, capitalisation, settings)
    model = best_of(problem, [found for each in starts for found in each.structures.values()])
    models = checked.models.copy()
    models.update(rivals.describe({rivals.WEIGHTED: model}))
    models.insert(2, "null", checked.null_links.mean())
    kept = adjacencies.names.isin(problem.sample.names)
    tested = adjacencies.networks["var"]
    return Search(
        settings,
        checked,
        models.astype({"coefficients": int, "links": int}),
        rivals.convergence([each.traces for each in starts], model.score, settings.evaluations),
        model.adjacency.to_numpy(),
        {errors: cross(edges[np.ix_(kept, kept)]) for errors, edges in tested.items()},
        model.to_frame(),
        model.roles,
        problem.sample.n,
        bool(kept.all()),
        model.weighted,
    )


def _problem(returns: pd.DataFrame, capitalisation: pd.Series, settings: SearchSettings) -> Problem:
    with settings.optional("max_lags"):
        returns = rivals.searchable(returns, capitalisation, settings.max_lags, settings.max_coins)
        return with_weights(make_problem(returns, settings.max_lags, settings.criterion))

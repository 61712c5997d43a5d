"""The search as users call it."""

import logging

import pandas as pd

from lagnet.errors import check_count
from lagnet.var.fit import complete_inputs
from lagnet.var.search.methods import MOST_EVALUATIONS, solve
from lagnet.var.search.problem import SearchResult, make_problem, with_weights


def search_var(
    data: pd.DataFrame,
    max_lags: int = 2,
    criterion: str = "bic",
    method: str = "hybrid",
    exog: pd.DataFrame | None = None,
    seed: int = 0,
    *,
    evaluations: int | None = None,
    zeros: bool = True,
    weighted: bool = True,
) -> SearchResult:
    """Find the lags, the roles of the series and the zero coefficients that minimise a criterion.

    Every candidate explains all of `data` on the same rows. Its score is the sum over equations of
    log(residual variance) and the criterion's penalty.

    Parameters
    ----------
    data : DataFrame
        As for `fit_var`.
    max_lags : int
        The longest lag that a candidate may use. A warning says if the best one uses it.
    criterion : str
        "aic", "bic", "hqc", "fpe" (its logarithm) or "ebic".
    method : str
        "genetic", "scatter", "grasp", "tabu", "hybrid" or "exhaustive".
    exog : DataFrame, optional
        Further series. Their lags 1 to `max_lags` may explain, and they are not explained.
    seed : int
        The seed of the search's random steps.
    evaluations : int, optional
        The budget, at most ten million. By default it grows with the problem.
    zeros : bool
        If False, only the roles and the two orders are searched.
    weighted : bool
        Weight the rows by past volatility, where the data show that it is shared and predictable.

    Returns
    -------
    SearchResult

    References
    ----------
    Schwarz, G. (1978). Estimating the dimension of a model. Annals of Statistics 6, 461-464.

    Chen, J. and Chen, Z. (2008). Extended Bayesian information criteria for model selection with
    large model spaces. Biometrika 95, 759-771.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var.structural.study import tutorial_series
    >>> model = lagnet.search_var(tutorial_series(seed=0), max_lags=2)
    >>> model.lags, model.at_limit
    (1, False)
    """
    if evaluations is not None:
        check_count("evaluations", evaluations, most=MOST_EVALUATIONS)
    data, exog = complete_inputs(data, exog, "The search")
    problem = make_problem(data, max_lags, criterion, exog)
    model = solve(with_weights(problem) if weighted else problem, method, seed, evaluations, zeros)
    for caution in model._cautions():
        logging.getLogger(__name__).warning(caution)
    return model

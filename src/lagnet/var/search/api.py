"""The search as users call it."""

import pandas as pd

from lagnet.var.search.methods import solve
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

    Every candidate explains all of `data` on the same rows, and scores the sum over equations of
    log(residual variance) and the penalty of `criterion`: "aic", "bic", "hqc", "fpe" (its
    logarithm) or "ebic". Lags 1 to `max_lags` of `exog` may explain, and are not explained.

    `method` is "genetic", "scatter", "grasp", "tabu", "hybrid" or "exhaustive". The budget,
    `evaluations`, grows with the problem by default. With `zeros=False` only the roles and the two
    orders are searched. Rows are weighted by past volatility where the data show that it is shared
    and predictable, unless `weighted=False`.
    """
    problem = make_problem(data, max_lags, criterion, exog)
    return solve(with_weights(problem) if weighted else problem, method, seed, evaluations, zeros)

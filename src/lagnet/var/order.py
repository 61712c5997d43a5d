"""How many lags: the criteria of every order, from one factorisation."""

import numpy as np
import pandas as pd

from lagnet.errors import InputError, check_count
from lagnet.regression.dependence import check_residuals
from lagnet.regression.least_squares import factorise
from lagnet.regression.sample import Sample, make_sample
from lagnet.var.criteria import CRITERIA, log_determinant, penalty
from lagnet.var.fit import lagged_exog, trend_moments, with_trend


def select_order(
    data: pd.DataFrame,
    max_lags: int = 12,
    trend: str = "c",
    exog: pd.DataFrame | None = None,
    exog_lags: int = 0,
) -> pd.DataFrame:
    """AIC, BIC, HQC and FPE of orders 0 to `max_lags`, all on the rows that the last can use.

    `.idxmin()` gives each criterion's choice; 0 means that no lag is worth its penalty. The other
    arguments are those of `fit_var`. With many series FPE, a determinant, leaves the range of a
    float, and is then given as a multiple of its smallest value.
    """
    check_count("max_lags", max_lags, least=0)
    sample = with_trend(make_sample(data, max_lags, lagged_exog(exog, exog_lags)), trend)
    table = log_criteria(sample, trend)
    shift = table["fpe"].min() if table["fpe"].abs().max() > 700 else 0
    with np.errstate(over="ignore"):
        return table.assign(fpe=np.exp(table["fpe"] - shift))


def log_criteria(sample: Sample, trend: str = "c") -> pd.DataFrame:
    """The criteria by order, with FPE as its logarithm."""
    n, width, controls = sample.n, len(sample.names), len(sample.exog_names)
    parameters = np.arange(sample.lags + 1) * width + controls + ("c" in trend)
    if n < parameters[-1] + width:
        raise InputError(
            f"max_lags is {sample.lags}, so {width} series have {parameters[-1]} parameters an "
            f"equation and their criteria need {parameters[-1] + width} observations, but there "
            f"are {n}. Use fewer lags, fewer series or a longer period."
        )
    moments = trend_moments(sample, trend)
    factor = factorise(sample, moments, first=controls)
    check_residuals(np.diag(factor.rest), np.diag(moments.yy), list(sample.names))
    by_lag = factor.projected[controls:].reshape(sample.lags, width, width)
    products, fits = factor.rest, [log_determinant(factor.rest / n, sample.names)]
    for block in by_lag[::-1]:  # dropping the last lag returns what it explained
        products = products + block.T @ block
        fits.insert(0, log_determinant(products / n, sample.names))
    columns = {name: fits + width * penalty(name, parameters, n) for name in CRITERIA}
    return pd.DataFrame(columns).rename_axis("order")

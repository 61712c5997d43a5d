"""How many lags: the criteria of every order, from one factorisation."""

import logging
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lagnet.display import Result, Summary
from lagnet.errors import InputError, check_count
from lagnet.regression.dependence import check_residuals
from lagnet.regression.least_squares import factorise
from lagnet.regression.sample import MOST_LAGS, Sample, make_sample
from lagnet.var.criteria import CRITERIA, log_determinant, penalty
from lagnet.var.fit import complete_inputs, lagged_exog, trend_moments, with_trend

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class OrderSelection(Result, pd.DataFrame):
    """The criteria of each order, as `select_order` returns them.

    It is a DataFrame with one row an order and the columns aic, bic, hqc and fpe. Its slices are
    plain tables.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var.structural.study import tutorial_series
    >>> orders = lagnet.select_order(tutorial_series(seed=0), max_lags=4)
    >>> print(orders.best["bic"], orders.at_limit)
    1 []
    """

    _metadata = ["logs", "nobs"]  # noqa: RUF012

    def __init__(self, logs: pd.DataFrame, nobs: int) -> None:
        shift = logs["fpe"].min() if logs["fpe"].abs().max() > 700 else 0
        with np.errstate(over="ignore"):
            super().__init__(logs.assign(fpe=np.exp(logs["fpe"] - shift)))  # type: ignore[call-arg]
        self.logs, self.nobs = logs, nobs

    @property
    def best(self) -> pd.Series:
        """Each criterion's choice. 0 means that no lag is worth its penalty."""
        return self.idxmin()

    @property
    def at_limit(self) -> list[str]:
        """The criteria that choose the largest order allowed, and so might choose a larger one."""
        chosen = self.to_numpy().argmin(axis=0)
        return [*self.columns[(chosen == len(self) - 1) & (chosen > 0)]]

    def summary(self) -> Summary:
        """The criteria by order, and each one's choice."""
        notes = [f"Lower is better. The best orders are: {self._choices()}."]
        title = f"Criteria by order, on {self.nobs:,} observations"
        return Summary(pd.DataFrame(self), title, notes + self._cautions())

    def plot(self) -> "Figure":
        """Draw each criterion by order, with its minimum marked."""
        from lagnet.report.plots.var import draw_orders
        from lagnet.report.style import styled

        return styled(draw_orders, self.logs)

    def __repr__(self) -> str:
        limit = f"; {self.index[-1]} is the largest allowed" if self.at_limit else ""
        return f"OrderSelection(best of 0 to {self.index[-1]}: {self._choices()}{limit})"

    def __str__(self) -> str:
        return repr(self.summary())

    def _choices(self) -> str:
        return ", ".join(f"{name.upper()} {order}" for name, order in self.best.items())

    def _cautions(self) -> list[str]:
        if not (names := ", ".join(self.at_limit).upper()):
            return []
        return [
            f"The best order by {names} is {self.index[-1]}, the largest allowed. A larger "
            "max_lags may give a better one."
        ]


def select_order(
    data: pd.DataFrame,
    max_lags: int = 12,
    trend: str = "c",
    exog: pd.DataFrame | None = None,
    exog_lags: int = 0,
) -> OrderSelection:
    """Score every order of a VAR by AIC, BIC, HQC and FPE, on the rows that the largest can use.

    Parameters
    ----------
    data, trend, exog, exog_lags
        As for `fit_var`.
    max_lags : int
        The largest order, at most 1,000. A warning says if a criterion chooses it.

    Returns
    -------
    OrderSelection
        With many series FPE, a determinant, leaves the range of a float. It is then given as a
        multiple of its smallest value.

    References
    ----------
    Lütkepohl, H. (2005). New Introduction to Multiple Time Series Analysis, chapter 4. Springer.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var.structural.study import tutorial_series
    >>> lagnet.select_order(tutorial_series(seed=0), max_lags=4)
    OrderSelection(best of 0 to 4: AIC 1, BIC 1, HQC 1, FPE 1)
    """
    check_count("max_lags", max_lags, least=0, most=MOST_LAGS)
    data, exog = complete_inputs(data, exog, "The choice of order")
    sample = with_trend(make_sample(data, max_lags, lagged_exog(exog, exog_lags)), trend)
    selection = OrderSelection(log_criteria(sample, trend), sample.n)
    for caution in selection._cautions():
        logging.getLogger(__name__).warning(caution)
    return selection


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

"""The project's one VAR fit."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import stdtr

from lagnet.display import Result, Summary
from lagnet.errors import InputError, check_choice, check_count
from lagnet.panel.grid import steps
from lagnet.panel.validation import as_frame
from lagnet.regression.least_squares import least_squares
from lagnet.regression.moments import Moments, lagged_moments
from lagnet.regression.sample import MOST_LAGS, Sample, make_sample, with_complete_rows
from lagnet.var.criteria import CRITERIA, log_determinant, penalty
from lagnet.var.diagnostics import residual_diagnostics

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lagnet.var.structural.paths import Paths

TRENDS = ("n", "c", "t", "ct")
MOST_REGRESSORS = 20_000  # their cross-products then take 3.2 GB
QUICK_ROOTS = 600  # up to this many, finding them takes under a second


@dataclass(frozen=True, repr=False)
class VarFit(Result):
    """A VAR fitted by least squares, as `fit_var` returns it. Arrays have one column a response.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var.structural.study import tutorial_series
    >>> fit = lagnet.fit_var(tutorial_series(seed=0))
    >>> fit.forecast(horizon=5).shape
    (5, 3)
    >>> fit.irf(horizon=10)
    Paths(generalised responses of 3 series, steps 0 to 10, no bands)
    """

    sample: Sample  # a time trend is its last control
    trend: str
    slopes: np.ndarray  # the sample's regressors x response
    intercept: np.ndarray
    inverse: np.ndarray  # of X'X, about the means when there is an intercept
    x_mean: np.ndarray
    errors: np.ndarray  # the residuals, one row for each of the sample's rows
    exog: pd.DataFrame | None = None  # as given, before any lags were taken
    exog_lags: int = 0

    @property
    def names(self) -> pd.Index:
        return self.sample.names

    @property
    def lags(self) -> int:
        return self.sample.lags

    @property
    def nobs(self) -> int:
        return self.sample.n

    @property
    def df_resid(self) -> int:
        return self.nobs - len(self.slopes) - ("c" in self.trend)

    @property
    def coefficients(self) -> np.ndarray:
        """The lag matrices, lag x source x target."""
        width = len(self.names)
        return self.slopes[: self.lags * width].reshape(self.lags, width, width)

    @property
    def residuals(self) -> pd.DataFrame:
        return pd.DataFrame(self.errors, self.sample.index[self.sample.rows], self.names)

    @property
    def sigma(self) -> pd.DataFrame:
        """The residual covariance, on the residual degrees of freedom."""
        return pd.DataFrame(self.errors.T @ self.errors / self.df_resid, self.names, self.names)

    @property
    def roots(self) -> np.ndarray:
        """Moduli of the companion matrix's eigenvalues, largest first. Below 1 means stable."""
        return np.sort(np.abs(np.linalg.eigvals(companion(self.coefficients))))[::-1]

    @property
    def params(self) -> pd.DataFrame:
        """Every estimate, regressor x response: `name.l1`, ..., controls, `trend` and `const`."""
        return self._labelled(self.slopes, self.intercept)

    @property
    def std_errors(self) -> pd.DataFrame:
        """Classical standard errors, labelled like `params`."""
        variances = (self.errors**2).sum(axis=0) / self.df_resid
        at_zero = 1 / self.nobs + self.x_mean @ self.inverse @ self.x_mean
        squares = self._labelled(np.outer(np.diag(self.inverse), variances), at_zero * variances)
        return squares**0.5

    @property
    def t_values(self) -> pd.DataFrame:
        return self.params / self.std_errors

    @property
    def p_values(self) -> pd.DataFrame:
        """Two-sided, from Student's t on the residual degrees of freedom."""
        return 2 * stdtr(self.df_resid, -self.t_values.abs())

    @property
    def loglik(self) -> float:
        """The Gaussian log-likelihood at its maximum."""
        return (
            -self.nobs * (self._log_determinant() + len(self.names) * np.log(2 * np.pi * np.e)) / 2
        )

    @property
    def criteria(self) -> pd.Series:
        """AIC, BIC, HQC and FPE on this fit's own rows. To compare orders, use `select_order`."""
        parameters, fit = self.nobs - self.df_resid, self._log_determinant()
        values = {c: fit + len(self.names) * penalty(c, parameters, self.nobs) for c in CRITERIA}
        return pd.Series(values | {"fpe": np.exp(values["fpe"])})

    def diagnostics(self, lags: int = 10) -> pd.DataFrame:
        """Each series' residuals, tested for autocorrelation and for changing variance."""
        return residual_diagnostics(self.residuals, lags)

    def forecast(self, horizon: int = 1, exog: pd.DataFrame | None = None) -> pd.DataFrame:
        """The expected values 1 to `horizon` steps after the data's last row.

        A fit with `exog` needs its future values, one row a step. If it entered at lags, the last
        step's row is not needed.
        """
        from lagnet.var.ahead import forecast

        return forecast(self, horizon, exog)

    def forecast_std_errors(self, horizon: int = 1) -> pd.DataFrame:
        """The standard errors of `forecast`, for known coefficients and constant volatility."""
        from lagnet.var.ahead import forecast_std_errors

        return forecast_std_errors(self, horizon)

    def irf(
        self,
        horizon: int = 10,
        replicates: int = 0,
        seed: int = 0,
        *,
        kind: str = "generalised",
        cumulative: bool = False,
    ) -> "Paths":
        """Responses at steps 0 to `horizon`, with 90% bands from `replicates` bootstrap draws.

        `kind` is "generalised", which does not depend on the order of the series, "orthogonal"
        (Cholesky) or "reduced" (a unit error). `fit_svar` gives other shocks and other bands.
        """
        from lagnet.var.structural.fit import SHOCKS, check_paths, fit_svar

        check_choice("kind", kind, SHOCKS)
        check_paths(self, horizon, replicates, ("horizon", "replicates"))
        return fit_svar(self).irf(horizon, replicates, seed, kind=kind, cumulative=cumulative)

    def summary(self) -> Summary:
        """Every estimate with its classical test, one row for each response and regressor."""
        estimates, errors = self.params, self.std_errors
        parts = {"estimate": estimates, "std_error": errors}
        parts |= {"t_value": estimates / errors, "p_value": self.p_values}
        rows = pd.MultiIndex.from_product(
            [self.names, estimates.index], names=["response", "regressor"]
        )
        table = pd.DataFrame({key: part.to_numpy().T.ravel() for key, part in parts.items()}, rows)
        notes = [
            f"Observations: {self.nobs:,}. The errors are classical, so they are too small where "
            "volatility changes. For returns, test the links with lagnet.network."
        ]
        if 0 < self.lags * len(self.names) <= QUICK_ROOTS:
            verdict = "stable" if (root := self.roots[0]) < 1 else "not stable"
            notes.append(f"The largest root has modulus {root:.3f}, so the VAR is {verdict}.")
        return Summary(table, f"VAR of {len(self.names):,} series, of order {self.lags}", notes)

    def plot(self) -> "Figure":
        """Draw the t-values of the lagged effects, and the roots in the unit circle."""
        from lagnet.report.plots.var import draw_var
        from lagnet.report.style import styled

        return styled(draw_var, self)

    def __repr__(self) -> str:
        return f"VarFit({len(self.names)} series, order {self.lags}, {self.nobs} observations)"

    def _log_determinant(self) -> float:
        if self.df_resid < len(self.names):
            raise InputError(
                f"The likelihood of {len(self.names)} series needs as many residual degrees of "
                f"freedom, but there are {self.df_resid}. Use fewer lags or a longer period."
            )
        return log_determinant(self.errors.T @ self.errors / self.nobs, self.names)

    def _labelled(self, slopes: np.ndarray, intercept: np.ndarray) -> pd.DataFrame:
        labels = [*lag_labels(self.names, self.lags), *self.sample.exog_names, "const"]
        table = pd.DataFrame(np.vstack([slopes, intercept]), labels, self.names)
        return table if "c" in self.trend else table.iloc[:-1]


def fit_var(
    data: pd.DataFrame,
    lags: int = 1,
    trend: str = "c",
    exog: pd.DataFrame | None = None,
    exog_lags: int = 0,
) -> VarFit:
    """Regress each series on the past of all of them, skipping rows next to gaps.

    Parameters
    ----------
    data : DataFrame
        One column a series and one row a time. If fewer than half of the rows are complete, the
        series that cost the most rows are left out, and a warning names them.
    lags : int
        The order of the VAR, at most 1,000.
    trend : str
        "n" (none), "c" (a constant), "t" (time) or "ct" (both).
    exog : DataFrame, optional
        Further series, which explain and are not explained.
    exog_lags : int
        At 0, `exog` enters at the response's own time. Otherwise it enters at lags 1 to this.

    Returns
    -------
    VarFit

    References
    ----------
    Lütkepohl, H. (2005). New Introduction to Multiple Time Series Analysis. Springer.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var.structural.study import tutorial_series
    >>> fit = lagnet.fit_var(tutorial_series(seed=0), lags=1)
    >>> fit
    VarFit(3 series, order 1, 500 observations)
    >>> print(fit.params.loc["S3.l1", "S1"].round(1))  # the true effect is 0.69
    0.7
    """
    data, exog = complete_inputs(data, exog, "The VAR")
    sample = make_sample(data, lags, lagged_exog(exog, exog_lags))
    return replace(fit_sample(with_trend(sample, trend), trend), exog=exog, exog_lags=exog_lags)


def complete_inputs(
    data: pd.DataFrame, exog: pd.DataFrame | None, what: str
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """The series that `what` can use, and `exog` with their times if it came without any."""
    if isinstance(exog, np.ndarray) and len(exog) == len(data):
        exog = pd.DataFrame(exog, as_frame(data, "data").index)
    return with_complete_rows(data, what), exog


def lag_labels(names: pd.Index, lags: int) -> list[str]:
    return [f"{name}.l{lag}" for lag in range(1, lags + 1) for name in names]


def lagged_exog(exog: pd.DataFrame | None, lags: int) -> pd.DataFrame | None:
    """Lags 1 to `lags` of the independent series, at the times that have them all."""
    check_count("exog_lags", lags, least=0, most=MOST_LAGS)
    if not lags:
        return exog
    if exog is None:
        raise InputError(f"exog_lags is {lags}, but no exog was given.")
    sample = make_sample(exog, lags)
    check_regressors(sample)
    past = np.hstack([sample.values[sample.rows - lag] for lag in range(1, lags + 1)])
    return pd.DataFrame(past, sample.index[sample.rows], lag_labels(sample.names, lags))


def with_trend(sample: Sample, trend: str) -> Sample:
    """Add time, counted in bars from 1, to the controls if `trend` asks for it."""
    check_choice("trend", trend, TRENDS)
    if "t" not in trend:
        return sample
    time = steps(sample.index)
    exog = np.column_stack([sample.exog, time - time[0] + 1])
    return replace(sample, exog=exog, exog_names=pd.Index([*sample.exog_names, "trend"]))


def check_regressors(sample: Sample) -> None:
    if (count := sample.lags * len(sample.names) + len(sample.exog_names)) > MOST_REGRESSORS:
        raise InputError(
            f"{sample.lags} lags of {len(sample.names):,} series make {count:,} regressors, above "
            f"the limit of {MOST_REGRESSORS:,}. Use fewer lags or fewer series."
        )


def trend_moments(sample: Sample, trend: str) -> Moments:
    check_regressors(sample)
    moments = lagged_moments(sample)
    return moments if "c" in trend else moments.about_zero()


def fit_sample(sample: Sample, trend: str = "c") -> VarFit:
    sample.require(len(sample.regressors) + ("c" in trend), "The VAR")
    moments = trend_moments(sample, trend)
    solution = least_squares(sample, moments)
    slopes = solution.coefficients
    errors = prediction_errors(sample, moments, slopes)
    intercept = moments.y_mean - moments.x_mean @ slopes
    return VarFit(sample, trend, slopes, intercept, solution.inverse, moments.x_mean, errors)


def prediction_errors(sample: Sample, moments: Moments, slopes: np.ndarray) -> np.ndarray:
    """A sample's errors under slopes that were fitted about the means of `moments`."""
    errors = np.empty((sample.n, len(sample.names)), order="F")
    for place, x, y in sample.chunks():
        x -= moments.x_mean
        y -= moments.y_mean
        np.subtract(y, (slopes.T @ x.T).T, out=errors[place])
    return errors


def companion(coefficients: np.ndarray) -> np.ndarray:
    """The matrix C of the equivalent VAR(1), state(t) = state(t - 1) C, from the lag matrices."""
    lags, width, _ = coefficients.shape
    matrix = np.eye(lags * width, k=width)
    matrix[:, :width] = coefficients.reshape(-1, width)[:, : len(matrix)]
    return matrix

"""The project's one VAR fit."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import stdtr

from lagnet.errors import InputError, check_choice, check_count
from lagnet.panel.grid import steps
from lagnet.regression.least_squares import least_squares
from lagnet.regression.moments import Moments, lagged_moments
from lagnet.regression.sample import Sample, make_sample
from lagnet.var.criteria import CRITERIA, log_determinant, penalty
from lagnet.var.diagnostics import residual_diagnostics

TRENDS = ("n", "c", "t", "ct")


@dataclass(frozen=True, repr=False)
class VarFit:
    """A VAR fitted by least squares. Arrays have one column a response."""

    sample: Sample  # a time trend is its last control
    trend: str
    slopes: np.ndarray  # the sample's regressors x response
    intercept: np.ndarray
    inverse: np.ndarray  # of X'X, about the means when there is an intercept
    x_mean: np.ndarray
    errors: np.ndarray  # the residuals, one row for each of the sample's rows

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

    def __repr__(self) -> str:
        return f"VarFit({len(self.names)} series, {self.lags} lags, {self.nobs} observations)"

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
    """Regress each series on `lags` lags of all of them, skipping rows next to gaps.

    `trend` is "n" (none), "c" (constant), "t" (time) or "ct". `exog` enters at the response's time
    or, if `exog_lags` is positive, at lags 1 to `exog_lags` instead.
    """
    sample = make_sample(data, lags, lagged_exog(exog, exog_lags))
    return fit_sample(with_trend(sample, trend), trend)


def lag_labels(names: pd.Index, lags: int) -> list[str]:
    return [f"{name}.l{lag}" for lag in range(1, lags + 1) for name in names]


def lagged_exog(exog: pd.DataFrame | None, lags: int) -> pd.DataFrame | None:
    """Lags 1 to `lags` of the independent series, at the times that have them all."""
    check_count("exog_lags", lags, least=0)
    if not lags:
        return exog
    if exog is None:
        raise InputError(f"exog_lags is {lags}, but no exog was given.")
    sample = make_sample(exog, lags)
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


def trend_moments(sample: Sample, trend: str) -> Moments:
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
    errors = np.empty((sample.n, len(sample.names)))
    for place, x, y in sample.chunks():
        errors[place] = y - moments.y_mean - (x - moments.x_mean) @ slopes
    return errors


def companion(coefficients: np.ndarray) -> np.ndarray:
    """The matrix C of the equivalent VAR(1), state(t) = state(t - 1) C, from the lag matrices."""
    lags, width, _ = coefficients.shape
    matrix = np.eye(lags * width, k=width)
    matrix[:, :width] = coefficients.reshape(-1, width)[:, : len(matrix)]
    return matrix

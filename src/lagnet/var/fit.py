"""The project's one VAR fit."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lagnet.errors import check_choice
from lagnet.var.moments import Moments, lagged_moments
from lagnet.var.sample import Sample, make_sample
from lagnet.var.solve import least_squares

TRENDS = ("n", "c", "t", "ct")


@dataclass(frozen=True)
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


def fit_var(
    data: pd.DataFrame, lags: int = 1, trend: str = "c", exog: pd.DataFrame | None = None
) -> VarFit:
    """Regress each series on `lags` lags of all of them, skipping rows next to gaps.

    `trend` is "n" (none), "c" (constant), "t" (time) or "ct". `exog` enters at the response's time.
    """
    return fit_sample(with_trend(make_sample(data, lags, exog), trend), trend)


def with_trend(sample: Sample, trend: str) -> Sample:
    """Add time, counted from 1, to the controls if `trend` asks for it."""
    check_choice("trend", trend, TRENDS)
    if "t" not in trend:
        return sample
    exog = np.column_stack([sample.exog, np.arange(1, len(sample.index) + 1)])
    return replace(sample, exog=exog, exog_names=pd.Index([*sample.exog_names, "trend"]))


def trend_moments(sample: Sample, trend: str) -> Moments:
    moments = lagged_moments(sample)
    return moments if "c" in trend else moments.about_zero()


def fit_sample(sample: Sample, trend: str = "c") -> VarFit:
    sample.require(len(sample.regressors) + ("c" in trend), "The VAR")
    moments = trend_moments(sample, trend)
    solution = least_squares(moments, sample)
    slopes, errors = solution.coefficients, np.empty((sample.n, len(sample.names)))
    for place, x, y in sample.chunks():
        errors[place] = y - moments.y_mean - (x - moments.x_mean) @ slopes
    intercept = moments.y_mean - moments.x_mean @ slopes
    return VarFit(sample, trend, slopes, intercept, solution.inverse, moments.x_mean, errors)


def companion(coefficients: np.ndarray) -> np.ndarray:
    """The matrix C of the equivalent VAR(1), state(t) = state(t - 1) C, from the lag matrices."""
    lags, width, _ = coefficients.shape
    matrix = np.eye(lags * width, k=width)
    matrix[:, :width] = coefficients.reshape(-1, width)[:, : len(matrix)]
    return matrix

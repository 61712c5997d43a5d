"""Tests of each source's effects on each target, and the estimate that holds them."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from lagnet.inference.multiple_testing import p_values, q_values
from lagnet.regression.least_squares import solve_pairs

Freedom = float | np.ndarray  # degrees of freedom: one number, or one a pair

POWER = 0.8


@dataclass(frozen=True)
class Estimate:
    """What an estimator returns: source x target arrays, and the effects lag by lag.

    An untested pair is NaN in all of them.
    """

    effects: np.ndarray  # lag x source x target
    std_errors: np.ndarray  # of the effects' sum over lags
    t_values: np.ndarray
    df: Freedom = np.inf  # of the t-values' distribution
    observations: np.ndarray | None = None  # of each pair, unless all use every row

    def discoveries(self, level: float) -> np.ndarray:
        """The pairs that are edges at this false discovery rate."""
        return self.q_values(level) <= level

    def q_values(self, up_to: float) -> np.ndarray:
        """Exact for own lags and up to `up_to`, which spares the p-values that are above it."""
        near = np.abs(self.t_values) >= -special.ndtri(up_to / 2) * (1 - 1e-6)
        np.fill_diagonal(near, True)
        p = np.where(np.isnan(self.t_values), np.nan, 1.0)
        p[near] = self.p_values(near)
        return q_values(p, up_to)

    def p_values(self, pairs: np.ndarray | tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        return p_values(self.t_values[pairs], np.broadcast_to(self.df, self.t_values.shape)[pairs])

    def only(self, tested: np.ndarray, observations: np.ndarray) -> "Estimate":
        """The same with the other pairs untested."""
        arrays = self.effects, self.std_errors, self.t_values
        effects, std_errors, t_values = (np.where(tested, array, np.nan) for array in arrays)
        return Estimate(effects, std_errors, t_values, self.df, observations)

    def among(self, kept: np.ndarray, n: int, overlaps: np.ndarray | int = 0) -> "Estimate":
        """The estimate from `n` rows of the series `kept`, in tables that have the others too.

        Their pairs are untested, and have `overlaps` observations.
        """

        places = np.flatnonzero(kept)

        def widened(table: Freedom, rest: Freedom = np.nan) -> np.ndarray:
            wide = np.full((*np.shape(table)[:-2], len(kept), len(kept)), rest)
            wide[..., places[:, None], places] = table
            return wide

        return Estimate(
            widened(self.effects),
            widened(self.std_errors),
            widened(self.t_values),
            widened(self.df, 1.0) if np.ndim(self.df) else self.df,
            widened(n if self.observations is None else self.observations, overlaps),
        )


def wald_test(effects: np.ndarray, covariance: np.ndarray, df: Freedom = np.inf) -> Estimate:
    """Test each pair's effects, given their lag x lag x source x target covariance.

    With one lag this is the t-value. With several it is the normal score of the joint p-value: an
    F test on `df` degrees of freedom, or chi-squared when `df` is infinite.
    """
    lags = len(effects)
    std_errors = np.sqrt(covariance.sum(axis=(0, 1)))
    if lags == 1:
        return Estimate(effects, std_errors, effects[0] / std_errors, df)
    wald = (effects * solve_pairs(covariance, effects)).sum(axis=0)
    exact = np.isfinite(df).all()
    p = special.fdtrc(lags, df, wald / lags) if exact else special.chdtrc(lags, wald)
    return Estimate(effects, std_errors, np.where(p > 0, -special.ndtri(p / 2), np.sqrt(wald)))


def score_test(effects: np.ndarray, covariance: np.ndarray, df: Freedom) -> Estimate:
    """The same from a covariance that was computed without the tested effects.

    Its statistic is bounded in a finite sample. It is moved to the scale of a t or F test on `df`
    degrees of freedom, with which it coincides when the errors' variance is constant.
    """
    score = (effects * solve_pairs(covariance, effects)).sum(axis=0)
    return wald_test(effects, covariance * np.maximum(df + len(effects) - score, 1) / df, df)


def detectable(std_errors: np.ndarray, level: float, alone: bool = True) -> float:
    """The effect that the median one of these two-sided tests finds with a chance of POWER.

    If it is `alone`, it is the only effect, and `level` is the false discovery rate of them all.
    """
    errors = std_errors[std_errors > 0]
    if not len(errors):
        return np.nan
    each = level / len(errors) if alone else level
    return float((special.ndtri(1 - each / 2) + special.ndtri(POWER)) * np.median(errors))

"""Structural models of a fitted VAR: estimates, tests, responses and decompositions."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lagnet.display import Result, Summary
from lagnet.errors import (
    MOST_DRAWS,
    MOST_SIMULATED,
    InputError,
    check_choice,
    check_count,
    check_level,
)
from lagnet.regression.dependence import checked_cholesky
from lagnet.var.fit import VarFit
from lagnet.var.spells import ERRORS, is_calm
from lagnet.var.structural import inference, likelihood
from lagnet.var.structural.bootstrap import bands, default_block, resample, spread_out, unbiased
from lagnet.var.structural.estimator import Estimator, at_one, target
from lagnet.var.structural.paths import Paths
from lagnet.var.structural.pattern import Pattern, make_pattern
from lagnet.var.structural.responses import (
    connectedness,
    generalised_impact,
    largest_root,
    responses,
    variance_shares,
)
from lagnet.var.structural.sizes import Sizes, shock_sizes
from lagnet.var.system_tests import Verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_STEPS = 10_000
MOST_ITERATIONS = 100_000
SHOCKS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "orthogonal": np.linalg.cholesky,
    "generalised": generalised_impact,
    "reduced": lambda sigma: np.broadcast_to(np.eye(sigma.shape[-1]), sigma.shape),
}
MEASURES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "responses": np.asarray,
    "cumulative responses": lambda paths: paths.cumsum(axis=-3),
    "variance shares": variance_shares,
}


@dataclass(frozen=True, repr=False)
class SvarFit(Result, Estimator):
    """A u = B e, for a VAR's errors u and uncorrelated shocks e of unit variance.

    `fit_svar` returns it. In each of its matrices a row responds and a column is a shock.

    Attributes
    ----------
    A, B, A_se, B_se : DataFrame
        The estimates and their standard errors.
    errors : str
        The kind of standard errors and test that was used, "classical" or "robust".

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var.structural.study import tutorial_series
    >>> model = lagnet.fit_svar(lagnet.fit_var(tutorial_series(seed=0)))
    >>> print(model.impact.loc["S3", "S2"].round(1))  # the true impact is 0.39
    0.4
    >>> model.fevd(5)
    Paths(structural variance shares of 3 series, steps 1 to 5, no bands)
    """

    errors: str
    calm: bool  # whether the residuals show neither heavy tails nor changing volatility
    _draws: dict[tuple, tuple] = field(default_factory=dict, repr=False)  # the latest bootstrap

    @property
    def A(self) -> pd.DataFrame:
        return self._labelled(self.point[0])

    @property
    def B(self) -> pd.DataFrame:
        return self.impact if self.long_run else self._labelled(self.point[1])

    @property
    def A_se(self) -> pd.DataFrame:
        return self._labelled(self._inference.std_errors[0])

    @property
    def B_se(self) -> pd.DataFrame:
        return self._labelled(self._inference.std_errors[1])

    @property
    def impact(self) -> pd.DataFrame:
        """Each shock's effect within its own time step, inv(A) B."""
        return self._labelled(self.impacts(self.var.coefficients, self.point))

    @property
    def total_effects(self) -> pd.DataFrame:
        """The responses summed over all steps, which long-run restrictions apply to."""
        if self.long_run:
            return self._labelled(self.point[1])
        _check_stable(self.var, "Total effects")
        return self._labelled(np.linalg.solve(at_one(self.var.coefficients), self.impact))

    @property
    def lr_test(self) -> Verdict | None:
        """The test of the over-identifying restrictions, or None if there are none."""
        return self._inference.test

    @property
    def withheld(self) -> str:
        """Why some standard errors, or the test, are NaN. Empty if all are given."""
        return self._inference.withheld

    def summary(self) -> Summary:
        """The free entries, with their standard errors. Under long-run restrictions, all of B."""
        names = self.var.names
        whole = np.stack([self.point[0], np.full_like(self.sigma, np.nan)])
        shown = Pattern(whole, names) if self.long_run else self.pattern
        values = np.stack([self.A, self.B])[shown.free]
        errors = self._inference.std_errors[shown.free]
        table = pd.DataFrame({"entry": shown.labels(), "estimate": values, "std_error": errors})
        if self.withheld:
            table["withheld"] = np.where(np.isnan(errors), self.withheld, "")
        notes = [
            f"Observations: {self.var.nobs:,}. Errors: {self.errors}. In an entry [row, column], "
            "the row responds and the column is a shock."
        ]
        if not (test := self.lr_test):
            notes.append("The model is just identified, so the data cannot test its restrictions.")
        elif not np.isnan(test.p_value):
            notes.append(
                f"Likelihood-ratio test of the restrictions: {test.statistic:.3g} on {test.df} "
                f"degrees of freedom, p = {test.p_value:.3g}."
            )
        title = f"Structural VAR of {len(names):,} series, with {self._restrictions} restrictions"
        return Summary(table, title, filter(None, [*notes, self.withheld]))

    def plot(self) -> "Figure":
        """Draw each shock's impact within its own step. `irf(...).plot()` draws later steps."""
        from lagnet.report.plots.svar import draw_impact
        from lagnet.report.style import styled

        return styled(draw_impact, self.irf(0))

    def __repr__(self) -> str:
        return (
            f"SvarFit({len(self.var.names)} series, order {self.var.lags}, {self._restrictions} "
            f"restrictions, {self.errors} errors, {self.var.nobs} observations)"
        )

    @property
    def _restrictions(self) -> str:
        return "long-run" if self.long_run else "Cholesky" if self.pattern.cholesky else "short-run"

    def irf(
        self,
        steps: int,
        draws: int = 0,
        seed: int = 0,
        *,
        kind: str = "structural",
        cumulative: bool = False,
        level: float = 0.9,
        block: int | None = None,
    ) -> Paths:
        """Responses at steps 0 to `steps`, with pointwise bands from `draws` bootstrap draws.

        `kind` is "structural", "orthogonal" (Cholesky), "generalised" (order-free) or "reduced"
        (a unit error). `block` is the bootstrap's block length; 1 resamples single residuals.
        """
        check_paths(self.var, steps, draws)
        check_choice("kind", kind, ["structural", *SHOCKS])
        measure = "cumulative responses" if cumulative else "responses"
        return self._paths(measure, range(steps + 1), kind, draws, seed, level, block)

    def fevd(
        self,
        steps: int,
        draws: int = 0,
        seed: int = 0,
        *,
        kind: str = "structural",
        level: float = 0.9,
        block: int | None = None,
    ) -> Paths:
        """Shares of forecast error variance at horizons 1 to `steps`. Each row sums to one."""
        check_paths(self.var, steps, draws, least=1)
        check_choice("kind", kind, ["structural", "orthogonal", "generalised"])
        paths = self._paths("variance shares", range(1, steps + 1), kind, draws, seed, level, block)
        if paths.lower is None or paths.upper is None:
            return paths
        return replace(paths, lower=paths.lower.clip(0), upper=paths.upper.clip(max=1))

    def connectedness(self, steps: int) -> pd.DataFrame:
        """Diebold and Yilmaz's table at horizon `steps`, which no ordering or pattern affects."""
        return connectedness(self.fevd(steps, kind="generalised").values[-1], self.var.names)

    def _paths(
        self,
        measure: str,
        steps: range,
        kind: str,
        draws: int,
        seed: int,
        level: float,
        block: int | None,
    ) -> Paths:
        check_count("seed", seed, least=0)
        check_level(level)

        def paths(coefficients: np.ndarray, impacts: np.ndarray) -> np.ndarray:
            return MEASURES[measure](responses(coefficients, impacts, len(steps) - 1))

        def with_covariances(sigmas: np.ndarray) -> np.ndarray:
            lags = np.broadcast_to(estimated, (len(sigmas), *estimated.shape))
            return paths(estimated, self._shocks(kind, lags, sigmas))

        estimated = self.var.coefficients
        impact = SHOCKS[kind](self.sigma) if kind in SHOCKS else self.impact.to_numpy()
        values = paths(estimated, impact)
        if not draws:
            return Paths(values, steps, self.var.names, kind, measure)
        block = default_block(self.var) if block is None else block
        if (key := (draws, seed, block)) not in self._draws:
            self._draws.clear()
            drawn = unbiased(self.var, *resample(self.var, *key), self.long_run)
            self._draws[key] = spread_out(self.var, *drawn, 1 if self.calm else self._sizes.drift)
        coefficients, sigmas = self._draws[key]
        impacts = self._shocks(kind, coefficients, sigmas)
        kept = np.isfinite(impacts).all(axis=(1, 2))
        failed = draws - int(kept.sum())
        note = (
            f"{failed} of {draws} bootstrap draws failed: they were singular, did not converge, "
            "or were unstable under long-run restrictions."
        )
        if failed > draws / 2:
            raise InputError(f"{note} Use a longer period, fewer lags or a simpler pattern.")
        if failed:
            warnings.warn(f"{note} The bands leave them out.", RuntimeWarning, stacklevel=3)
        blocks = self.var.nobs / block
        ends = bands(paths(coefficients[kept], impacts[kept]), level, blocks)
        if not self.calm:
            size_ends = bands(self._sizes.measure(sigmas[kept]), level, blocks)
            ends = self._sizes.widen(with_covariances, values, ends, size_ends, level)
        withheld = self._sizes.withheld if np.isnan(ends).any() and not self.calm else ""
        return Paths(
            values, steps, self.var.names, kind, measure, ends[0], ends[1], failed, withheld, level
        )

    def _shocks(self, kind: str, coefficients: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
        """Other VARs' impact matrices of this kind, NaN where none is found."""
        if kind in SHOCKS:
            return SHOCKS[kind](sigmas)
        kept = np.array(
            [not self.long_run or largest_root(draw) < 1 for draw in coefficients], bool
        )
        points = np.full((len(sigmas), *self.point.shape), np.nan)
        points[kept] = self.refit(coefficients[kept], sigmas[kept])
        return self.impacts(coefficients, points)

    @cached_property
    def _sizes(self) -> Sizes:
        return shock_sizes(self.var.errors, self.impact.to_numpy(), self.sigma)

    @cached_property
    def _inference(self) -> inference.Inference:
        if self.errors == "classical":
            return inference.classical(self)
        return inference.robust(self, self._sizes)

    def _labelled(self, matrix: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(matrix, self.var.names, self.var.names)


def fit_svar(
    fit: VarFit,
    A: Any = None,
    B: Any = None,
    long_run: Any = False,
    iterations: int = 200,
    *,
    errors: str = "auto",
) -> SvarFit:
    """Estimate A u = B e from a VAR's errors u, by maximum likelihood.

    With no restrictions given, the model is Cholesky's, in the order of the series.

    Parameters
    ----------
    fit : VarFit
        From `fit_var`.
    A, B : matrix, optional
        NaN marks a free entry and a number a fixed one. `A` alone leaves the shocks' variances
        free, and `B` alone takes the identity for A. A labelled DataFrame is matched by name.
    long_run : bool or matrix
        True makes the shocks' total effects lower triangular. A matrix gives them another pattern.
    iterations : int
        The most steps of the maximisation, at most 100,000.
    errors : str
        The standard errors and the test. "classical" is the normal theory of R's vars. "robust"
        allows for heavy tails, changing volatility and a short sample. "auto" is classical only
        where the sample shows none of these.

    Returns
    -------
    SvarFit

    References
    ----------
    Lütkepohl, H. (2005). New Introduction to Multiple Time Series Analysis, chapter 9. Springer.

    Blanchard, O. J. and Quah, D. (1989). The dynamic effects of aggregate demand and supply
    disturbances. American Economic Review 79, 655-673.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var.structural.study import tutorial_series
    >>> fit, free = lagnet.fit_var(tutorial_series(seed=0)), float("nan")
    >>> model = lagnet.fit_svar(fit, A=[[1, 0, 0], [free, 1, 0], [0, free, 1]])
    >>> model
    SvarFit(3 series, order 1, short-run restrictions, classical errors, 500 observations)
    >>> model.lr_test.df
    1
    """
    if not isinstance(fit, VarFit):
        raise InputError("fit_svar takes a fitted VAR: pass fit_var(data), not the data.")
    check_count("iterations", iterations, most=MOST_ITERATIONS)
    check_choice("errors", errors, ERRORS)
    long_run = bool(long_run) if isinstance(long_run, np.bool_ | None) else long_run
    pattern, lasting = make_pattern(fit.names, A, B, long_run), long_run is not False
    parameters = fit.nobs - fit.df_resid + len(fit.names) - 1
    fit.sample.require(parameters, "The structural VAR")
    sigma = fit.sigma.to_numpy()
    checked_cholesky(sigma, list(fit.names))
    if lasting:
        _check_stable(fit, "Long-run restrictions")
    point = likelihood.estimate(pattern, target(fit.coefficients, sigma, lasting), iterations)
    parts, calm = (fit, pattern, lasting, iterations, sigma, point), is_calm(fit.errors)
    if errors == "auto":
        errors = "classical" if calm and inference.long_enough(Estimator(*parts)) else "robust"
    return SvarFit(*parts, errors, calm)


def check_paths(
    fit: VarFit, steps: int, draws: int, names: tuple[str, str] = ("steps", "draws"), least: int = 0
) -> None:
    """Refuse responses that would not fit in memory. `names` are the caller's for the counts."""
    check_count(names[0], steps, least, MOST_STEPS)
    check_count(names[1], draws, 0, MOST_DRAWS)
    values = (int(steps) + 1 + fit.lags) * max(1, int(draws)) * len(fit.names) ** 2
    if values > MOST_SIMULATED:
        raise InputError(
            f"With {names[0]} {steps:,} and {names[1]} {draws:,}, the responses of "
            f"{len(fit.names):,} series take {values:,} values, above the limit of "
            f"{MOST_SIMULATED:,}. Lower these, or use fewer series."
        )


def _check_stable(fit: VarFit, what: str) -> None:
    if (root := largest_root(fit.coefficients)) >= 1:
        raise InputError(
            f"{what} need a stable VAR, but its largest root is {root:.4f}. "
            "Difference the series: use returns, not prices."
        )

"""Structural models of a fitted VAR: estimates, tests, responses and decompositions."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lagnet.errors import InputError, check_choice, check_count
from lagnet.regression.dependence import checked_cholesky
from lagnet.var.fit import VarFit
from lagnet.var.structural import likelihood
from lagnet.var.structural.bootstrap import bands, default_block, resample, unbiased
from lagnet.var.structural.pattern import Pattern, make_pattern
from lagnet.var.structural.responses import (
    connectedness,
    generalised_impact,
    largest_root,
    responses,
    variance_shares,
)
from lagnet.var.system_tests import Verdict, chi_squared

SHOCKS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "orthogonal": np.linalg.cholesky,
    "generalised": generalised_impact,
    "reduced": lambda sigma: np.broadcast_to(np.eye(sigma.shape[-1]), sigma.shape),
}


@dataclass(frozen=True)
class Paths:
    """Responses or variance shares, step x response x shock, with bands if there were draws."""

    values: np.ndarray
    steps: range
    names: pd.Index
    lower: np.ndarray | None = None
    upper: np.ndarray | None = None
    failed: int = 0  # draws that gave no estimate, and are not in the bands

    def to_frame(self) -> pd.DataFrame:
        """One row for each step, response and shock."""
        levels = {"step": self.steps, "response": self.names, "shock": self.names}
        parts = {"value": self.values, "lower": self.lower, "upper": self.upper}
        return pd.DataFrame(
            {name: part.ravel() for name, part in parts.items() if part is not None},
            pd.MultiIndex.from_product(list(levels.values()), names=list(levels)),
        )


@dataclass(frozen=True)
class SvarFit:
    """A u = B e, for a VAR's errors u and uncorrelated shocks e of unit variance."""

    var: VarFit = field(repr=False)
    pattern: Pattern
    long_run: bool
    iterations: int
    sigma: np.ndarray
    point: np.ndarray  # the pattern's entries as estimated: A and B, or I and the total effects
    _draws: dict[tuple, tuple] = field(default_factory=dict, repr=False)  # the latest bootstrap

    @property
    def A(self) -> pd.DataFrame:
        return self._labelled(self.point[0])

    @property
    def B(self) -> pd.DataFrame:
        return self.impact if self.long_run else self._labelled(self.point[1])

    @property
    def A_se(self) -> pd.DataFrame:
        return self._labelled(self._std_errors[0])

    @property
    def B_se(self) -> pd.DataFrame:
        return self._labelled(self._std_errors[1])

    @property
    def impact(self) -> pd.DataFrame:
        """Each shock's effect within its own time step, inv(A) B."""
        return self._labelled(self._impact(self.var.coefficients, self.point))

    @property
    def total_effects(self) -> pd.DataFrame:
        """The responses summed over all steps, which long-run restrictions apply to."""
        if self.long_run:
            return self._labelled(self.point[1])
        _check_stable(self.var, "Total effects")
        return self._labelled(np.linalg.solve(_at_one(self.var.coefficients), self.impact))

    @property
    def lr_test(self) -> Verdict | None:
        """The test of the over-identifying restrictions, or None if there are none."""
        if not self.pattern.surplus:
            return None
        target = _target(self.var.coefficients, self.sigma, self.long_run)
        misfit = max(0.0, likelihood.misfit(self.point[None], target)[0])
        return chi_squared(self.var.nobs * misfit, self.pattern.surplus)

    def summary(self) -> pd.DataFrame:
        """The free entries, with their standard errors. Under long-run restrictions, all of B."""
        names = self.var.names
        whole = np.stack([self.point[0], np.full_like(self.sigma, np.nan)])
        shown = Pattern(whole, names) if self.long_run else self.pattern
        values, errors = np.stack([self.A, self.B])[shown.free], self._std_errors[shown.free]
        return pd.DataFrame({"entry": shown.labels(), "estimate": values, "std_error": errors})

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
        check_count("steps", steps, least=0)
        check_choice("kind", kind, ["structural", *SHOCKS])
        summary = (lambda paths: paths.cumsum(axis=-3)) if cumulative else np.asarray
        return self._paths(summary, range(steps + 1), kind, draws, seed, level, block)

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
        check_count("steps", steps)
        check_choice("kind", kind, ["structural", "orthogonal", "generalised"])
        return self._paths(variance_shares, range(1, steps + 1), kind, draws, seed, level, block)

    def connectedness(self, steps: int) -> pd.DataFrame:
        """Diebold and Yilmaz's table at horizon `steps`, which no ordering or pattern affects."""
        return connectedness(self.fevd(steps, kind="generalised").values[-1], self.var.names)

    def _paths(
        self,
        summary: Callable[[np.ndarray], np.ndarray],
        steps: range,
        kind: str,
        draws: int,
        seed: int,
        level: float,
        block: int | None,
    ) -> Paths:
        check_count("draws", draws, least=0)
        check_count("seed", seed, least=0)
        if not 0 < level < 1:
            raise InputError(f"level must lie between 0 and 1, such as 0.9, not {level!r}.")
        impact = SHOCKS[kind](self.sigma) if kind in SHOCKS else self.impact.to_numpy()
        values = summary(responses(self.var.coefficients, impact, len(steps) - 1))
        if not draws:
            return Paths(values, steps, self.var.names)
        block = default_block(self.var) if block is None else block
        if (key := (draws, seed, block)) not in self._draws:
            self._draws.clear()
            self._draws[key] = unbiased(self.var, *resample(self.var, *key), self.long_run)
        coefficients, sigmas = self._draws[key]
        impacts = SHOCKS[kind](sigmas) if kind in SHOCKS else self._refit(coefficients, sigmas)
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
        drawn = summary(responses(coefficients[kept], impacts[kept], len(steps) - 1))
        lower, upper = bands(drawn, level, self.var.nobs / block)
        return Paths(values, steps, self.var.names, lower, upper, failed)

    def _refit(self, coefficients: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
        """Other VARs' impact matrices under the same restrictions, NaN where none is found."""
        kept = np.array(
            [not self.long_run or largest_root(draw) < 1 for draw in coefficients], bool
        )
        points = np.full((len(sigmas), *self.point.shape), np.nan)
        targets = _target(coefficients[kept], sigmas[kept], self.long_run)
        points[kept] = likelihood.refit(self.pattern, targets, self.point, self.iterations)
        return self._impact(coefficients, points)

    def _impact(self, coefficients: np.ndarray, points: np.ndarray) -> np.ndarray:
        a, b = points[..., 0, :, :], points[..., 1, :, :]
        if self.long_run:
            return _at_one(coefficients) @ b
        return np.where(self.pattern.reaches, np.linalg.solve(a, b), 0)

    @cached_property
    def _std_errors(self) -> np.ndarray:
        if not self.long_run:
            return likelihood.std_errors(self.pattern, self.point, self.var.nobs)
        # The delta method, by central differences along each independent source of error in the
        # covariance and in the sum of the lag matrices.
        var, width, nudge = self.var, len(self.sigma), 1e-3
        size, root = var.lags * width, np.linalg.cholesky(self.sigma)
        blocks = var.inverse[:size, :size].reshape(var.lags, width, var.lags, width)
        sources = np.linalg.cholesky(blocks.sum(axis=(0, 2))) if size else 0 * root
        total, variances = var.coefficients.sum(axis=0), np.zeros_like(self.point)
        signs = nudge * np.array([[1, 0, -1, 0], [0, 1, 0, -1]]).reshape(2, 4, 1, 1, 1)
        for column in root.T:
            slope, spread = (part.T[:, :, None] * column for part in (sources, root))
            sums = (total + signs[0] * slope).reshape(-1, 1, width, width)
            sigmas = self.sigma + signs[1] * (spread + spread.mT) / np.sqrt(2 * var.nobs)
            sigmas = sigmas.reshape(-1, width, width)
            targets = _target(sums, sigmas, long_run=True)
            points = likelihood.refit(self.pattern, targets, self.point, self.iterations)
            up, down = np.split(self._impact(sums, points), 2)
            variances[1] += (((up - down) / (2 * nudge)) ** 2).sum(axis=0)
        return np.sqrt(variances)

    def _labelled(self, matrix: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(matrix, self.var.names, self.var.names)


def fit_svar(
    fit: VarFit, A: Any = None, B: Any = None, long_run: Any = False, iterations: int = 200
) -> SvarFit:
    """Estimate A u = B e from a VAR's errors u. NaN marks a free entry of `A` or `B`.

    With neither, the model is Cholesky's, in the order of the series. `A` alone leaves the shocks'
    variances free; `B` alone takes the identity for A. `long_run=True` makes the shocks' total
    effects lower triangular (Blanchard and Quah); a matrix gives them another pattern.
    """
    if not isinstance(fit, VarFit):
        raise InputError("fit_svar takes a fitted VAR: pass fit_var(data), not the data.")
    check_count("iterations", iterations)
    long_run = bool(long_run) if isinstance(long_run, np.bool_ | None) else long_run
    pattern, lasting = make_pattern(fit.names, A, B, long_run), long_run is not False
    parameters = fit.nobs - fit.df_resid + len(fit.names) - 1
    fit.sample.require(parameters, "The structural VAR")
    sigma = fit.sigma.to_numpy()
    checked_cholesky(sigma, list(fit.names))
    if lasting:
        _check_stable(fit, "Long-run restrictions")
    point = likelihood.estimate(pattern, _target(fit.coefficients, sigma, lasting), iterations)
    return SvarFit(fit, pattern, lasting, iterations, sigma, point)


def _at_one(coefficients: np.ndarray) -> np.ndarray:
    """The lag polynomial at one, which turns total effects into impacts."""
    return np.eye(coefficients.shape[-1]) - coefficients.sum(axis=-3).mT


def _target(coefficients: np.ndarray, sigma: np.ndarray, long_run: bool) -> np.ndarray:
    """The covariance that the pattern must explain."""
    if not long_run:
        return sigma
    factor = np.linalg.solve(_at_one(coefficients), np.linalg.cholesky(sigma))
    return factor @ factor.mT


def _check_stable(fit: VarFit, what: str) -> None:
    if (root := largest_root(fit.coefficients)) >= 1:
        raise InputError(
            f"{what} need a stable VAR, but its largest root is {root:.4f}. "
            "Difference the series: use returns, not prices."
        )

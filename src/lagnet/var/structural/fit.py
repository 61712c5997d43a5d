"""Structural models of a fitted VAR: estimates, tests, responses and decompositions."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lagnet.errors import MOST_DRAWS, InputError, check_choice, check_count, check_level
from lagnet.regression.dependence import checked_cholesky
from lagnet.var.fit import VarFit
from lagnet.var.spells import ERRORS, is_calm
from lagnet.var.structural import inference, likelihood
from lagnet.var.structural.bootstrap import bands, default_block, resample, spread_out, unbiased
from lagnet.var.structural.estimator import Estimator, at_one, target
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

MOST_STEPS = 10_000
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
    withheld: str = ""  # why some bands are NaN

    @property
    def banded(self) -> np.ndarray:
        """The values, then the bands' lower and upper ends, which are NaN without draws."""
        ends = (np.nan * self.values if end is None else end for end in (self.lower, self.upper))
        return np.stack([self.values, *ends])

    def to_frame(self) -> pd.DataFrame:
        """One row for each step, response and shock."""
        levels = {"step": self.steps, "response": self.names, "shock": self.names}
        parts = {"value": self.values, "lower": self.lower, "upper": self.upper}
        return pd.DataFrame(
            {name: part.ravel() for name, part in parts.items() if part is not None},
            pd.MultiIndex.from_product(list(levels.values()), names=list(levels)),
        )


@dataclass(frozen=True)
class SvarFit(Estimator):
    """A u = B e, for a VAR's errors u and uncorrelated shocks e of unit variance."""

    errors: str  # the kind of standard errors and test: "classical" or "robust"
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

    def summary(self) -> pd.DataFrame:
        """The free entries, with their standard errors. Under long-run restrictions, all of B."""
        names = self.var.names
        whole = np.stack([self.point[0], np.full_like(self.sigma, np.nan)])
        shown = Pattern(whole, names) if self.long_run else self.pattern
        values = np.stack([self.A, self.B])[shown.free]
        errors = self._inference.std_errors[shown.free]
        table = pd.DataFrame({"entry": shown.labels(), "estimate": values, "std_error": errors})
        if self.withheld:
            table["withheld"] = np.where(np.isnan(errors), self.withheld, "")
        return table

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
        check_count("steps", steps, least=0, most=MOST_STEPS)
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
        check_count("steps", steps, most=MOST_STEPS)
        check_choice("kind", kind, ["structural", "orthogonal", "generalised"])
        paths = self._paths(variance_shares, range(1, steps + 1), kind, draws, seed, level, block)
        if paths.lower is None or paths.upper is None:
            return paths
        return replace(paths, lower=paths.lower.clip(0), upper=paths.upper.clip(max=1))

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
        check_count("draws", draws, least=0, most=MOST_DRAWS)
        check_count("seed", seed, least=0)
        check_level(level)

        def paths(coefficients: np.ndarray, impacts: np.ndarray) -> np.ndarray:
            return summary(responses(coefficients, impacts, len(steps) - 1))

        def with_covariances(sigmas: np.ndarray) -> np.ndarray:
            lags = np.broadcast_to(estimated, (len(sigmas), *estimated.shape))
            return paths(estimated, self._shocks(kind, lags, sigmas))

        estimated = self.var.coefficients
        impact = SHOCKS[kind](self.sigma) if kind in SHOCKS else self.impact.to_numpy()
        values = paths(estimated, impact)
        if not draws:
            return Paths(values, steps, self.var.names)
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
        return Paths(values, steps, self.var.names, ends[0], ends[1], failed, withheld)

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
    """Estimate A u = B e from a VAR's errors u. NaN marks a free entry of `A` or `B`.

    With neither, the model is Cholesky's, in the order of the series. `A` alone leaves the shocks'
    variances free; `B` alone takes the identity for A. `long_run=True` makes the shocks' total
    effects lower triangular (Blanchard and Quah); a matrix gives them another pattern.

    `errors` sets the standard errors and the test. "classical" is the normal theory of R's vars,
    and "robust" allows for heavy tails, changing volatility and a short sample. "auto" is
    classical only where the sample shows none of these.
    """
    if not isinstance(fit, VarFit):
        raise InputError("fit_svar takes a fitted VAR: pass fit_var(data), not the data.")
    check_count("iterations", iterations)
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


def _check_stable(fit: VarFit, what: str) -> None:
    if (root := largest_root(fit.coefficients)) >= 1:
        raise InputError(
            f"{what} need a stable VAR, but its largest root is {root:.4f}. "
            "Difference the series: use returns, not prices."
        )

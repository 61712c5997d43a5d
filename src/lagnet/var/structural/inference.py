"""Standard errors of a structural model, and the test of its restrictions."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri, ndtri, stdtrit

from lagnet.var.structural import jackknife, likelihood
from lagnet.var.structural.bootstrap import regular
from lagnet.var.structural.estimator import Estimator, target
from lagnet.var.structural.sizes import Sizes
from lagnet.var.system_tests import Verdict, chi_squared, scaled_test

LEVEL = 0.95  # of the estimate plus or minus 1.96 robust standard errors
ROUNDING = 1e-6


class Inference(NamedTuple):
    std_errors: np.ndarray  # of A and B
    test: Verdict | None
    withheld: str = ""  # why some of these are NaN


def long_enough(model: Estimator) -> bool:
    """Whether normal theory, which ignores the degrees of freedom used, is near enough its level.

    Its test also takes the lag matrices as known, which is wrong for long-run restrictions.
    """
    n, width, surplus = model.var.nobs, len(model.sigma), model.pattern.surplus
    left = (model.var.df_resid - width + 1) / n
    if surplus and (model.long_run or chdtrc(surplus, left * chdtri(surplus, 0.05)) > 0.09):
        return False
    return left > 5 / 6 and width - 1 < 0.4 * np.sqrt(2 * n)  # the last shock's bias, in errors


def classical(model: Estimator) -> Inference:
    """Normal theory, as in R's vars."""
    if model.long_run:
        return Inference(_delta_method(model), _ratio_test(model))
    errors = likelihood.std_errors(model.pattern, model.point, model.var.nobs)
    return Inference(errors, _ratio_test(model))


def robust(model: Estimator, sizes: Sizes) -> Inference:
    """From the jackknife of long blocks, with the further doubt about the shocks' sizes.

    The likelihood ratio is divided by its mean per restriction (Satorra and Bentler) and referred
    to the F distribution with Satterthwaite's degrees of freedom.
    """
    var, test = model.var, _ratio_test(model)
    sigmas = jackknife.covariances(var)
    blocks, outcome = len(sigmas), partial(_outcome, model, var.coefficients)
    lags = jackknife.lag_matrices(var) if model.long_run else var.coefficients
    if not regular(sigmas).all() or np.isnan(others := _outcome(model, lags, sigmas)).any():
        return Inference(
            np.where(classical(model).std_errors > 0, np.nan, 0),
            test and Verdict(np.nan, test.df, np.nan),
            f"The model cannot be fitted when one of the sample's {blocks} parts is left out, so "
            "its estimates are too fragile for standard errors or a test.",
        )
    others -= outcome(model.sigma[None])
    bias = (blocks - 1) * others.mean(axis=0)
    scale = sizes.drift * np.sqrt((1 - 1 / blocks) * var.nobs / var.df_resid)
    spread = scale * (others - others.mean(axis=0))

    # Errors are scaled so that the normal's 1.96 stands in for Student's t. One error must serve
    # both arms of a size's interval, so it leans to the longer.
    student, normal = stdtrit(blocks - 1, (1 + LEVEL) / 2), ndtri((1 + LEVEL) / 2)
    whole = [-0.25, 0.75] @ sizes.reach(LEVEL) / student
    lacking = np.sqrt((whole**2 - (sizes.drift * sizes.by_block) ** 2).clip(0))
    variances = (spread**2).sum(axis=0) + (sizes.effects(outcome, lacking) ** 2).sum(axis=0)
    errors = np.sqrt(variances * (student / normal) ** 2 + bias**2)[:2]
    widths = 2 * normal * np.sqrt((spread**2).sum(axis=0))
    unbounded = sizes.decide(outcome, widths)
    errors[unbounded[:2]] = np.nan
    # The restrictions involve the sizes only if a shock's variance is fixed.
    misfit = np.nan if (unbounded & (widths > ROUNDING))[2].any() else variances[2].sum()
    if not model.long_run:
        errors[~np.isnan(model.pattern.entries)] = 0
    if test:
        count = model.pattern.surplus
        statistic = test.statistic / (var.nobs * misfit / 2 / count)
        test = scaled_test(statistic, count, spread[:, 2].reshape(blocks, -1))
    missing = np.isnan(errors).any() or (test and np.isnan(test.p_value))
    return Inference(errors, test, sizes.withheld if missing else "")


def _outcome(model: Estimator, coefficients: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
    """For each covariance: A, B, and the logarithm of the shocks' covariance, which should be 0."""
    points = model.refit(coefficients, sigmas)
    outcome = np.concatenate([points, np.zeros_like(points[:, :1])], axis=1)
    if model.pattern.surplus and np.isfinite(points).all():
        unmix = np.linalg.solve(points[:, 1], points[:, 0])
        shocks = unmix @ target(coefficients, sigmas, model.long_run) @ unmix.mT
        values, axes = np.linalg.eigh(shocks)
        outcome[:, 2] = axes * np.log(values)[:, None] @ axes.mT
    if model.long_run:
        outcome[:, 1] = model.impacts(coefficients, points)
    return outcome


def _ratio_test(model: Estimator) -> Verdict | None:
    if not model.pattern.surplus:
        return None
    explained = target(model.var.coefficients, model.sigma, model.long_run)
    misfit = max(0.0, likelihood.misfit(model.point[None], explained)[0])
    return chi_squared(model.var.nobs * misfit, model.pattern.surplus)


def _delta_method(model: Estimator) -> np.ndarray:
    """Central differences along each source of error in the covariance and the summed lags."""
    var, width, nudge = model.var, len(model.sigma), 1e-3
    size, root = var.lags * width, np.linalg.cholesky(model.sigma)
    blocks = var.inverse[:size, :size].reshape(var.lags, width, var.lags, width)
    sources = np.linalg.cholesky(blocks.sum(axis=(0, 2))) if size else 0 * root
    total, variances = var.coefficients.sum(axis=0), np.zeros_like(model.point)
    signs = nudge * np.array([[1, 0, -1, 0], [0, 1, 0, -1]]).reshape(2, 4, 1, 1, 1)
    for column in root.T:
        slope, spread = (part.T[:, :, None] * column for part in (sources, root))
        sums = (total + signs[0] * slope).reshape(-1, 1, width, width)
        sigmas = model.sigma + signs[1] * (spread + spread.mT) / np.sqrt(2 * var.nobs)
        points = model.refit(sums, sigmas.reshape(-1, width, width))
        up, down = np.split(model.impacts(sums, points), 2)
        variances[1] += (((up - down) / (2 * nudge)) ** 2).sum(axis=0)
    return np.sqrt(variances)

"""The paper's networks on returns net of the market, beside the raw ones on the same rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.market.residuals import residualise
from lagnet.market.weights import Weights, market_weights
from lagnet.networks.full import hc2_weights, var
from lagnet.networks.pairwise import correlation, transfer_entropy
from lagnet.networks.result import Estimate, p_values, q_values, wald_test
from lagnet.networks.statistics import cross, gini, spearman
from lagnet.var.moments import Moments, lagged_moments
from lagnet.var.sample import Sample, make_sample
from lagnet.var.solve import check_residuals, least_squares

ERRORS = ("classical", "robust")
LEVEL = 0.05

Estimates = dict[str, dict[str, Estimate]]  # by method, then by kind of errors


@dataclass(frozen=True)
class ResidualNetworks:
    raw: Estimates
    residual: Estimates
    nobs: int
    market_share: float  # of a coin's sum of squared returns, averaged over coins


def residual_networks(returns: pd.DataFrame, weights: Weights, window: int) -> ResidualNetworks:
    """The three one-lag networks of residual and of raw returns, from the complete rows."""
    if returns.shape[1] < 3:
        raise InputError(
            "Residual networks need three coins: with two, one residual determines the other."
        )
    returns = complete_rows(returns)
    residuals = residualise(returns, weights, window).residuals
    sample = make_sample(residuals)
    raw = replace(sample, values=returns.reindex(sample.index).to_numpy(dtype=float))
    sample.require(len(sample.names) + 1, f"After the window of {window} steps, the VAR")
    raw_moments, moments = lagged_moments(raw), lagged_moments(sample)
    shares = market_weights(weights, returns.columns).to_numpy()
    raw_var = {errors: var(raw, errors == "robust", raw_moments) for errors in ERRORS}
    left = np.diag(moments.about_zero().yy) / np.diag(raw_moments.about_zero().yy)
    return ResidualNetworks(
        {"var": raw_var} | _pairwise(raw, raw_moments),
        {"var": dependent_var(sample, shares, moments)} | _pairwise(sample, moments),
        sample.n,
        1 - left.mean(),
    )


def complete_rows(returns: pd.DataFrame) -> pd.DataFrame:
    """Blank each row that lacks a coin, as a VAR does. The market is then always the same coins."""
    return returns.where(returns.notna().all(axis=1), axis=0)


def dependent_var(sample: Sample, null: np.ndarray, moments: Moments) -> dict[str, Estimate]:
    """A one-lag VAR of series whose sum, weighted by `null`, is zero, with both kinds of errors.

    Adding a multiple of `null` to an equation's coefficients leaves its fit unchanged. Each
    equation takes those whose standardised cross-coin part is smallest. No column is singled out,
    and an own lag that all coins share makes no edge, as it would under the pseudo-inverse.
    """
    tie = np.diag(moments.xx) * null
    part = tie * null
    # This inverse gives the coefficients b with tie'b = 0. Those with the own term left out of that
    # sum are b + null * slide * (own coefficient), and the influences move in the same way.
    solution = least_squares(
        replace(moments, xx=moments.xx + np.outer(tie, tie) / part.sum()), sample
    )
    check_residuals(solution.rss, np.diag(moments.yy), sample.names)
    slide = np.outer(null, tie / (part.sum() - part))

    def variance(squares: np.ndarray, products: np.ndarray) -> np.ndarray:
        return (squares + 2 * slide * products + slide**2 * np.diag(products))[None, None]

    squares, products = np.zeros((2, *slide.shape))
    for _, x, y in sample.chunks():
        x -= moments.x_mean
        influence = x @ solution.inverse
        errors = (y - moments.y_mean - x @ solution.coefficients) ** 2
        errors *= hc2_weights(1 / sample.n + np.vecdot(influence, x))[:, None]
        squares += (influence**2).T @ errors
        products += influence.T @ (influence * errors)
    effects = (solution.coefficients + slide * np.diag(solution.coefficients))[None]
    df = sample.n - len(null)  # the intercept takes the place of the lost dimension
    spread = solution.inverse - np.outer(null, null) / part.sum()
    classical = variance(np.diag(spread)[:, None], spread) * solution.rss / df
    return {
        "classical": wald_test(effects, classical, df),
        "robust": wald_test(effects, variance(squares, products)),
    }


def _pairwise(sample: Sample, moments: Moments) -> Estimates:
    return {
        method.__name__: {errors: method(sample, errors == "robust", moments) for errors in ERRORS}
        for method in (correlation, transfer_entropy)
    }


def discoveries(estimate: Estimate) -> np.ndarray:
    """The cross-coin edges at a false discovery rate of 5%."""
    return cross(q_values(p_values(estimate.t_values, estimate.df)) <= LEVEL)


def strongest(estimate: Estimate, names: pd.Index) -> str:
    """The first few discoveries in words."""
    found = discoveries(estimate)
    pairs = np.argwhere(found)[np.argsort(-np.abs(estimate.t_values[found]), kind="stable")]
    return listing((f"{names[source]} → {names[target]}" for source, target in pairs), 4)


def compare(
    raw: np.ndarray, residual: np.ndarray, threshold: float, size: np.ndarray
) -> dict[str, float]:
    """Two networks' cross-coin edges, from their t-values. `size` is each coin's capitalisation."""
    edges = {"raw": cross(np.abs(raw) > threshold), "residual": cross(np.abs(residual) > threshold)}
    degrees = {name: matrix.sum(axis=1) for name, matrix in edges.items()}
    numbers = {"shared_edges": (edges["raw"] & edges["residual"]).sum()}
    numbers["degree_rho"] = spearman(degrees["raw"], degrees["residual"])[0]
    for name, out in degrees.items():
        numbers |= {f"{name}_edges": out.sum(), f"{name}_gini": gini(out)}
        numbers[f"{name}_size_rho"], numbers[f"{name}_size_p"] = spearman(size, out)
    return numbers

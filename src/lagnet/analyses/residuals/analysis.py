"""The study's panel net of the market: its networks, and next-step forecasts of the raw returns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.analyses.residuals.minute import MinuteTargets
from lagnet.analyses.residuals.settings import ResidualSettings
from lagnet.errors import InputError, LeftOut
from lagnet.inference.rank_correlation import spearman
from lagnet.leaders.forecast import fit_forecast
from lagnet.market.residuals import residualise
from lagnet.market.weights import choose_weights
from lagnet.networks.metrics.degrees import cross, gini
from lagnet.networks.residual import ResidualNetworks, residual_networks
from lagnet.panel.blocks import complete_rows
from lagnet.panel.grid import step_name
from lagnet.var.forecast import walk_forward
from lagnet.var.skill import skill

LEVEL = 0.05


@dataclass(frozen=True)
class ResidualPanel:
    """A part that the data cannot support holds the reason."""

    names: pd.Index
    window: int
    weighting: str
    step: str
    networks: ResidualNetworks | LeftOut
    scores: pd.DataFrame | LeftOut  # of the forecasts, as `skill` gives them


@dataclass(frozen=True)
class Residuals:
    panel: ResidualPanel
    minute: MinuteTargets | LeftOut
    threshold: float
    counts: pd.DataFrame  # by method and errors: see `compare`


def residual_panel(
    returns: pd.DataFrame, capitalisation: pd.Series, settings: ResidualSettings, seed: int = 0
) -> tuple[ResidualPanel, pd.DataFrame]:
    """The result, and the residual returns."""
    returns = complete_rows(returns)
    weights, weighting = choose_weights(
        str(settings.panel_weights), returns.columns, capitalisation
    )
    window = settings.panel_window or min(720, max(2, returns.iloc[:, 0].count() // 5))
    residuals = residualise(returns, weights, window, check_kind=False).residuals
    networks: ResidualNetworks | LeftOut
    try:
        networks = residual_networks(returns, weights, window, check_kind=False)
    except InputError as reason:
        networks = LeftOut(str(reason))
    try:
        models = {"leaders": lambda past: fit_forecast(past, check_kind=False).predict}
        forecasts = walk_forward(returns, weights, models=models)
        scores = skill(returns, forecasts, weights, 1, settings.replicates, seed)
    except InputError as reason:
        scores = LeftOut(str(reason))
    about = returns.columns, window, weighting, step_name(returns.index)
    return ResidualPanel(*about, networks, scores), residuals


def run(
    panel: ResidualPanel,
    minute: MinuteTargets | LeftOut,
    capitalisation: np.ndarray,
    threshold: float,
) -> Residuals:
    """Apply the threshold. Nothing before this step depends on it."""
    if all(isinstance(part, LeftOut) for part in (panel.networks, panel.scores, minute)):
        raise LeftOut(f"{panel.networks} {panel.scores}")
    rows = []
    if isinstance(found := panel.networks, ResidualNetworks):
        for method, by_errors in found.raw.items():
            for errors, raw in by_errors.items():
                residual = found.residual[method][errors]
                row = compare(raw.t_values, residual.t_values, threshold, capitalisation)
                row["raw_discoveries"] = cross(raw.discoveries(LEVEL)).sum()
                row["residual_discoveries"] = cross(residual.discoveries(LEVEL)).sum()
                rows.append({"method": method, "errors": errors, **row})
    return Residuals(panel, minute, threshold, pd.DataFrame(rows))


def compare(
    raw: np.ndarray, residual: np.ndarray, threshold: float, capitalisation: np.ndarray
) -> dict[str, float]:
    """Two networks' cross-coin edges, from their t-values."""
    edges = {"raw": cross(np.abs(raw) > threshold), "residual": cross(np.abs(residual) > threshold)}
    degrees = {name: matrix.sum(axis=1) for name, matrix in edges.items()}
    numbers = {"shared_edges": (edges["raw"] & edges["residual"]).sum()}
    numbers["degree_rho"] = spearman(degrees["raw"], degrees["residual"])[0]
    for name, out in degrees.items():
        numbers |= {f"{name}_edges": out.sum(), f"{name}_gini": gini(out)}
        numbers[f"{name}_size_rho"], numbers[f"{name}_size_p"] = spearman(capitalisation, out)
    return numbers

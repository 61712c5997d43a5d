"""The numbers and tables of the networks and forecasts net of the market."""

from typing import Any

import numpy as np
import pandas as pd

from lagnet.analyses.residuals.analysis import LEVEL, Residuals
from lagnet.analyses.residuals.minute import MinuteTargets
from lagnet.errors import LeftOut, listing
from lagnet.inference.multiple_testing import p_values
from lagnet.inference.wald import Estimate
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.registry import TITLES
from lagnet.networks.residual import ResidualNetworks
from lagnet.report.findings import Findings, Table
from lagnet.var.forecast import MODELS

HEADINGS = {
    "method": "Network",
    "errors": "Errors",
    "raw_edges": "Raw\nedges",
    "residual_edges": "Residual\nedges",
    "shared_edges": "In\nboth",
    "raw_discoveries": "Raw\ndiscoveries",
    "residual_discoveries": "Residual\ndiscoveries",
    "degree_rho": "Out-degrees'\ncorrelation",
}
PHRASES = {
    "own": "each asset's own lags",
    "var": "the VAR",
    "ridge": "ridge regression",
    "leaders": "the forecast from own lags, the market and the edges",
}
MODEL_TITLES = MODELS | {"leaders": "Leaders"}


def findings(found: Residuals) -> Findings:
    panel, minute = found.panel, found.minute
    numbers: dict[str, Any] = {
        "window": panel.window,
        "weighting": panel.weighting,
        "step": panel.step,
    }
    for name, part in ("networks", panel.networks), ("forecast", panel.scores), ("minute", minute):
        numbers[f"has_{name}"] = not isinstance(part, LeftOut)
        if isinstance(part, LeftOut):
            numbers[f"{name}_reason"] = str(part)
    tables, forecasts = {}, {}
    if isinstance(panel.networks, ResidualNetworks):
        numbers |= _network_numbers(found, panel.networks)
        tables["residuals_edges"] = _edges(found.counts)
    if not isinstance(panel.scores, LeftOut):
        forecasts["panel"] = f"Next return ({panel.step})", panel.scores
    if isinstance(minute, MinuteTargets):
        numbers |= _minute_numbers(minute)
        forecasts["pair"] = "Targets of two assets", minute.pair.scores
        forecasts["all"] = f"Targets of {len(minute.assets)} assets", minute.all.scores
    for name, (_, scores) in forecasts.items():
        numbers |= {f"{name}_{key}": value for key, value in _skill(scores).items()}
    if forecasts:
        tables["residuals_forecasts"] = _forecasts(dict(forecasts.values()))
    return Findings(numbers | {"has_scores": bool(forecasts)}, tables)


def strongest(estimate: Estimate, names: pd.Index) -> str:
    """The first few cross-coin discoveries in words."""
    found = cross(estimate.discoveries(LEVEL))
    pairs = np.argwhere(found)[np.argsort(-np.abs(estimate.t_values[found]), kind="stable")]
    return listing((f"{names[source]} → {names[target]}" for source, target in pairs), 4)


def _network_numbers(found: Residuals, networks: ResidualNetworks) -> dict[str, Any]:
    robust = (
        found.counts[found.counts.errors == "robust"].drop(columns="errors").set_index("method")
    )
    var, entropy, names = robust.loc["var"], robust.loc["transfer_entropy"], found.panel.names
    pairs = len(names) * (len(names) - 1)
    return {
        **{f"{method}_{key}": robust.at[method, key] for method in robust.index for key in robust},
        "rows": networks.nobs,
        "market_share": networks.market_share,
        "strongest": strongest(networks.residual["var"]["robust"], names),
        "pairs": pairs,
        "chance_edges": pairs * p_values(np.array(found.threshold)),
        "beyond_market": var.residual_discoveries > 0,
        "pairwise_beyond_market": entropy.residual_discoveries > 0,
        "mostly_market": 2 * entropy.residual_discoveries < entropy.raw_discoveries,
        "has_size": np.isfinite(var.residual_size_rho),
        "size_matters": var.residual_size_p < 0.05,
    }


def _minute_numbers(minute: MinuteTargets) -> dict[str, Any]:
    numbers = {
        "minute_assets": len(minute.assets),
        "minute_first": minute.assets[0],
        "minute_second": minute.assets[1],
        "minute_weighting": minute.weighting,
        "minute_bars": minute.bars,
        "minute_step": minute.step,
        "minute_horizon": minute.settings.horizon,
        "minute_window": minute.settings.window,
        "minute_lags": minute.settings.lags,
        "minute_simulated": minute.simulated,
        "loses_rank": minute.all.rank < len(minute.assets),
    }
    for name, market in ("pair", minute.pair), ("all", minute.all):
        numbers[f"{name}_rank"] = market.rank
        numbers[f"{name}_return_correlation"] = market.return_correlation
        numbers[f"{name}_target_correlation"] = market.target_correlation
    return numbers


def _skill(scores: pd.DataFrame) -> dict[str, Any]:
    """A model has skill when the whole interval of its R² is above zero."""
    skilled = scores.r2[scores.r2_low > 0]
    numbers = {
        "skill": len(skilled) > 0,
        "correlated": (scores.correlation_low > 0).any(),
        **{f"var_{key}": scores.at["var", key] for key in ("r2", "r2_low", "r2_high")},
        "var_harms": scores.at["var", "r2_high"] < 0,
    }
    if "leaders" in scores.index:
        numbers |= {
            f"leaders_{key}": scores.at["leaders", key] for key in ("r2", "r2_low", "r2_high")
        }
    if len(skilled):
        best = skilled.round(9).idxmax()  # for a pair, own lags and the VAR tie
        numbers |= {"best": PHRASES[best], "best_r2": skilled[best]}
    return numbers


def _edges(counts: pd.DataFrame) -> Table:
    return Table(
        counts.assign(method=counts.method.map(TITLES))[list(HEADINGS)].rename(columns=HEADINGS),
        "Cross-coin edges of raw and residual returns at the fixed threshold, discoveries at a "
        "false discovery rate of 5%, and the rank correlation of raw with residual out-degree. "
        "Only the robust rows are calibrated when volatility moves together.",
        {HEADINGS["degree_rho"]: 2},
    )


def _forecasts(by_title: dict[str, pd.DataFrame]) -> Table:
    measures = ["Correlation", "Corr.\nlow", "Corr.\nhigh", "R²", "R²\nlow", "R²\nhigh"]
    rows = [
        [title, MODEL_TITLES[model], *row]
        for title, scores in by_title.items()
        for model, *row in scores.itertuples()
    ]
    return Table(
        pd.DataFrame(rows, columns=["Forecast of", "Model", "Times", *measures]),
        "Walk-forward forecasts. Both scores pool the assets with their market weights. The 95% "
        "intervals come from a circular block bootstrap over time. A constant forecast has no "
        "correlation."
        + (
            " Leaders is the forecast from own lags, the market and the audited edges."
            if any("leaders" in scores.index for scores in by_title.values())
            else ""
        ),
        dict.fromkeys(measures, 4),
    )

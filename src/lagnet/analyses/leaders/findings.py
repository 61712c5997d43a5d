"""The stage's numbers and tables."""

from typing import Any

import numpy as np
import pandas as pd

from lagnet.analyses.leaders.analysis import ForecastTest, Leaders
from lagnet.errors import LeftOut, listing
from lagnet.inference.rank_correlation import spearman
from lagnet.leaders.delay import SIZES, MarketDelay
from lagnet.leaders.horizons import Horizons
from lagnet.leaders.replication import Replication
from lagnet.report.findings import Findings, Table

FEWEST_RANKED = 8  # series, below which a rank correlation says nothing
PARTS = ["delay", "horizons", "halves", "around_split", "forecast", "entropy"]
SHOWN = 5  # of the latest coins, and of the earliest
DELAY = {
    "series": "Coin",
    "delay": "Delay",
    "std_error": "Standard error",
    "t_value": "t",
    "q_value": "q",
    "observations": "Observations",
}
HORIZONS = {
    "bar": "Length",
    "observations": "Bars",
    "edges": "Edges",
    "detectable_edge": "Detectable\neffect",
    "late": "Late",
    "early": "Early",
    "detectable_delay": "Detectable\ndelay",
    "capitalisation_rho": "ρ with\ncapitalisation",
    "traded_rho": "ρ with\ntraded value",
}
CHANGES = {
    "source": "Source",
    "target": "Target",
    "coefficient": "Effect before",
    "later_coefficient": "Effect after",
    "change_t_value": "t of the change",
    "change_q_value": "q",
}
MODELS = {
    "leaders": "Own lags, market and edges",
    "lasso": "Lasso",
    "ridge": "Ridge",
    "var": "Full VAR",
    "zero": "Zero",
}
SCORES = {
    "correlation": "Correlation",
    "weighted_r2": "Weighted\nR² (%)",
    "r2": "Plain\nR² (%)",
    "fee": "Break-even\nfee (bp)",
    "fee_after_waiting": "After waiting\na bar (bp)",
}
ENTROPY = {
    "errors": "Errors",
    "observed": "Observed\nedges",
    "plain": "Null without\nnoise",
    "noisy": "Null with\nnoise",
    "share": "Excess due\nto noise (%)",
    "share_error": "Its standard\nerror",
}


def findings(found: Leaders) -> Findings:
    numbers: dict[str, Any] = {"step": found.step, "level_rate": found.settings.level}
    tables = {}
    for name in PARTS:
        numbers[f"has_{name}"] = not isinstance(part := getattr(found, name), LeftOut)
        if isinstance(part, LeftOut):
            numbers[f"{name}_reason"] = str(part)
    if isinstance(delay := found.delay, MarketDelay):
        numbers |= _delay(delay) | _lasting(found.half_delays) | _truth(delay, found.truth)
        tables["leaders_delays"] = _extremes(delay)
    if isinstance(found.horizons, Horizons):
        numbers |= _horizons(found.horizons)
        tables["leaders_bars"] = _by_bar(found.horizons)
    compared = {}
    for key, title, part in (
        ("halves", "Halves", found.halves),
        ("split", f"Around {found.settings.split}", found.around_split),
    ):
        if isinstance(part, Replication):
            numbers |= {f"{key}_{name}": value for name, value in _replication(part).items()}
            compared[title] = part
    if found.settings.split:
        numbers["split"] = found.settings.split
    if compared:
        tables["leaders_periods"] = _comparisons(compared)
    if any(len(part.changes) for part in compared.values()):
        tables["leaders_changes"] = _changes(compared)
    if isinstance(found.forecast, ForecastTest):
        numbers |= _forecast(found.forecast)
        tables["leaders_scores"] = _scores(found.forecast)
    if isinstance(found.entropy, pd.DataFrame):
        numbers |= _entropy(found.entropy) | {"entropy_replicates": found.settings.replicates}
        tables["leaders_entropy"] = _entropy_table(found.entropy, found.settings.replicates)
    return Findings(numbers, tables)


def _delay(delay: MarketDelay) -> dict[str, Any]:
    ties = delay.ties
    numbers = {
        "coins": delay.table.delay.count(),
        "late": len(delay.late),
        "early": len(delay.early),
        "has_late": len(delay.late) > 0,
        "has_early": len(delay.early) > 0,
        "latest": listing(delay.late[:3]),
        "earliest": listing(delay.early[:3]),
        "has_catch_up": delay.catch_up is not None,
        **{f"has_{size}": size in ties.index for size in SIZES},
    }
    if delay.catch_up:
        numbers |= {"catch_up_bars": delay.catch_up, "at_once_share": delay.taken_up.iloc[0]}
    for size, rho, p, coins in ties.itertuples():
        numbers |= {f"{size}_rho": rho, f"{size}_p": p, f"{size}_coins": coins}
        numbers[f"low_{size}_is_late"] = rho < 0 and p <= delay.level
    return numbers


def _lasting(halves: list[MarketDelay] | LeftOut) -> dict[str, Any]:
    if isinstance(halves, LeftOut) or len(halves[0].table) < FEWEST_RANKED:
        return {"has_delay_halves": False}
    rho = spearman(*(half.table.delay.to_numpy() for half in halves))[0]
    return {"has_delay_halves": np.isfinite(rho), "delay_halves_rho": rho}


def _truth(delay: MarketDelay, truth: pd.DataFrame | None) -> dict[str, Any]:
    """The estimates beside a simulated market's true delays."""
    if truth is None:
        return {"has_truth": False}
    table, true = delay.table, truth.delay.reindex(delay.table.index)
    found, right = table.q_value <= delay.level, np.sign(table.delay) == np.sign(true)
    clear = true.abs() > 4 * table.std_error
    return {
        "has_truth": True,
        "truth_rho": spearman(table.delay.to_numpy(), true.to_numpy())[0],
        "truth_wrong_sign": (found & ~right).sum(),
        "truth_clear": clear.sum(),  # the true delays that are above four standard errors
        "truth_clear_found": (found & right & clear).sum(),
        "truth_covered_share": ((table.delay - true).abs() / table.std_error)
        .dropna()
        .le(1.96)
        .mean(),
    }


def _horizons(found: Horizons) -> dict[str, Any]:
    """The shortest and the longest bar. The longest with a network may be another."""
    table, with_network = found.table, found.table.dropna(subset="edges")
    numbers: dict[str, Any] = {"bars": listing(table.index), "has_longer_bars": len(table) > 1}
    numbers["has_edges_by_bar"] = len(with_network) > 1
    for end, place in ("shortest", 0), ("longest", -1):
        row = table.iloc[place]
        numbers |= {f"{end}_bar": row.name, f"{end}_detectable_delay": row.detectable_delay}
        numbers |= {f"{end}_late": int(row.late), f"{end}_early": int(row.early)}
        if len(with_network):
            row = with_network.iloc[place]
            numbers |= {f"{end}_network_bar": row.name, f"{end}_edges": int(row.edges)}
            numbers[f"{end}_detectable_edge"] = row.detectable_edge
    return numbers


def _replication(found: Replication) -> dict[str, Any]:
    edges = found.table
    numbers = {
        "coins": len(found.later.names),
        "edges": len(edges),
        "has_edges": len(edges) > 0,
        "same_sign": edges.same_sign.sum(),
        "significant": edges.significant.sum(),
        "pairs": len(found.pairs),
        "changes": len(found.changes),
    }
    if len(edges):
        numbers["same_sign_share"] = found.same_sign_share
        numbers["significant_share"] = found.significant_share
        numbers["sign_p"] = found.sign_p_value
    return numbers


def _forecast(test: ForecastTest) -> dict[str, Any]:
    """R² is given as a share, so that it prints in per cent."""
    scores = test.scores.rename(columns={"r2": "r2_share", "weighted_r2": "weighted_r2_share"})
    scores = scores.rename(index={"leaders": "forecast"})
    ours, three = scores.loc["forecast"], scores.columns[:3]
    best = scores.loc[["lasso", "ridge"], three].max().fillna(0)
    return {
        **{f"{model}_{key}": scores.at[model, key] for model in scores.index for key in scores},
        "forecast_coins": len(test.forecaster.series),
        "forecast_edges": len(test.forecaster.edges),
        "forecast_beats_zero": ours.weighted_r2_share > 0,
        "forecast_beats_rivals": (ours[three] > best).all(),
        "forecast_gains": ours.fee > 0,
        "forecast_gains_after_waiting": ours.fee_after_waiting > 0,
    }


def _entropy(table: pd.DataFrame) -> dict[str, Any]:
    numbers: dict[str, Any] = {}
    for errors, row in table.iterrows():
        named = {
            "edges": int(row.observed),
            "plain_null": round(row.plain),
            "noisy_null": round(row.noisy),
            "has_excess": np.isfinite(row.share),
            "beyond_bounce": row.observed > row.noisy_high,
        }
        if np.isfinite(row.share):
            named |= {"bounce_share": row.share, "bounce_error_share": row.share_error}
        numbers |= {f"entropy_{errors}_{key}": value for key, value in named.items()}
    return numbers


def _extremes(delay: MarketDelay) -> Table:
    table = delay.table.dropna().sort_values("t_value", ascending=False).reset_index()
    if len(table) > 2 * SHOWN:
        table = pd.concat([table.head(SHOWN), table.tail(SHOWN)])
    return Table(
        table[[*DELAY]].rename(columns=DELAY),
        "The coins that are most clearly late, then those most clearly early. A delay is the "
        "coefficient on the market's previous return, given its present one.",
        {"Delay": 3, "Standard error": 3, "t": 1},
    )


def _by_bar(found: Horizons) -> Table:
    table = found.table.reset_index().dropna(axis=1, how="all").rename(columns=HORIZONS)
    decimals = {title: 2 if "rho" in key else 3 for key, title in HORIZONS.items() if "_" in key}
    return Table(
        table,
        f"Audited edges, and late and early coins, at a false discovery rate of "
        f"{100 * found.level:g}%. A detectable effect or delay is found 80% of the time if it is "
        "the only one; effects are in standard deviations."
        + " Each ρ is a rank correlation of delay."
        * any("ρ" in title for title in table),
        {title: count for title, count in (decimals | {"Edges": 0}).items() if title in table},
    )


def _comparisons(compared: dict[str, Replication]) -> Table:
    rows = [
        {
            "Periods": title,
            "Coins": len(part.later.names),
            "Edges in\nthe first": len(part.table),
            "Same\nsign": part.table.same_sign.sum(),
            "Same sign\nby chance": len(part.table) / 2,
            "Significant\nagain": part.table.significant.sum(),
            "Significant\nby chance": len(part.table) * part.level,
            "Changed\neffects": len(part.changes),
        }
        for title, part in compared.items()
    ]
    return Table(
        pd.DataFrame(rows),
        "The first period's edges, tested again in the second by a one-sided test. The last column "
        "counts the pairs, edges or not, whose effect changed, under control of false discoveries.",
        {"Same sign\nby chance": 1, "Significant\nby chance": 1},
    )


def _changes(compared: dict[str, Replication]) -> Table:
    changes = {title: part.changes[[*CHANGES]] for title, part in reversed(compared.items())}
    table = pd.concat(changes, names=["Periods"]).reset_index(0).rename(columns=CHANGES)
    return Table(table, "The effects that changed most clearly between periods.", most_rows=8)


def _scores(test: ForecastTest) -> Table:
    table = test.scores.reindex([*MODELS])
    some = f"a random {len(test.forecaster.series)} of " * test.drawn
    table.loc["zero", ["weighted_r2", "r2"]] = 0
    table[["weighted_r2", "r2"]] *= 100
    return Table(
        table.rename(index=MODELS, columns=SCORES).reset_index(names="Model"),
        f"Forecasts of {some}the coins without long gaps, fitted on the first half and scored on "
        "the second. The correlation is across coins, averaged over time. R² is against zero, and "
        "the weights are inverse forecast variances. The lasso and ridge choose one penalty on the "
        "last quarter of the first half. The fees, in basis points of the value traded, use up a "
        "long-short portfolio's gains.",
        {title: 2 if "fee" in key else 3 for key, title in SCORES.items()},
    )


def _entropy_table(entropy: pd.DataFrame, replicates: int) -> Table:
    table = entropy.reset_index(names="errors")[[*ENTROPY]]
    table[["share", "share_error"]] *= 100
    table = table.dropna(axis=1, how="all").rename(columns=ENTROPY)
    return Table(
        table,
        "Cross-coin edges of the transfer entropy network at the fixed threshold, and their means "
        f"in {replicates} null markets, without and with noise that matches each coin's reversal. "
        "The excess is over the null without noise, and is given if beyond that null's range.",
        dict.fromkeys(table.columns[2:], 0),
    )

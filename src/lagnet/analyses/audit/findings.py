"""The audit's numbers and tables."""

from typing import Any

import numpy as np
import pandas as pd

from lagnet.analyses.audit.analysis import Audit
from lagnet.analyses.audit.stability import Stability, agreement
from lagnet.errors import listing
from lagnet.networks.metrics.degrees import PROPERTIES, cross
from lagnet.networks.registry import PAPER_METHODS, TITLES
from lagnet.report.findings import Findings, Table

HEADLINES = {
    "cross_edges": "Cross-coin edges",
    "cross_gini": "Out-degree Gini",
    "cross_max": "Largest hub",
    **{f"size_{key}_rho": f"ρ, capitalisation with {name}" for key, name in PROPERTIES.items()},
    "f1": "F1 against VAR",
    "kl": "KL divergence",
    "kl_by_degree": "KL after removal by out-degree",
    "kl_by_size": "KL after removal by capitalisation",
}
EDGES = {
    "source": "Source",
    "target": "Target",
    "coefficient": "Effect",
    "std_error": "Standard\nerror",
    "t_value": "t",
    "q_value": "q",
    "observations": "Observations",
    "familywise_p": "Family-\nwise p",
    "bounce": "Bounce",
}
SENSITIVITY = {
    "classical": "Classical\nedges",
    "robust": "Robust\nedges",
    "discoveries": "Robust\ndiscoveries",
    "kept": "Edges\nkept (%)",
    "gini": "Out-degree\nGini",
    "rho": "ρ with\ncapitalisation",
}


def findings(audit: Audit) -> Findings:
    numbers = _network(audit) | _coverage(audit) | _bounce(audit)
    numbers |= _against_null(audit) | _stability(audit.stability, audit.threshold)
    tables = {
        "audit_bands": _bands(audit),
        "audit_control": _control(audit),
        "audit_edges": _edges(audit),
        "audit_sensitivity": Table(
            audit.stability.variants.rename(columns=SENSITIVITY).reset_index(names="Variant"),
            "Cross-coin edges of the VAR network in other samples and models. The last three "
            "columns describe the classical network: how many of the reported edges it keeps, and "
            "its out-degrees with self-loops. A variant with under two observations a parameter "
            "is omitted.",
            {SENSITIVITY["kept"]: 0},
        ),
    }
    return Findings(numbers, tables)


def titles(audit: Audit) -> dict[str, str]:
    """The networks that are set against the null, by their names in the headline."""
    robust = {"robust": f"{TITLES[audit.network.method]}, robust"}
    return {method: TITLES[method] for method in PAPER_METHODS} | robust


def _network(audit: Audit) -> dict[str, Any]:
    net = audit.network
    discoveries = net.estimate.discoveries(net.level)
    return {
        "method": TITLES[net.method],
        "replicates": len(audit.null.numbers),
        "level_share": net.level,
        "nominal_rate": audit.nominal_rate,
        "by_fdr": net.control == "fdr",
        "edges": cross(net.selected).sum(),
        "has_edges": cross(net.selected).any(),
        "discoveries": cross(discoveries).sum(),
        "familywise_edges": cross(audit.familywise_p <= net.level).sum(),
        "own_discoveries": discoveries.trace(),
        "detectable": audit.detectable,
        "detectable_alone": audit.detectable_alone,
        "hub_count": len(audit.hubs),
        "has_hubs": len(audit.hubs) > 0,
        "hubs": listing(audit.hubs.index, most=8),
    }


def _coverage(audit: Audit) -> dict[str, Any]:
    """An incomplete series is one that the complete sample lacks."""
    net, edges = audit.network, audit.edges
    coins, pairs = len(net.names), cross(net.tested.to_numpy()).sum()
    return {
        "series": coins,
        "incomplete_series": coins - len(audit.complete),
        "has_incomplete": coins > len(audit.complete),
        "pairs": pairs,
        "untested_pairs": coins * (coins - 1) - pairs,
        "has_untested": pairs < coins * (coins - 1),
        "incomplete_edges": (
            ~edges[["source", "target"]].isin([*audit.complete]).all(axis=1)
        ).sum(),
    }


def _bounce(audit: Audit) -> dict[str, Any]:
    if audit.bounce is None:
        return {"has_bounce": False}
    return {
        "has_bounce": True,
        "bounce_replicates": len(audit.bounce.counts),
        "bounce_null_edges": audit.bounce.count,
        "bounce_null_most_edges": audit.bounce.counts.max(),
        "bounce_edges": audit.edges.bounce.sum(),
    }


def _against_null(audit: Audit) -> dict[str, Any]:
    bands = audit.bands
    numbers = {"over_rejects": bands.at["var_cross_rate", "mean"] > 1.5 * audit.nominal_rate}
    for name in titles(audit):
        numbers[f"{name}_null_rate"] = bands.at[f"{name}_cross_rate", "mean"]
        for statistic in "cross_edges", "cross_gini", "cross_max", "size_out_rho":
            key = f"{name}_{statistic}"
            numbers[key] = audit.observed.numbers[key]
            numbers[f"{key}_null"], numbers[f"{key}_p"] = bands.loc[key, ["mean", "p"]]
            numbers[f"{key}_exceeds"] = bands.at[key, "p"] <= audit.network.level
    return numbers


def _stability(stability: Stability, threshold: float) -> dict[str, Any]:
    checks = stability.diagnostics
    numbers = {
        "window": stability.window,
        "root": stability.largest_root,
        "stable": stability.largest_root < 1,
        "autocorrelated_share": (checks.autocorrelation_p < 0.05).mean(),
        "arch_share": (checks.arch_p < 0.05).mean(),
        "kurtosis": checks.excess_kurtosis.median(),
        "has_rolling": stability.rolling is not None,
        "has_halves": stability.halves is not None,
        "has_deeper": stability.deeper_discoveries is not None,
        "deeper_finds": bool(stability.deeper_discoveries),
        "has_shuffles": stability.shuffled_rates is not None,
    }
    if stability.rolling:
        numbers["rolling_leaders"] = stability.rolling["classical"].idxmax(axis=1).nunique()
        numbers["windows"] = len(stability.rolling["classical"])
    if stability.halves:
        numbers |= {f"halves_{k}": v for k, v in agreement(*stability.halves, threshold).items()}
    if stability.deeper_discoveries is not None:
        numbers["deeper_discoveries"] = stability.deeper_discoveries
    if stability.shuffled_rates is not None:
        numbers |= stability.shuffled_rates.add_suffix("_shuffled_rate").to_dict()
    return numbers


def _edges(audit: Audit) -> Table:
    edges, caption = audit.edges.drop(columns="p_value"), "The audited network's strongest edges."
    if audit.bounce:
        edges["bounce"] = np.where(edges.bounce, "yes", "no")
        caption += " The last column says whether bid-ask bounce could explain the edge."
    return Table(edges.rename(columns=EDGES), caption, most_rows=8)


def _bands(audit: Audit) -> Table:
    rows, observed = [], audit.observed.numbers
    for name, title in titles(audit).items():
        for statistic, text in list(HEADLINES.items())[: 4 if name == "robust" else None]:
            if (key := f"{name}_{statistic}") in audit.bands.index:
                low, high, p = audit.bands.loc[key, ["low", "high", "p"]]
                if isinstance(observed[key], np.integer):
                    low, high = round(low), round(high)
                rows.append([title, text, observed[key], low, high, p])
    columns = ["Network", "Statistic", "Observed", "Null, 2.5%", "Null, 97.5%", "p"]
    return Table(
        pd.DataFrame(rows, columns=columns, dtype=object),
        "Headline statistics, the null's central 95% band and the upper-tail p-value, with no "
        "correction for their number. A p near 1 marks a value below the null. The divergences "
        f"after removal are read at {observed['removals']} coins.",
        {"p": 3},
    )


def _control(audit: Audit) -> Table:
    counts = audit.counts
    columns = {
        "Network": counts.method.map(TITLES),
        "Errors": counts.errors,
        "Tested\npairs": counts.pairs,
        "Expected\nby chance": (audit.nominal_rate * counts.pairs).round().astype(int),
        "Cross-coin\nedges": counts.edges,
        "Cross-coin\ndiscoveries": counts.discoveries,
        "Own-lag\ndiscoveries": counts.own_discoveries,
    }
    return Table(
        pd.DataFrame(columns),
        "Edges at the fixed threshold, and discoveries at a false discovery rate of "
        f"{100 * audit.network.level:g}%. The classical rows are not calibrated, so their "
        "discoveries do not have that rate.",
    )

"""The paper's headline numbers and curves, for observed networks and for null ones alike."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lagnet.analyses.statistics.reduction import (
    PAPER_REMOVALS,
    last_significant,
    reduction,
    removal_orders,
)
from lagnet.inference.rank_correlation import spearman
from lagnet.networks.metrics.classification import classification
from lagnet.networks.metrics.degrees import PROPERTIES, gini, ratio, top_fifth
from lagnet.networks.metrics.nodes import centrality, clustering

ORDERS = {"degree": "out-degree", "capitalisation": "capitalisation"}  # of removal, in words


class Curve(NamedTuple):
    network: str
    order: str  # a key of ORDERS
    measure: str  # "kl" or "p"


@dataclass(frozen=True)
class Headline:
    numbers: dict[str, float]  # named `<network>_<statistic>`
    curves: dict[Curve, np.ndarray]  # by the number of coins removed


def node_properties(adjacency: np.ndarray) -> dict[str, np.ndarray]:
    values = adjacency.sum(1), adjacency.sum(0), clustering(adjacency), centrality(adjacency)
    return dict(zip(PROPERTIES, values, strict=True))


def describe(adjacency: np.ndarray, capitalisation: np.ndarray) -> dict[str, float]:
    """The network's headline numbers. An unknown capitalisation is NaN."""
    nodes = node_properties(adjacency)
    cross_out = nodes["out"] - adjacency.diagonal()
    numbers = {
        "edges": nodes["out"].sum(),
        "cross_edges": cross_out.sum(),
        "cross_rate": ratio(cross_out.sum(), adjacency.size - len(adjacency)),
        "mean_degree": nodes["out"].mean(),
        "cross_gini": gini(cross_out),
        "cross_max": cross_out.max(),
        "top_share": top_fifth(nodes["out"]),
        "cross_top_share": top_fifth(cross_out),
        "clustering": nodes["clustering"].mean(),
    }
    for side in "out", "in":
        degrees = nodes[side]
        numbers |= {f"{side}_median": np.median(degrees), f"{side}_sd": degrees.std()}
        numbers |= {f"{side}_max": degrees.max(), f"{side}_gini": gini(degrees)}
    numbers["in_out_rho"], numbers["in_out_p"] = spearman(nodes["in"], nodes["out"])
    for name, values in nodes.items():
        numbers[f"size_{name}_rho"], numbers[f"size_{name}_p"] = spearman(capitalisation, values)
    return numbers


def headline(networks: dict[str, np.ndarray], capitalisation: np.ndarray) -> Headline:
    """`networks` holds adjacency matrices by name, and must include "var"."""
    numbers: dict[str, float] = {}
    curves = {}
    read_at = round(PAPER_REMOVALS * len(capitalisation))
    for name, adjacency in networks.items():
        for by, order in removal_orders(adjacency, capitalisation).items():
            for measure, curve in reduction(adjacency, order, capitalisation).items():
                curves[Curve(name, by, measure)] = curve
        kl = curves[Curve(name, "degree", "kl")]
        found = describe(adjacency, capitalisation) | {
            "kl": kl[0],
            "kl_by_degree": kl[read_at],
            "kl_by_size": curves[Curve(name, "capitalisation", "kl")][read_at],
            "kl_left_share": ratio(kl[read_at], kl[0]),
            "last_significant": last_significant(curves[Curve(name, "degree", "p")]),
        }
        if name != "var":
            found |= classification(adjacency, networks["var"])
        numbers |= {f"{name}_{key}": value for key, value in found.items()}
    return Headline(numbers | {"coins": len(capitalisation), "removals": read_at}, curves)

"""The paper's headline numbers and curves, for observed networks and for null ones alike."""

import numpy as np

from lagnet.networks.reduction import PAPER_REMOVALS, last_significant, reduction, removal_orders
from lagnet.networks.statistics import classification, describe, ratio


def headline(networks: dict[str, np.ndarray], size: np.ndarray) -> tuple[dict, dict]:
    """Numbers named `<network>_<statistic>`, and reduction curves by network, order and measure.

    `networks` holds adjacency matrices by name, and must include "var".
    """
    numbers: dict[str, float] = {}
    curves = {}
    read_at = round(PAPER_REMOVALS * len(size))
    for name, adjacency in networks.items():
        orders = removal_orders(adjacency, size)
        curves[name] = {by: reduction(adjacency, order, size) for by, order in orders.items()}
        kl = curves[name]["degree"]["kl"]
        found = describe(adjacency, size) | {
            "kl": kl[0],
            "kl_by_degree": kl[read_at],
            "kl_by_size": curves[name]["size"]["kl"][read_at],
            "kl_left_share": ratio(kl[read_at], kl[0]),
            "last_significant": last_significant(curves[name]["degree"]["p"]),
        }
        if name != "var":
            found |= classification(adjacency, networks["var"])
        numbers |= {f"{name}_{key}": value for key, value in found.items()}
    return numbers | {"coins": len(size), "removals": read_at}, curves

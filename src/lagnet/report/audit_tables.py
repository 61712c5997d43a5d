"""The audit's tables."""

import numpy as np
import pandas as pd

from lagnet.errors import listing
from lagnet.networks.metrics.degrees import PROPERTIES, cross
from lagnet.networks.registry import TITLES
from lagnet.networks.result import Network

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
    "std_error": "Standard error",
    "t_value": "t",
    "p_value": "p",
    "q_value": "q",
    "familywise_p": "Family-wise p",
}
SENSITIVITY = {
    "classical": "Classical\nedges",
    "robust": "Robust\nedges",
    "discoveries": "Robust\ndiscoveries",
    "kept": "Edges\nkept (%)",
    "gini": "Out-degree\nGini",
    "rho": "ρ with\ncapitalisation",
}


def leading(names: pd.Index, degrees: np.ndarray) -> str:
    return listing(names[np.argsort(-degrees, kind="stable")], most=8)


def bands_table(bands: pd.DataFrame, observed: dict, titles: dict[str, str]) -> pd.DataFrame:
    rows = []
    for name, title in titles.items():
        for key, text in list(HEADLINES.items())[: 4 if name == "robust" else None]:
            if (full := f"{name}_{key}") in bands.index:
                low, high, p = bands.loc[full, ["low", "high", "p"]]
                if isinstance(observed[full], np.integer):
                    low, high = round(low), round(high)
                rows.append([title, text, observed[full], low, high, p])
    columns = ["Network", "Statistic", "Observed", "Null, 2.5%", "Null, 97.5%", "p"]
    return pd.DataFrame(rows, columns=columns, dtype=object)


def control_table(
    networks: dict[tuple[str, str], Network], nominal: float, level: float
) -> pd.DataFrame:
    rows = []
    for (method, errors), net in networks.items():
        found, coins = net.estimate.discoveries(level), len(net.names)
        counts = cross(net.selected).sum(), cross(found).sum(), found.trace()
        rows.append([TITLES[method], errors, round(nominal * coins * (coins - 1)), *counts])
    columns = [
        "Expected\nby chance",
        "Cross-coin\nedges",
        "Cross-coin\ndiscoveries",
        "Own-lag\ndiscoveries",
    ]
    return pd.DataFrame(rows, columns=["Network", "Errors", *columns])


def sensitivity_table(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns=SENSITIVITY).reset_index(names="Variant")

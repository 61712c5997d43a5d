"""The networks that Cornell, Mitchell and Roughan published."""

from pathlib import Path

import numpy as np
import pandas as pd

from lagnet.analyses.networks.analysis import Adjacencies
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.errors import InputError

FILES = {
    "var": "VAR_network_paper1.adjlist",
    "correlation": "Corr_network.adjlist",
    "transfer_entropy": "TE_network_paper1.adjlist",
}


def read_published(folder: str | Path) -> tuple[pd.Index, dict[str, np.ndarray]]:
    """The tickers, largest coin first, and each method's adjacency matrix."""
    names = pd.Index(Path(folder, "tickers.txt").read_text(encoding="utf-8").split())
    return names, {
        method: _adjacency(Path(folder, file), len(names)) for method, file in FILES.items()
    }


def _adjacency(path: Path, coins: int) -> np.ndarray:
    import networkx as nx

    try:
        graph = nx.read_adjlist(path, create_using=nx.DiGraph, nodetype=int)
    except TypeError as error:
        raise InputError(f"{path} is not an adjacency list of node numbers: {error}") from None
    if set(graph) != set(range(coins)):
        raise InputError(f"{path} does not have one node for each of the {coins} tickers.")
    return nx.to_numpy_array(graph, range(coins), dtype=bool)


def published_study(folder: Path) -> tuple[Adjacencies, Capitalisations]:
    """The authors gave no capitalisations, but their order of nodes gives each coin's rank."""
    names, networks = read_published(folder)
    classical = {method: {"classical": edges} for method, edges in networks.items()}
    ranks = pd.Series(np.arange(len(names), 0, -1), names)
    return Adjacencies(names, classical), Capitalisations(ranks, None, pd.DataFrame())


def edge_list(names: pd.Index, adjacency: np.ndarray) -> pd.DataFrame:
    sources, targets = np.nonzero(adjacency)
    return pd.DataFrame({"source": names[sources], "target": names[targets]})

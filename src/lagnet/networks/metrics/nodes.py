"""Each coin's place in a network: its clustering and its centrality."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from lagnet.networks.metrics.degrees import cross


def clustering(adjacency: np.ndarray) -> np.ndarray:
    """Fagiolo's directed clustering coefficient."""
    links = cross(adjacency).astype(np.float32)  # exact: the counts stay far below 2 ** 24
    either = links + links.T
    triangles = (either @ either.T * either).sum(axis=1, dtype=float)
    degree, mutual = either.sum(axis=1, dtype=float), (either == 2).sum(axis=1)
    return triangles / np.maximum(2 * (degree * (degree - 1) - 2 * mutual), 1)


def centrality(adjacency: np.ndarray) -> np.ndarray:
    """The right Perron vector, of length 1: a coin scores by what it points to.

    It is undefined unless one strongly connected group of coins has the largest eigenvalue alone.
    """
    graph = sparse.csr_array(adjacency, dtype=float)
    _, group = csgraph.connected_components(graph, connection="strong")
    sizes = np.bincount(group)
    cycles = [np.flatnonzero(group == label) for label in np.flatnonzero(sizes > 1)]
    radii = np.array([_perron(graph[members][:, members])[0] for members in cycles])
    lone_loop = float(adjacency.diagonal()[sizes[group] == 1].any())
    scores = np.full(len(adjacency), np.nan)
    if cycles and (np.r_[radii, lone_loop] > radii.max() - 1e-8).sum() == 1:
        core = cycles[radii.argmax()][0]
        reach = csgraph.breadth_first_order(graph.T, core, return_predecessors=False)
        scores[:] = 0
        scores[reach] = _perron(graph[reach][:, reach])[1]
    return scores.round(11)  # so that rounding errors do not break ties


def _perron(graph: sparse.csr_array) -> tuple[float, np.ndarray]:
    """Power iteration, shifted by one so that periodic graphs converge too."""
    vector = np.ones(graph.shape[0])
    for _ in range(100_000):
        previous, vector = vector, graph @ vector + vector
        growth = np.sqrt(vector @ vector)
        vector /= growth
        if np.abs(vector - previous).max() < 1e-14:
            break
    return growth - 1, vector

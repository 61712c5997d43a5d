import networkx as nx
import numpy as np
import pandas as pd
import pytest

from lagnet.io.graphml import write_graphml


@pytest.mark.parametrize("library", ["igraph", "networkx"])
def test_every_number_loads(library, tmp_path):
    names = pd.Index(["A&B", "C", '<"é">'])
    edges = pd.DataFrame({"source": names, "target": names[[1, 2, 0]]}).assign(
        p_value=[5e-324, 3e-308, np.nan], t_value=[np.inf, -1e-310, 2], marked=[True, False, True]
    )
    write_graphml(file := tmp_path / "network.graphml", names, edges)
    if library == "igraph":
        graph = pytest.importorskip("igraph").Graph.Read_GraphML(str(file))
        found = pd.DataFrame([edge.attributes() for edge in graph.es])
        assert graph.get_edgelist() == [(0, 1), (1, 2), (2, 0)]
    else:
        found = nx.to_pandas_edgelist(nx.read_graphml(file))
        assert found.source.tolist() == [*names]
    np.testing.assert_array_equal(found.p_value, [0, 3e-308, np.nan])
    assert (found.t_value.tolist(), found.marked.tolist()) == ([np.inf, 0, 2], [True, False, True])

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lagnet.analyses.statistics.headline import headline
from lagnet.analyses.statistics.published import read_published
from lagnet.analyses.statistics.reduction import (
    by_capitalisation,
    last_significant_range,
    reduction,
    removal_orders,
)
from lagnet.inference.rank_correlation import spearman
from lagnet.networks.metrics import degrees as statistics
from lagnet.networks.metrics import nodes

seeds = st.integers(0, 9999)


def random_network(seed, density, coins=14):
    return np.random.default_rng(seed).random((coins, coins)) < density


@given(seeds, st.floats(0, 1))
def test_clustering_equals_networkx(seed, density):
    adjacency = random_network(seed, density)
    expected = nx.clustering(nx.DiGraph(adjacency))
    np.testing.assert_allclose(nodes.clustering(adjacency), list(expected.values()))


@given(seeds, st.floats(0.25, 0.9))
def test_centrality_is_the_leading_right_eigenvector(seed, density):
    adjacency = random_network(seed, density)
    values, vectors = np.linalg.eig(adjacency.astype(float))
    expected = np.abs(vectors[:, values.real.argmax()])
    np.testing.assert_allclose(nodes.centrality(adjacency), expected, atol=1e-8)


@pytest.mark.parametrize(
    "adjacency",
    [np.zeros((4, 4)), np.eye(4), np.triu(np.ones((4, 4))), np.kron(np.eye(2), [[0, 1], [1, 0]])],
    ids=["empty", "loops", "no cycle", "two equal cycles"],
)
def test_centrality_is_undefined_without_one_leading_cycle(adjacency):
    assert np.isnan(nodes.centrality(adjacency.astype(bool))).all()


@given(st.lists(st.integers(0, 50), min_size=2).filter(any))
def test_gini_is_the_mean_difference_and_twice_the_lorenz_area(values):
    x = np.array(values)
    assert statistics.gini(x) == pytest.approx(np.abs(x[:, None] - x).mean() / (2 * x.mean()))
    area = np.trapezoid(statistics.lorenz(x), dx=1 / len(x))
    assert statistics.gini(x) == pytest.approx(2 * area - 1)


@given(seeds)
def test_spearman_equals_scipy_with_ties_and_unknowns(seed):
    x, y = np.random.default_rng(seed).integers(0, 6, (2, 30)).astype(float)
    x[:3] = np.nan
    assert spearman(x, y) == pytest.approx(tuple(stats.spearmanr(x[3:], y[3:])))


def test_a_power_law_is_told_from_a_geometric_law():
    rng = np.random.default_rng(0)
    support = np.arange(1, 1001)
    power = rng.choice(support, 1000, p=support**-2.0 / (support**-2.0).sum())
    assert statistics.power_law_p(power) > 0.05
    assert statistics.power_law_p(rng.geometric(0.2, 1000)) < 1e-6


@given(seeds, st.floats(0.1, 0.9))
def test_reduction_equals_removing_coins_one_by_one(seed, density):
    adjacency = random_network(seed, density)
    size = np.r_[np.random.default_rng(seed).integers(1, 12, 12), np.nan, np.nan]
    order = removal_orders(adjacency, size)["degree"]
    curves = reduction(adjacency, order, size)
    left = list(by_capitalisation(size))
    for removed, coin in enumerate(order):
        degree, m = adjacency[np.ix_(left, left)].sum(axis=1), len(left)
        chance = stats.binom.pmf(range(m + 1), m, degree.sum() / m**2)
        expected = stats.entropy(np.bincount(degree, minlength=m + 1), chance)
        assert curves["kl"][removed] == pytest.approx(expected, abs=1e-9)
        p = spearman(size[left], degree)[1]
        assert curves["p"][removed] == pytest.approx(p, nan_ok=True)
        assert left.pop(degree.argmax()) == coin


def test_the_authors_networks_give_their_papers_numbers(shared):
    names, networks = read_published(shared / "data/published")
    size = -np.arange(len(names), dtype=float)
    numbers = headline(networks, size).numbers
    expected = {
        "edges": (2555, 16196, 32340),
        "out_median": (6, 64, 143),
        "in_max": (22, 235, 236),
        "in_sd": (3.6825, 65.0324, 82.3122),
        "out_gini": (0.4809, 0.3415, 0.2640),
        "in_gini": (0.2125, 0.5583, 0.3757),
        "in_out_rho": (0.3429, -0.2455, -0.3709),
        "size_out_rho": (0.1929, 0.3857, 0.3745),
        "size_in_rho": (0.0898, -0.1698, -0.3825),
        "size_clustering_rho": (0.1294, 0.1309, 0.0126),
        "size_centrality_rho": (0.1809, 0.3834, 0.3659),
        "precision": (None, 0.0939, 0.0588),
        "recall": (None, 0.5953, 0.7448),
        "f1": (None, 0.1622, 0.1091),
        "kl": (4.069, 14.228, 28.580),
        "kl_by_degree": (0.057, 11.330, 26.358),
    }
    for key, values in expected.items():
        found = [numbers.get(f"{method}_{key}") for method in networks]
        assert found == pytest.approx(values, abs=5e-4 if key.startswith("kl") else 5e-5), key
    assert numbers["var_in_out_p"] == pytest.approx(1.29e-8, rel=0.01)
    shares = numbers["var_top_share"], numbers["var_cross_top_share"]
    assert shares == pytest.approx((0.543, 0.578), abs=5e-4)
    assert numbers["var_kl_by_size"] == pytest.approx(2.68, abs=0.005)
    assert last_significant_range(networks["var"], size) == (17, 40)

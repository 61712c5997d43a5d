"""The page's data against the network's own."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from planted_networks import from_t_values, scattered
from scipy import stats

from lagnet.report.explorer import views
from lagnet.report.explorer.views import LEVELS, View, describe_views


@settings(max_examples=10)
@given(st.integers(2, 9), st.floats(0.5, 4), st.integers(0, 99))
def test_each_level_has_the_edges_of_benjamini_and_hochberg(coins, spread, seed):
    t_values = np.random.default_rng(seed).normal(0, spread, (coins, coins))
    network = from_t_values(range(coins), t_values)
    (view,) = describe_views([View(network)], network.names)
    pairs = np.argwhere(~np.eye(coins, dtype=bool))
    q = stats.false_discovery_control(2 * stats.norm.sf(np.abs(t_values[*pairs.T])))
    rows = np.array([view["columns"][key] for key in ("source", "target", "rules")], int).T
    for k, (level, rule) in enumerate(zip(LEVELS, view["rules"], strict=True)):
        assert sorted(rows[rows[:, 2] >> k & 1 > 0, :2].tolist()) == pairs[q <= level].tolist()
        assert rule["count"] == (q <= level).sum()


def test_a_small_network_is_held_whole_and_large_ones_share_the_rest(monkeypatch):
    monkeypatch.setattr(views, "MOST_ROWS", 50)
    networks = [scattered(12, edges) for edges in (60, 4, 40)]
    described = describe_views([View(net, movable=False) for net in networks], networks[0].names)
    assert [len(view["columns"]["source"]) for view in described] == [23, 4, 23]
    assert [view["rules"][0]["count"] for view in described] == [60, 4, 40]

import numpy as np
import pytest
from frictions import late, unpredictable

import lagnet
from lagnet.leaders.horizons import detectable, horizons_of_returns


@pytest.fixture(scope="module")
def prices():
    returns = late(unpredictable(0, 6000, 8), ["C6", "C7"], [0.25])
    returns["C1"] += 0.15 * returns.C0.shift(fill_value=0)
    return 100 * np.exp(returns.cumsum())


def test_each_row_is_the_analysis_of_longer_bars(prices):
    found = lagnet.horizons(prices, ["4h", "1h", "1d"])
    assert [*found.table.index] == ["1h", "4h", "1d"]
    returns = np.log(prices.resample("4h").last()).diff()
    np.testing.assert_allclose(found.networks["4h"].t_values, lagnet.network(returns).t_values)
    np.testing.assert_allclose(found.delays["4h"].table, lagnet.market_delay(returns).table)
    assert found.table.edges["1h"] > found.table.edges["1d"]
    assert found.table.late["1h"] > found.table.late["1d"]
    assert found.table.detectable_edge.is_monotonic_increasing
    assert len(found.plot().axes) == 2


def test_a_detectable_effect_is_found_four_times_in_five():
    effect = detectable(np.full(100, 0.01), 0.05)
    t = np.random.default_rng(0).normal(effect / 0.01, 1, 20_000)
    assert np.mean(t > 3.4808) == pytest.approx(0.8, abs=0.01)  # the normal's 1 - 0.05 / 200


def test_default_bars_stop_where_the_sample_does_but_stated_ones_must_work(prices):
    found = lagnet.horizons(prices[:400])
    assert [*found.table.index] == ["1h", "2h", "4h"]
    assert "51 consecutive returns" in found.left_out["12h"]
    for bars, words in [("1d", "bars of 1d.*51 consecutive"), ("5m", "no whole"), ("soon", "like")]:
        with pytest.raises(lagnet.InputError, match=words):
            lagnet.horizons(prices[:400], [bars])
    with pytest.raises(lagnet.InputError, match="column of times"):
        horizons_of_returns(unpredictable(0, 100).reset_index(drop=True))


def test_a_pair_has_edges_but_no_delays(prices):
    found = lagnet.horizons(prices[["C0", "C1"]], ["1h", "2h"])
    assert found.networks["1h"].edges().source.tolist() == ["C0"]
    assert not found.delays
    assert "1 at 1h" in repr(found)
    assert len(found.plot().axes) == 2

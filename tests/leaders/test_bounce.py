import numpy as np
import pytest
from frictions import flipped, noisy, ragged, unpredictable

import lagnet
from lagnet.analyses.leaders.entropy import entropy_and_bounce
from lagnet.leaders.bounce import NoisyMarkets, bounce_null


def test_null_markets_keep_reversal_variance_correlation_and_gaps():
    returns = ragged(noisy(unpredictable(0, 30_000, 8), 0), 0)
    null = NoisyMarkets(returns, weighted=False).draw(0, 0)
    assert null.isna().equals(returns.isna())
    reversals = [table.apply(lambda own: own.autocorr()) for table in (returns, null)]
    assert reversals[0].min() < -0.1
    np.testing.assert_allclose(*reversals, atol=0.04)
    np.testing.assert_allclose(null.std(), returns.std(), rtol=0.04)
    np.testing.assert_allclose(null.corr(), returns.corr(), atol=0.04)
    assert null.shift().corrwith(null.C0).drop("C0").abs().max() < 0.03


@pytest.mark.parametrize("method", ["weighted_var", "transfer_entropy"])
def test_edges_of_noise_are_marked_and_a_planted_one_is_not(method):
    returns = unpredictable(1, 30_000, 7)
    returns["C5"] -= 0.3 * (returns.C1 - returns.C0).shift(fill_value=0)
    returns = noisy(returns, 1, 0.6)
    found = bounce_null(lagnet.network(returns, method), returns, replicates=9)
    edges = found.edges().set_index(["source", "target"]).bounce
    assert not edges["C0", "C5"]
    spurious = edges[edges.index.get_level_values("target") != "C5"]
    assert len(spurious) >= 8
    assert spurious.mean() >= 0.9
    assert found.count >= 0.7 * len(spurious)
    assert len(found.plot().axes) == 1


def test_a_clean_market_has_no_bounce_and_a_seed_repeats():
    returns = unpredictable(2, 3000, 5)
    returns["C1"] += 0.2 * returns.C0.shift(fill_value=0)
    net = lagnet.network(returns)
    first, again = (bounce_null(net, returns.iloc[:, ::-1], 5, seed=3) for _ in range(2))
    assert first.edges().bounce.tolist() == [False]
    assert first.count < 1
    np.testing.assert_array_equal(first.shifts, again.shifts)
    with pytest.raises(lagnet.InputError, match="lacks series of the network: C0"):
        bounce_null(net, returns.iloc[:, 1:])


def test_noise_accounts_for_a_transfer_entropy_network_that_it_made():
    table = entropy_and_bounce(noisy(unpredictable(3, 8000, 20), 3, 0.6), 2.57, 6, 0)
    assert table.at["robust", "share"] == pytest.approx(1, abs=0.25)


@pytest.mark.slow
def test_edges_of_noisy_real_returns_are_marked(real_returns):
    edges, unmarked, null = [], [], []
    for seed in range(12):
        returns = noisy(flipped(real_returns.iloc[:, :60], seed), seed)
        found = bounce_null(lagnet.network(returns), returns, seed=seed)
        edges.append(len(found.edges()))
        unmarked.append((~found.edges().bounce).sum())
        null.append(found.count)
    print(f"\nEdges {sum(edges)}, unmarked {sum(unmarked)}, in the null {sum(null):.0f}")
    assert sum(unmarked) <= 0.1 * sum(edges)
    assert 0.5 < sum(null) / sum(edges) < 2

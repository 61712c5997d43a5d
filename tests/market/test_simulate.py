import numpy as np
import pytest

import lagnet
from lagnet.market.simulate import simulate_market


def test_frictions_leave_the_network_and_the_largest_coin_alone():
    plain = simulate_market(20, 300, 4)
    rough = simulate_market(20, 300, 4, bounce=0.3, late_listings=0.2, delistings=0.1)
    assert rough.effects.equals(plain.effects)
    assert rough.capitalisation.equals(plain.capitalisation)
    assert rough.prices.SIM01.equals(plain.prices.SIM01)
    assert rough.prices.iloc[[0, -1]].isna().sum(axis=1).tolist() == [4, 2]


def test_bounce_has_the_stated_size():
    plain, rough = (np.log(simulate_market(5, 5000, bounce=size).prices) for size in (0, 0.3))
    sizes = (rough - plain).std() / plain.diff().std()
    np.testing.assert_allclose(sizes, np.linspace(0, 0.3, 5), rtol=0.05)


def test_the_true_delays_are_those_of_a_long_regression():
    market = simulate_market(40, 120_000, delay=0.5)
    returns = np.log(market.prices).diff().fillna(0).to_numpy()
    whole = returns.mean(axis=1)
    slopes = np.linalg.lstsq(np.c_[whole[1:], whole[:-1]], returns[1:])[0]
    np.testing.assert_allclose(market.frictions.delay, slopes[1], atol=0.03)
    assert market.frictions.delay[-10:].mean() > market.frictions.delay[:20].mean() + 0.1


def test_a_bad_option_is_refused():
    with pytest.raises(lagnet.InputError, match="delay must be"):
        simulate_market(5, 100, delay=1)

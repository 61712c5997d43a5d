"""Prices, returns and per cent are not taken for one another, and other levels stay usable."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from scipy.signal import lfilter

from lagnet import InputError, log_returns, residualise, screen
from lagnet.market.read import read_panel
from lagnet.market.screening.kinds import check_returns
from lagnet.market.simulate import market_noise


def noise(seed, rows=1000):
    times = pd.date_range("2021", periods=rows, freq="D", tz="UTC")
    return pd.DataFrame(market_noise(np.random.default_rng(seed), rows, 6), times).add_prefix("C")


def reverting(shocks, memory):
    return shocks * 0 + lfilter([1], [1, -memory], shocks, axis=0)


LEVELS = {
    "log variance": lambda x: reverting(0.2 * x, 0.98) - 9,
    "variance": lambda x: np.exp(reverting(0.2 * x, 0.95) - 9),
    "rolling volatility": lambda x: (0.02 * x).rolling(20).std(),
    "weighted variance": lambda x: (0.02 * x).pow(2).ewm(alpha=0.03).mean(),
}


@given(seed=st.integers(0, 99), rows=st.sampled_from([12, 100, 3000]), logs=st.booleans())
def test_prices_are_refused_as_returns(seed, rows, logs):
    levels = (0.01 * noise(seed, rows)).cumsum() + np.arange(-3, 9, 2)
    levels.iloc[5] = np.nan
    with pytest.raises(InputError, match="look like price levels"):
        check_returns(levels if logs else np.exp(levels))


@given(
    seed=st.integers(0, 99),
    rows=st.sampled_from([30, 1000]),
    scale=st.sampled_from([1e-6, 1, 100]),
    shift=st.sampled_from([0, 1, -50]),
)
def test_returns_pass_in_any_unit(seed, rows, scale, shift):
    returns = noise(seed, rows) * scale + shift
    assert residualise(returns, None, 10).residuals.shape == returns.shape


@pytest.mark.parametrize("kind", LEVELS)
@pytest.mark.parametrize("seed", range(3))
def test_levels_that_are_meant_pass_whole(kind, seed):
    levels = LEVELS[kind](noise(seed)).dropna()
    assert_frame_equal(screen(levels, prices=False).sample, levels)


def test_each_entry_checks_and_can_be_overruled(market):
    prices = market(300)
    with pytest.raises(InputError, match="--prices"):
        screen(prices, prices=False)
    with pytest.raises(InputError, match="check_kind=False"):
        residualise(prices, None, 10)
    assert residualise(prices, None, 10, check_kind=False).market.notna().all()
    assert_frame_equal(screen(prices, False, check_kind=False).sample, prices)
    for function in screen, log_returns:
        with pytest.raises(InputError, match="--returns"):
            function(prices.pct_change())
        with pytest.raises(InputError, match="gross returns"):
            function(prices.pct_change() + 1)
    assert log_returns(prices.pct_change() + 1, check_kind=False).count().min() == 298


@pytest.mark.parametrize(("freq", "scale"), [("5min", 0.002), ("B", 0.01), ("MS", 0.2)])
def test_per_cent_is_refused_until_it_is_declared(freq, scale, market):
    returns = log_returns(market(100, freq=freq, scale=scale))[1:]
    assert_frame_equal(screen(returns, False).sample, returns)
    with pytest.raises(InputError, match=r"per cent.*screen\.percent"):
        screen(100 * returns, False)
    with pytest.raises(InputError, match="gross returns"):
        screen(1 + returns, False)
    assert_frame_equal(screen(100 * returns, False, percent=True).sample, returns)
    assert_frame_equal(screen(100 * returns, False, percent=False).sample, 100 * returns)


def test_real_prices_and_a_file_of_random_walks(panel, shared):
    prices = panel("crypto2022")
    for levels in prices, np.log(prices), read_panel(shared / "cases/levels_as_returns.csv"):
        with pytest.raises(InputError, match="price levels"):
            check_returns(levels)
    assert log_returns(prices[["USDC", "BUSD", "TUSD"]]).count().min() > 5000

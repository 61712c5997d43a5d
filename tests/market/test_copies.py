"""Copies of another series are found from prices, and merely related series are not."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lagnet import log_returns, screen
from lagnet.analyses.returns import quality


def coins(rng, rows=2000, count=8, correlation=0.6, freq="h"):
    shared, own = rng.normal(size=(rows, 1)), rng.normal(size=(rows, count))
    returns = 0.005 * (correlation**0.5 * shared + (1 - correlation) ** 0.5 * own)
    times = pd.date_range("2023", periods=rows, freq=freq, tz="UTC")
    return pd.DataFrame(100 * np.exp(returns.cumsum(axis=0)), times).add_prefix("C")


def copy_of(rng, prices, late=0.3, noise=0.002, drift=0.02):
    """It takes up part of each move a bar late, is noisy, and earns a yield."""
    logs = np.log(prices)
    stale = logs - late * logs.diff().fillna(0) + rng.normal(0, noise, len(logs))
    return 1.05 * np.exp(stale + np.linspace(0, drift, len(logs)))


def copies_in(screening):
    return {coin: why for coin, why in screening.reasons.items() if " of " in why}


@given(
    seed=st.integers(0, 99),
    late=st.floats(0, 0.6),
    listed=st.sampled_from([0, 1200]),
    freq=st.sampled_from(["5min", "h", "D"]),
)
def test_the_copy_goes_whatever_its_name_and_place(seed, late, listed, freq):
    rng = np.random.default_rng(seed)
    prices = coins(rng, freq=freq)
    prices["A"] = copy_of(rng, prices.C3, late)[listed:]
    assert screen(prices[rng.permutation(prices.columns)]).reasons == {"A": "copy of C3"}


@given(seed=st.integers(0, 99), rows=st.sampled_from([40, 250, 2000]))
def test_closely_correlated_coins_stay(seed, rows):
    prices = coins(np.random.default_rng(seed), rows, 20, correlation=0.97)
    assert screen(prices).reasons == {}


def test_copies_are_found_in_returns_and_can_be_kept():
    rng = np.random.default_rng(0)
    prices = coins(rng)
    prices = prices.assign(A=copy_of(rng, prices.C0), B=copy_of(rng, prices.C0))
    assert screen(log_returns(prices), False).reasons == dict.fromkeys("AB", "copy of C0")
    assert screen(prices, keep=["A"]).reasons == {"B": "copy of C0"}
    assert screen(prices, keep_copies=True).reasons == {}
    prices.iloc[:1000, 0] = np.nan  # with its original too gappy to use, one copy stands in
    assert len({"A", "B", "C0"} & {*screen(prices).sample}) == 1


@pytest.mark.parametrize(("assets", "venues"), [(1, 2), (1, 6), (5, 2), (3, 3)])
def test_a_study_of_venues_keeps_them(assets, venues):
    rng = np.random.default_rng(0)
    prices = coins(rng, count=assets)
    for coin in [*prices]:
        prices = prices.assign(
            **{f"{coin}_{k}": copy_of(rng, prices[coin]) for k in range(1, venues)}
        )
    screening = screen(prices)
    assert screening.reasons == {}
    assert [len(group) for group in screening.kept_copies] == [venues] * assets
    assert "screen.keep_copies" in quality.notices(screening)[0]
    if assets > 1:
        assert [*screen(prices, keep_copies=False).sample] == [*prices][:assets]


@pytest.mark.parametrize("bars", ["h", "D"])
@pytest.mark.parametrize("start", ["2023-01-01", "2023-08-01"])
def test_the_copies_of_2023(bars, start, panel):
    prices = panel("crypto2023").iloc[:, ::-1].resample(bars).last()
    expected = {"WBTC": "copy of BTC", "WBETH": "copy of ETH", "BETH": "copy of ETH"}
    assert copies_in(screen(prices, start=start)) == expected
    few = prices[["WBETH", "BETH", "WBTC", "GNO", "ETH", "BTC"]]
    assert copies_in(screen(few, start=start, end="2023-10-10")) == expected


@pytest.mark.parametrize("study", ["crypto2022", pytest.param("crypto5m", marks=pytest.mark.slow)])
def test_other_panels_have_none(study, panel):
    assert copies_in(screen(panel(study))) == {}

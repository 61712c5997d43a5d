import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import lagnet
from lagnet.analyses.returns import quality
from lagnet.analyses.returns.settings import ScreenSettings
from lagnet.errors import InputError
from lagnet.market.returns import log_returns
from lagnet.market.screen import COVERAGE, screen
from lagnet.market.screening import bars
from lagnet.pipeline.study import load_study

TEN = [f"C{k}" for k in range(10)]


@pytest.fixture(scope="module")
def real_prices(panel):
    return panel("crypto2021")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    at=st.integers(20, 150),
    length=st.integers(12, 30),
    factor=st.sampled_from([1e-3, 0.1, 10, 1e3]),
    fault=st.sampled_from(["halt", "rows", "zero", "negative", "frozen", "none", "tick"]),
)
def test_no_fault_becomes_a_return(at, length, factor, fault, market):
    prices = market(200)
    truth, stretch = np.log(prices).diff(), slice(at, at + length)
    prices.iloc[at + length : at + length + 1 if fault == "tick" else None, 1] *= factor
    filler = {"halt": np.nan, "zero": 0, "negative": -1, "frozen": prices.iloc[at - 1, 1]}
    if fault in filler:
        prices.iloc[stretch, 1] = filler[fault]
    returns = log_returns(prices.drop(prices.index[stretch]) if fault == "rows" else prices)
    assert_frame_equal(returns, truth.loc[returns.index].where(returns.notna()), atol=1e-12)
    assert returns["BTC"].count() >= 199 - length - 1


def test_a_thinly_traded_coin_is_not_frozen(market):
    prices = market(5000)
    prices = prices.where(np.random.default_rng(0).random(prices.shape) < 0.25).ffill().dropna()
    assert log_returns(prices)[1:].notna().all(axis=None)


@pytest.mark.parametrize("closed_days", ["absent", "blank", "repeated"])
def test_a_weekend_is_not_a_gap(closed_days, market):
    shares = market(60, freq="B")
    table = {"absent": shares, "blank": shares.asfreq("D"), "repeated": shares.asfreq("D").ffill()}
    assert len(screen(table[closed_days]).returns.dropna()) == 59


def test_resampling_takes_each_bars_last_price_or_sums_its_returns(market):
    prices = market(24 * 70)
    for interval, rule in {"4h": "4h", "1d": "D", "1mo": "MS"}.items():
        assert_frame_equal(
            bars.resample(prices, interval, True), prices.resample(rule).last(), check_freq=False
        )
    daily = log_returns(bars.resample(prices, "1d", True))
    assert_frame_equal(bars.resample(log_returns(prices), "1d", False), daily)
    with pytest.raises(InputError, match="shorter than the data's bars"):
        bars.resample(prices, "5m", True)


def test_a_period_includes_its_last_day(market):
    assert len(bars.within(market(100), "2021-01-13", "2021-01-14")) == 48
    with pytest.raises(InputError, match="runs from 2021-01-12"):
        bars.within(market(), "2022-01-01", None)


def test_a_ticker_alone_excludes_nothing(market):
    alike = ["J", "JUP", "SYRUP", "BULL", "UP", "DAI", "PAX", "EUR", "BTCUSD", "SETUP", "BTC"]
    assert screen(market(300, alike)).reasons == {}
    assert screen(market(300, ["EUR", "GBP", "AUD"], scale=0.001)).reasons == {}


def test_followers_constants_and_copies_are_excluded_with_reasons(market):
    prices = market(300, ["SOL", "BTC", "ETH", "X"])
    quiet = (prices.pop("X") / 3.5) ** 0.01
    prices = prices.assign(SOL3L=prices.SOL**3, ETHUP=prices.ETH**2, NEW=quiet, EUR=1.2 * quiet**5)
    prices = prices.assign(FLAT=2.0, WBTC=prices.BTC * 3, NONE=np.nan)
    screening = screen(prices)
    assert screening.reasons == {
        **{"SOL3L": "leveraged token", "ETHUP": "leveraged token", "NEW": "stablecoin"},
        **{
            "EUR": "fiat currency",
            "FLAT": "constant",
            "WBTC": "duplicate of BTC",
            "NONE": "no returns",
        },
    }
    assert "Left out as duplicate of BTC: WBTC." in quality.notices(screening)
    assert [*screen(prices, keep=["eur"], exclude=["SOL"]).returns] == ["BTC", "ETH", "EUR"]
    with pytest.raises(InputError, match=r"BTC is all there is\. Left out as constant: FLAT"):
        screen(prices[["BTC", "FLAT"]])
    with pytest.raises(InputError, match=r"screen\.exclude names DOGE"):
        screen(prices, exclude=["DOGE"])


def test_gappy_coins_never_quietly_cost_most_of_the_sample(market):
    prices = market(1000, TEN)
    prices.iloc[:400, 0] = prices.iloc[650:, 1] = prices.iloc[500:503, 2] = np.nan
    found = screen(prices)
    assert_frame_equal(found.sample, np.log(prices).diff())
    assert_frame_equal(found.complete, found.sample[TEN[2:]])
    assert (found.reasons, found.incomplete) == ({}, ["C0", "C1"])
    assert "use 8 of the 10 series, without C0, C1" in found.notes()[0]
    assert screen(prices, keep=["c0"]).complete.C0.count() == 599
    assert screen(prices, min_coverage=0.9).reasons == {"C0": COVERAGE, "C1": COVERAGE}
    admitted = screen(prices, min_coverage=0.5)
    found = quality.assess(admitted, ScreenSettings(), from_prices=True)
    assert (len(found.coverage), found.complete_rows, found.possible_rows) == (10, 245, 999)
    assert "The gappiest series in them are C0, C1, C2" in quality.notices(admitted)[-1]


def test_a_stated_coverage_that_leaves_no_complete_row_still_gives_a_complete_panel(market):
    prices = market(300, TEN)
    prices.iloc[:200, 0] = prices.iloc[100:, 1] = np.nan
    found = screen(prices, min_coverage=0.2)
    assert ([*found.sample], [*found.complete]) == (TEN, TEN[2:])


def test_short_lives_give_a_complete_panel_although_the_longest_never_meet(market):
    prices = market(600, TEN)
    for k, first in enumerate([0, 350, *range(100, 340, 30)]):
        prices.iloc[:first, k] = prices.iloc[first + (250 if k < 2 else 200) :, k] = np.nan
    found = screen(prices)
    assert [*found.sample] == TEN
    assert found.complete.dropna().size >= 300


def test_a_late_copy_or_duplicate_is_left_out_and_a_gappy_original_stays(market):
    prices = market(600, ["C0", "ETH", *TEN[2:]])
    prices["WETH"] = prices.ETH * np.exp(np.random.default_rng(1).normal(0, 5e-4, 600))
    prices.iloc[:580, 0] = prices.iloc[:100, 1] = np.nan
    prices["WETH"] = 0.6 * prices.WETH + 0.4 * prices.WETH.shift()
    assert screen(prices.assign(X=2 * prices.C0)).reasons == {
        "X": "duplicate of C0",
        "WETH": "copy of ETH",
    }


def test_traded_value_is_the_median_days_volume_times_price(market):
    prices = market(24 * 5)
    volumes = (prices.index.day.to_numpy()[:, None] / prices).drop(columns="ETH")
    found = quality.assess(screen(prices, volumes=volumes), ScreenSettings(), True).traded
    np.testing.assert_allclose(found, [24 * 14, 24 * 14, np.nan])
    assert screen(prices).traded.isna().all()


def test_a_screening_shows_itself(market):
    prices = market(300, TEN).assign(FLAT=2.0)
    prices.iloc[:200, 3] = np.nan
    found = screen(prices)
    assert found.summary().fate[:3].tolist() == ["constant", "kept, but not in .complete", "kept"]
    legend = [text.get_text() for text in found.plot().legends[0].texts]
    assert legend == ["Kept (9)", "Kept, but not in the complete panel (1)", "Left out (1)"]


def test_one_call_takes_the_period_and_makes_longer_bars(market):
    prices = market(24 * 30)
    found = lagnet.screen(prices[::-1], start="2021-01-15", end="2021-02-03", resample="1d").sample
    daily = np.log(prices["2021-01-15":"2021-02-03"].resample("D").last()).diff()
    assert_frame_equal(found, daily, check_freq=False)
    assert_frame_equal(screen(daily, False).sample, daily)
    assert screen(prices.to_numpy()).sample.shape == prices.shape


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("resample", "daily"),
        ("min_coverage", 95),
        ("percent", True),
        ("drop_moves", {"BTC": ["x"]}),
    ],
)
def test_a_bad_setting_is_named(setting, value, market):
    with pytest.raises(InputError, match=f"screen.{setting}"):
        screen(market(), **{setting: value})


def test_a_panel_of_constants_is_refused(market):
    with pytest.raises(InputError, match="Left out as constant: ADA, BTC, ETH"):
        screen(market() * 0 + 5)


def test_2021_comes_to_its_171_complete_coins(real_prices, real_returns, shared):
    screening, complete = screen(real_prices), np.log(real_prices[real_returns.columns]).diff()
    assert_frame_equal(screening.complete, complete)
    assert (screening.sample.shape[1], screening.handovers) == (228, [])
    shipped = load_study({"study": "crypto2021"}, shared)[ScreenSettings]
    assert_frame_equal(screen(real_prices, **dict(shipped)).sample, complete)
    kinds = pd.read_csv(shared / "reference/crypto2021_coins.csv", index_col=0).kind
    found = {coin: why.split()[0] for coin, why in screening.reasons.items() if why != COVERAGE}
    assert found == kinds[kinds != "coin"].to_dict()


@pytest.mark.parametrize("halts", ["empty", "filled"])
def test_the_redenominated_coins_bring_no_false_jump(halts, real_prices):
    coins = ["BTCST", "COCOS", "DREP", "SUN"]
    prices = real_prices.ffill() if halts == "filled" else real_prices
    returns = screen(prices, min_coverage=0.95).returns[coins]
    assert np.log(prices[coins].ffill()).diff().abs().max().min() > 2
    assert returns.abs().max(axis=None) < 0.7


def test_weekly_bars_cost_2021_no_coin(real_prices, real_returns):
    weekly = screen(real_prices, resample="1w").complete
    assert [*weekly] == [*real_returns]
    assert weekly[1:].notna().all(axis=None)
    admitted = screen(real_prices, resample="1w", min_coverage=0.9).returns["2021-01-18":]
    assert admitted[["BTCST", "COCOS", "DREP", "SUN"]].isna().sum().tolist() == [1] * 4

import numpy as np
import pandas as pd
import pytest

from lagnet import InputError, log_volatility


def test_prices_give_realised_volatility_and_short_days_are_scaled_or_dropped(market):
    prices = market(24 * 5)
    prices.iloc[50:53, 0] = prices.iloc[75:90, 0] = np.nan
    squares = np.log(prices.ADA).diff() ** 2
    found = log_volatility(prices).ADA
    assert found.iloc[1] == pytest.approx(np.log(squares[24:48].sum()) / 2)
    assert found.iloc[2] == pytest.approx(np.log(squares[48:72].sum() * 24 / 20) / 2)
    assert found.isna().tolist() == [False, False, False, True, False]


@pytest.mark.parametrize("bar", ["4h", "D"])
def test_ranges_recover_a_known_volatility(bar):
    times = pd.date_range("2021-01-01", periods=1440 * 200, freq="min")
    walk = np.random.default_rng(0).normal(0, 0.03 / np.sqrt(1440), len(times)).cumsum()
    bars = pd.DataFrame({"A": np.exp(walk)}, times).resample(bar)
    found = log_volatility(highs=bars.max(), lows=bars.min())
    assert np.sqrt(np.exp(2 * found.A).mean()) == pytest.approx(0.03, rel=0.08)


def test_a_day_without_a_move_is_a_gap_with_a_warning(market):
    lows = market(5, freq="D")
    highs = 1.02 * lows
    highs.iloc[2, 1] = lows.iloc[2, 1]
    with pytest.warns(UserWarning, match="BTC never moved"):
        assert log_volatility(highs=highs, lows=lows).isna().sum().tolist() == [0, 1, 0]


def test_bad_bars_are_refused(market):
    prices = market()
    for given, message in [
        ({"highs": prices}, "both highs and lows"),
        ({"highs": prices, "lows": 2 * prices}, "below its low in ADA"),
        ({"highs": prices, "lows": prices[1:]}, "same times"),
        ({"prices": market(freq="7D")}, "a day or less"),
    ]:
        with pytest.raises(InputError, match=message):
            log_volatility(**given)

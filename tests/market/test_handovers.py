import numpy as np
import pandas as pd
import pytest

from lagnet.errors import InputError
from lagnet.market.capitalisation import match_coins
from lagnet.market.screen import screen


@pytest.fixture
def halted(market):
    """Daily prices in which BTC halts on row 100, perhaps after a fall, and resumes with a jump."""

    def make(days, jump, fall=1.0):
        prices = market(300, freq="D", scale=0.03)
        prices.iloc[95:, 1] *= fall ** np.minimum(np.arange(1, 206) / 5, 1)
        prices.iloc[100:, 1] *= jump
        prices.iloc[100 : 100 + days, 1] = np.nan
        return prices

    return make


@pytest.mark.parametrize("filled", [False, True])
@pytest.mark.parametrize(
    ("days", "jump", "fall", "two"),
    [
        (18, 1e5, 1e-6, True),
        (4, 1e3, 1e-4, True),
        (40, 35, 1, True),
        (40, 1 / 300, 1, True),
        (4, 1e3, 1, False),
        (9, 1 / 20, 1, False),
        (20, 1e-3, 1, False),
        (150, 0.5, 1, False),
    ],
)
def test_another_coin_is_told_from_a_redenomination(days, jump, fall, two, filled, halted):
    prices = halted(days, jump, fall)
    found = screen(prices.ffill() if filled else prices)
    assert [*found.sample] == ["ADA", "BTC", *["BTC-2"] * two, "ETH"]
    if two:
        assert found.sample["BTC-2"].first_valid_index() == prices.index[101 + days]
        assert found.sample.BTC.last_valid_index() == prices.index[99]


def test_the_setting_overrules_the_prices(halted):
    prices = halted(40, 35).add_suffix("/USD")
    assert screen(prices, handovers={"btc": []}).sample.shape[1] == 3
    assert screen(prices.assign(X=prices["ADA/USD"][::-1].values), exclude=["BTC"]).reasons == {
        "BTC/USD": "excluded by the settings",
        "BTC/USD-2": "excluded by the settings",
    }
    found = screen(prices, handovers={"ETH": ["2021-03-01", "2021-10-01"], "BTC": []})
    assert found.sample.count().tolist()[2:] == [47, 213, 37]
    with pytest.raises(InputError, match=r"screen\.handovers"):
        screen(prices, handovers={"ETH": ["soon"]})


@pytest.mark.parametrize("bars", ["h", "D", "W"])
def test_only_luna_passes_to_another_coin_in_2022(bars, panel):
    found = screen(panel("crypto2022").resample(bars).last())
    assert [(passed.ticker, passed.series) for passed in found.handovers] == [("LUNA", "LUNA-2")]
    assert {"LUNA", "LUNA-2", "FTT", "VIDT"} <= {*found.sample}
    caps = pd.DataFrame({"2022-01-01": [3e10]}, ["LUNA"])
    matched = match_coins(caps, pd.Index(["LUNA", "LUNA-2"]))
    assert matched["2022-01-01"].isna().tolist() == [False, True]


def test_a_price_that_never_moved_before_its_jump_is_no_earlier_coin(market):
    prices = market(300, freq="D", scale=0.03)
    prices.iloc[:60, 1] = 3.3 * prices.iloc[60, 1]
    found = screen(prices)
    assert [*found.sample] == [*prices]
    assert found.sample.iloc[:, 1].abs().max() < 0.3

"""Calendars, clocks and the length of bars."""

import holidays
import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from lagnet.analyses.returns import quality
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.returns.findings import findings
from lagnet.analyses.returns.settings import ScreenSettings
from lagnet.errors import InputError
from lagnet.market.read import read_prices
from lagnet.market.screen import screen
from lagnet.market.screening.clocks import stamped_off

NEW_YORK = ["01-17", "02-21", "04-15", "05-30", "06-20", "07-04", "09-05", "11-24", "12-26"]
PARIS = ["04-15", "04-18", "12-26"]


def shut(prices, dates, weekend=(5, 6)):
    return prices.index.day_of_week.isin(weekend) | prices.index.strftime("%m-%d").isin(dates)


def numbers(found):
    assessed = quality.assess(found, ScreenSettings(), from_prices=True)
    unknown = Capitalisations(assessed.coverage * np.nan, None, pd.DataFrame())
    return findings(assessed, unknown).numbers


@pytest.fixture
def year(market):
    return market(362, ["A", "B", "NY", "PA"], "D", "2022-01-03")


@pytest.mark.parametrize("given_as", ["blank", "repeated", "returns", "hourly"])
@pytest.mark.parametrize("series", [["A", "B", "NY"], ["NY", "PA"], ["A", "NY", "PA"]])
def test_different_calendars_meet_on_their_shared_days(series, given_as, year, caplog):
    prices = year.assign(NY=year.NY.mask(shut(year, NEW_YORK)), PA=year.PA.mask(shut(year, PARIS)))
    prices = prices[series].dropna(how="all")
    if given_as == "returns":
        found = screen(np.log(prices).apply(lambda logs: logs.dropna().diff()), prices=False)
    elif given_as == "hourly":
        found = screen(prices.resample("h").ffill(limit=23), resample="1d", drop_faults=False)
    else:
        found = screen(prices.ffill() if given_as == "repeated" else prices)
    truth = np.log(prices.dropna()).diff()
    if (given_as, series) == ("repeated", ["NY", "PA"]):  # one still day proves no calendar
        truth = np.log(prices.dropna(subset="NY").ffill()).diff()
    assert_frame_equal(found.sample.dropna(how="all"), truth[1:], check_freq=False, check_like=True)
    assert numbers(found)["days_given_up"] == len(prices) - len(truth)
    assert f"gives up {len(prices) - len(truth)} days" in caplog.text


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    cells=st.lists(
        st.tuples(st.integers(0, 361), st.integers(0, 3), st.integers(1, 40)), max_size=6
    )
)
def test_listings_halts_and_missing_cells_are_no_calendar(cells, year):
    prices = year.copy()
    for row, column, length in cells:
        prices.iloc[row : row + length, column] = np.nan
    found = screen(prices)
    assert found.days_given_up == 0
    assert_frame_equal(found.listed, np.log(prices).diff())


def test_a_missing_cell_among_shares_costs_only_that_share(year):
    prices = year[~shut(year, NEW_YORK)].copy()
    prices.loc["2022-03-10", "A"] = prices.loc["2022-08-29", "B"] = np.nan  # the second is London's
    assert screen(prices).sample.count().tolist() == [len(prices) - n for n in (3, 3, 1, 1)]


@pytest.mark.parametrize(("exchange", "weekend"), [("XJPX", (5, 6)), ("XSAU", (4, 5))])
def test_other_exchanges_keep_their_own_holidays_and_weekends(exchange, weekend, year):
    dates = [f"{day:%m-%d}" for day in holidays.financial_holidays(exchange, years=2022)]
    prices = year.assign(
        NY=year.NY.mask(shut(year, NEW_YORK)), PA=year.PA.mask(shut(year, dates, weekend))
    )["2022-01-04":]  # Tokyo opens the year on that day
    assert_frame_equal(screen(prices).sample, np.log(prices.dropna()).diff())


def test_no_day_is_given_up_for_a_series_that_is_left_out(year):
    closed = shut(year, NEW_YORK)
    prices = year.assign(NY=year.NY.mask(closed), FUND=(3 * year.A).mask(closed))
    found = screen(prices, exclude=["NY"])
    assert ([*found.sample], len(found.sample), found.days_given_up) == (["A", "B", "PA"], 362, 0)


def one_factor(series, rows=600, seed=0):
    noise = np.random.default_rng(seed).normal(0, 0.01, (rows, series + 1))
    times = pd.date_range("2022-01-01", periods=rows, freq="h", tz="UTC")
    return pd.DataFrame(noise[:, 1:] + noise[:, :1], times).add_prefix("C")


@pytest.mark.parametrize(("series", "off"), [(3, 1), (6, 1), (10, 3), (120, 30)])
@pytest.mark.parametrize("sign", [1, -1])
def test_series_that_are_stamped_a_bar_off_are_named(series, off, sign, caplog):
    returns = one_factor(series)
    names = [*returns][:off]
    returns[names] = returns[names].shift(-sign)
    returns.iloc[:300, 0] = np.nan
    found = screen(returns, prices=False)
    assert found.stamped_off == dict.fromkeys(names, sign)
    assert f"Probably stamped one bar {'early' if sign > 0 else 'late'}: C0" in caplog.text
    assert numbers(found)["any_stamped_off"]


def test_a_real_leader_or_laggard_is_not_taken_for_a_wrong_clock():
    returns = one_factor(8)
    returns.iloc[:, 1:] += 0.5 * returns[["C0"]].shift().to_numpy()
    returns["C7"] = 0.5 * returns.C7 + 0.5 * returns.C7.shift()
    assert stamped_off(returns) == {}
    alone = pd.DataFrame(np.random.default_rng(0).normal(size=(900, 3)))
    alone[1] += 0.5 * alone[0].shift()
    assert stamped_off(alone) == {}


def test_the_real_coins_keep_time_until_one_is_moved(real_returns):
    assert stamped_off(real_returns) == {}
    assert stamped_off(real_returns.assign(ZEN=real_returns.ZEN.shift(-1))) == {"ZEN": 1}


@pytest.mark.parametrize("daily_rows", [200, 3000])
def test_a_change_of_the_bars_length_is_refused_with_the_choices(daily_rows, market):
    prices = market(daily_rows + 300, scale=0.002)
    hours = pd.date_range("2022-01-01", periods=300, freq="h", tz="UTC")
    prices.index = pd.date_range(end="2021-12-31", periods=daily_rows, tz="UTC").append(hours)
    if daily_rows == 200:
        with pytest.raises(InputError, match=r"from day to hour at 2022-01-01.*screen\.resample"):
            screen(prices)
    else:  # the few hourly rows are worth only a warning
        assert screen(prices).sample.count().min() >= daily_rows - 1
    assert len(screen(prices, start="2022-01-01").sample.dropna()) == 299
    assert len(screen(prices, resample="1d").sample.dropna()) == daily_rows + 12


def test_ticks_are_refused_until_they_are_resampled(market):
    ticks = market(3000, scale=0.001)
    waits = np.random.default_rng(0).exponential(2, 3000).cumsum()
    ticks.index = pd.Timestamp("2022-03-14", tz="UTC") + pd.to_timedelta(waits, "s")
    with pytest.raises(InputError, match=r"irregular.*screen\.resample"):
        screen(ticks)
    ticks.index = ticks.index.floor("s")
    truth = np.log(ticks.resample("min").last()).diff()
    assert_frame_equal(screen(ticks, resample="1m").sample, truth, check_freq=False)


@pytest.mark.parametrize("periods", [False, True])
def test_months_make_quarters(periods, market):
    prices = market(60, freq="MS", start="2001-01-01").tz_localize(None)
    found = screen(prices.to_period() if periods else prices, resample="3mo").sample
    truth = np.log(prices.resample("QS").last()).diff()
    assert_frame_equal(found, truth, check_freq=False, check_index_type=False)


def test_years_that_are_given_up_are_named(market):
    prices = market(1000, freq="D")
    prices.iloc[:600, 1:] = np.nan
    assert "runs from 2021-01-12 to 2023-10-08, but the study only from 2022-09-04" in "".join(
        screen(prices).notes()
    )


def test_every_setting_matches_a_ticker_in_the_same_way(market):
    prices = market(100, ["ADA/USD", "BTC/USD", "ETH/USD"])
    found = screen(prices, exclude=["ada"], keep=["BTC"], drop_moves={"ETH": ["2021-01-13"]})
    assert found.sample.count().to_dict() == {"BTC/USD": 99, "ETH/USD": 98}


def test_the_shared_cases(shared):
    def screened(name):
        return screen(read_prices(shared / "cases" / f"{name}.csv"))

    mixed = screened("coins_and_stock")
    assert (mixed.sample.count().tolist(), mixed.days_given_up) == ([259] * 3, 104)
    assert numbers(screened("one_hour_off"))["stamped_off_names"] == "FFF"
    with pytest.raises(InputError, match="Left out as constant: AAA, BBB"):
        screened("all_screened_out")
    with pytest.raises(InputError, match="from day to hour at 2022-07-20"):
        screened("daily_then_hourly")

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lagnet.errors import InputError
from lagnet.panel.grid import step_name, steps

REGULAR = {
    "5 minutes": pd.date_range("2021-01-01", periods=90, freq="5min"),
    "hour": pd.date_range("2021-03-13", periods=90, freq="h", tz="America/New_York"),
    "day": pd.date_range("2021-02-01", periods=90, tz="America/New_York").tz_convert("UTC"),
    "week": pd.date_range("2021-01-01", periods=90, freq="W"),
    "month": pd.date_range("2001-01-01", periods=90, freq="BME"),
    "3 months": pd.date_range("2001-01-01", periods=90, freq="QS"),
    "year": pd.date_range("1901-01-01", periods=90, freq="YS"),
}
WEEKDAYS = [
    pd.bdate_range("2021-07-06", periods=90, tz=zone).tz_convert("UTC")
    for zone in ("America/New_York", "Europe/London", "Asia/Tokyo", "Australia/Sydney")
]
OTHERS = [
    pd.period_range("2001-01", periods=90, freq="M"),
    pd.RangeIndex(90),
    pd.RangeIndex(5, 455, 5),
]


@pytest.mark.parametrize("index", [*REGULAR.values(), *WEEKDAYS, *OTHERS])
@given(dropped=st.sets(st.integers(1, 38), max_size=12))
def test_dropped_rows_are_the_only_gaps(index, dropped):
    kept = np.delete(np.arange(90), [*dropped])
    assert steps(index[kept]).tolist() == kept.tolist()


@pytest.mark.parametrize("name", REGULAR)
def test_names_the_step(name):
    assert step_name(REGULAR[name]) == name


def test_holidays_are_not_gaps_but_other_weekdays_are():
    new_york = ["01-18", "02-15", "04-02", "05-31", "07-05", "09-06", "11-25", "12-24"]
    days = pd.bdate_range("2021-01-04", "2021-12-31").drop([f"2021-{day}" for day in new_york])
    assert set(np.diff(steps(days))) == {1}
    assert np.count_nonzero(np.diff(steps(days.drop("2021-03-10"))) > 1) == 1


def test_a_missing_weekend_is_a_gap_in_a_market_that_never_closes():
    days = pd.date_range("2021-01-01", periods=60).drop(["2021-01-09", "2021-01-10"])
    assert np.diff(steps(days)).max() == 3


def test_the_night_between_sessions_is_a_gap():
    times = pd.date_range("2021-03-01 09:30", periods=72, freq="h")
    session = times[times.indexer_between_time("09:30", "15:30")]
    assert np.flatnonzero(np.diff(steps(session)) > 1).tolist() == [6, 13]


def test_a_stray_row_has_no_neighbours_and_spoils_nothing_else():
    hours = REGULAR["hour"]
    moves = np.diff(steps(hours.insert(11, hours[10] + pd.Timedelta("20min"))))
    assert np.flatnonzero(moves != 1).tolist() == [10, 11]


def test_refuses_an_index_of_text():
    with pytest.raises(InputError, match="times or whole numbers"):
        steps(pd.Index(["a", "b"]))


def test_another_exchanges_holidays_and_yearly_closures_are_not_gaps():
    shanghai = ["01-03", "01-31", "02-01", "02-02", "02-03", "02-04", "04-04", "04-05", "05-02"]
    shanghai += ["05-03", "05-04", "06-03", "09-12", "10-03", "10-04", "10-05", "10-06", "10-07"]
    days = pd.bdate_range("2022-01-01", "2022-12-31").drop([f"2022-{day}" for day in shanghai])
    assert set(np.diff(steps(days))) == {1}
    days = pd.bdate_range("2010-01-04", "2016-12-30")
    assert set(np.diff(steps(days[days.strftime("%m-%d") != "03-13"]))) == {1}


def test_a_gap_of_years_is_counted_in_months():
    assert steps(REGULAR["month"].delete(slice(10, 70)))[-1] == 89

import numpy as np
import pandas as pd
import pytest

from lagnet.errors import InputError
from lagnet.market.capitalisation import UNDATED, choose_capitalisation, read_capitalisation

COINS, YEAR = pd.Index(["BTC-USD", "ETH", "ADA"]), ("2021-01-01", "2021-12-31")


@pytest.mark.parametrize(
    ("text", "date"),
    [
        (
            "symbol,date,market_cap_usd\nBTC,2021-01-01,5e11\nETH,2021-01-01,8e10\nADA,2021-01-01,0\n",
            "2021-01-01",
        ),
        ("date,BTC,ETH\n2021-01-01,500000000000,80000000000\n", "2021-01-01"),
        ("symbol,2021-01-01\nBTC,5e11\nETH,8e10\n", "2021-01-01"),
        ("Ticker;Market Cap (USD)\nbtc;500.000.000.000\neth;80.000.000.000\n", UNDATED),
        (
            '#,Name,Symbol,Price,Market Cap\n1,Bit,BTC,9,"$500,000,000,000"\n2,Eth,ETH,7,8e10\n',
            UNDATED,
        ),
        (",0\nBTC,5e11\nETH,8e10\n", UNDATED),
        ("BTC,500000000000\nETH,80000000000\n", UNDATED),
    ],
)
def test_layouts(text, date, tmp_path):
    (tmp_path / "caps.csv").write_text(text)
    table, chosen = choose_capitalisation(
        COINS, None, read_capitalisation(tmp_path / "caps.csv"), YEAR
    )
    assert chosen == date
    np.testing.assert_array_equal(table[date], [5e11, 8e10, np.nan])


def test_a_long_history_in_a_folder_is_reported_at_a_few_dates(tmp_path):
    """CoinGecko's value at the start of 2 January, its 367th, is that of 1 January's close."""
    days = pd.date_range("2020-01-01", "2022-06-30", name="snapped_at")
    for coin in "btc", "eth":
        pd.DataFrame({"price": 1, "market_cap": range(len(days))}, days).to_csv(
            tmp_path / f"{coin}-usd-max.csv"
        )
    table, date = choose_capitalisation(COINS, None, read_capitalisation(tmp_path), YEAR)
    assert (date, table.columns[-1], table.shape[1], table.iloc[0, 0]) == (*YEAR, 8, 367)


@pytest.mark.parametrize(
    ("start", "wanted", "date"),
    [
        ("2021-03-01", None, "2021-02-01"),
        ("2019-01-01", None, "2020-01-01"),
        ("2021-03-01", "2022-01-01", "2022-01-01"),
    ],
)
def test_the_date_has_no_look_ahead_unless_it_must(start, wanted, date):
    table = pd.DataFrame(1.0, ["ETH"], ["2020-01-01", "2021-02-01", "2022-01-01"])
    assert choose_capitalisation(COINS, table, None, (start, "2021-12-31"), wanted)[1] == date


def test_a_users_file_fills_gaps():
    provided = pd.DataFrame({"2021-01-01": [5.0, 3.0]}, ["BTC", "ETH"])
    own = pd.DataFrame({UNDATED: [4.0, 1.0]}, ["ETH", "ada"])
    assert choose_capitalisation(COINS, provided, own, YEAR)[0]["2021-01-01"].tolist() == [5, 4, 1]


def test_none_is_allowed_but_a_wrong_date_or_wrong_tickers_are_not():
    assert choose_capitalisation(COINS, None, None, YEAR)[1] is None
    with pytest.raises(InputError, match=r"market_cap\.date is 2021-05-05"):
        choose_capitalisation(COINS, None, None, YEAR, "2021-05-05")
    with pytest.raises(InputError, match="are of AAPL"):
        choose_capitalisation(COINS, None, pd.DataFrame({UNDATED: [1.0]}, ["AAPL"]), YEAR)


@pytest.mark.parametrize("twin", ["ADA/USD", "ada-usd"])
def test_a_conflict_stops_only_a_study_that_uses_it(twin, tmp_path):
    (tmp_path / "caps.csv").write_text(
        "symbol,snapshot_date,market_cap\nETH,20210101,5\nETH,20210601,6\nADA-USD,20210101,2\n"
        f"ADA-USD,20210601,3\n{twin},20210601,4\nXYZ,20210101,1\n"
        "XYZ,20210101,2\n"
    )
    own = read_capitalisation(tmp_path / "caps.csv")
    table, date = choose_capitalisation(COINS, None, own, YEAR)
    np.testing.assert_array_equal(table, [[np.nan, np.nan], [5, 6], [2, np.nan]])
    assert date == "2021-01-01"
    with pytest.raises(InputError, match="ADA has two values of capitalisation at 2021-06-01"):
        choose_capitalisation(COINS, None, own, YEAR, "2021-06-01")


@pytest.mark.parametrize("rows", ["BTC,about 5\nETH,4\nADA,3\n", "ETH,4\nBTC,about 5\nADA,3\n"])
def test_a_mistyped_value_is_not_taken_for_a_note(rows, tmp_path):
    (tmp_path / "caps.csv").write_text("symbol,market_cap\n" + rows)
    with pytest.raises(InputError, match=r"'about 5' on line \d is not a number"):
        read_capitalisation(tmp_path / "caps.csv")

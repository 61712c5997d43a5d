"""The shared inputs that imitate researchers' files, with the results that their README gives."""

import numpy as np
import pandas as pd
import pytest
from reading import advice

import lagnet
from lagnet.errors import InputError
from lagnet.market.capitalisation import read_capitalisation
from lagnet.market.read import read_panel, read_prices

PAIRS = """old_yfinance.csv old_yfinance_by_ticker.csv yfinance_merged_header.xlsx coingecko_new
fields_over_tickers.csv freqtrade_futures px_last_folder sheet_per_asset.xlsx stata.dta cp1252.csv
utf16.txt na_bloomberg.csv bars_polish_folder long_stkcd.csv name_code_currency.csv
crsp_negative.csv crsp_ticker_and_permno.csv quarters.csv"""
SINGLES = "coinmarketcap_dotted mt4_headless.csv bars_polish.csv summary_above.csv"


@pytest.fixture
def cases(shared):
    return shared / "cases"


@pytest.mark.parametrize("name", [*PAIRS.split(), *SINGLES.split()])
def test_eight_rows_that_need_no_setting(name, cases):
    prices = read_prices(cases / name)
    assert len(prices) == 8
    assert sorted(prices.iloc[0]) == ([10.5] if name in SINGLES.split() else [10.5, 51.0])
    assert f"{prices.index[0]:%F}" == ("2019-01-01" if name == "quarters.csv" else "2022-03-14")
    assert (prices > 0).sum().sum() == prices.size - (name == "na_bloomberg.csv")


def test_no_false_lead_from_dates_or_zones(cases):
    for name in "own_dates_named.csv", "own_dates_two_rows.csv":
        prices = read_prices(cases / name)
        assert (prices.shape, prices.loc["2022-03-17"].iloc[1]) == ((11, 2), 51.0)
    for name, shape in (
        ("own_dates_false_lead.csv", (251, 2)),
        ("local_midnights_false_lead", (260, 3)),
    ):
        prices = read_prices(cases / name)
        assert prices.shape == shape
        assert lagnet.network(lagnet.screen(prices).sample).edges().empty


def test_the_other_shapes(cases):
    assert read_prices(cases / "long_series_last.csv").shape == (45, 2)
    months = pd.date_range("2001-01", periods=60, freq="MS", tz="UTC")
    assert [*read_panel(cases / "months_yyyymm.csv").index] == [*months]
    assert read_panel(cases / "crsp_letters.csv").count().tolist() == [7, 7]
    split = np.log(read_prices(cases / "crsp_split.csv")["90001"]).diff()
    assert split["2003-01-31"] == pytest.approx(0.0206, abs=5e-5)
    assert read_prices(cases / "ticks_same_second.csv").iloc[0].tolist() == [10.6, 50.5]
    assert [*read_capitalisation(cases / "caps_snapshot_date.csv")] == ["2022-03-01", "2022-04-01"]
    with pytest.raises(InputError, match="stray"):
        read_prices(cases / "stray_cell.xlsx")


@pytest.mark.parametrize(
    ("name", "reader", "counts", "first"),
    [
        ("bars_chinese_gbk.csv", read_prices, [8], 10.5),
        ("wide_one_close.csv", read_prices, [8] * 4, 10.5),
        ("second_table.csv", read_panel, [60] * 3, 0.5),
        ("missing_code.csv", read_panel, [60, 60, 36], 0.5),
    ],
)
def test_the_setting_in_the_message_reads_the_rest(name, reader, counts, first, cases):
    table = reader(cases / name, **advice(cases / name, "--config", reader))
    assert (table.count().tolist(), table.iloc[0, 0]) == (counts, first)

"""Every column is used, is known not to matter, or stops the reading with a setting that helps."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from reading import DAYS, PRICES, advice, rows, written

from lagnet.errors import InputError
from lagnet.io.tables import read_fields
from lagnet.market.read import read_panel, read_prices

WIDE = rows("{t:%F},{a},{b}")
LAYOUTS = {
    "fields over series": ",Close,Close,Volume,Volume\n,AAA,BBB,AAA,BBB\nDate,,,,\n"
    + rows("{t:%F},{a},{b},5,6"),
    "merged series over fields": ",AAA,,BBB,\nDate,Open,Close,Open,Close\n"
    + rows("{t:%F},1,{a},2,{b}"),
    "Bloomberg": "Start Date,5/15/2023\n\n,AAA,BBB\n,Last Price,Last Price\nDates,PX_LAST,PX_LAST\n"
    + WIDE,
    "Datastream": "Start,2023-05-15\nName,AAA,BBB\nCode,123(P),456(P)\nCURRENCY,E,E\n" + WIDE,
    "units of a long table": "Date,Ticker,Close\n-,-,USD\n"
    + rows("{t:%F},AAA,{a}\n{t:%F},BBB,{b}"),
    "spaces": "Date  AAA  BBB\n" + WIDE.replace(",", "  "),
    "units": "Date,AAA,BBB\n,USD,USD\n" + WIDE,
    "quantmod": "Index,AAA.Open,AAA.Close,BBB.Open,BBB.Close\n" + rows("{t:%F},1,{a},2,{b}"),
    "flattened": "Date,Close_AAA,Close_BBB,Volume_AAA,Volume_BBB\n" + rows("{t:%F},{a},{b},5,6"),
    "summary above": "Range,Days,Share\n20 - 21,5,0.4\n21 - 22,7,0.6\n\nDate,AAA,BBB\n" + WIDE,
    "footer": "Date,AAA,BBB\n" + WIDE + "Average,1.5,2.5\nTotal,3,4\nSource:,a bank,\n",
    "joined with titles": 2 * ("www.example.org\nDate,AAA,BBB\n" + WIDE),
    "calendar columns": "Date,Year,Weekday,AAA,BBB\n" + rows("{t:%F},{t:%Y},{t:%a},{a},{b}"),
    "year, month and day": "Year,Month,Day,AAA,BBB\n" + rows("{t:%Y},{t:%b},{t.day},{a},{b}"),
    "shared quote": "Date,AAA/USD,BBB/USD\n" + WIDE,
    "a column a date": PRICES.set_axis(DAYS.date).T.to_csv(index_label="Ticker"),
    "symbols last and late": "Date,Close,what\n"
    + 20 * rows("{t:%F},{a},AAA")
    + rows("{t:%F},{b},BBB"),
    "a changed ticker": "PERMNO,date,TICKER,PRC\n"
    + rows("1,{t:%Y%m%d},OLD,{a}", PRICES[:5])
    + rows("1,{t:%Y%m%d},AAA,{a}", PRICES[5:])
    + rows("2,{t:%Y%m%d},BBB,-{b}"),
    "Stooq": "<TICKER>,<PER>,<DATE>,<TIME>,<CLOSE>\n"
    + rows("AAA,D,{t:%Y%m%d},000000,{a}\nBBB,D,{t:%Y%m%d},000000,{b}"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_that_need_no_setting(layout, tmp_path):
    assert_frame_equal(read_prices(written(tmp_path, LAYOUTS[layout])), PRICES)


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("Date,AAA,Date,BBB", "{s:%F},{a},{t:%F},{b}"),
        ("AAA,Date,BBB,Date", "{a},{s:%F},{b},{t:%F}"),
        ("Date,AAA,Date.1,BBB", "{s:%Y%m%d},{a},{t:%Y%m%d},{b}"),
        ("one,AAA,two,BBB", "{s:%Y%m%d},{a},{t:%Y%m%d},{b}"),
        ("AAA,,,BBB,", "{s:%F},{a},,{t:%F},{b}"),
        ("AAA,,BBB,\nPvm,Kurssi,Pvm,Kurssi", "{s:%F},{a},{t:%F},{b}"),
        (",AAA,,BBB", "{s:%d/%m/%Y},{a},{t:%d/%m/%Y},{b}"),
        ("AAA,,,BBB,\nDate,PX_LAST,,Date,PX_LAST", "{s:%F},{a},,{t:%F},{b}"),
        ("AAA,,BBB,\nDate,Close,Date,Close", "{s:%F},{a},{t:%F},{b}"),
    ],
)
def test_each_series_keeps_its_own_dates(header, form, tmp_path):
    first, second = PRICES.AAA.drop(DAYS[7]), PRICES.BBB.drop(DAYS[2])
    pairs = zip(first.items(), second.items(), strict=True)
    lines = [form.format(s=s, a=a, t=t, b=b) for (s, a), (t, b) in pairs]
    expected = pd.concat([first, second], axis=1, sort=True).reindex(DAYS)
    assert_frame_equal(read_prices(written(tmp_path, "\n".join([header, *lines]))), expected)


def test_a_series_with_its_own_dates_may_be_shorter(tmp_path):
    text = rows("{t:%F},{a},{t:%F},{b}", PRICES[:3]) + rows(",,{t:%F},{b}", PRICES[3:])
    prices = read_prices(written(tmp_path, "Date,AAA,Date,BBB\n" + text))
    assert prices.count().to_dict() == {"AAA": 3, "BBB": 12}


STOPS = {
    "numbered firms": (
        "firm,Date,Close\n" + rows("7,{t:%F},{a}\n8,{t:%F},{b}"),
        "times repeat",
        {"symbol": "firm"},
    ),
    "unknown value": (
        "Date,Ticker,eka,vika\n" + rows("{t:%F},AAA,1,{a}\n{t:%F},BBB,2,{b}"),
        "known to hold",
        {"value": "vika"},
    ),
    "a series called Close": ("Date,Gold,Close\n" + WIDE, "may be a field", {"value": "all"}),
    "a second table": (
        "Title\nDate,AAA,BBB\n" + WIDE + "\nYearly\nDate,AAA,BBB\n2024-01-01,1,2\n",
        "second table begins on line 17",
        {"header": 2},
    ),
    "no header": (WIDE, "no header", {"header": 0}),
    "a column with no heading": (
        "Date,AAA,BBB,\n" + rows("{t:%F},{a},{b},0.5"),
        "column 4 has numbers",
        {"value": ["AAA", "BBB"]},
    ),
    "two times": (
        "von,bis,AAA,BBB\n" + rows("{t:%F},2030-01-01,{a},{b}"),
        "all hold times",
        {"time": "von"},
    ),
    "a code for gaps": (
        "Date,AAA,BBB\n" + WIDE + "2023-05-15,halt,halt\n",
        "'halt' on line 14",
        {"missing": ["halt"]},
    ),
}


@pytest.mark.parametrize("case", STOPS)
def test_the_setting_in_the_message_reads_the_file(case, tmp_path):
    text, cause, setting = STOPS[case]
    file = written(tmp_path, text)
    assert advice(file, cause) == setting
    assert_frame_equal(read_prices(file, **setting).set_axis(PRICES.columns, axis=1), PRICES)


def test_a_bar_in_an_unknown_language_is_not_four_series(tmp_path):
    for name, close in PRICES.items():
        bar = {"Avaus": close - 0.25, "Ylin": close + 0.5, "Alin": close - 0.5, "Päätös": close}
        pd.DataFrame(bar).to_csv(tmp_path / f"{name}.csv", index_label="Päivä")
    assert_frame_equal(read_prices(tmp_path, **advice(tmp_path, "open, high, low")), PRICES)


def test_files_with_the_same_unknown_heading_are_named_after_themselves(tmp_path):
    for name, close in PRICES.items():
        close.rename("Kurssi").to_csv(tmp_path / f"{name}.csv")
    assert_frame_equal(read_prices(tmp_path, **advice(tmp_path, "two values")), PRICES)


def test_columns_and_marks_can_be_stated(tmp_path):
    text = "x;y;z;w\n01/02/2021;7;1.250;9\n01/02/2021;8;-1;9\n02/02/2021;8;2.500;9\n"
    settings = {"time": 1, "symbol": "y", "value": 3, "decimal": ",", "missing": -1}
    prices = read_prices(written(tmp_path, text), day_first=False, **settings)
    assert prices.stack().dropna().to_dict() == {
        (pd.Timestamp("2021-01-02", tz="UTC"), "7"): 1250,
        (pd.Timestamp("2021-02-02", tz="UTC"), "8"): 2500,
    }


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"value": "Last"}, "read.value names 'Last', but the columns are 'Date', 'AAA'"),
        ({"header": 99}, "read.header is 99"),
        ({"sheet": "One"}, "no workbook"),
        ({"zone": "Mars/Olympus"}, "no such zone"),
        ({"encoding": "morse"}, "no such encoding"),
        ({"decimal": ";"}, "decimal=';' cannot be used"),
        ({"ticks": True}, "one column of prices"),
    ],
)
def test_a_setting_that_cannot_work_is_named(settings, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_prices(written(tmp_path, "Date,AAA,BBB\n" + WIDE), **settings)


def test_a_column_is_judged_by_all_its_rows(market, tmp_path):
    prices = market(400)
    prices.iloc[:300, 1] = np.nan
    file = written(tmp_path, prices.to_csv(na_rep="closed"))
    assert_frame_equal(read_prices(file, **advice(file, "'closed' on line 2")), prices)
    assert_frame_equal(read_prices(written(tmp_path, prices.to_csv(na_rep="#N/A Field"))), prices)


def test_the_account_names_every_column(tmp_path):
    text = "Title\n\nDate,Ticker,Sector,Close,RSI\n" + rows("{t:%F},AAA,Banks,{a},50")
    account = read_fields(written(tmp_path, text), ["close"]).account
    assert [account[part] for part in ("time", "symbol", "value", "ignored")] == [
        *(["Date"], ["Ticker"], ["Close"]),
        ["Sector", "RSI", "line 1"],
    ]


def test_different_quotes_stay_in_the_labels(tmp_path):
    assert [*read_prices(written(tmp_path, "Date,A-USD,A-USDT\n" + WIDE))] == ["A-USD", "A-USDT"]


@pytest.mark.parametrize(
    "table",
    [
        "PERMNO,date,PRC,RET\n1,20200131,40,C\n1,20200228,-22,0.1\n1,20200331,11,-0.5\n",
        "tic,datadate,prccm,ajexm\nA,20200131,80,2\nA,20200228,44,1\nA,20200331,22,1\n",
    ],
)
def test_a_vendors_split_is_no_return(table, tmp_path):
    np.testing.assert_allclose(read_prices(written(tmp_path, table)).iloc[:, 0], [40, 44, 22])


def test_codes_for_missing_returns(tmp_path):
    crsp = "PERMNO,date,RET\n1,20200131,C\n1,20200228,-66.0\n1,20200331,0.5\n"
    np.testing.assert_equal(read_panel(written(tmp_path, crsp))["1"].array, [np.nan, np.nan, 0.5])
    file = written(tmp_path, ",A,B\n202001,1.5,-99.99\n202002,2.5,0.5\n")
    assert read_panel(file, **advice(file, "code for a missing", read_panel)).B.count() == 1
    assert read_panel(file, missing=[]).B.count() == 2

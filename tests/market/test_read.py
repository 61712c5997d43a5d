import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from providers import klines

from lagnet.errors import InputError
from lagnet.market.read import read_bars, read_panel, read_prices, read_weights


def long(prices):
    return prices.rename_axis(columns="symbol").stack().rename("close").reset_index()


def stamped(prices, form):
    return prices.set_axis(prices.index.strftime(form)).to_csv()


def epoch(prices, unit):
    return prices.set_axis(pd.Index(prices.index.as_unit(unit).asi8, name="timestamp")).to_csv()


def yfinance(prices):
    fields = {"Close": prices, "High": 2 * prices, "Low": prices / 2, "Volume": 0 * prices}
    return pd.concat(fields, axis=1, names=["Price", "Ticker"]).rename_axis("Datetime")


TEXTS = {
    "wide": lambda p: p.to_csv(),
    "long": lambda p: long(p).to_csv(index=False),
    "long with row numbers": lambda p: long(p).to_csv(),
    "long, other headings": lambda p: (
        long(p).set_axis(["When", "What", "USD"], axis=1).to_csv(index=False)
    ),
    "long, mixed case": lambda p: (
        long(p).to_csv(index=False).replace("BTC", " btc", 3).replace("close", "CLOSE")
    ),
    "tabs": lambda p: p.to_csv(sep="\t"),
    "decimal commas": lambda p: p.to_csv(sep=";", decimal=","),
    "thousands": lambda p: p.map("${:,.4f}".format).to_csv(),
    "German thousands": lambda p: p.map(lambda x: f"{x:,.4f}".translate({44: 46, 46: 44})).to_csv(
        sep=";"
    ),
    "mark, title, blanks": lambda p: (
        "\ufeffPrices\nExported,2024-01-01\n\n" + p.to_csv().replace("\n", "\r\n,,,\r\n")
    ),
    "footer": lambda p: p.to_csv() + "\nSource: an exchange\n",
    "total": lambda p: p.to_csv() + "Total,1,2,3\n",
    "notes": lambda p: p.assign(note="checked").to_csv(),
    "newest first": lambda p: p[::-1].to_csv(),
    "joined twice": lambda p: p[:40].to_csv() + p[30:].to_csv(),
    "unnamed times": lambda p: p.rename_axis(None).to_csv(),
    "zone": lambda p: p.tz_convert("Asia/Kolkata").to_csv(),
    "GMT offset": lambda p: stamped(p.tz_convert("Etc/GMT-2"), "%d %b %Y %H:%M GMT+2"),
    "no zone": lambda p: p.tz_localize(None).to_csv(),
    "day first": lambda p: stamped(p, "%d/%m/%Y %H:%M"),
    "month first": lambda p: stamped(p, "%m/%d/%y %I:%M %p"),
    "digits": lambda p: stamped(p, "%Y%m%d%H%M"),
    "date and time": lambda p: (
        stamped(p, "%Y-%m-%d@%H:%M").replace("@", ",").replace("time", "Date,Time")
    ),
    **{f"epoch {unit}": lambda p, unit=unit: epoch(p, unit) for unit in ("s", "ms", "us", "ns")},
    "yfinance": lambda p: yfinance(p).to_csv(),
    "yfinance by ticker": lambda p: yfinance(p).swaplevel(axis=1).to_csv(),
}
FILES = {
    "p.csv.gz": lambda p, f: p.to_csv(f),
    "p.csv.zip": lambda p, f: p.to_csv(f),
    "p.parquet": lambda p, f: p.to_parquet(f),
    "long.parquet": lambda p, f: long(p).to_parquet(f),
    "yfinance.parquet": lambda p, f: yfinance(p).to_parquet(f),
    "p.feather": lambda p, f: p.reset_index().to_feather(f),
    "p.xlsx": lambda p, f: p.tz_localize(None).to_excel(f, startrow=2, startcol=1),
}


def lines(header, form, closes):
    rows = (
        form.format(t=t, s=int(t.timestamp()), c=c, h=2 * c, lo=c / 2) for t, c in closes.items()
    )
    return header + "\n".join(rows) + "\n"


PROVIDERS = {
    "{}USDT-1h-2021-01.csv": klines,
    "{}USDT-1h-2025-01.csv": lambda c: klines(c, "us"),
    "Binance_{}USDT_1h.csv": lambda c: lines(
        "https://www.CryptoDataDownload.com\n"
        "unix,date,symbol,open,high,low,close,Volume X,Volume USDT,tradecount\n",
        f"{{s}}000,{{t:%F %T}},{c.name}/USDT,1,{{h}},{{lo}},{{c}},5,52,7\n"
        f"{{s}}.0,{{t:%F %I-%p}},{c.name}/USDT,1,{{h}},{{lo}},{{h}},4,41,NULL",
        c[::-1],
    ),
    "{}-usd-max.csv": lambda c: lines(
        "snapped_at,price,market_cap,total_volume\n", "{t:%F %T} UTC,{c},,50.0", c
    ),
    "{}_1_1_2021-12_31_2021_historical_data_coinmarketcap.csv": lambda c: lines(
        "\ufefftimeOpen;timeClose;name;open;high;low;close;volume;marketCap;timestamp\n",
        '"{t:%FT%T}.000Z";"{t:%FT%H}:59:59.999Z";"2781";1;{h};{lo};{c};50;1050;"{t:%FT%H}:59:59.999Z"',
        c[::-1],
    ),
    "{}_USDT-1h.json": lambda c: json.dumps(
        [[int(t.timestamp()) * 1000, x, 2 * x, x / 2, x, 5] for t, x in c.items()]
    ),
    "{}USD_60.csv": lambda c: lines("", "{s},{c},{h},{lo},{c},5,3", c),
    "{}.csv": lambda c: lines(
        "Date,Open,High,Low,Close,Adj Close,Volume\n", "{t},1,{h},{lo},{h},{c},5", c
    ),
}


def read_text(folder, text, reader=read_prices):
    (folder / "p.csv").write_bytes(text.encode())
    return reader(folder / "p.csv")


@pytest.mark.parametrize("form", TEXTS)
def test_every_way_to_write_a_table_gives_the_same(form, market, tmp_path):
    assert_frame_equal(read_text(tmp_path, TEXTS[form](market())), market(), check_exact=True)


@pytest.mark.parametrize("name", FILES)
def test_every_file_format_gives_the_same(name, market, tmp_path):
    FILES[name](market(), tmp_path / name)
    assert_frame_equal(read_prices(tmp_path / name), market(), check_exact=True)


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_folder_in_each_providers_layout(name, market, tmp_path):
    for coin, closes in market().items():
        known_as = {"{}USD_60": "XBT", "{}_1_1_2": "Bitcoin", "{}-usd-m": "btc"}.get(name[:8], coin)
        file = tmp_path / name.format(known_as if coin == "BTC" else coin)
        file.write_bytes(PROVIDERS[name](closes).encode())
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    assert_frame_equal(read_prices(tmp_path), market(), check_exact=True)


def test_g_research_is_named_by_ticker(market, tmp_path):
    prices = market(coins=("BTC", "ETH"), freq="min")
    rows = long(prices.set_axis([1, 6], axis=1).set_axis(prices.index.as_unit("s").asi8))
    rows = rows.set_axis(["timestamp", "Asset_ID", "Close"], axis=1).assign(Count=7, Target=np.nan)
    rows.to_csv(tmp_path / "train.csv", index=False)
    (tmp_path / "asset_details.csv").write_text(
        "Asset_ID,Weight,Asset_Name\n6,5.5,Ethereum\n1,6.5,Bitcoin\n"
    )
    bars = read_bars(tmp_path / "train.csv")
    assert [*bars] == ["close", "count"]
    assert_frame_equal(bars["close"], prices)
    assert read_weights(tmp_path / "asset_details.csv").to_dict() == {"BTC": 6.5, "ETH": 5.5}
    for text in "coin,share\nBTC,2\nETH,1\n", "BTC,2\nETH,1\n":
        assert read_text(tmp_path, text, read_weights).to_dict() == {"BTC": 2, "ETH": 1}


@pytest.mark.parametrize(
    "coins",
    [
        ("A_B&C%$", "NA", "x y"),
        ("COIN", "LAST", "LOW", "MSFT", "AAPL", "IBM", "GE"),
        ("7203", "0700", "T"),
    ],
)
def test_tickers_stay_as_typed(coins, market, tmp_path):
    prices = market(coins=coins)
    assert_frame_equal(read_text(tmp_path, prices.to_csv()), prices)
    assert_frame_equal(
        read_text(tmp_path, long(prices).to_csv(index=False)), prices.sort_index(axis=1)
    )


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    values=st.lists(st.floats(1e-9, 1e12) | st.just(np.nan), min_size=12, max_size=12),
    order=st.permutations(range(6)),
    separator=st.sampled_from(",;\t"),
)
def test_numbers_come_back_exactly(values, order, separator, market, tmp_path):
    prices = market(6) * 0 + np.c_[np.reshape(values, (6, 2)), np.full(6, 0.25)]
    text = prices.iloc[order].to_csv(sep=separator, decimal="," if separator == ";" else ".")
    assert_frame_equal(read_text(tmp_path, text), prices, check_exact=True)


def test_a_panel_needs_no_times(tmp_path):
    counts = read_text(tmp_path, "T,sells\n3,4\n0,1\n2,2\n", read_panel)
    assert counts.to_dict("list") == {"T": [3, 0, 2], "sells": [4, 1, 2]}
    assert read_text(tmp_path, "t,n\n0,3\n5,1\n15,2\n", read_panel).index.tolist() == [0, 5, 15]
    assert read_text(tmp_path, "date,A\n2021-01-01,-1.5%\n", read_panel).iloc[0, 0] == -0.015


MINUTES = "".join(f"2021-01-01 00:{minute:02},1,2\n" for minute in range(50))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("date,A,B\n01/02/2021,1,2\n02/02/2021,1,2\n", "'01/02/2021' on line 2 may be day/month"),
        ("date,A,B\n13/02/2021,1,2\n02/14/2021,1,2\n", "another order"),
        ("date,A,B\n2021-01-01,1,2\n2021-01-01,1,3\n", "B has two values at 2021-01-01"),
        ("date,A,A\n2021-01-01,1,2\n2021-01-02,1,1\n", "A has two values at 2021-01-01"),
        ("date,A,B\n2021-01-01,1,2\n2021-01-02,1,2x\n", "under B, '2x' on line 3 is not a number"),
        ("date,A,B\n2021-01-01,1,2\n2021-13-02,1,2\n", "'2021-13-02' on line 3 is not a time"),
        ('date,A,B\n2021-01-01,"1,234",2\n2021-01-02,"1,250",3\n', "decimals or thousands"),
        ("date;A;B\n2021-01-01;1,5;2\n2021-01-02;1.5;2,5\n", "another decimal mark"),
        ("date,A,B\n2021-01-01,1,2\n2021-01-02,1,2\n2021-01-03,1,234.5,2\n", "beyond the header"),
        ("2021-01-01,1,2\n2021-01-02,1,2\n", "no header"),
        ("A,B\n1,2\n3,4\n", "no column holds times"),
        ("date,symbol,bid,ask\n2021-01-01,A,1,2\n", "known to hold the close"),
        ("date,A,B\n", "no rows"),
        ("", "empty"),
        (f"time,A,B\n{MINUTES}2201-01-01 00:50,1,2\n", "2201-01-01 00:50.* mistyped"),
        (f"time,A,B\n0021-01-01 00:50,1,2\n{MINUTES}", "mistyped"),
        (
            "time," + ",".join(f"C{k}" for k in range(20_001)) + "\n2021-01-01" + ",1" * 20_001,
            "20,000 coins",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_read_is_named(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_text(tmp_path, text)


@pytest.mark.parametrize("name", FILES)
def test_a_missing_or_cut_off_file_is_named(name, market, tmp_path):
    with pytest.raises(InputError, match=f"{name} does not exist"):
        read_prices(tmp_path / name)
    FILES[name](market(), file := tmp_path / name)
    file.write_bytes(file.read_bytes()[:-200])
    with pytest.raises(InputError, match=f"{name} cannot be read"):
        read_prices(file)


def test_two_files_that_disagree_are_both_named(market, tmp_path):
    market().to_csv(tmp_path / "one.csv")
    (market()[-1:] * [1, 2, 1]).to_csv(tmp_path / "two.csv")
    with pytest.raises(
        InputError, match=r"one\.csv, .*two\.csv: BTC has two values at 2021-01-14 11"
    ):
        read_prices(tmp_path)


def test_the_real_panel_is_what_pandas_reads(shared):
    file = shared / "data/crypto2021/prices.csv.gz"
    assert_frame_equal(
        read_prices(file), pd.read_csv(file, index_col=0, parse_dates=True).rename_axis("time")
    )

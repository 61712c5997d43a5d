"""Dates, zones, months and ticks."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from reading import PRICES, advice, rows, written

import lagnet
from lagnet.market.read import read_panel, read_prices

ZONES = ["America/Los_Angeles", "America/New_York", "UTC", "Europe/London", "Europe/Paris"]
ZONES += ["Asia/Kolkata", "Asia/Tokyo", "Australia/Sydney", "Pacific/Auckland"]


def local(series, zone, hours=0):
    times = series.index.tz_localize(None) + pd.Timedelta(hours=hours)
    return series.set_axis(times.tz_localize(zone))


def joined_in_utc(prices, zones, hours=0):
    parts = (local(prices[name], zone, hours) for name, zone in zip(prices, zones, strict=True))
    return pd.concat([part.tz_convert("UTC") for part in parts], axis=1, sort=True)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    zones=st.lists(st.sampled_from(ZONES), min_size=3, max_size=3),
    form=st.sampled_from(["midnights", "closes", "parquet", "joined", "long"]),
)
def test_a_daily_bar_belongs_to_its_local_date(zones, form, market, tmp_path_factory):
    prices, folder = market(40, freq="B", start="2021-03-01"), tmp_path_factory.mktemp("zones")
    if form == "joined":
        joined_in_utc(prices, zones).to_csv(folder / "p.csv")
    elif form == "long":
        table = joined_in_utc(prices, zones).rename_axis(columns="symbol").stack().dropna()
        table.rename("close").to_csv(folder / "p.csv")
    for name, zone in zip(prices, zones, strict=True):
        table = local(prices[name], zone, 17 if form == "closes" else 0)
        if form == "parquet":
            table.to_frame("Close").to_parquet(folder / f"{name}.parquet")
        elif form in ("midnights", "closes"):
            table.to_frame("Close").to_csv(folder / f"{name}.csv")
    assert_frame_equal(read_prices(folder), prices)


def test_different_zones_are_warned_of(market, tmp_path, caplog):
    prices = market(300, freq="B")
    for zones in ["America/New_York"] * 3, ["America/New_York"] * 2 + ["Europe/Paris"]:
        assert "different time zones" not in caplog.text
        joined_in_utc(prices, zones).to_csv(tmp_path / "p.csv")
        assert_frame_equal(read_prices(tmp_path / "p.csv"), prices)
    assert "different time zones (ADA, BTC at 04:00; ETH at 22:00 UTC)" in caplog.text


def test_closes_in_utc_keep_their_date(market, tmp_path):
    prices = market(100, freq="B")
    joined_in_utc(prices, ["America/New_York"] * 3, 16).to_csv(tmp_path / "p.csv")
    assert_frame_equal(read_prices(tmp_path / "p.csv"), prices)


def test_with_no_weekends_to_tell_by_the_zone_is_asked_for(market, tmp_path):
    prices = market(100, freq="D")
    joined_in_utc(prices, ["UTC", "America/New_York", "Europe/Paris"]).to_csv(tmp_path / "p.csv")
    assert_frame_equal(read_prices(tmp_path, **advice(tmp_path, "local midnight")), prices)


def test_a_stated_zone_turns_shorter_bars_into_utc(market, tmp_path):
    prices = market(start="2021-03-27")
    prices.tz_convert("Europe/Paris").tz_localize(None).to_csv(tmp_path / "p.csv")
    assert_frame_equal(read_prices(tmp_path, zone="Europe/Paris"), prices)


def test_a_price_at_the_days_start_is_the_close_before(market, tmp_path):
    prices = market(coins=("AAA", "BBB"), freq="D")
    starts = prices.shift(freq="D")
    old = "snapped_at,price,market_cap\n" + rows("{t:%F %T} UTC,{a},5", starts)
    new = "event_date,close_price_usd,volume_usd\n" + rows("{t:%F %T} UTC,{b},5", prices)
    written(tmp_path, old, "aaa-usd-max.csv")
    written(tmp_path, new, "bbb-usd-max.csv")
    assert_frame_equal(read_prices(tmp_path), prices)
    assert_frame_equal(read_prices(written(tmp_path, starts.to_csv()), day_start=True), prices)


def test_an_unfinished_last_day_is_no_bar(tmp_path):
    text = PRICES.to_csv() + f"{PRICES.index[-1]:%F} 14:03:22+00:00,1,2\n"
    assert_frame_equal(read_prices(written(tmp_path, text)), PRICES)


@pytest.mark.parametrize(
    ("heading", "form", "step"),
    [
        *(("Date", form, "MS") for form in ("%Y%m", "%Y-%m", "%YM%m", "%m/%Y", "%b %Y", "%b-%y")),
        *(("Year,Month", form, "MS") for form in ("%Y,%m", "%Y,%B")),
        *(("Period", form, "QS") for form in ("%Y Q{q}", "%Yq{q}", "Q{q} %Y", "%Y-Q{q}")),
        *(("year,quarter", form, "QS") for form in ("%Y,{q}", "%Y,Q{q}")),
        ("Year", "%Y", "YS"),
        ("Date", "%Y年%m月%d日", "D"),
        ("Date", "%d%b%Y", "D"),
    ],
)
@pytest.mark.parametrize("reader", [read_prices, read_panel])
def test_months_and_quarters_stand_on_their_first_day(
    heading, form, step, reader, market, tmp_path
):
    prices = market(15, ("A", "B"), step, "2001-01-01")
    lines = (f"{t.strftime(form).format(q=t.quarter)},{a},{b}" for t, a, b in prices.itertuples())
    assert_frame_equal(reader(written(tmp_path, "\n".join([f"{heading},A,B", *lines]))), prices)


@pytest.mark.parametrize("newest_first", [False, True])
def test_ticks_resample_to_the_last_trade_of_each_bar(newest_first, tmp_path):
    rng = np.random.default_rng(0)
    times = pd.to_datetime(1_700_000_040 + np.sort(rng.integers(0, 1200, 3000)), unit="s", utc=True)
    trades = pd.DataFrame({"symbol": rng.choice(["A", "B"], 3000), "size": 3}, times.rename("time"))
    trades["price"] = (100 + rng.normal(0, 0.02, 3000).cumsum()).round(3)
    trades[:: -1 if newest_first else 1].to_csv(tmp_path / "p.csv")
    last = trades.groupby([trades.index.floor("min"), "symbol"]).price.last().unstack()
    screening = lagnet.screen(read_prices(tmp_path / "p.csv"), resample="1m", keep_copies=True)
    np.testing.assert_allclose(screening.sample, np.log(last).diff(), atol=1e-12)


def test_ticks_stamped_to_the_minute_need_the_setting(tmp_path):
    file = written(
        tmp_path, "time,price\n2021-01-01 09:00,1\n2021-01-01 09:00,2\n2021-01-01 09:01,3\n"
    )
    assert read_prices(file, **advice(file, "two values")).p.tolist() == [2, 3]


def test_a_date_and_a_time_of_day_with_no_header(market, tmp_path):
    prices = market(coins=("AAA", "BBB"))
    written(tmp_path, rows("{t:%Y.%m.%d,%H:%M},{a},{a},{a},{a},4", prices), "AAA.csv")
    written(tmp_path, rows("{t:%Y%m%d %H%M%S};{b};{b};{b};{b};0", prices), "BBB.csv")
    assert_frame_equal(read_prices(tmp_path), prices)

"""Binance's late and partial months, and data folders that release 0.1.0 wrote."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from providers import nowhere

from lagnet.errors import InputError
from lagnet.io.download.binance import download_bars
from lagnet.io.download.coinmetrics import download_capitalisation
from lagnet.io.download.receipts import origin

PERIOD = "2024-01-01", "2024-03-31"


@pytest.fixture
def quarter(market):
    return market(91 * 2, ["ADA", "BTC"], "12h", PERIOD[0])


def download(folder, settings, period=PERIOD, interval="12h"):
    return download_bars(folder, ["ADA", "BTC"], *period, interval, settings).bars


def without(prices, first, last):
    return prices.assign(ADA=prices.ADA.mask(prices.index.isin(prices[first:last].index)))


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("2024-02", "2024-02"),
        ("2024-01", "2024-01"),
        ("2024-03-08 12:00", "2024-03"),
        ("2024-02-29 12:00", "2024-02"),
    ],
)
def test_daily_archives_fill_a_late_or_partial_month(
    first, last, quarter, server, tmp_path, caplog
):
    server.add_prices(without(quarter, first, last), "12h")
    differing = quarter.where(without(quarter, first, last).isna(), 2 * quarter)
    server.add_prices(differing, "12h", "daily")  # where both have a bar, the monthly one counts
    for settings in server.settings, server.settings, nowhere():
        bars = download(tmp_path, settings)
        assert_frame_equal(bars["close"], quarter, check_freq=False)
    assert (bars["volume"] == 5.5).all(axis=None)
    assert (set(server.hits.values()), caplog.text) == ({1}, "")
    assert not any("daily/klines/BTC" in path for path in server.hits)


def test_a_listing_costs_few_requests_even_if_its_month_is_late(quarter, server, tmp_path, caplog):
    listed = without(quarter, "2024-01", "2024-02-24")
    server.add_prices(without(quarter, "2024-01", "2024-02"), "12h")
    server.add_prices(listed[["ADA"]], "12h", "daily")
    assert_frame_equal(download(tmp_path, server.settings)["close"], listed, check_freq=False)
    assert sum("ADAUSDT-12h-2024-01-" in path for path in server.hits) == 3
    assert "before or after a pair's history, for ADA 2024-01-01 to 2024-02-24" in caplog.text


@pytest.mark.parametrize(("interval", "freq"), [("12h", "12h"), ("1w", "W-MON")])
def test_a_month_that_no_archive_has_is_named_and_taken_when_it_comes(
    interval, freq, market, server, tmp_path, caplog
):
    prices = market(200, ["ADA", "BTC"], freq, PERIOD[0])[: PERIOD[1]]
    server.add_prices(without(prices, "2024-02", "2024-02"), interval)
    assert (
        download(tmp_path, server.settings, interval=interval)["close"].ADA["2024-02"].count() == 0
    )
    assert "within a pair's history, for ADA 2024-0" in caplog.text
    server.add_prices(prices, interval)
    found = download(tmp_path, server.settings, interval=interval)["close"]
    assert_frame_equal(found, prices, check_freq=False)


def test_a_failing_daily_archive_stops_the_run(quarter, server, tmp_path):
    server.add_prices(without(quarter, "2024-02", "2024-02"), "12h")
    server.faults[server.add_prices(quarter["2024-02":][["ADA"]], "12h", "daily")[3]] = [503] * 3
    with pytest.raises(InputError, match=r"Cannot download .*2024-02-04"):
        download(tmp_path, server.settings)


def test_days_that_are_here_serve_for_their_month_and_a_month_for_its_days(
    quarter, server, tmp_path
):
    server.add_prices(quarter[:"2024-01"], "12h", "daily")
    server.add_prices(quarter["2024-02":], "12h")
    for period in ("2024-01-01", "2024-01-15"), ("2024-01-16", "2024-02-29"):
        download(tmp_path, server.settings, period)
    found = download(tmp_path, nowhere(), ("2024-01-01", "2024-02-10"))["close"]
    assert_frame_equal(found, quarter[:"2024-02-10"], check_freq=False)


def test_a_folder_of_the_first_release_opens(first_release, quarter, server, tmp_path, caplog):
    held = without(quarter, "2024-03", "2024-03")
    paths = server.add_prices(held, "12h")
    server.capitalisations["2023-12-31"] = {"ada": "2e10", "btc": "8e11"}
    program = f"""
from lagnet.market.download import binance, coinmetrics
binance.download_bars("data", ["ADA", "BTC"], *{PERIOD}, "12h", {server.settings})
coinmetrics.download_capitalisation("data", ["BTC"], ["2024-01-01"], {{}}, {server.settings})
"""
    old = os.environ | {"PYTHONPATH": str(first_release / "src")}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=old, check=True)
    data = tmp_path / "data"
    before = {file: file.read_bytes() for file in data.rglob("*.*")}
    assert all("sha256" not in json.loads(before[file]) for file in data.rglob("*.receipt"))

    assert_frame_equal(download(data, nowhere())["close"], held, check_freq=False)
    assert "ADA 2024-03-01 to 2024-03-31" in caplog.text
    table, _ = download_capitalisation(data, ["ADA", "BTC"], ["2024-01-01"], {}, nowhere())
    np.testing.assert_array_equal(table, [[2e10], [8e11]])
    assert origin(min(data.rglob("*.zip"))) == server.settings["binance_url"] + paths[0]

    server.add_prices(quarter["2024-03":], "12h", "daily")  # the month that it took for lost
    assert_frame_equal(download(data, server.settings)["close"], quarter, check_freq=False)
    assert max(server.hits.values()) == 1
    assert {file: file.read_bytes() for file in before} == before

import hashlib
import json

import numpy as np
import pandas as pd
import pytest
from builds import findings, lagnet_run
from pandas.testing import assert_frame_equal
from providers import nowhere

from lagnet.errors import InputError
from lagnet.io.download import coinmetrics, published
from lagnet.io.download.binance import download_bars
from lagnet.io.download.coinmetrics import download_capitalisation
from lagnet.market.capitalisation import choose_capitalisation
from lagnet.market.read import read_prices
from lagnet.pipeline.checksums import Checksums
from lagnet.pipeline.raw_files import files_of, fingerprint


@pytest.fixture
def january(market, server, tmp_path):
    """A month of prices on the server, its archives' paths, and a function that downloads it."""
    prices = market(31 * 24, start="2021-01-01")

    def download(symbols=tuple(prices), **changes):
        settings = server.settings | changes
        return download_bars(tmp_path, symbols, "2021-01-01", "2021-01-31", "1h", settings).bars[
            "close"
        ]

    return prices, server.add_prices(prices), download


def test_whole_and_part_months_in_both_units_with_nothing_fetched_twice(market, server, tmp_path):
    prices = market(34 * 24, start="2024-12-01")
    prices.loc["2024-12-05 03:00"] = prices.loc[:"2024-12", "ADA"] = np.nan
    off_grid = market(1, start="2024-12-09 00:20").assign(ADA=np.nan)
    server.add_prices(pd.concat([prices[:"2024-12"], off_grid]))
    server.add_prices(prices["2025-01":], kind="daily", unit="us")
    for _ in range(2):
        got = download_bars(tmp_path, [*prices], "2024-12-01", "2025-01-03", "1h", server.settings)
        assert_frame_equal(got.bars["close"], prices, check_freq=False, check_exact=True)
    assert (got.bars["count"].iloc[-1] == 42).all()
    assert_frame_equal(got.bars["high"], 2 * prices, check_freq=False)
    assert (len(got.files), set(server.hits.values())) == (11, {1})


@pytest.mark.parametrize(
    ("interval", "freq", "kind"), [("1d", "D", "daily"), ("1w", "W-MON", "monthly")]
)
def test_long_bars(interval, freq, kind, market, server, tmp_path):
    prices = market(3, freq=freq, start="2021-01-11")
    server.add_prices(prices, interval, kind)
    got = download_bars(
        tmp_path, [*prices], "2021-01-11", f"{prices.index[-1]:%F}", interval, server.settings
    )
    assert_frame_equal(got.bars["close"], prices, check_freq=False)


def test_every_pair_of_a_quote(january, server):
    prices, _, download = january
    server.pairs = ["ADAUSDT", "BTCEUR", "BTCUSDT", "ETHBTC", "ETHUSDT"]
    assert [*download([])] == [*download([])] == [*prices]
    assert server.hits["/list"] == 3


@pytest.mark.parametrize("suffix", ["", ".CHECKSUM"])
@pytest.mark.parametrize("fault", [500, 503, "cut", "drop", "corrupt"])
def test_passing_faults_are_retried(fault, suffix, january, server):
    prices, paths, download = january
    server.faults[paths[0] + suffix] = [fault, fault]
    assert_frame_equal(download(), prices, check_freq=False)
    assert server.hits[paths[0]] == (1 if suffix else 3)


def test_retry_after_is_honoured(january, server):
    _, paths, download = january
    server.faults[paths[0]] = [429]
    download()
    assert np.diff(server.times[paths[0]])[0] >= 1


@pytest.mark.parametrize("fault", [403, 503, "cut", "corrupt"])
def test_a_lasting_fault_is_an_error_and_the_next_run_resumes(fault, january, server, tmp_path):
    prices, paths, download = january
    server.faults[paths[2]] = [fault] * 3
    with pytest.raises(InputError, match=r"Cannot download .*ETHUSDT"):
        download(workers=1)
    assert [file.name[:3] for file in files_of([tmp_path])] == ["ADA", "BTC"]
    server.faults.clear()
    assert_frame_equal(download(), prices, check_freq=False)
    assert server.hits[paths[0]] == server.hits[paths[1]] == 1


def test_a_wrong_checksum_is_refused_and_a_missing_one_is_not(january, server):
    prices, paths, download = january
    server.files[paths[0] + ".CHECKSUM"] = b"0" * 64
    with pytest.raises(InputError, match="differs from the published checksum"):
        download()
    del server.files[paths[0] + ".CHECKSUM"]
    assert_frame_equal(download(), prices, check_freq=False)


def test_a_wrong_address_or_symbol_leaves_no_false_gap(january, server):
    prices, _, download = january
    with pytest.raises(InputError, match="has no 1h bars"):
        download(binance_url=server.settings["binance_url"] + "/typo")
    with pytest.raises(InputError, match="letters and digits"):
        download(["BTC/USDT"])
    assert_frame_equal(download(), prices, check_freq=False)


def test_only_a_replaced_file_changes_the_fingerprint(january, tmp_path):
    def state(downloads):
        return fingerprint([tmp_path], Checksums(), downloads)

    before, as_prices = state(True), state(False)
    january[2]()
    assert state(True) == before
    assert state(False) != as_prices  # given as --prices, the folder shows its new downloads
    first, second, *_ = files_of([tmp_path])
    first.write_bytes(second.read_bytes())
    assert state(True) != before


def test_the_real_archive(server, shared, tmp_path):
    for file in (shared / "reference/binance").iterdir():
        server.files[f"/data/spot/daily/klines/BTCUSDT/1m/{file.name}"] = file.read_bytes()
    got = download_bars(tmp_path, ["BTC"], "2020-01-01", "2020-01-01", "1m", server.settings)
    rows = pd.read_csv(got.files[0], header=None)
    assert len(rows) == 1440
    for field, column in {"high": 2, "low": 3, "close": 4, "volume": 5, "count": 8}.items():
        np.testing.assert_allclose(got.bars[field]["BTC"], rows[column])


def test_capitalisations_are_paged_aliased_and_never_zero(server, tmp_path):
    assets = {
        "btc": "5e11",
        "cos": None,
        "miota": "8e8",
        "stc": "1",
        "stc_starcoin": "7",
        "zro": "0",
    }
    server.capitalisations["2020-12-31"] = assets
    server.faults["/v4/timeseries/asset-metrics"] = ["corrupt", 502]
    coins = ["BTC", "IOTA", "STC", "COS", "ZRO", "NEW"]
    for settings in server.settings, nowhere():
        table, _ = download_capitalisation(
            tmp_path, coins, ["2021-01-01"], {"STC": "stc_starcoin"}, settings
        )
        np.testing.assert_array_equal(table["2021-01-01"], [5e11, 8e8, 7, *[np.nan] * 3])


def test_suffixed_ids_are_known_and_ambiguous_ones_never_matched(server, tmp_path, caplog):
    ids = "one one_harmony hot xno ace ace_fusionist stc_starcoin bnb bnb_eth luna luna2 nan"
    server.capitalisations["2022-12-31"] = {id_: str(k) for k, id_ in enumerate(ids.split(), 1)}
    known = {"ONE": 2, "NANO": 4, "STC/USD": 7, "BNB": 8, "LUNC": 10, "NAN": 12}
    coins = [*known, "HOT", "ACE", "LUNA"]
    table, _ = download_capitalisation(tmp_path, coins, ["2023-01-01"], {}, server.settings)
    assert table["2023-01-01"].dropna().to_dict() == known
    assert "several coins for ACE (ace or ace_fusionist), LUNA (luna or luna2)" in caplog.text


def test_many_dates_keep_to_the_limit_and_early_ones_are_unknown(server, tmp_path, monkeypatch):
    server.limit = 10, 0.2
    monkeypatch.setattr(coinmetrics, "LIMIT", server.limit)
    days = pd.date_range("2018-01-01", periods=48, freq="MS")
    for day in days[18:] - pd.Timedelta(days=1):
        server.capitalisations[f"{day:%F}"] = {"btc": "5e11"}
    dates = [*days.strftime("%F")]
    for settings in server.settings, nowhere():
        table, _ = download_capitalisation(tmp_path, ["BTC"], dates, {}, settings)
        assert table.loc["BTC"].notna().tolist() == [False] * 18 + [True] * 30
    assert server.hits.total() == 48  # so none was refused
    alone, _ = download_capitalisation(tmp_path, ["BTC"], dates[:1], {}, nowhere())
    assert choose_capitalisation(alone.index, alone, None, (dates[0], dates[1]))[1] is None


def test_the_authors_networks(server, shared, tmp_path):
    real = {file.name: file.read_bytes() for file in (shared / "data/published").iterdir()}
    matrix = b"," + b",".join(real["tickers.txt"].split()) + b"\r\nBTC,1.0\r\n"
    for name, (place, edges) in published.FILES.items():
        server.files[path := f"/raw/{published.REPOSITORY}/{place}"] = (
            real[name] if edges else matrix
        )
        server.faults[path] = ["corrupt"]
    published.download_published(tmp_path, server.settings)
    assert {file.name: file.read_bytes() for file in files_of([tmp_path])} == real


def test_a_study_from_nothing_then_reruns(january, server, tmp_path):
    prices, paths, _ = january
    server.capitalisations["2020-12-31"] = {"btc": "5e11", "eth": "8e10"}
    study = {
        "source": "binance",
        "binance": {"symbols": [*prices, "UNLISTED"], "end": "2021-01-31"},
    }
    target = "results/trial/numbers/returns.json"

    done = lagnet_run(tmp_path, target, **study, download=server.settings)
    assert "Left out as no returns: UNLISTED." in done.stderr
    assert "No capitalisation at 2021-01-01: ADA." in done.stderr
    assert findings(tmp_path, "returns")["numbers"]["complete_rows"] == len(prices) - 1
    assert json.loads((tmp_path / "results/trial/inputs/downloaded_prices.json").read_text())[
        "inputs"
    ][0] == {
        "file": "ADAUSDT-1h-2021-01.zip",
        "source": server.settings["binance_url"] + paths[0],
        "sha256": hashlib.sha256(server.files[paths[0]]).hexdigest(),
    }

    def planned(*arguments):
        done = lagnet_run(tmp_path, target, "-n", *arguments, **study, download=nowhere())
        return done.stdout + done.stderr

    assert "Nothing to be done" in planned()
    (tmp_path / "caps.csv").write_text("symbol,market_cap\nADA,5e9\n")
    plan = planned("--capitalisation", "caps.csv")
    assert "rule capitalisation" in plan
    assert "rule screen" not in plan
    with files_of([tmp_path / "data/binance"])[0].open("ab") as archive:
        archive.write(b" ")
    assert "rule screen" in planned()


def test_no_network_is_found_out_at_the_first_try(january):
    with pytest.raises(InputError, match=r"Cannot reach http://127\.0\.0\.1"):
        january[2](**nowhere())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "place"), [("crypto2021", "crypto2021/prices.csv.gz"), ("published", "published")]
)
def test_with_no_network_the_error_says_what_to_supply(study, place, tmp_path):
    failed = lagnet_run(tmp_path, "networks", check=False, extends=study, download=nowhere())
    assert failed.returncode
    assert str(tmp_path / "data" / place) in failed.stderr
    assert "Traceback" not in failed.stderr


@pytest.mark.slow
def test_2021_from_monthly_archives_gives_the_same_networks(server, shared, tmp_path):
    prices = read_prices(shared / "data/crypto2021/prices.csv.gz")
    whole = prices.assign(BTT=prices.BTT.fillna(prices.BTC), NANO=prices.NANO.fillna(prices.ETH))
    server.add_prices(whole)  # the archive goes on where the study's series end
    lagnet_run(tmp_path, "networks", extends="crypto2021", download=server.settings)
    downloaded = pd.read_pickle(tmp_path / "results/trial/inputs/market.pkl").table
    assert_frame_equal(downloaded, prices, check_exact=True, check_freq=False)
    numbers = findings(tmp_path, "networks")["numbers"]
    edges = [
        numbers[f"{method}_classical_edges"]
        for method in ("var", "correlation", "transfer_entropy")
    ]
    assert edges == [1336, 4348, 12404]


@pytest.mark.parametrize(
    ("study", "files"),
    [
        pytest.param("crypto2022", ["prices", "volumes"], marks=pytest.mark.slow),
        ("crypto2023", ["prices", "volumes"]),
        pytest.param("crypto5m", ["prices"], marks=pytest.mark.slow),
    ],
)
def test_a_shipped_study_builds_from_its_ready_files(study, files, panel, shared, tmp_path):
    settings = {"extends": study, "data": str(shared / "data"), "download": nowhere()}
    lagnet_run(tmp_path, "results/trial/numbers/returns.json", **settings)
    inputs = tmp_path / "results/trial/inputs"
    assert_frame_equal(pd.read_pickle(inputs / "market.pkl").table, panel(study), check_freq=False)
    used = json.loads((inputs / "downloaded_prices.json").read_text())["inputs"]
    assert [entry["file"] for entry in used] == [f"{name}.parquet" for name in files]
    assert findings(tmp_path, "returns")["numbers"]["sized"]

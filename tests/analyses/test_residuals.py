"""The stage as users run it: from the competition's file, a download and a small panel."""

import numpy as np
import pandas as pd
import pytest
from builds import findings, lagnet_run
from providers import Providers, nowhere

import lagnet
from lagnet.market.minute import simulate_bars
from lagnet.market.simulate import simulate_market
from lagnet.market.weights import COMPETITION, choose_weights
from lagnet.pipeline.reference import differences

OTHERS = ["audit", "estimators", "search", "svar", "trawl"]
NUMBERS = "results/trial/numbers/residuals.json"


def write_competition(folder, bars, weights):
    """G-Research's train.csv and asset_details.csv."""
    folder.mkdir(parents=True, exist_ok=True)
    long = pd.DataFrame({field.title(): table.stack() for field, table in bars.items()}).dropna()
    times, names = (long.index.get_level_values(level) for level in (0, 1))
    long.insert(0, "Asset_ID", weights.index.get_indexer(names))
    long.insert(0, "timestamp", times.as_unit("s").asi8)
    long.to_csv(
        folder / "train.csv.gz", index=False, compression={"method": "gzip", "compresslevel": 1}
    )
    details = pd.DataFrame({"Weight": weights.to_numpy(), "Asset_Name": weights.index})
    details.to_csv(folder / "asset_details.csv", index_label="Asset_ID")


def test_the_competitions_file_as_prices(tmp_path):
    weights = pd.Series({"A_B&C%$": 9.0, "Ethereum": 2, "Bitcoin": 3, "Maker": 1})
    write_competition(tmp_path, simulate_bars(weights.index, 3000), weights)
    settings = {"prices": "train.csv.gz", "leave_out": OTHERS, "residuals": {"window": 200}}
    lagnet_run(tmp_path, "residuals", **settings)
    found = findings(tmp_path, "residuals")["numbers"]
    assert (found["minute_first"], found["minute_second"], found["all_rank"]) == ("BTC", "ETH", 3)
    assert found["pair_target_correlation"] == pytest.approx(-1)
    assert found["has_networks"]
    table = pd.read_parquet(tmp_path / "results/trial/residuals/features_and_targets.parquet")
    targets = table[[f"target_{name}" for name in ("A_B&C%$", "ETH", "BTC", "MKR")]].dropna()
    np.testing.assert_allclose(targets.to_numpy() @ weights.to_numpy(), 0, atol=1e-12)
    assert len(targets) == 3000 - 199 - 16
    assert "count_BTC" in table
    assert (tmp_path / "figures/trial/residuals_all.pdf").exists()


@pytest.mark.parametrize("compare", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_absent_minute_bars_are_downloaded(tmp_path, compare):
    weights = COMPETITION.drop("XLM")
    close = simulate_bars(weights.index, 1440)["close"].round(8)
    hours = simulate_market(13, 720).prices.set_axis(weights.index, axis=1).shift(90, freq="D")
    binance = {"symbols": list(weights.index), "start": "2021-04-01", "end": "2021-05-31"}
    settings = {"source": "binance", "binance": binance, "market_cap": {"download": False}}
    settings |= {"leave_out": OTHERS, "residuals": {"window": 200}}
    with Providers() as server:
        server.add_prices(hours)
        server.add_prices(close, "1m", "daily")
        lagnet_run(tmp_path, NUMBERS, download=server.settings, **settings)
        server.shutdown()
    downloaded = findings(tmp_path, "residuals")
    numbers = downloaded["numbers"]
    assert (numbers["minute_bars"], numbers["all_rank"]) == (1440, 12)
    assert numbers["minute_weighting"] == "the competition's weights"
    if compare:
        bars = {"close": close, "high": 2 * close, "low": close / 2, "volume": 0 * close + 5.5}
        write_competition(tmp_path / "data/minute2021", bars, weights)
        done = lagnet_run(tmp_path, NUMBERS, download=nowhere(), **settings)
        assert "download_minutes" in done.stdout + done.stderr
        assert not list(differences(downloaded, findings(tmp_path, "residuals")))


@pytest.mark.slow
def test_a_small_panel_reaches_the_paper(tmp_path):
    prices = simulate_market(3, 60).prices.set_axis(["A_B&C%$", "X", "Y"], axis=1)
    prices.to_csv(tmp_path / "prices.csv")
    lagnet_run(tmp_path, "paper", prices="prices.csv", leave_out=OTHERS)
    found = findings(tmp_path, "residuals")["numbers"]
    assert found["has_networks"]
    assert "needs 100 rows" in found["forecast_reason"]
    assert found["minute_reason"] == "The study has no minute bars."
    long = {"prices": "prices.csv", "residuals": {"panel_window": 500}}
    assert "window of 500 steps" in lagnet_run(tmp_path, "residuals", check=False, **long).stderr


def test_weights_by_word_or_file(tmp_path):
    assets, size = pd.Index(["BTC-USD", "ETH-USD"]), pd.Series({"BTC-USD": 3.0, "ETH-USD": 1.0})
    file = tmp_path / "weights.csv"
    file.write_text("symbol,weight\neth,3\nBTC,1\nXRP,5\n")
    first = {"equal": 0.5, "capitalisation": 0.75, str(file): 0.25}
    for choice, share in (first | {"competition": np.log(880) / np.log(880 * 363)}).items():
        assert choose_weights(choice, assets, size)[0]["BTC-USD"] == pytest.approx(share)
    with pytest.raises(lagnet.InputError, match="No weight for SOL"):
        choose_weights(str(file), assets.insert(0, "SOL"), size)

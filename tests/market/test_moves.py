"""Real moves stay, false ones go on evidence, and doubtful ones are named."""

import numpy as np
import pandas as pd
import pytest
import yaml
from builds import lagnet_run
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lagnet import log_returns, screen
from lagnet.io.options import ReadOptions
from lagnet.market.read import evidence_in, read_with_evidence

AT = 100


def moved(prices, *factors):
    """ADA's price is multiplied by each factor in turn, from the row AT on."""
    prices = prices.copy()
    for k, factor in enumerate(factors):
        prices.iloc[AT + k :, 0] *= factor
    return prices


def removed(prices, **evidence):
    """The rows after the first at which ADA has no return."""
    return np.flatnonzero(log_returns(prices, **evidence).ADA.isna())[1:].tolist()


def usual_volumes(prices):
    return prices * 0 + np.random.default_rng(1).lognormal(9, 0.15, prices.shape)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    factor=st.floats(1.3, 7),
    falls=st.booleans(),
    undone=st.floats(0, 0.85),
    freq=st.sampled_from(["5min", "h", "B", "W"]),
)
def test_a_move_with_no_evidence_against_it_stays(factor, falls, undone, freq, market):
    factor = 1 / factor if falls else factor
    assert removed(moved(market(200, freq=freq), factor, factor**-undone)) == []


def test_a_crash_through_powers_of_ten_stays(market):
    assert removed(moved(market(200), 0.7, 0.5, 0.1, 0.01, 2, 0.1, 0.6, 1.5)) == []
    assert removed(moved(market(200), 0.1, *[1.1, 0.88] * 6)) == []


@pytest.mark.parametrize("factor", [0.5, 3, 100])
def test_a_bad_tick_goes_and_costs_longer_bars_nothing(factor, market):
    clean = market(200, scale=0.005)
    prices = moved(clean, factor, 1 / factor)
    assert removed(prices) == [AT, AT + 1]
    daily = screen(prices, resample="1d")
    np.testing.assert_allclose(daily.sample, np.log(clean.resample("D").last()).diff(), atol=1e-12)
    assert daily.doubtful.empty


@pytest.mark.parametrize("filled", [False, True])
def test_a_short_halt_is_evidence_also_within_a_longer_bar(filled, market):
    prices = moved(market(300, freq="D", start="2021-01-08"), 1 / 6)
    prices.iloc[AT - 3 : AT, 0] = prices.iloc[AT - 4, 0] if filled else np.nan
    assert AT in removed(prices)
    weekly = screen(prices, resample="1w", keep=["ADA"]).sample.ADA
    assert weekly.isna().sum() == 2
    assert weekly.abs().max() < 0.2


def test_a_weekend_is_no_halt(market):
    prices = market(300, freq="D", start="2021-01-09")
    assert prices.index[AT].day_name() == "Monday"
    prices = moved(prices, 0.48)
    prices.loc[prices.index.day_of_week > 4, "ADA"] = np.nan
    assert screen(prices, resample="1w").sample.ADA.min() < -0.6


def test_volume_tells_a_split_from_a_crash(market):
    prices = moved(market(200, freq="B"), 0.5)
    split, crash = moved(usual_volumes(prices), 2), moved(usual_volumes(prices), 40, 0.2)
    assert removed(prices, volumes=split) == [AT]
    assert removed(prices, volumes=crash) == []
    assert screen(prices, volumes=crash).doubtful.empty
    assert removed(prices, volumes=prices * 0 + 1, opens=prices) == []  # fillers say nothing
    tenth = moved(market(200), 0.1)
    assert removed(tenth, volumes=moved(usual_volumes(tenth), 10)) == [AT]
    assert removed(tenth, volumes=moved(usual_volumes(tenth), 500, 0.1)) == []


@pytest.mark.parametrize(
    ("freq", "factor", "at_open", "gone"),
    [("h", 0.3, True, [AT]), ("h", 0.3, False, []), ("B", 0.5, True, [AT]), ("B", 0.48, True, [])],
)
def test_the_open_tells_a_change_of_unit_from_trading(freq, factor, at_open, gone, market):
    plain = market(200, freq=freq)
    prices = moved(plain, factor)
    opens = moved(plain.shift(), factor) if at_open else prices.shift()
    assert removed(prices, opens=opens) == gone


@pytest.mark.parametrize("freq", ["B", "h", "10s", None])
def test_a_doubtful_move_is_named_with_the_setting_that_removes_it(freq, market, caplog):
    prices = moved(market(200, freq=freq or "h"), 0.48)
    prices = prices if freq else prices.reset_index(drop=True)
    screening = screen(prices)
    assert screening.sample.ADA.iloc[AT] < -0.7
    assert screening.doubtful[["coin", "time"]].to_numpy().tolist() == [["ADA", prices.index[AT]]]
    (warning,) = caplog.messages
    setting = yaml.safe_load(warning[warning.index("{") :])
    assert removed(prices, drop_moves=setting) == [AT]
    assert np.isnan(screen(prices, drop_moves=setting, keep=["ADA"]).sample.ADA.iloc[AT])
    assert len(caplog.messages) == 1


def test_unreadable_volumes_do_not_stop_the_prices(tmp_path):
    (tmp_path / "A.csv").write_text("date,close,vol\n2021-01-13,1.5,1.2K\n2021-01-14,2.5,3M\n")
    bars = read_with_evidence(tmp_path, ReadOptions()).tables
    prices, evidence = bars["close"], evidence_in(bars)
    assert (prices.A.tolist(), evidence) == ([1.5, 2.5], {})


def test_the_workflow_uses_the_files_volumes_and_names_what_is_in_doubt(market, tmp_path):
    prices = moved(market(400, freq="B"), 0.5)
    prices.iloc[150:, 1:] *= 0.5
    volumes = moved(usual_volumes(prices), 2).assign(BTC=np.nan, ETH=np.nan)
    pd.concat({"close": prices.stack(), "volume": volumes.stack()}, axis=1).rename_axis(
        ["date", "symbol"]
    ).to_csv(tmp_path / "bars.csv")
    day = f"{prices.index[150]:%F}"
    choices = {"drop_moves": {"ETH": [day]}, "min_coverage": 0.9}
    done = lagnet_run(tmp_path, "results/trial/returns.parquet", prices="bars.csv", screen=choices)
    returns = pd.read_parquet(tmp_path / "results/trial/returns.parquet")
    assert returns[1:].isna().sum().to_dict() == {"ADA": 1, "BTC": 0, "ETH": 1}
    assert f'{{"BTC": ["{day}"]}}' in done.stderr


@pytest.mark.parametrize("study", ["crypto2022", "crypto2023"])
@pytest.mark.parametrize("with_volumes", [False, True])
def test_no_real_hourly_move_is_removed(study, with_volumes, panel):
    prices, volumes = panel(study), panel(study, "volumes") if with_volumes else None
    np.testing.assert_array_equal(log_returns(prices, volumes=volumes), np.log(prices).diff())


@pytest.mark.parametrize("bars", ["4h", "D", "W"])
@pytest.mark.parametrize(
    ("study", "coins"),
    [("crypto2021", ["DOGE", "FIO"]), ("crypto2022", ["LUNA", "FTT", "UNFI", "RIF", "ACM"])],
)
def test_real_crashes_and_pumps_stay_at_longer_bars(study, coins, bars, panel):
    prices = panel(study)[coins].resample(bars).last()
    np.testing.assert_array_equal(log_returns(prices), np.log(prices).diff())

"""The stage on simulated truth, on short samples, and as users run it."""

import numpy as np
import pandas as pd
import pytest
from builds import findings as built_findings
from builds import lagnet_run
from frictions import unpredictable

import lagnet
from lagnet.analyses.leaders import analysis, figures
from lagnet.analyses.leaders.findings import findings
from lagnet.analyses.leaders.settings import LeaderSettings
from lagnet.errors import LeftOut
from lagnet.market.simulate import simulate_market


def run(returns, market=None, **settings):
    unknown, complete = (
        pd.Series(np.nan, returns.columns),
        returns.dropna(axis=1, thresh=0.99 * len(returns)),
    )
    sizes = market.capitalisation if market else unknown
    chosen = LeaderSettings(replicates=2, **settings)
    return analysis.run(returns, complete, sizes, unknown, chosen, 2.57, 0, market)


def test_it_recovers_a_simulated_market():
    market = simulate_market(40, 6000, delay=0.4, bounce=0.2, late_listings=0.1, delistings=0.05)
    found = findings(run(lagnet.log_returns(market.prices), market, split="2021-06-01"))
    numbers = found.numbers
    assert numbers["coins"] == 40
    assert numbers["truth_rho"] > 0.9
    assert numbers["truth_clear_found"] >= 0.9 * numbers["truth_clear"] > 10
    assert numbers["truth_wrong_sign"] <= 1
    assert numbers["low_capitalisation_is_late"]
    assert numbers["halves_same_sign_share"] > 0.9
    assert numbers["forecast_beats_zero"]
    assert found.tables["leaders_periods"].frame.Periods.tolist() == ["Halves", "Around 2021-06-01"]


def test_short_samples_leave_parts_out_unless_they_were_asked_for():
    returns = unpredictable(0, 80, 4)
    found = run(returns)
    numbers = findings(found).numbers
    assert (numbers["has_delay"], numbers["has_halves"]) == (True, False)
    assert "51 consecutive" in numbers["forecast_reason"]
    for draw in figures.leaders_horizons, figures.leaders_replication, figures.leaders_forecast:
        with pytest.raises(LeftOut):
            draw(found)
    with pytest.raises(LeftOut, match="51 consecutive"):
        run(returns[:30])
    for settings in {"bars": ["4h"]}, {"split": "2021-01-02"}, {"split": "2021-02-30"}:
        with pytest.raises(lagnet.InputError, match=r"4h|leaders\.split") as error:
            run(returns, **settings)
        assert not isinstance(error.value, LeftOut)


def test_volumes_are_matched_by_ticker_and_priced(tmp_path):
    returns = unpredictable(0, 72, 2).set_axis(["BTC", "ETH"], axis=1)
    volumes = pd.DataFrame({"btcusdt": 2.0, "ETH": 3.0, "XRP": 1.0}, returns.index.rename("time"))
    volumes.to_csv(path := tmp_path / "volumes.csv")
    assert analysis.read_traded(path, returns, returns * 0 + 10).to_dict() == {
        "BTC": 480,
        "ETH": 720,
    }
    assert analysis.read_traded(path, returns, None).to_dict() == {"BTC": 48, "ETH": 72}
    with pytest.raises(lagnet.InputError, match=r"leaders\.volumes"):
        analysis.read_traded(path, returns.add_prefix("X"), None)


@pytest.mark.slow
def test_the_target_builds_from_a_users_files(tmp_path):
    market = simulate_market(8, 3000, delay=0.5, late_listings=0.2)
    prices = market.prices.rename(columns={"SIM8": "A_B&C%$"})
    prices.to_csv(tmp_path / "prices.csv")
    (np.arange(8, 0, -1) / prices).to_csv(tmp_path / "volumes.csv")
    settings = {"volumes": "volumes.csv", "bars": ["1h", "6h"], "split": "2021-03-01"}
    lagnet_run(tmp_path, "leaders", prices="prices.csv", leaders=settings)
    numbers = built_findings(tmp_path, "leaders")["numbers"]
    assert (numbers["bars"], numbers["has_around_split"]) == ("1h, 6h", True)
    assert numbers["traded_rho"] < 0
    delays = pd.read_csv(tmp_path / "results/trial/leaders/delays.csv", index_col="series")
    np.testing.assert_allclose(delays.traded, 24 * np.arange(8, 0, -1))
    expected = lagnet.market_delay(lagnet.screen(prices).sample).table
    np.testing.assert_allclose(delays.t_value, expected.t_value, rtol=1e-5)


def test_a_wide_panel_is_forecast_on_a_choice_that_ignores_the_columns_order(monkeypatch):
    monkeypatch.setattr(analysis, "MOST_FORECAST", 5)
    returns = lagnet.log_returns(simulate_market(9, 1000).prices)
    found, reversed_order = run(returns), analysis.forecast_test(returns.iloc[:, ::-1])
    assert {*found.forecast.forecaster.series.index} == {*reversed_order.forecaster.series.index}
    assert "a random 5 of the coins" in findings(found).tables["leaders_scores"].caption

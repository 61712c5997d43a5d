"""The svar stage, with coins and restrictions set by name."""

import numpy as np
import pandas as pd
import pytest
from builds import findings, lagnet_run

import lagnet
from lagnet.market.simulate import simulate_market

SMALL = {"source": "simulated", "simulation": {"coins": 5, "hours": 400}}


def test_named_coins_and_restrictions_reach_the_findings(tmp_path):
    coins = ["SIM3", "SIM1", "SIM4"]
    svar = {"coins": coins, "A": {"SIM1": {"SIM3": "free"}, "SIM4": {"SIM3": "free"}}, "draws": 50}
    lagnet_run(tmp_path, "svar", **SMALL, svar=svar)
    returns = pd.read_parquet(tmp_path / "results/trial/returns.parquet")[coins]
    model = lagnet.fit_svar(lagnet.fit_var(returns, 2), [[1, 0, 0], [np.nan, 1, 0], [np.nan, 0, 1]])
    numbers = findings(tmp_path, "svar")["numbers"]
    assert numbers["coins"] == "SIM3, SIM1, SIM4"
    np.testing.assert_allclose([numbers[key] for key in ("lr", "df", "p")], model.lr_test)
    assert numbers["first_least_share"] < 0.1 < numbers["first_most_share"]
    sheet = pd.read_csv(tmp_path / "results/trial/svar/responses.csv")
    np.testing.assert_allclose(sheet["value"], model.irf(6).values.ravel())
    assert len(list(tmp_path.glob("figures/trial/svar_*.pdf"))) == 4


@pytest.mark.slow
def test_a_report_finds_a_late_coin_by_its_ticker_and_has_no_example(tmp_path):
    prices = simulate_market(coins=6, hours=900).prices.add_suffix("/USD")
    prices.iloc[:400, 1] = np.nan
    prices.to_csv(tmp_path / "prices.csv")
    svar = {"coins": ["sim2", "SIM1"], "A": {"SIM1": {"SIM2": "free"}}, "draws": 50}
    lagnet_run(tmp_path, "svar", prices="prices.csv", svar=svar)
    found = findings(tmp_path, "svar")
    assert found["numbers"]["coins"] == "SIM2, SIM1"  # the quote that all share is dropped
    assert found["tables"]["svar_estimates"]["rows"][0][0] == "A[SIM1, SIM2]"
    assert not [key for key in [*found["numbers"], *found["tables"]] if "example" in key]
    assert not list(tmp_path.glob("figures/trial/svar_tutorial.*"))

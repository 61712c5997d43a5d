"""The search as a stage of the workflow, and the limits that it sets on a panel."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from builds import findings, lagnet_run

from lagnet import InputError, search_var
from lagnet.analyses.search import analysis, figures, rivals
from lagnet.analyses.search.findings import findings as search_findings
from lagnet.analyses.search.settings import SearchSettings
from lagnet.errors import LeftOut
from lagnet.market.simulate import market_noise
from lagnet.regression.sample import make_sample


def returns(rows, coins):
    times = pd.date_range("2021", periods=rows, freq="D", tz="UTC", name="time")
    noise = 0.01 * market_noise(np.random.default_rng(0), rows, coins)
    return pd.DataFrame(noise, times).add_prefix("C")


def test_wide_or_short_panels_keep_their_largest_coins():
    panel = returns(200, 12)
    sizes = pd.Series({"C9": 5.0, "C4": 7.0}).reindex(panel.columns)
    assert list(rivals.searchable(panel, sizes, 2, 3)) == ["C0", "C4", "C9"]
    assert list(rivals.searchable(panel[:15], sizes, 2, 300)) == ["C4", "C9"]
    with pytest.raises(InputError, match="too few"):
        rivals.searchable(panel[:12], sizes, 2, 300)
    assert rivals.criteria_by_order(panel[:60], 6).index[-1] == 2


def test_forecasts_are_fitted_on_the_earlier_rows_alone():
    panel = returns(501, 2)
    panel.iloc[401:, 1] = panel.iloc[400:-1, 0].to_numpy()  # a link in the last fifth alone
    x, y = np.column_stack([np.ones(500), panel[:-1]]), panel[1:].to_numpy()
    errors = y[400:] - x[400:] @ np.linalg.lstsq(x[:400], y[:400])[0]
    ratios = (errors**2).sum(axis=0) / ((y[400:] - y[:400].mean(axis=0)) ** 2).sum(axis=0)
    ours = rivals.forecast_errors(make_sample(panel), "bic", 0, 200)
    assert ours[rivals.FULL] == pytest.approx(ratios.mean())
    assert ours.min() > 0.9


def test_a_replication_races_the_methods_and_leaves_out_an_empty_network():
    panel, settings = returns(400, 2), SearchSettings(evaluations=100, replicates=1)
    given = panel, pd.Series(1.0, panel.columns)
    none = SimpleNamespace(names=panel.columns, networks={"var": {"classical": np.eye(2) > 1}})
    starts, checked = [analysis.start(*given, settings, 0)], analysis.checks(*given, settings, 0)
    found = analysis.run(*given, starts, checked, none, settings)
    shown = search_findings(found)
    assert len(shown.tables["search_methods"].frame) == 5
    assert shown.numbers["direct_converged"]
    assert not any(table.frame.isna().any(axis=None) for table in shown.tables.values())
    with pytest.raises(LeftOut, match="Neither"):
        figures.search_network(found)


def test_the_stage_finds_a_planted_link(tmp_path):
    panel = returns(700, 3)
    panel["A_B&C%$"] = panel.pop("C2") + 0.6 * panel["C0"].shift(2).fillna(0)
    panel.to_csv(tmp_path / "returns.csv")
    lagnet_run(tmp_path, "search", returns="returns.csv", search={"starts": 2, "replicates": 2})
    numbers = findings(tmp_path, "search")["numbers"]
    assert numbers["above_null"]
    assert numbers["beats_constant"]
    assert numbers["longest_lag"] == numbers["bic_order"] == 2
    assert numbers["selected_links"] == search_var(panel).adjacency.sum(axis=None)
    assert numbers["lag_at_limit"]
    assert not {"hybrid_gap", "direct_gap"} & set(numbers)  # a report demonstrates no method
    drawn = {path.stem for path in tmp_path.glob("figures/trial/search_*.pdf")}
    assert drawn == {"search_orders", "search_network"}
    table = pd.read_csv(tmp_path / "results/trial/search/coefficients.csv", index_col=[0, 1, 2])
    assert table.coefficient["C0", "A_B&C%$", 2] == pytest.approx(0.6, abs=0.1)

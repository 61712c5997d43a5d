"""The architecture page's recipes, followed word for word in a copy of the checkout."""

import pandas as pd
from builds import copy_checkout, findings, follow_recipe, lagnet_run, text_of

from lagnet.market.simulate import simulate_market
from lagnet.pipeline.study import optional_stages


def test_a_new_estimator_and_a_new_stage_reach_the_pdf(tmp_path, monkeypatch):
    copy_checkout(tmp_path)
    follow_recipe("architecture.md", "Add an estimator", tmp_path)
    follow_recipe("architecture.md", "Add a stage", tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "src"))
    simulate_market(coins=8, hours=8000).prices.to_csv(tmp_path / "prices.csv")

    study = {"networks": {"extra_methods": ["sign_var"]}, "tails": {"share": 0.05}}
    lagnet_run(tmp_path, "paper", prices="prices.csv", leave_out=optional_stages(), **study)

    worst = pd.read_parquet(tmp_path / "results/trial/returns.parquet").quantile(0.05).idxmin()
    text = text_of(tmp_path / "paper/trial.pdf")
    assert f"Theworstlossesarethoseof{worst}(Figure" in text
    assert "Theseries’lossesinthelowertail" in text
    assert findings(tmp_path, "statistics")["numbers"]["sign_var_edges"] > 0
    assert "SignVAR" in text_of(tmp_path / "figures/trial/figure3_out_degree.pdf")

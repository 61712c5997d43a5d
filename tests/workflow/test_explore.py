"""`lagnet run explore`: the page against the files of its study."""

# ruff: noqa: F811
import pandas as pd
import pytest
from browsing import browse, cells, chromium, downloaded, overflows, read_edges  # noqa: F401
from builds import lagnet_run

from lagnet.market.simulate import simulate_market

pytestmark = pytest.mark.slow


def test_the_page_agrees_with_the_study_s_files(browse, tmp_path):
    prices = simulate_market(coins=12, hours=2500).prices
    prices.assign(USDC=1 + 1e-5 * (prices.index.hour % 2)).to_csv(tmp_path / "prices.csv")
    effort = {"replicates": 19, "shuffles": 1}
    lagnet_run(tmp_path, "explore", "networks", prices="prices.csv", audit=effort)
    results = tmp_path / "results/trial"
    page = browse(results / "explorer.html")
    assert "Supplied prices from" in page.inner_text("#about")
    assert page.locator("#simulated").count() == 0

    audited = read_edges(results / "audit/edges.csv")
    assert page.inner_text("#headline").startswith(f"{len(audited)} edges at a false discovery")
    found = downloaded(page)
    assert {"q_value", "observations", "bounce"} <= {*found}
    pd.testing.assert_frame_equal(found, audited[found.columns], rtol=1e-4, atol=0)
    page.fill("#search", coin := audited.source[0])
    assert [row[0] for row in cells(page, "#targets")] == [*audited.target[audited.source == coin]]
    assert f"{prices[coin].diff()[1:].notna().mean():.1%} of bars" in page.inner_text("#series")
    delay = pd.read_csv(results / "leaders/delays.csv", index_col=0).delay[coin]
    assert f"Market delay\n{delay:.3f}" in page.inner_text("#series")
    assert {"Horizons", "Connectedness"} <= {*page.locator(".plates h2").all_inner_texts()}
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 1000)")
    page.fill("#search", "USDC")
    assert "Left out\nstablecoin" in page.inner_text("#series")

    page.press("#level", "Home")
    page.select_option("#view", "VAR, robust errors")
    robust = read_edges(results / "networks/var/robust/edges.csv").query("source != target")
    assert len(cells(page, "#edges")) == (robust.q_value <= 0.001).sum()
    page.select_option("#view", "Correlation, the paper's classical test")
    page.select_option("#classical", "Correlation")
    paper = read_edges(results / "networks/correlation/classical/edges.csv")
    count = (paper.source != paper.target).sum()
    assert page.inner_text("#headline") == f"{count} edges at |t| > 2.57"
    assert f"finds {count} edges. In 19 markets of noise" in page.inner_text("#verdict")
    assert not overflows(browse(results / "explorer.html", width=340))


def test_a_simulated_study_says_so_and_needs_no_optional_stage(browse, tmp_path):
    from lagnet.pipeline.study import optional_stages

    market = {"source": "simulated", "simulation": {"coins": 8, "hours": 800}}
    lagnet_run(tmp_path, "explore", **market, leave_out=[*optional_stages()])
    page = browse(tmp_path / "results/trial/explorer.html")
    assert "Simulated data" in page.inner_text("#simulated")
    assert page.inner_text("#notes").startswith("Weighted VAR, robust errors")
    assert "audit was left out" in page.inner_text("#about")
    assert page.is_hidden("#noise") and page.locator(".plates").count() == 0


def test_the_published_study_has_no_explorer(tmp_path):
    done = lagnet_run(tmp_path, "explore", "--dry-run", "--study", "published", check=False)
    assert done.returncode and "This study has no explorer" in done.stderr
    assert "Traceback" not in done.stderr

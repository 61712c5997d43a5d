"""`Network.explore`, as a reader meets it in a browser."""

# ruff: noqa: F811
import numpy as np
import pandas as pd
import pytest
from browsing import browse, cells, chromium, downloaded, overflows  # noqa: F401
from planted_networks import HOSTILE, from_t_values, planted, scattered

from lagnet.report.explorer import views

# Among these 20 pairs, t = 3 has q = 0.0135 and t = 2.3 has q = 0.086.
FIVE = planted(
    ["BTC", "ETH", "ETC", "ADA", "SOL"],
    {(0, 1): 0.2, (0, 2): -0.1, (3, 0): 0.08, (1, 2): 0.03, (4, 3): 0.023, (4, 4): 0.5},
)


def test_a_reader_clicks_searches_moves_the_level_sorts_and_downloads(browse, tmp_path):
    page = browse(FIVE.explore(tmp_path / "new folder" / "page.html"))
    assert page.inner_text("#headline") == "4 edges at a false discovery rate of 5%"
    assert page.locator("#arrows .js-line").count() == 2 * 4  # a shaft and a head each
    assert page.locator("#simulated").count() == 0 and page.is_hidden("#noise")
    pd.testing.assert_frame_equal(downloaded(page), FIVE.edges(), rtol=1e-4, atol=0)

    page.click("#boxes >> text=BTC")
    assert [row[:3] for row in cells(page, "#targets")] == [
        ["ETH", "0.200", "0.18 to 0.22"],
        ["ETC", "−0.100", "−0.12 to −0.080"],
    ]
    assert [row[0] for row in cells(page, "#sources")] == ["ADA"]

    page.fill("#search", "et")
    assert page.locator("#series button").all_inner_texts() == ["ETH", "ETC"]
    page.fill("#search", "doge")
    assert page.inner_text("#series h2") == "No name has “doge”"
    page.fill("#search", "sol")
    assert page.inner_text("#targets") == "Leads no series"
    page.press("#level", "ArrowRight")
    assert page.inner_text("#headline") == "5 edges at a false discovery rate of 10%"
    assert cells(page, "#targets") == [["ADA", "0.0230", "0.0034 to 0.043", "0.086"]]
    page.press("#level", "Home")
    assert len(cells(page, "#edges")) == 3

    for expected in ["−0.100", "0.0800", "0.200"], ["0.200", "0.0800", "−0.100"]:
        page.click("#edges th >> text=Effect")
        assert [row[2] for row in cells(page, "#edges")] == expected


def test_the_keyboard_alone_works_on_a_narrow_screen(browse, tmp_path):
    page = browse(FIVE.explore(tmp_path / "page.html"), width=340)
    for key in "Tab", "Tab", "ArrowLeft", "Tab", "a", "d", "Enter":
        page.keyboard.press(key)
    assert page.inner_text("#rule") == "a false discovery rate of 2%"
    assert page.inner_text("#series h2") == "ADA"
    for key in "Tab", "Enter":
        page.keyboard.press(key)
    assert page.inner_text("#series h2") == "BTC"
    page.keyboard.press("Escape")
    assert page.inner_text("#series h2") == "Choose a series"
    assert not overflows(page)


def test_names_stay_text(browse, tmp_path):
    network = planted(HOSTILE, {(k, k + 1): 0.3 - k / 100 for k in range(len(HOSTILE) - 1)})
    page = browse(network.explore(tmp_path / "page.html"), width=360)
    names = [*map(str, HOSTILE)]
    assert [row[0] for row in cells(page, "#edges")] == names[:-1]
    assert [*downloaded(page).target] == [name.replace("=1+1", "'=1+1") for name in names[1:]]
    assert {"比特币", "</script><b>&amp;"} <= {*page.locator("#boxes button").all_inner_texts()}
    page.fill("#search", names[2])
    assert page.inner_text("#series h2") == names[2]
    assert page.locator("img, b").count() == 0 and not overflows(page)


def test_no_edge_names_the_strongest_pair_and_the_level_that_shows_it(browse, tmp_path):
    t_values = np.array([[9, 0, 0], [0, 0, 2.2], [0, 0, 0]])
    page = browse(from_t_values([*"ABC"], t_values).explore(tmp_path / "page.html"))
    assert page.inner_text("#headline") == "No edge at a false discovery rate of 5%"
    assert "B → C, with a q-value of 0.17" in page.inner_text("#empty")
    assert "a false discovery rate of 20% to see 1 edge" in page.inner_text("#empty")
    page.press("#level", "End")
    assert page.locator("#boxes button").all_inner_texts() == ["B", "C"]


def test_untested_pairs_are_not_counted(browse, tmp_path):
    t_values = np.array([[0, 6, np.nan], [0, 0, 0], [np.nan, 0, 0]])
    page = browse(from_t_values([*"ABC"], t_values).explore(tmp_path / "page.html"))
    assert "4 pairs of 3 series were tested" in page.inner_text("#notes")
    assert [(row[0], row[1], row[-1]) for row in cells(page, "#edges")] == [("A", "B", "1,000")]


def test_a_network_opens_under_its_own_rule(browse, tmp_path):
    page = browse(FIVE.at_threshold(9).explore(tmp_path / "page.html"))
    assert page.inner_text("#headline") == "2 edges at |t| > 9"
    assert len(cells(page, "#edges")) == 2


def test_edges_that_the_file_cannot_hold_are_counted_and_said(browse, tmp_path, monkeypatch):
    monkeypatch.setattr(views, "MOST_ROWS", 30)
    network = scattered(20, 70)
    page = browse(network.explore(tmp_path / "page.html"))
    assert page.inner_text("#headline").startswith("70 edges")
    assert page.inner_text("#held") == "This file holds the 30 most significant of the 70 edges."
    page.click("#more")
    strongest = network.edges()[["source", "target"]][:30].to_numpy().tolist()
    assert [row[:2] for row in cells(page, "#edges")] == strongest


@pytest.mark.slow
@pytest.mark.parametrize("coins", [400, 2610])
def test_a_large_dense_network_stays_small_and_usable(browse, tmp_path, coins):
    t_values = np.random.default_rng(0).normal(0, 4, (coins, coins))
    network = from_t_values([f"C{k}" for k in range(coins)], t_values)
    path = network.explore(tmp_path / "page.html")
    assert path.stat().st_size < 10e6
    page = browse(path)
    assert page.inner_text("#headline").startswith(f"{network.degrees.in_degree.sum():,} edges")
    page.locator("#boxes button").first.click()
    assert cells(page, "#targets")[0][0] == network.edges().target[0]


def test_without_scripts_the_edges_are_a_plain_table(chromium, tmp_path):
    with chromium.new_context(offline=True, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(FIVE.explore(tmp_path / "page.html").as_uri())
        assert [row[1:3] for row in cells(page, "noscript")][:2] == [["BTC", "ETH"], ["BTC", "ETC"]]
        assert page.is_visible("noscript table") and page.is_hidden("#app")

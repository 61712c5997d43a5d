import networkx as nx
import pandas as pd
import pytest

from lagnet.io.graphml import write_graphml
from lagnet.io.spreadsheets import write_csv
from lagnet.report.latex import counted, p_value, printed, quoted
from lagnet.report.nouns import Noun


def test_numbers_in_prose():
    assert [counted(n, "edge", "edges") for n in (0, 1, 1200)] == [
        "no edges",
        "one edge",
        "1,200 edges",
    ]
    assert [p_value(p) for p in (1e-9, 0.0351, 0.5)] == ["$p < 0.001$", "$p = 0.035$", "$p = 0.50$"]
    shares = [quoted("x_share", share) for share in (0.0102, 0.05, 0.543, 0.9993)]
    assert shares == [r"1.02\%", r"5\%", r"54\%", r"99.9\%"]
    assert quoted("start", "2021-01-05") == "5~January 2021"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["stock"], "Stocks: a stock's cross-stock edges, the stocks' sizes"),
        (["series"], "Series: a series' cross-series edges, the series' sizes"),
        (["equity"], "Equities: an equity's cross-equity edges, the equities' sizes"),
        (["index", "indices"], "Indices: an index's cross-index edges, the indices' sizes"),
    ],
)
def test_the_word_for_a_series(words, expected):
    noun, kept = Noun.of(words), "COIN, Binance Coin, Bitcoin and returns.coins"
    assert noun.reword("Coins: a coin's cross-coin edges, the coins' sizes") == expected
    assert noun.reword(kept, has_names=True) == kept


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (12404, "12,404"),
        (0.48093, "0.481"),
        (-9.789, "$-$9.79"),
        (1.29e-8, r"$1.3\times 10^{-8}$"),
        (6.0, "6"),
    ],
)
def test_printed_numbers(value, text):
    assert printed(value) == text


def test_names_stay_text_in_csv_and_graphml(tmp_path):
    names = pd.Index(["=1+1", '<"a">&', "B,C"])
    edges = pd.DataFrame({"source": names[:2], "target": names[1:], "t_value": [-1 / 3, 2.0]})
    write_csv(tmp_path / "e.csv", edges)
    write_graphml(tmp_path / "g.graphml", names, edges)
    sheet = pd.read_csv(tmp_path / "e.csv")
    assert sheet.to_numpy().tolist() == [["'=1+1", names[1], -1 / 3], [names[1], "B,C", 2.0]]
    graph = nx.read_graphml(tmp_path / "g.graphml")
    assert list(graph.edges(data="t_value")) == list(edges.itertuples(index=False, name=None))

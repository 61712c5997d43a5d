import shutil

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from lagnet.io.graphml import write_graphml
from lagnet.io.spreadsheets import write_csv
from lagnet.pipeline.paths import HOME
from lagnet.report import manuscript
from lagnet.report.findings import Findings, Table, read_json
from lagnet.report.latex import macros, printed, tabular

TYPED = ["A_B&C%", r"\input{x}", "$x^2$~#", "[1]*", "<a|b>", "a--b", "@me", "//c", "Été"]


def compiled(folder, engine, preamble, body):
    main = (HOME / "paper/main.tex").read_text().partition(r"\input{numbers}")[0]
    (folder / "main.tex").write_text(
        f"{main}{preamble}\\begin{{document}}\n{body}\n\\end{{document}}"
    )
    shutil.copy(HOME / "paper/references.bib", folder)
    if engine == "latex":
        pdf = manuscript.compile_with_tex(folder)
    else:
        pdf = manuscript.compile_with_typst(folder, HOME / "paper/typst")
    return "".join(page.extract_text() for page in PdfReader(pdf).pages).replace(" ", "")


def test_text_and_numbers_print_as_they_are(tmp_path, engine):
    frame = pd.DataFrame({"Coin": TYPED, "Wrapped": "0.96, 7", "Value": np.nan})
    numbers = {"hub": TYPED[0], "f1_share": 0.125, "wins": False}
    Findings(numbers, {"t": Table(frame, "", widths={"Wrapped": 0.2})}).save(tmp_path / "f.json")
    findings = read_json(tmp_path / "f.json")
    body = (
        r"(\xHub{}) \xFOneShare{} \whenXWins{won}{lost}" + "\n\n" + tabular(findings["tables"]["t"])
    )

    text = compiled(tmp_path, engine, macros("x", findings), body)

    assert "(A_B&C%)12.5%lost" in text
    for name in TYPED:
        assert f"{name}0.96,7undefined" in text


def test_a_misspelt_number_stops_the_build(tmp_path, engine):
    with pytest.raises(RuntimeError, match="xMissing"):
        compiled(tmp_path, engine, "", r"There are \xMissing{} edges.")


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

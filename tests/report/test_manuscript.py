"""From a manuscript and results to a PDF, with TeX and without."""

import re

import numpy as np
import pandas as pd
import pytest
from builds import text_of
from matplotlib.figure import Figure

from lagnet import InputError
from lagnet.pipeline.archive import write_archive
from lagnet.pipeline.paths import HOME
from lagnet.report.engines import compile_archive
from lagnet.report.findings import Findings, Table, read_json
from lagnet.report.manuscript import shipped_manuscript, users_manuscript
from lagnet.report.nouns import Noun
from lagnet.report.quotable import Quotable
from lagnet.report.quoting import mentions
from lagnet.report.sources import read_source

TYPED = ["A_B&C%", r"\input{x}", "$x^2$~#", "[1]*", "<a|b>", "a--b", "@me", "//c", "Été", "Łódź"]


@pytest.fixture
def results(tmp_path):
    frame = pd.DataFrame({"Coin": TYPED, "Wrapped": "0.96, 7", "Value": np.nan})
    tables = {
        "t": Table(frame, "50% of #1", widths={"Wrapped": 0.2}),
        "empty": Table(frame[:0], ""),
    }
    numbers = {"hub": TYPED[0], "hit_share": 0.025, "wins": False, "edges": 1, "gini": np.nan}
    Findings(numbers, tables).save(tmp_path / "x.json")
    (found := Quotable()).add_findings(tmp_path / "x.json", "x", "", Noun())
    return found


def source(folder, body, preamble=r"\documentclass{article}"):
    (folder / "paper").mkdir(exist_ok=True)
    (folder / "paper/part.tex").write_text(f"% a comment with \\result{{nothing}}\n{body}\n")
    fonts = r"\usepackage[T1]{fontenc}\usepackage{lmodern,graphicx}"
    main = [preamble, fonts, r"\begin{document}", r"\input{part}", r"\end{document}"]
    (folder / "paper/main.tex").write_text("\n".join(main))
    return read_source(folder / "paper/main.tex")


def compiled(folder, engine, files):
    write_archive(folder / "main.zip", files)
    compile_archive(folder / "main.zip", folder / "main.pdf", engine)
    return text_of(folder / "main.pdf")


def test_text_and_numbers_print_as_they_are(tmp_path, engine, results):
    Figure().text(0.5, 0.5, "Picture").figure.savefig(tmp_path / "outside.pdf")
    body = r"""(\result{x.hub}) \result{x.hit_share} \when{x.wins}{won}
        {lost} \counted*{x.edges}{edge}{edges} \when{x.edges >= 1}{\when{empty}{full}{void}}{}
        \verb|\result{x}| \begin{equation}\label{eq:a} a = 1 \end{equation}
        See \ref{eq:a} and \ref{tab:t}.
        \includegraphics[width=2cm]{../outside}
        \tab{t}"""
    text = compiled(tmp_path, engine, users_manuscript(source(tmp_path, body), results))
    assert r"(A_B&C%)2.5%lostOneedgevoid\result{x}" in text
    assert re.search(r"See\(?1\)?and1", text)
    assert "50%of#1" in text
    assert "Picture" in text
    for name in TYPED:
        assert f"{name.replace('-', '')}0.96,7–" in text


@pytest.mark.parametrize("fault", [r"\nonsense{x}", r"\ref{nowhere}"])
def test_a_fault_is_named_by_its_own_file_and_line(tmp_path, engine, results, fault):
    body = "\\when{x.wins}{one\ntwo\nthree}{}\n" + f"Here is {fault}.\n\nMore."
    with pytest.raises(InputError, match=r"part\.tex, line 5"):
        compiled(tmp_path, engine, users_manuscript(source(tmp_path, body), results))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (r"\result{x.gini}", "x.gini has no value"),
        (r"\when{x.winz}{}{}", "Did you mean x.wins"),
        (r"\tab{empty}", "empty has nothing to show"),
        (r"\fig{t}", r"t is shown with \\tab"),
        (r"\when{x.hub > 1}{}{}", "x.hub is no number"),
        (r"\counted{x.edges}{edge} so", r"is written \\counted{...}{...}{...}"),
    ],
)
def test_what_cannot_be_quoted_is_refused(tmp_path, results, body, message):
    with pytest.raises(InputError, match=r"part\.tex, line 2: .*" + message):
        users_manuscript(source(tmp_path, body), results)


def test_a_journals_class_and_own_commands_are_kept(tmp_path, results):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper/journal.cls").write_text(r"\LoadClass[twocolumn]{article}")
    preamble = r"\documentclass{journal}\newcommand{\tab}[1]{Table #1}"
    files = users_manuscript(source(tmp_path, r"\tab{9}\lagnettab*{t}", preamble), results)
    assert rb"\tab{9}\begin{table*}" in files["main.tex"]
    assert "journal.cls" in files


def test_a_shipped_document_drops_what_has_nothing_to_say(tmp_path, results):
    body = r"""A coin leads (Table~\ref{tab:empty}). Its Gini is \result{x.gini}.
        Table~\ref{tab:empty} is
        empty. The hub is \result{x.hub}. \tab{empty}\omitted{the rest}{Too short.}
        \paragraph{Nothing.} It is \result{x.gini}.
        \section{End}\omissions"""
    text = shipped_manuscript(source(tmp_path, body), results, Noun.of(["index"]))["main.tex"]
    assert " ".join(text.decode().partition("{document}")[2].split()) == (
        r"% An index leads. The hub is A\_B\&C\%. \section{End}\section*{What was left out} "
        r"\begin{itemize} \item \emph{The rest.} Too short. \end{itemize} \end{document}"
    )


@pytest.mark.parametrize("document", ["report", "replication"])
def test_the_shipped_documents_quote_only_names_that_exist(document):
    """A misspelt name would drop its sentence in silence. A few exist only for rare data."""
    known = set()
    for file in HOME.glob("paper/reference/*/*.json"):
        content = read_json(file)
        known |= {f"{file.stem}.{key}" for key in [*content.get("numbers", {}), "done", "reason"]}
    code = "".join(file.read_text() for file in HOME.glob("src/lagnet/analyses/*/*.py"))
    code += (HOME / "src/lagnet/pipeline/quoted.py").read_text()
    for name, place in mentions(read_source(HOME / f"paper/{document}.tex")):
        last = name.rpartition(".")[2]
        in_code = re.search(rf'"{last}"|def {last}\(', code) or last.endswith("_reason")
        assert name in known or in_code, f"{place}: {name}"

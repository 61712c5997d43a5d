"""The text of both documents, on studies from the tiny to the large."""

import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from builds import findings, lagnet_run, text_of

from lagnet.market.simulate import simulate_market

QUICK = {"audit": {"replicates": 19, "shuffles": 2}, "search": {"starts": 1, "replicates": 1}}
STUDIES = {  # series, rows, the length of a bar, and whether it has edges and capitalisations
    "nine months": (2, 9, "MS", False),
    "noise": (3, 60, "B", False),
    "wide and short": (40, 30, "W-FRI", False),
    "a pair": (2, 3000, "h", True),
    "many": (400, 1500, "D", True),
    "long": (4, 80_000, "5min", True),
}


def build(folder, name, document):
    series, rows, bar, real = STUDIES[name]
    times = pd.date_range("2001-01-01", periods=rows, freq=bar, name="time")
    if real:
        market = simulate_market(series, rows)
        prices, study = market.prices.set_axis(times), {"capitalisation": "caps.csv"}
        market.capitalisation.to_csv(
            folder / "caps.csv", index_label="symbol", header=["market_cap"]
        )
    else:
        walks = np.random.default_rng(0).normal(0, 0.02, (rows, series)).cumsum(axis=0)
        prices, study = pd.DataFrame(100 * np.exp(walks), times).add_prefix("S_"), {"threshold": 50}
    prices.to_csv(folder / "prices.csv")
    return lagnet_run(folder, prices="prices.csv", document=document, **QUICK, **study)


@pytest.mark.parametrize(
    ("name", "document"),
    [
        pytest.param(
            name,
            document,
            marks=[] if (name, document) == ("nine months", "replication") else pytest.mark.slow,
        )
        for name in STUDIES
        for document in ("report", "replication")
    ],
)
def test_it_says_nothing_empty_or_untrue(tmp_path, name, document):
    done = build(tmp_path, name, document)

    with zipfile.ZipFile(tmp_path / "paper/trial.zip") as archive:
        source = archive.read("main.tex").decode().partition(r"\begin{document}")[2]
        tables = "".join(archive.read(n).decode() for n in archive.namelist() if "tables/" in n)
    prose, text = " ".join(source.split()), text_of(tmp_path / "paper/trial.pdf")
    assert re.findall(r"undefined|\bnan\b|\binf\b|\( *\)| [,.;] |[\x00-\x08]", prose + tables) == []
    assert not re.search(r"\\section\{[^}]*\}(\\label\{[^}]*\})? *\\(section|Float)", prose)
    assert [
        label
        for label in re.findall(r"label\{((?:fig|tab):\w+)", prose)
        if f"ref{{{label}}}" not in prose
    ] == []
    assert not re.search("[Uu]ndefined|Leftout\\.|\\?\\?", text)
    assert "Warning" not in done.stderr

    _, rows, _, real = STUDIES[name]
    assert ("tooshorttosay" in text[:400]) == (rows <= 60)
    assert ("rankcorrelationofdelaywithcapitalisation" in text) <= real
    audit = findings(tmp_path, "audit")
    assert ("fig:audit_network" in prose) == bool(audit.get("numbers", {}).get("edges"))
    shown = ["audit", "leaders", "svar", "trawl"] + ["estimators"] * (document == "replication")
    if any(findings(tmp_path, stage)["status"] != "done" for stage in shown):
        assert "Whatwasleftout" in text

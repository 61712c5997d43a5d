import re

import pytest
from builds import lagnet_run

from lagnet import InputError
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.analyses.returns.settings import ScreenSettings
from lagnet.analyses.settings import General
from lagnet.errors import LeftOut
from lagnet.pipeline.reference import compare
from lagnet.pipeline.study import load_study


def study(tmp_path, text, **overrides):
    (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    return load_study({"study": "mine.yaml", **overrides}, tmp_path)


def test_the_command_line_beats_the_file_which_beats_what_it_extends(tmp_path):
    text = "\ufeffextends: demo\r\nthreshold: 3\r\naudit: {level: 1e-1, batch: 7}\r\ndata: raw\r\n"
    mine = study(tmp_path, text, audit={"batch": "9"})
    general, audit = mine[General], mine[AuditSettings]
    assert (mine.name, general.source, general.threshold) == ("mine", "simulated", 3)
    assert (general.data, general.seed) == (tmp_path / "raw", 0)
    assert audit.model_dump(exclude_unset=True) == {"level": 0.1, "batch": 9}


def test_tickers_that_look_like_other_values_stay_text(tmp_path):
    mine = study(tmp_path, "screen: {exclude: [ON, 1E5, 007, NO]}")
    assert mine[ScreenSettings].exclude == ["ON", "1E5", "007", "NO"]


def test_own_data_chooses_the_custom_study(tmp_path):
    assert load_study({"prices": 2021}, tmp_path)[General].prices == tmp_path / "2021"
    assert [load_study(c, tmp_path).name for c in ({}, {"returns": "r.csv"})] == ["demo", "custom"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("treshold: 3", r"Unknown setting treshold\. Did you mean threshold"),
        ("audit: {replicas: 3}", r"Unknown setting audit\.replicas"),
        ("threshold: high", "Setting threshold: 'high' cannot be used"),
        ("threshold: nan", "Setting threshold"),
        ("networks: {extra_methods: [magic]}", "networks.extra_methods.*'magic'"),
        ("audit: 3", "Setting audit"),
        ("audit: {shuffles: 1000000000}", "Setting audit.shuffles.*10000"),
        ("simulation: {coins: 5000, hours: 1000000}", "above its limit"),
        ("leave_out: [serach]", "serach is not one of the optional stages"),
        ("extends: mine.yaml", "extends itself"),
        ("extends: nowhere", "Unknown study 'nowhere'"),
        ("a: [", "not valid YAML"),
        ("- a", "must hold settings"),
    ],
)
def test_a_bad_study_file_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        study(tmp_path, text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--study", "crypto1999"], "Unknown study 'crypto1999'"),
        (["--study", "demo", "--prices", "p.csv"], "has data of its own"),
        (["--config", "audit={replicates: 10}"], "audit.replicates is 10, but .* at least 19"),
        (["returns", "--prices", "missing.csv"], "missing.csv does not exist"),
    ],
)
def test_the_command_says_what_is_wrong_without_a_traceback(tmp_path, arguments, message):
    done = lagnet_run(tmp_path, *arguments, check=False)
    assert done.returncode
    assert re.search(f"^Error: .*{message}", done.stderr, re.M)
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(("given", "outcome"), [({}, LeftOut), ({"window": 9}, InputError)])
def test_only_a_default_that_cannot_work_leaves_a_stage_out(given, outcome):
    with pytest.raises(InputError) as raised, AuditSettings(**given).optional("window"):
        raise InputError("too short")
    assert raised.type is outcome


def test_a_comparison_starts_with_the_inputs_and_names_each_cell():
    def record(digest, value):
        table = {"columns": ["Coin", "Gini"], "rows": [["BTC", value]], "layout": {}}
        origin = {"inputs": {"p.csv": digest}, "settings": {}}
        return {"stage": {"tables": {"t": table}}, "origin": origin}

    assert compare(record("a", 0.5), record("a", 0.5 + 1e-8))[1] == 0
    lines, moved = compare(record("a", 0.5), record("b", None))
    assert (lines[0], moved) == ("The inputs differ from the reference's.", 1)
    assert "stage.tables.t.row 1 (BTC), column 2 (Gini): 0.5 in the reference" in lines[-1]

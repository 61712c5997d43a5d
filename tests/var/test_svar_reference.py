"""Structural models against R's vars 1.6-1, on the tutorial's series and on Canada."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy import nan

import lagnet
from lagnet.var import system_tests


def plain(item):
    """A reference matrix as an array; other entries as they are."""
    return np.array(item["values"], float) if "values" in item else item


def read(shared, name):
    text = (shared / f"reference/svar/{name}_expected.json").read_text()
    entries = json.loads(text, object_hook=plain)
    return entries["_objects"] | {key: entry.get("value") for key, entry in entries.items()}


@pytest.fixture(scope="module")
def tutorial(shared):
    series = pd.read_csv(shared / "reference/svar/tutorial_series.csv")
    return series, lagnet.fit_var(series, 1, "n"), read(shared, "tutorial")


@pytest.fixture(scope="module")
def canada(shared):
    series = pd.read_csv(shared / "reference/svar/canada.csv").drop(columns="quarter")
    return series, lagnet.fit_var(series, 2), read(shared, "canada")


def close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-6)


def same_test(ours, theirs):
    close([ours.statistic, ours.p_value], [theirs["statistic"], theirs["p_value"]])
    assert np.array_equal(ours.df, theirs["df"])


def same_model(model, expected):
    for name in "A", "B":
        close(getattr(model, name), expected[name])
        close(getattr(model, f"{name}_se"), expected[f"{name}se"])
    close(model.impact, expected["impact"])


def test_every_number_that_the_tutorial_prints(tutorial):
    _, fit, expected = tutorial
    close(fit.coefficients[0].T, expected["var_coefficients"])
    a_model = lagnet.fit_svar(fit, A=expected["a"], B=np.eye(3))
    b_model = lagnet.fit_svar(fit, B=expected["a"])
    same_model(a_model, expected["A_model"])
    same_model(b_model, expected["B_model"])
    close(np.linalg.inv(a_model.A), expected["A_model_inverse"])
    close(a_model.irf(10).values, np.stack([*expected["irf_A_model"].values()], 2))
    same_test(a_model.lr_test, expected["lr_correct"])
    same_test(b_model.lr_test, expected["lr_correct"])


def test_the_textbook_versions_of_the_tutorial(tutorial):
    _, fit, expected = tutorial
    same_model(lagnet.fit_svar(fit, A=expected["a"]), expected["A_model_free_variances"])
    same_model(lagnet.fit_svar(fit), expected["B_model_free_diagonal"])
    close(lagnet.fit_svar(fit, long_run=True).B, expected["BQ"]["B"])


@pytest.mark.parametrize("scale", [10, 0.01])
def test_false_unit_variances_converge_and_are_rejected(tutorial, scale):
    series, fit, expected = tutorial
    scaled = lagnet.fit_var(series * scale, 1, "n")
    for pattern in {"A": expected["a"], "B": np.eye(3)}, {"B": expected["a"]}:
        model = lagnet.fit_svar(scaled, **pattern)
        close(model.impact, lagnet.fit_svar(fit, **pattern).impact)
        assert model.lr_test.p_value < 1e-100


@pytest.mark.parametrize(
    ("case", "patterns"),
    [
        ("AB_overidentified", {"A": "a", "B": "dB"}),
        ("AB_overidentified", {"A": "a"}),
        ("AB_just_identified", {"A": "aj", "B": "dB"}),
        ("AB_both_offdiagonal", {"A": "am", "B": "bm"}),
        ("A_model_free_diagonal", {"A": "ah"}),
        ("B_model_nonrecursive", {"B": "bn"}),
    ],
)
def test_canada_estimates(canada, case, patterns):
    _, fit, expected = canada
    model = lagnet.fit_svar(fit, **{letter: expected[key] for letter, key in patterns.items()})
    same_model(model, expected[case])
    if expected[case]["LR"]:
        same_test(model.lr_test, expected[case]["LR"])
    else:
        assert model.lr_test is None


def test_canada_responses_and_decompositions(canada):
    series, fit, expected = canada
    model = lagnet.fit_svar(fit, expected["a"], expected["dB"])
    lasting = lagnet.fit_svar(fit, long_run=True)
    changes = lagnet.fit_svar(lagnet.fit_var(series.diff(), 2), long_run=True)
    for case, ours in ("BQ", lasting), ("BQ_differences", changes):
        close(ours.B, expected[case]["B"])
        close(ours.total_effects, expected[case]["LRIM"])
    cases = {
        "irf_reduced": model.irf(10, kind="reduced"),
        "irf_orthogonal": model.irf(10, kind="orthogonal"),
        "irf_orthogonal_cumulative": model.irf(10, kind="orthogonal", cumulative=True),
        "irf_structural_AB": model.irf(10),
        "irf_BQ": lasting.irf(10),
        "irf_BQ_differences_cumulative": changes.irf(10, cumulative=True),
        "fevd_orthogonal": model.fevd(10, kind="orthogonal"),
        "fevd_structural_AB": model.fevd(10),
        "fevd_BQ": lasting.fevd(10),
    }
    for case, ours in cases.items():
        close(ours.values, np.stack([*expected[case].values()], 2 if "irf" in case else 1))


def test_canada_diagnostics(canada):
    _, fit, expected = canada
    for causes in ["e"], ["prod"], ["rw"], ["U"], ["e", "prod"]:
        ours, theirs = (
            system_tests.causality(fit, causes),
            expected["_".join(["causality", *causes])],
        )
        same_test(ours["granger"], theirs["Granger"])
        same_test(ours["instantaneous"], theirs["Instant"])
    same_test(system_tests.portmanteau(fit), expected["portmanteau_asymptotic"])
    same_test(system_tests.portmanteau(fit, adjusted=True), expected["portmanteau_adjusted"])
    same_test(system_tests.breusch_godfrey(fit), expected["breusch_godfrey"])
    same_test(system_tests.breusch_godfrey(fit, adjusted=True), expected["edgerton_shukur"])
    same_test(system_tests.normality(fit), expected["normality"]["jb.mul"]["JB"])
    same_test(system_tests.changing_volatility(fit), expected["arch"]["arch.mul"])


def test_a_free_diagonal_entry_of_a_stays_free(canada):
    _, fit, expected = canada
    a, b = expected["a"].copy(), expected["dB"].copy()
    a[0, 0], b[0, 0] = nan, 1
    model = lagnet.fit_svar(fit, a, b)
    close(model.A.iloc[0, 0], 1 / expected["AB_overidentified"]["B"][0, 0])
    close(model.impact, expected["AB_overidentified"]["impact"])

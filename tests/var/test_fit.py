"""The VAR fit and the choice of order, against R's vars, statsmodels and a QR solve."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from statsmodels.tsa.api import VAR

from lagnet import InputError, fit_var, select_order


@pytest.fixture(scope="module")
def canada(shared):
    return pd.read_csv(shared / "reference/svar/canada.csv").drop(columns="quarter")


@pytest.fixture(scope="module")
def expected(shared):
    entries = json.loads((shared / "reference/svar/canada_expected.json").read_text())
    return lambda name: entries[name]["value"]


def matrix(entry):
    return pd.DataFrame(entry["values"], entry["rows"], entry["cols"]).T


def noise(rows, width, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, width))).add_prefix("s")


def assert_orders_match(table, entry):
    theirs = matrix(entry["criteria"])[["AIC(n)", "SC(n)", "HQ(n)", "FPE(n)"]]
    assert list(table.columns) == ["aic", "bic", "hqc", "fpe"]
    assert_allclose(table.loc[1:], theirs, rtol=1e-9)


def test_fit_matches_r(canada, expected):
    fit = fit_var(canada, 2)
    ours = {"coefficients": fit.params, "std_errors": fit.std_errors}
    for name, table in (ours | {"t_values": fit.t_values, "p_values": fit.p_values}).items():
        pd.testing.assert_frame_equal(table, matrix(expected(f"var2_{name}")), rtol=1e-8, atol=0)
    assert_allclose(fit.sigma, matrix(expected("sigma_u")), rtol=1e-9)
    assert_allclose(fit.loglik, expected("loglik"), rtol=1e-11)
    assert_allclose(fit.roots, expected("roots"), rtol=1e-9)


@pytest.mark.parametrize(
    ("trend", "kind"), [("c", "const"), ("ct", "both"), ("t", "trend"), ("n", "none")]
)
def test_orders_match_r(canada, expected, trend, kind):
    table = select_order(canada, 8, trend)
    assert_orders_match(table, expected(f"varselect_{kind}"))
    assert_allclose(fit_var(canada, 8, trend).criteria, table.loc[8], rtol=1e-9)


def test_varx_matches_r(canada, expected):
    y, z = canada[["e", "U"]], canada[["prod", "rw"]]
    fit = fit_var(y, 2, exog=z, exog_lags=2)
    for name, table in ("coefficients", fit.params), ("t_values", fit.t_values):
        theirs = matrix(expected(f"varx_{name}"))
        assert_allclose(table.loc[theirs.index], theirs, rtol=1e-8)
    assert_orders_match(select_order(y, 4, exog=z, exog_lags=2), expected("varx_varselect"))


@given(st.integers(2, 4), st.integers(1, 3), st.sampled_from(["n", "c", "ct"]), st.integers(0, 99))
def test_fit_and_orders_match_statsmodels(width, lags, trend, seed):
    data = noise(70, width, seed).cumsum()
    fit, theirs = fit_var(data, lags, trend), VAR(data).fit(lags, trend=trend)
    assert_allclose(fit.t_values[: lags * width], theirs.tvalues[-lags * width :], atol=1e-8)
    assert_allclose(fit.loglik, theirs.llf)
    bic = VAR(data).select_order(lags, trend).ics["bic"]
    assert_allclose(select_order(data, lags, trend)["bic"].iloc[-len(bic) :], bic, atol=1e-9)


def test_ill_conditioned_levels_are_as_accurate_as_qr():
    shocks = noise(3000, 4)
    data = 5e4 + shocks[["s0"]].cumsum().to_numpy() + 1e-3 * shocks
    x = np.hstack([data[1:-1], data[:-2]])
    q, r = np.linalg.qr(x - x.mean(axis=0))
    y = (data[2:] - data[2:].mean()).to_numpy()
    assert np.linalg.cond(r) > 1e4
    fit, errors = fit_var(data, 2), y - q @ (q.T @ y)
    assert_allclose(fit.slopes, np.linalg.solve(r, q.T @ y), rtol=1e-8)
    assert_allclose(np.diag(fit.inverse), (np.linalg.inv(r) ** 2).sum(axis=1), rtol=1e-10)
    aic = 2 * np.log(np.linalg.svd(errors)[1] / len(y) ** 0.5).sum() + 2 * 36 / len(y)
    assert_allclose(select_order(data, 2).loc[2, "aic"], aic, atol=1e-8)


def test_trend_counts_time_across_a_gap():
    data = noise(200, 2).add(np.arange(200), axis=0)
    data.index = pd.date_range("2021", periods=200, freq="D")
    absent = data.drop(data.index[50:120])
    params = fit_var(absent, 0, "ct").params
    assert_allclose(params.loc["trend"], 1, atol=0.01)
    assert_allclose(fit_var(absent.reindex(data.index), 0, "ct").params, params)


def test_noise_has_order_zero():
    assert select_order(noise(500, 3), 4)["bic"].idxmin() == 0
    assert fit_var(noise(50, 2), 0, "n").params.empty


def test_fpe_still_chooses_where_a_determinant_underflows():
    data = noise(400, 4).rolling(2).sum()
    tiny, plain = select_order(data * 1e-60, 3)["fpe"], select_order(data, 3)["fpe"]
    assert_allclose(tiny, plain / plain.min())


@pytest.mark.parametrize("function", [fit_var, select_order])
def test_impossible_fits_are_explained(function):
    data = noise(40, 3)
    with pytest.raises(InputError, match="parameters an equation"):
        function(data, 12)
    with pytest.raises(InputError, match="total duplicates, or is a combination of, s0, s1"):
        function(data.assign(total=data.s0 + data.s1), 2)
    with pytest.raises(InputError, match="Constant series: flat"):
        function(data.assign(flat=1.0), 2)
    with pytest.raises(InputError, match="no exog"):
        function(data, 1, exog_lags=1)

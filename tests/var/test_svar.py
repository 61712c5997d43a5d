"""Structural models against planted truth and plain implementations, and their refusals."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_allclose
from scipy import stats

import lagnet
from lagnet.market.capitalisation import largest_first
from lagnet.panel.recursions import propagate
from lagnet.var import system_tests
from lagnet.var.fit import fit_sample
from lagnet.var.structural import bootstrap, jackknife, likelihood, study
from lagnet.var.structural.pattern import from_names, make_pattern
from lagnet.var.structural.responses import ordering_shares

SERIES = study.tutorial_series(0)
FIT = lagnet.fit_var(SERIES)
LOWER = np.tril(np.full((3, 3), nan))
UNIT_LOWER = np.array([[1, 0, 0], [nan, 1, 0], [nan, nan, 1]])
CYCLE = np.array([[nan, nan, 0], [0, nan, nan], [nan, 0, nan]])
MODELS = [
    {},
    {"A": UNIT_LOWER},
    {"A": LOWER},
    {"A": [[1, 0, 0], [nan, 1, 0], [0, nan, 1]]},
    {"B": CYCLE},
    {"A": [[1, 0, 0], [0, 1, 0], [nan, 0, 1]], "B": [[nan, 0, 0], [nan, nan, 0], [0, 0, nan]]},
    {"long_run": True},
    {"long_run": LOWER.T},
]


@pytest.mark.parametrize("model", MODELS)
@given(powers=st.lists(st.floats(-6, 4), min_size=3, max_size=3))
def test_results_follow_each_series_units(model, powers):
    units = 10 ** np.array(powers)
    plain = lagnet.fit_svar(FIT, **model)
    scaled = lagnet.fit_svar(lagnet.fit_var(SERIES * units), **model)
    assert_allclose(scaled.irf(3).values / units[:, None], plain.irf(3).values, atol=1e-7)
    assert_allclose(scaled.fevd(3).values.sum(axis=-1), 1)


@pytest.mark.parametrize("model", MODELS)
def test_bands_follow_the_units_and_the_seed(model):
    small = lagnet.fit_svar(lagnet.fit_var(SERIES / 100), **model).irf(4, 60, seed=1)
    fitted = lagnet.fit_svar(FIT, **model)
    other, same = fitted.irf(4, 60, seed=2), fitted.irf(4, 60, seed=1)
    assert_allclose([100 * small.lower, 100 * small.upper], [same.lower, same.upper], atol=1e-7)
    assert not np.allclose(other.lower, same.lower)
    assert (same.lower[1:] < same.upper[1:]).all()
    assert same.to_frame().loc[(2, "S1", "S3"), "upper"] == same.upper[2, 0, 2]


@given(seed=st.integers(0, 10_000))
def test_a_planted_pattern_is_fitted_exactly_or_called_unidentified(seed):
    rng = np.random.default_rng(seed)
    entries = np.stack([np.eye(4), np.diag([nan] * 4)])
    places = np.argwhere(entries == 0)
    entries[*rng.choice(places, rng.integers(1, 6), replace=False).T] = nan
    truth = np.where(np.isnan(entries), np.eye(4) + rng.uniform(-0.5, 0.5, entries.shape), entries)
    pattern = make_pattern(pd.RangeIndex(4), *entries, False)

    def covariance(point):
        return np.linalg.solve(*point) @ np.linalg.solve(*point).T

    nudges = 1e-30j * np.eye(32)[np.isnan(entries).ravel()].reshape(-1, 2, 4, 4)
    jacobian = [1e30 * covariance(truth + nudge).imag.ravel() for nudge in nudges]
    if np.linalg.matrix_rank(jacobian, 1e-10) < len(nudges):
        with pytest.raises(lagnet.InputError, match="rank condition"):
            likelihood.estimate(pattern, covariance(truth), 200)
    else:
        found = likelihood.estimate(pattern, covariance(truth), 200)
        assert_allclose(covariance(found), covariance(truth), atol=1e-8)
        assert (np.diag(found[1]) > 0).all()


def test_signs_turn_whole_equations_and_shocks():
    for a, b, turned in (LOWER, None, [[[-1], [1], [-1]], [[1]] * 3]), (None, CYCLE, None):
        model = lagnet.fit_svar(FIT, a, b)
        signs = np.array(turned or [[[1, 1, 1]], [[-1, 1, -1]]])
        assert_allclose(model.pattern.normalise((model.point * signs)[None])[0], model.point)


def test_a_pattern_with_zeros_on_its_diagonal():
    model = lagnet.fit_svar(FIT, B=LOWER[:, ::-1])
    assert_allclose(model.B.abs().iloc[:, ::-1], lagnet.fit_svar(FIT).B.abs(), atol=1e-8)


def test_patterns_are_matched_by_name():
    named = pd.DataFrame(UNIT_LOWER, FIT.names, FIT.names).iloc[[2, 0, 1], ::-1]
    entries = {"S2": {"S1": "free"}, "S3": {"S1": "free", "S2": "free"}}
    for pattern in named, from_names("A", entries, FIT.names, 1.0):
        assert_allclose(lagnet.fit_svar(FIT, pattern).A, lagnet.fit_svar(FIT, UNIT_LOWER).A)
    with pytest.raises(lagnet.InputError, match="names BTC"):
        from_names("A", {"S2": {"BTC": 0}}, FIT.names, 1.0)


def test_long_run_standard_errors_match_the_spread_of_estimates():
    shocks = np.random.default_rng(0).standard_normal((600, 300, 3)) @ study.TUTORIAL_IMPACT.T
    markets = propagate(shocks, study.TUTORIAL_LAG.T[None] / 2).swapaxes(0, 1)
    models = [lagnet.fit_svar(lagnet.fit_var(pd.DataFrame(y), 2), long_run=True) for y in markets]
    errors = np.mean([model.B_se for model in models[:30]], axis=0)
    assert_allclose(errors, np.std([model.B for model in models], axis=0), rtol=0.15)


def test_generalised_shares_follow_the_formula_and_ignore_the_order():
    lag, sigma = FIT.coefficients[0].T, FIT.sigma.to_numpy()
    raw = sum((np.linalg.matrix_power(lag, h) @ sigma) ** 2 for h in range(5)) / np.diag(sigma)
    shares = raw / raw.sum(axis=1, keepdims=True)
    table = lagnet.fit_svar(lagnet.fit_var(SERIES[["S3", "S1", "S2"]])).connectedness(5)
    assert_allclose(table.loc[FIT.names, FIT.names], shares)
    assert_allclose(table.loc["to others", "from others"], 1 - shares.trace() / 3)
    assert_allclose(table.loc["net", FIT.names], shares.sum(axis=0) - 1)


def test_orderings_are_those_of_reordered_data():
    shares = ordering_shares(FIT.coefficients, FIT.sigma.to_numpy(), 4)
    backwards = lagnet.fit_svar(lagnet.fit_var(SERIES.iloc[:, ::-1])).fevd(4).values[-1]
    assert len(shares) == 6
    assert_allclose(shares[-1], backwards[::-1, ::-1])


@pytest.mark.parametrize(("lags", "trend"), [(2, "ct"), (1, "n"), (3, "c")])
def test_a_draw_is_the_fit_of_a_plainly_rebuilt_series(monkeypatch, lags, trend):
    monkeypatch.setattr(bootstrap, "STRETCH", 50)
    data = (SERIES + 5).drop(index=range(200, 230))
    data.iloc[[50 + lags, 300, 302], 1] = nan
    exog = pd.DataFrame({"wave": np.sin(data.index)}, data.index)
    fit, block = lagnet.fit_var(data, lags, trend, exog), 7
    slopes, sigmas = bootstrap.resample(fit, 2, 3, block)

    blocks = np.lib.stride_tricks.sliding_window_view(fit.errors, block, axis=0).mT
    chosen = np.random.default_rng(3).integers(len(blocks), size=(2, -(-fit.nobs // block)))[1]
    values = data.to_numpy(copy=True)
    for t, shock in zip(
        fit.sample.rows, np.vstack((blocks - blocks.mean(0))[chosen]), strict=False
    ):
        regressors = np.r_[values[t - lags : t][::-1].ravel(), fit.sample.exog[t]]
        values[t] = fit.intercept + regressors @ fit.slopes + shock
    again = lagnet.fit_var(pd.DataFrame(values, data.index), lags, trend, exog)
    assert_allclose(slopes[1], again.coefficients, atol=1e-9)
    assert_allclose(sigmas[1], again.sigma, atol=1e-9)


def test_failed_draws_are_counted_and_reported():
    walks = pd.DataFrame(np.random.default_rng(10).standard_normal((150, 2)).cumsum(axis=0))
    model = lagnet.fit_svar(lagnet.fit_var(walks), long_run=True)
    with pytest.warns(RuntimeWarning, match=r"\d+ of 200 bootstrap draws failed"):
        paths = model.irf(3, 200)
    assert 0 < paths.failed < 100
    assert np.isfinite(paths.lower).all()
    assert model.irf(3, 200, kind="orthogonal").failed == 0


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"B": np.full((3, 3), nan)}, "order condition.*Fix 3 more"),
        ({"B": [[nan, nan, 0], [nan, nan, 0], [0, 0, nan]]}, r"rank condition\): B\[S1, S1\]"),
        ({"B": np.diag([nan, nan, 0])}, "B is singular"),
        ({"A": np.eye(2)}, r"A must be 3 x 3.*\(2, 2\)"),
        ({"A": [["free"] * 3] * 3}, "NaN for a free entry"),
        ({"A": pd.DataFrame(LOWER, list("xyz"), list("xyz"))}, "labels are x, y, z"),
        ({"A": UNIT_LOWER, "long_run": True}, "cannot be combined"),
        ({"errors": "hc2"}, "errors"),
        ({"B": CYCLE, "iterations": 2}, "did not converge in 2 iterations. Raise"),
    ],
)
def test_refusals_say_what_to_change(model, message):
    with pytest.raises(lagnet.InputError, match=message):
        lagnet.fit_svar(FIT, **model)


def test_refusals_of_the_data():
    growing = SERIES.add(1.02 ** np.arange(len(SERIES)), axis=0)
    with pytest.raises(lagnet.InputError, match=r"stable VAR.*Difference"):
        lagnet.fit_svar(lagnet.fit_var(growing), long_run=True)
    with pytest.raises(lagnet.InputError, match="longer period"):
        lagnet.fit_svar(lagnet.fit_var(SERIES[:7]))
    with pytest.raises(lagnet.InputError, match="block is 400"):
        lagnet.fit_svar(FIT).irf(2, 10, block=400)
    with pytest.raises(lagnet.InputError, match="causes must list"):
        system_tests.causality(FIT, ["S9"])


def test_a_model_with_every_entry_fixed_is_a_test_of_it():
    test = lagnet.fit_svar(FIT, B=study.TUTORIAL_IMPACT).lr_test
    assert test.df == 6
    assert test.p_value > 0.05


def test_the_kind_of_errors_follows_the_residuals_and_the_length():
    wild = lagnet.fit_var(SERIES * np.random.default_rng(0).lognormal(0, 0.6, (501, 1)))
    kinds = [lagnet.fit_svar(fit).errors for fit in (FIT, wild, lagnet.fit_var(SERIES[:30]))]
    assert kinds == ["classical", "robust", "robust"]
    assert lagnet.fit_svar(FIT, long_run=np.diag([nan] * 3)).errors == "robust"
    stated = lagnet.fit_svar(wild, errors="classical")
    assert stated.errors == "classical"
    assert stated.B_se.iat[0, 0] == pytest.approx(stated.B.iat[0, 0] / np.sqrt(2 * 500))


def test_a_robust_error_is_the_jackknife_of_plain_regressions():
    errors = FIT.errors
    cuts = [slice(k * 500 // 8, (k + 1) * 500 // 8) for k in range(8)]
    kept = [errors, *(np.delete(errors, cut, axis=0) for cut in cuts)]
    whole, *slopes = (u[:, 0] @ u[:, 1] / (u[:, 0] @ u[:, 0]) for u in kept)
    spread = np.sqrt(7 * np.var(slopes) * 500 / 496) * stats.t.isf(0.025, 7) / stats.norm.isf(0.025)
    model = lagnet.fit_svar(FIT, UNIT_LOWER, errors="robust")
    assert model.A_se.iat[1, 0] == pytest.approx(np.hypot(spread, 7 * (np.mean(slopes) - whole)))


def test_the_jackknife_of_lags_is_the_fit_without_each_block():
    fit = lagnet.fit_var(SERIES + 5, 2, "ct")
    last = fit_sample(fit.sample.subset(slice(7 * fit.nobs // 8)), "ct")
    assert_allclose(jackknife.lag_matrices(fit)[-1], last.coefficients, atol=1e-9)


@pytest.mark.parametrize("model", MODELS)
@settings(max_examples=5)
@given(seed=st.integers(0, 10_000), powers=st.lists(st.floats(-4, 3), min_size=3, max_size=3))
def test_robust_results_follow_each_series_units(model, seed, powers):
    tails = np.random.default_rng(seed).standard_t(4, (400, 3)) @ study.TUTORIAL_IMPACT.T
    results = []
    for units in np.ones(3), 10 ** np.array(powers):
        fitted = lagnet.fit_svar(
            lagnet.fit_var(pd.DataFrame(tails * units)), **model, errors="robust"
        )
        table, paths, shares = fitted.summary(), fitted.irf(2, 50), fitted.fevd(2, 50)
        assert (shares.lower >= 0).all()
        assert (shares.upper <= 1).all()
        ends = np.array([paths.lower, paths.upper]) / units[:, None]
        ratios = table["estimate"] / table["std_error"]
        results.append(np.concatenate([ratios, ends, fitted.lr_test or []], axis=None))
    assert_allclose(*results, rtol=1e-5, atol=1e-6)


def test_only_what_rests_on_an_unbounded_size_is_withheld():
    rising = np.random.default_rng(0).standard_normal((600, 3)) * np.geomspace(1, 6, 600)[:, None]
    fit = lagnet.fit_var(pd.DataFrame(rising))
    model = lagnet.fit_svar(fit, [[1, 0, 0], [nan, 1, 0], [0, nan, 1]])
    paths, table = model.irf(3, 99), model.summary()
    assert "independent spells" in model.withheld == paths.withheld
    assert list(table["std_error"].isna()) == list(table["entry"].str.startswith("B"))
    assert list(table["withheld"] != "") == list(table["std_error"].isna())
    assert np.isnan(paths.lower[0].diagonal()).all()
    assert np.isfinite(paths.lower[1]).mean() > 0.5
    assert np.isfinite(model.lr_test.p_value)
    assert np.isnan(lagnet.fit_svar(fit, B=3 * np.eye(3)).lr_test.p_value)


def test_a_sample_too_short_to_cut_has_its_errors_withheld():
    model = lagnet.fit_svar(lagnet.fit_var(SERIES[:3], 0, "n"))
    assert "too fragile" in model.withheld
    assert model.summary()["std_error"].isna().all()


@pytest.mark.parametrize("errors", ["classical", "robust"])
def test_residual_tests_do_not_reach_across_a_gap(errors):
    doubled = pd.concat([SERIES, SERIES.set_axis(SERIES.index + 1000)])
    once, twice = (
        system_tests.portmanteau(lagnet.fit_var(data), errors=errors) for data in (SERIES, doubled)
    )
    assert twice.statistic == pytest.approx(2 * once.statistic)


def test_coins_of_unknown_size_follow_by_closeness_to_the_market():
    noise = np.random.default_rng(0).standard_normal((500, 5))
    returns = pd.DataFrame(noise[:, :4] + noise[:, 4:] * [0, 1, 3, 1], columns=list("abcd"))
    assert list(largest_first(returns, pd.Series({"b": 1.0, "d": 2.0}))) == list("dbca")
    assert largest_first(returns, pd.Series(nan, returns.columns))[0] == "c"

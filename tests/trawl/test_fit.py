"""Fits on planted truth, forecasts, gaps and counts that the model cannot fit."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lagnet import InputError, fit_trawl
from lagnet.trawl.fit import rank_trawls
from lagnet.trawl.model import TrawlModel
from lagnet.trawl.shapes import SHAPES, DoubleExponential, Exponential, LongMemory, SupIG
from lagnet.trawl.sources import count_extremes, count_messages

TRUTH = {
    "exp": Exponential(0.5),
    "double_exp": DoubleExponential(0.15, 0.1, 1.2),
    "sup_ig": SupIG(0.6, 1.2),
    "long_memory": LongMemory(2, 2.8),
}


def planted(trawl="exp", a=(2.0, 1.0, 3.0), common=1.5, own=(1.0, 0.6, 0.8)):
    shapes = tuple(TRUTH[trawl].stretched(factor) for factor in (1, 0.8, 1.3))
    return TrawlModel(shapes, common, np.array(own), np.array(a))


def sample(model, n, seed=0):
    return pd.DataFrame(model.simulate(n, seed), columns=list("xyz"))


@pytest.fixture(scope="module")
def counts():
    return sample(planted(), 2000)


@pytest.mark.parametrize("method", ["moments", "pairwise"])
@pytest.mark.parametrize("marginal", ["negbin", "poisson"])
@pytest.mark.parametrize("trawl", SHAPES)
def test_parameters_are_recovered(trawl, marginal, method):
    truth = planted(trawl) if marginal == "negbin" else planted(trawl, a=(0.0,) * 3)
    fit = fit_trawl(sample(truth, 100_000), trawl, marginal, method=method)
    for found, shape in zip(fit.model.shapes, truth.shapes, strict=True):
        assert vars(found) == pytest.approx(vars(shape), rel=0.25)
    np.testing.assert_allclose(fit.model.mean, truth.mean, rtol=0.03)
    np.testing.assert_allclose(fit.model.dispersion, truth.dispersion, rtol=0.08)
    np.testing.assert_allclose(fit.correlation(), truth.correlation(), atol=0.02)
    assert fit.model.common == pytest.approx(truth.common, rel=0.1)
    assert not fit.binds


@pytest.mark.parametrize("marginal", ["negbin", "poisson"])
def test_restricted_dependence(marginal):
    truth = planted(a=(2.0, 1.0, 3.0) if marginal == "negbin" else (0.0,) * 3, own=(0.0,) * 3)
    counts = sample(truth, 30_000)
    common, apart = (fit_trawl(counts, "exp", marginal, d) for d in ("common", "independent"))
    assert not common.model.own.any()
    np.testing.assert_allclose(common.model.mean, counts.mean())
    np.testing.assert_allclose(common.correlation(1), truth.correlation(1), atol=0.02)
    np.testing.assert_array_equal(apart.correlation(), np.eye(3))


def test_a_needless_second_exponential_spoils_no_pairs_correlation():
    truth = TrawlModel((Exponential(0.5),) * 4, 1.0, np.full(4, 0.1), np.full(4, 5.0))
    counts = pd.DataFrame(truth.simulate(3000))
    np.testing.assert_allclose(
        fit_trawl(counts, "double_exp").correlation(), counts.corr(), atol=0.04
    )


@pytest.mark.parametrize("trawl", ["exp", "double_exp"])
def test_the_planted_trawl_is_chosen(trawl):
    assert rank_trawls(sample(planted(trawl), 30_000))[0].recipe.trawl == trawl


@pytest.mark.parametrize("trawl", SHAPES)
def test_delta_changes_only_the_unit_of_time(counts, trawl):
    steps, seconds = (fit_trawl(counts, trawl, delta=delta) for delta in (1, 5))
    np.testing.assert_allclose(seconds.model.areas, 5 * steps.model.areas)
    np.testing.assert_allclose(seconds.correlation(2), steps.correlation(2))
    np.testing.assert_allclose(seconds.acf(3), steps.acf(3))
    pd.testing.assert_frame_equal(seconds.simulate(200), steps.simulate(200))
    pd.testing.assert_series_equal(fit_trawl(counts, trawl).parameters, steps.parameters, rtol=0)


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(2000),
        pd.RangeIndex(100, 10_100, 5),
        pd.period_range("2021", periods=2000, freq="h"),
        *(pd.date_range("1900", periods=2000, freq=f, tz="UTC") for f in ("5min", "B", "MS")),
    ],
)
def test_simulations_look_like_the_counts(counts, index):
    counts = counts.set_axis(index.rename("time"))
    path = fit_trawl(counts).simulate(2000, seed=1)
    pd.testing.assert_frame_equal(0 * path, 0 * counts)


@pytest.mark.parametrize("method", ["moments", "pairwise"])
def test_gaps_are_not_closed_up(method):
    whole = sample(planted(), 30_000).set_axis(pd.date_range("2021", periods=30_000, freq="h"))
    kept = whole.sample(frac=0.5, random_state=0)
    absent, blank = (fit_trawl(c, method=method) for c in (kept, kept.reindex(whole.index)))
    assert absent.parameters["x", "rate"] == pytest.approx(0.5, rel=0.1)
    pd.testing.assert_series_equal(absent.parameters, blank.parameters, rtol=1e-5)


def test_intervals_are_withheld_with_the_reason(counts):
    few = fit_trawl(counts).intervals(10)
    assert few["lower"].isna().all()
    assert few["withheld"].str.contains("need 19").all()
    rng = np.random.default_rng(0)
    slow = pd.DataFrame({"trend": np.arange(400) // 10, "noise": rng.poisson(3, 400)})
    table = fit_trawl(slow, marginal="poisson", dependence="independent").intervals(19)
    assert "independent counts" in table["withheld"]["trend", "mean"]
    assert list(table["upper"].isna()) == list(table["withheld"] != "")
    assert table["lower"]["noise", "mean"] < 3 < table["upper"]["noise", "mean"]


def test_intervals_follow_the_unit_of_time(counts):
    steps, hours = (fit_trawl(counts[:500], delta=delta).intervals(19) for delta in (1, 60))
    for end in "lower", "upper":
        np.testing.assert_allclose(
            hours[end] / hours["estimate"], steps[end] / steps["estimate"], rtol=1e-5, atol=1e-8
        )


def test_intervals_repeat_and_hold_the_truth(counts):
    fit = fit_trawl(counts.mask(counts.index.to_series() % 50 == 0))
    table = fit.intervals(39, seed=1)
    pd.testing.assert_frame_equal(table, fit.intervals(39, seed=1))
    assert (table["draws"] == 39).all()
    for key, truth in (("x", "rate"), 0.5), (("y", "dispersion"), 1), (("all", "common"), 1.5):
        assert 0.6 * truth < table["lower"][key] < truth < table["upper"][key] < 1.6 * truth


@pytest.mark.parametrize("marginal", ["negbin", "poisson"])
def test_forecasts_and_scores_match_direct_sums(counts, marginal):
    fit = fit_trawl(counts[["x"]], marginal=marginal)
    mean, a, acf = fit.model.mean[0], fit.model.dispersion[0], fit.acf(2)["x"][2]
    last, values = counts["x"].iloc[-1], np.arange(300)
    old, new = stats.binom(last, acf), stats.poisson(mean * (1 - acf))
    if a:
        old = stats.betabinom(last, mean * acf / a, mean * (1 - acf) / a)
        new = stats.nbinom(mean * (1 - acf) / a, 1 / (1 + a))
    exact = np.convolve(old.pmf(values), new.pmf(values))[:300]
    forecast = fit.forecast(2)["x"]
    np.testing.assert_allclose(forecast, exact[: len(forecast)], atol=1e-12)
    assert forecast.sum() == pytest.approx(1)
    scores = fit.score(pd.DataFrame({"x": [last, np.nan, 40]}), horizon=2).loc["x"]
    assert scores["log_score"] == pytest.approx(-np.log(exact[40]))
    assert scores["ranked_score"] == pytest.approx(((exact.cumsum() - (values >= 40)) ** 2).sum())


def test_forecasts_beat_the_marginal_law_out_of_sample(counts):
    scores = fit_trawl(counts).score(sample(planted(), 2000, seed=1))
    assert (scores["log_score"] < scores["marginal_log_score"] - 0.1).all()
    assert (scores["ranked_score"] < 0.9 * scores["marginal_ranked_score"]).all()


def test_large_counts_are_fitted_by_moments_and_refused_by_the_likelihood():
    counts = sample(planted(a=(4000.0, 2000.0, 900.0)), 2000)
    fit = fit_trawl(counts)
    assert fit.parameters["x", "rate"] == pytest.approx(0.5, rel=0.25)
    assert np.isfinite(fit.score(counts.iloc[:10])).all(axis=None)
    with pytest.raises(InputError, match="x are too large for the pairwise"):
        fit_trawl(counts, method="pairwise")


@given(st.integers(0, 999), st.sampled_from(list(SHAPES)), st.sampled_from(["moments", "pairwise"]))
def test_counts_with_no_memory_or_dependence_get_a_sound_fit(seed, trawl, method):
    counts = pd.DataFrame(np.random.default_rng(seed).negative_binomial(1, 0.2, (200, 2)))
    fit = fit_trawl(counts, trawl, method=method)
    assert np.isfinite([*fit.parameters, fit.bic]).all()
    assert fit.acf(1).loc[1].max() < 0.25
    assert 0 <= fit.correlation().iloc[0, 1] < 0.25
    assert fit.simulate(3000).mean().to_numpy() == pytest.approx(fit.model.mean, rel=0.5)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda c: c.y - 1, "negative values in y"),
        (lambda c: c.y / 2, "fractional values in y"),
        (lambda c: c.y.replace(0, np.inf), "infinite values in y"),
        (lambda c: 3, "of y are constant"),
        (lambda c: 0, "of y are constant"),
        (lambda c: c.y.clip(2, 3), "of y are under-dispersed"),
        (lambda c: 3 * (c.x.max() - c.x), "x and y have negative dependence"),
        (lambda c: c.y * (c.index % 2), "of y have negative autocorrelation"),
        (lambda c: c.y.where(c.index < 25), "Too few counts in y"),
        (lambda c: np.nan, "Too few counts in y"),
        (lambda c: c.y.astype(str), "Not numeric: y"),
    ],
)
def test_counts_that_cannot_be_fitted_name_their_series(counts, spoil, message):
    with pytest.raises(InputError, match=message):
        fit_trawl(counts.assign(y=spoil))


@pytest.mark.parametrize(
    "setting", ["trawl", "marginal", "dependence", "delta", "method", "lags"], ids=str
)
@pytest.mark.parametrize("value", ["other", 0])
def test_bad_settings_are_named(counts, setting, value):
    with pytest.raises(InputError, match=f"^{setting} must"):
        fit_trawl(counts, **{setting: value})


def test_extremes_are_net_of_the_market_and_skip_incomplete_rows():
    returns = pd.DataFrame(np.random.default_rng(0).normal(size=(201, 6)))
    returns.loc[5] += 100
    returns.loc[7] = [50, 50, -50, -50, -50, 50]
    returns.loc[9, 2] = np.nan
    counts = count_extremes(returns)
    assert counts.loc[7].tolist() == [3, 3]
    assert counts.loc[5].sum() < 3
    assert 9 not in counts.index
    assert counts.sum(axis=None) == 0.05 * 200 * 6


def test_messages_are_binned_only_where_the_file_reaches(tmp_path):
    rows = ["39604.9,1", "39605,1", "39606,3", "39607,2", "39616,1", "39616,4"]
    (file := tmp_path / "messages.csv").write_text("".join(f"{row},7,100,5,1\n" for row in rows))
    assert count_messages(file).to_numpy().tolist() == [[1, 0], [1, 1], [0, 0], [1, 0]]
    with pytest.raises(InputError, match="no bin"):
        count_messages(file, start="13:00", end="14:00")
    for text in "2239500,100,2231800,100\n", "", "Time,Type\n", "39605\n":
        file.write_text(text)
        with pytest.raises(InputError, match="not a LOBSTER message file"):
            count_messages(file)


def test_a_rate_that_the_counts_cannot_show_is_not_left_to_rounding():
    truth = TrawlModel((DoubleExponential(0.02, 0.04, 30),), 0.0, np.ones(1), np.array([7.0]))
    paths = (pd.DataFrame(truth.simulate(3000, seed)) for seed in range(30))
    rates = np.array([fit_trawl(path, "double_exp").model.shapes[0].fast for path in paths])
    assert (rates > 20).any()
    assert rates[rates > 20] == pytest.approx(30, rel=1e-12)

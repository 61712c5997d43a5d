"""The weighted, rank, causation-entropy and volatility networks."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from garch import garch_shocks
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import lagnet
from lagnet.inference.bootstrap import wild_bootstrap
from lagnet.market.simulate import market_noise, simulate_market
from lagnet.networks.estimators import weighted_var as weighted
from lagnet.networks.estimators.ranks import centred_ranks, without_spillovers
from lagnet.networks.registry import METHODS
from lagnet.panel.recursions import moving_average, propagate
from lagnet.regression.sample import make_sample
from lagnet.regression.volatility import VolatilityForecast

MEANS = ["weighted_var", "rank_var", "causation_entropy"]
FURTHER = [*MEANS, "volatility"]


@pytest.fixture(scope="module")
def returns():
    return lagnet.log_returns(simulate_market(coins=6, hours=1500, seed=1).prices)


def t_values(values, method, **options):
    return lagnet.network(pd.DataFrame(values), method, **options).t_values.to_numpy()


def cross(matrix):
    return matrix[~np.eye(len(matrix), dtype=bool)]


@pytest.mark.parametrize("method", FURTHER)
@settings(max_examples=6)
@given(seed=st.integers(0, 999), coins=st.integers(2, 6), lags=st.integers(1, 2))
def test_order_and_units_do_not_matter(returns, method, seed, coins, lags):
    rng, plain = np.random.default_rng(seed), returns.iloc[:, :coins]
    changed = (plain * 10 ** rng.uniform(-3, 3, coins) + 1).iloc[:, rng.permutation(coins)]
    expected, found = (lagnet.network(d, method, lags=lags).t_values for d in (plain, changed))
    assert np.allclose(found.loc[plain.columns, plain.columns], expected, atol=1e-6)


@pytest.mark.parametrize("errors", ["robust", "classical"])
@pytest.mark.parametrize("method", MEANS)
def test_finds_a_second_lag_through_gaps_and_not_a_controls_effect(method, errors):
    rng = np.random.default_rng(0)
    effects = np.zeros((2, 8, 8))
    effects[1, 0, 1] = 0.2
    shocks, news = rng.standard_normal((3000, 8)), rng.standard_normal(3001)
    shocks[:, 2] += news[1:]  # 2 hears the news a step before 3
    shocks[:, 3] += news[:-1]
    data = pd.DataFrame(propagate(shocks, effects)).mask(rng.random((3000, 8)) < 0.005)
    assert lagnet.network(data, method, errors, 2).t_values.loc[2, 3] > 10
    net = lagnet.network(data, method, errors, 2, 4, pd.DataFrame({"news": news[:-1]}))
    assert net.edges()[["source", "target"]].to_numpy().tolist() == [[0, 1]]
    assert net.estimate.effects[:, 0, 1] == pytest.approx([0, 0.2], abs=0.06)


@pytest.mark.parametrize("method", FURTHER)
def test_bad_input_is_named(returns, method):
    name = returns.columns[0]
    for data, words in [
        (returns.assign(FLAT=0.1), "Constant series: FLAT"),
        (returns.assign(COPY=2 * returns[name]), f"COPY.*{name}"),
        (returns.head(5), "at least"),
    ]:
        with pytest.raises(lagnet.InputError, match=words):
            lagnet.network(data, method)


@pytest.mark.parametrize("method", FURTHER)
def test_family_wise_control_keeps_the_planted_edge_alone(method):
    rng = np.random.default_rng(3)
    values = rng.standard_normal((800, 3))
    values[1:, 1] += values[:-1, 0]
    net = lagnet.network(pd.DataFrame(values), method, control="fwer", replicates=19)
    assert np.argwhere(net.selected & ~np.eye(3, dtype=bool)).tolist() == [[0, 1]]


def test_forecasts_use_only_the_past_however_the_rows_are_cut():
    errors = np.random.default_rng(0).standard_normal((3, 50))
    whole, forecast = VolatilityForecast().inverse(errors), VolatilityForecast()
    assert np.allclose(np.hstack([*map(forecast.inverse, np.split(errors, [7, 30], 1))]), whole)
    errors[0, 20] = 50
    changed = VolatilityForecast().inverse(errors)
    assert (changed[:, :21] == whole[:, :21]).all() and (changed[:, 21] < whole[:, 21]).all()


@given(steps=st.integers(1, 100) | st.integers(1500, 40_000), half_life=st.floats(0.5, 200))
def test_moving_averages_are_those_of_pandas(steps, half_life):
    values = np.random.default_rng(steps).normal(size=(3, steps + 1))
    expected = pd.DataFrame(values.T).ewm(halflife=half_life, adjust=False).mean().to_numpy()
    means, last = moving_average(values[:, 1:], half_life, values[:, 0])
    assert np.allclose(np.c_[means, last].T, expected)


def test_weighted_var_estimates_large_effects_in_the_datas_units():
    rng = np.random.default_rng(0)
    effects = np.diag([0.5, -0.3, 0.0, 0.8]) + np.diag([0.4, -0.2, 0.1], 1)
    units = np.array([1, 100, 0.01, 5])
    values = propagate(market_noise(rng, 8000, 4), effects[None]) * units
    net = lagnet.network(pd.DataFrame(values), "weighted_var")
    assert np.allclose(net.coefficients * units[:, None] / units, effects, atol=0.04)
    assert (
        np.abs((net.coefficients - effects / units[:, None] * units) / net.std_errors).max(
            axis=None
        )
        < 3.5
    )


@pytest.mark.parametrize("size", [0.08, -0.08, 0.4])
@pytest.mark.parametrize("driven", [30, 48, 54])
def test_a_hub_that_moves_the_market_is_not_absorbed(driven, size):
    effects = np.zeros((60, 60))
    effects[0, 1 : driven + 1] = size
    noise = market_noise(np.random.default_rng(driven), 6000, 60)
    hub = t_values(propagate(noise, effects[None]), "weighted_var")[0] * np.sign(size)
    assert (hub[1 : driven + 1] > 2.57).mean() > 0.85
    assert abs(hub[driven + 1 :].mean()) < 1.2


def test_a_sectors_noise_is_not_taken_for_a_hub():
    found = []
    for rng in map(np.random.default_rng, range(12)):
        sectors = np.repeat(rng.standard_normal((1000, 2)), 20, axis=1)
        noise = rng.standard_normal((1000, 40)) + 2 * (sectors + rng.standard_normal((1000, 1)))
        found.append(cross(t_values(noise, "weighted_var")))
    assert np.abs(found).max() < 4.5


@pytest.mark.parametrize("method", MEANS)
def test_one_coincidence_is_no_edge(method):
    noise = market_noise(np.random.default_rng(0), 2000, 5)
    noise[100, 0] = noise[101, 1] = 300
    assert abs(t_values(noise, method)[0, 1]) < 2.57


def test_weighted_var_is_the_same_in_blocks_of_sources(returns, monkeypatch):
    whole = t_values(returns, "weighted_var", lags=2)
    monkeypatch.setattr(weighted, "EFFECTS_AT_ONCE", 50)
    assert np.allclose(t_values(returns, "weighted_var", lags=2), whole)


def test_weighted_var_of_one_series_is_its_autoregression(returns):
    one = returns.iloc[:, :1]
    assert t_values(one, "weighted_var") == t_values(one, "var")


def test_weighted_var_serves_more_coins_than_observations():
    values = market_noise(np.random.default_rng(0), 150, 200)
    values[1:, 100:110] += 1.5 * values[:-1, :10]
    edges = lagnet.network(pd.DataFrame(values)).edges()
    assert (edges.target - edges.source == 100).sum() >= max(8, len(edges) - 1)


def test_the_quick_null_has_the_spread_of_whole_null_markets():
    sample = make_sample(pd.DataFrame(market_noise(np.random.default_rng(0), 1500, 20)))
    method = METHODS["weighted_var"]
    quick = [cross(e.t_values) for e in method.null(sample, "robust", 0, range(40))]
    whole = [
        cross(weighted.weighted_var(m, "robust").t_values)
        for m in wild_bootstrap(sample, 0, range(40))
    ]
    assert np.std(quick) == pytest.approx(np.std(whole), rel=0.03)
    assert np.array_equal(
        quick[7], cross(next(method.null(sample, "robust", 0, range(7, 8))).t_values)
    )


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=30))
def test_ranks_are_scipys(values):
    expected = (stats.rankdata(values) - 0.5) / len(values) - 0.5
    assert np.allclose(centred_ranks(np.array(values)), expected)


@pytest.mark.parametrize(("errors", "kind"), [("classical", "nonrobust"), ("hc2", "HC2")])
def test_rank_var_is_ols_on_ranks(returns, errors, kind):
    ranks = returns.round(3).rank()
    fit = sm.OLS(ranks.iloc[:, 2], sm.add_constant(ranks.shift()), missing="drop").fit(
        cov_type=kind
    )
    found = t_values(returns.round(3), "rank_var", errors=errors)
    assert np.allclose(found[:, 2], fit.tvalues.iloc[1:])


def stepwise(data, target, lags):
    """Forward and backward selection by statsmodels' F tests."""

    def fit(sources):
        past = np.hstack([data[sources].shift(lag) for lag in range(1, lags + 1)])
        return sm.OLS(data[target].to_numpy(), sm.add_constant(past), missing="drop").fit()

    def p_value(source, chosen):
        others = [other for other in chosen if other != source]
        return fit([*others, source]).compare_f_test(fit(others))[1]

    chosen, dropped = [target], 0
    while (p := {s: p_value(s, chosen) for s in data if s not in chosen}) and min(
        p.values()
    ) < 0.01:
        chosen.append(min(p, key=p.get))
    while (p := {s: p_value(s, chosen) for s in chosen[1:]}) and max(p.values()) > 0.01:
        chosen.remove(max(p, key=p.get))
        dropped += 1
    return sorted(chosen), dropped


@pytest.mark.parametrize("lags", [1, 2])
def test_causation_entropy_selects_as_statsmodels_does_and_drops_a_proxy(lags):
    values = np.random.default_rng(1).standard_normal((600, 6))
    values[:, 2] = values[:, 0] + values[:, 1] + 0.5 * values[:, 2]
    values[1:, 3] += values[:-1, 0] + values[:-1, 1]
    found = t_values(values, "causation_entropy", errors="classical", lags=lags)
    expected = [stepwise(pd.DataFrame(values), target, lags) for target in range(6)]
    assert expected[3] == ([0, 1, 3], 1)
    assert [np.flatnonzero(column).tolist() for column in found.T] == [e[0] for e in expected]


def test_causation_entropy_with_every_source_chosen_is_the_var():
    values = propagate(np.random.default_rng(0).normal(size=(300, 2)), np.full((1, 2, 2), 0.3))
    ours, full = (
        lagnet.network(pd.DataFrame(values), m, "classical") for m in ("causation_entropy", "var")
    )
    assert np.allclose(ours.std_errors, full.std_errors)
    assert np.allclose(ours.p_values, full.p_values, rtol=1e-6, atol=0)


def test_causation_entropy_serves_more_coins_than_observations():
    values = np.random.default_rng(0).standard_normal((120, 200))
    values[1:, 100:110] += values[:-1, :10]
    edges = np.abs(t_values(values, "causation_entropy")) > 2.57
    assert edges[range(10), range(100, 110)].all()
    assert cross(edges).mean() < 0.005


def test_shared_volatility_does_not_let_selection_run_away():
    found = t_values(market_noise(np.random.default_rng(0), 1500, 400), "causation_entropy")
    assert (np.abs(cross(found)) > 2.57).mean() < 0.007


@pytest.mark.parametrize(("alpha", "beta"), [(0.08, 0.9), (0.1, 0.899)])
def test_volatility_is_calibrated_on_independent_garch_series(alpha, beta):
    found = t_values(garch_shocks(np.random.default_rng(0), 8760, 100, alpha, beta), "volatility")
    assert 0.006 < (np.abs(cross(found)) > 2.57).mean() <= 0.014
    assert np.median(found.diagonal()) > 2.57


def test_volatility_finds_a_spillover_that_its_null_removes():
    rng = np.random.default_rng(0)
    values = garch_shocks(rng, 6000, 4)
    values[1:, 1] *= 1 + 0.5 * np.abs(values[:-1, 0])
    values[:, 3] += 2 * values[:, 2]
    values[500] = np.nan
    assert t_values(values, "volatility")[0, 1] > 6
    sample = make_sample(pd.DataFrame(values))
    draw = list(without_spillovers(sample, 0, range(2)))[1].values
    assert np.array_equal(draw, next(without_spillovers(sample, 0, range(1, 2))).values)
    draw[500] = np.nan
    assert np.abs(cross(t_values(draw, "volatility"))).max() < 3.5
    assert np.array_equal(np.sort(draw, axis=0), np.sort(values, axis=0), equal_nan=True)
    real, null = (pd.DataFrame(v).abs().rank() for v in (values, draw))
    assert null[2].corr(null[3]) == pytest.approx(real[2].corr(real[3]), abs=0.05)
    assert null[0].autocorr(5) == pytest.approx(real[0].autocorr(5), abs=0.05)

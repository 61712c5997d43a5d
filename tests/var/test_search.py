"""The model search, against refits, enumeration, planted models and R's subset VAR."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lagnet import InputError, fit_var, search_var, select_order
from lagnet.analyses.search.evolution import evolve_coefficients
from lagnet.market.simulate import market_noise, planted_effects
from lagnet.panel.recursions import propagate
from lagnet.regression.volatility import shared_weights
from lagnet.var.search.methods import HEURISTICS, best_of, solve
from lagnet.var.search.problem import make_problem
from lagnet.var.search.spaces import Configurations, Zeros

ROLES = ["dependent"] * 3 + ["independent", "unused", "independent", "unused"]


def levels(seed, rows=120, width=3):
    """Short, persistent and correlated, so that the criterion has many local minima."""
    rng = np.random.default_rng(seed)
    shocks = rng.normal(size=(rows, width)) @ (np.eye(width) + rng.normal(size=(width, width)))
    shocks = propagate(shocks, rng.normal(0, 0.3 / width**0.5, (2, width, width)))
    return pd.DataFrame(100 + shocks.cumsum(axis=0)).add_prefix("s")


def planted_varx(seed, rows=5000):
    """Five series and two more as exog, with orders 2 and 1 and the ROLES above."""
    truth = np.zeros((3, 7, 7))
    for lag, source, target in (0, 0, 1), (1, 1, 2), (1, 2, 0), (0, 3, 0), (0, 5, 1), (0, 5, 2):
        truth[lag, source, target] = 0.3
    truth[0] += 0.3 * np.eye(7)
    shocks = np.random.default_rng(seed).normal(size=(rows, 7))
    table = pd.DataFrame(propagate(shocks, truth)).add_prefix("s")
    return table.iloc[:, :5], table.iloc[:, 5:], truth[:, :, :5]


def recovered(model):
    return (model.lags, model.exog_lags, list(model.roles)) == (2, 1, ROLES)


def turbulent(seed, coins=30):
    rng = np.random.default_rng(seed)
    effects = planted_effects(rng, coins, 0.08, sizes=(0.06, 0.12))
    returns = pd.DataFrame(propagate(market_noise(rng, 8760, coins), effects[None]))
    return returns, (effects != 0) & ~np.eye(coins, dtype=bool)


def recall_and_precision(seeds, **options):
    found, true = [], []
    for returns, links in map(turbulent, seeds):
        found.append(search_var(returns, **options).adjacency.to_numpy())
        true.append(links)
    hits = (np.array(found) & true).sum()
    return hits / np.sum(true), hits / np.sum(found)


def refit(data, lags, structure, weights=1.0):
    """BIC and slopes by statsmodels, from the rows."""
    x = pd.concat([data.shift(lag) for lag in range(1, lags + 1)], axis=1).to_numpy()[lags:]
    n, score, slopes = len(x), 0, np.zeros(structure.T.shape)
    for target, chosen in enumerate(structure):
        design = np.column_stack([np.ones(n), (x - x.mean(axis=0))[:, chosen]])
        fit = sm.WLS(data.to_numpy()[lags:, target], design, weights).fit(method="qr")
        score += np.log(fit.ssr / n) + len(fit.params) * np.log(n) / n
        slopes[chosen, target] = fit.params[1:]
    return score, slopes


@given(st.integers(0, 999), st.integers(1, 3))
def test_scores_and_scans_equal_refits(seed, lags):
    data, parts = levels(seed), np.arange(3)
    space = Zeros(make_problem(data, lags))
    bits = np.random.default_rng(seed).random((3, 3 * lags)) < (seed % 6) / 5
    now, after = space.scan(parts, bits)
    assert_allclose(space.score(parts, bits).sum(), refit(data, lags, bits)[0], atol=1e-7)
    assert_allclose(now, space.score(parts, bits), atol=1e-7)
    for bit, flip in enumerate(np.eye(3 * lags, dtype=bool)):
        assert_allclose(after[:, bit], space.score(parts, bits ^ flip), atol=1e-7)


@given(st.integers(0, 999))
def test_a_configuration_scores_as_its_pattern_of_zeros(seed):
    data = levels(seed, width=4)
    problem = make_problem(data.iloc[:, :3], 3, exog=data.iloc[:, 3:])
    space = Configurations(problem)
    bits = np.random.default_rng(seed).random((1, space.length)) < 0.5
    assert_allclose(space.score([0], bits), problem.fit(space.structure(bits)).score, atol=1e-7)


def test_exhaustive_search_is_the_best_of_all_refits():
    data = levels(0, width=2)
    patterns = [np.reshape(bits, (2, 4)) for bits in product([False, True], repeat=8)]
    best = min(refit(data, 2, pattern)[0] for pattern in patterns)
    assert search_var(data, method="exhaustive", weighted=False).score == pytest.approx(best)


@pytest.mark.parametrize("zeros", [True, False])
@pytest.mark.parametrize("method", HEURISTICS)
def test_each_method_solves_an_easy_problem_within_its_budget(method, zeros):
    problem = make_problem(levels(1), 2)
    model = solve(problem, method, 3, 2000, zeros)
    assert model.score == pytest.approx(solve(problem, "exhaustive", zeros=zeros).score)
    assert model.trace.index[-1] <= 2000
    assert model.trace.is_monotonic_decreasing
    assert model.trace.iloc[-1] == pytest.approx(model.score)
    assert model.trace.equals(solve(problem, method, 3, 2000, zeros).trace)


def optimum_share(problems, seeds, method="hybrid", zeros=True):
    shares = []
    for problem in (make_problem(levels(k, width=4), 4) for k in range(problems)):
        best = solve(problem, "exhaustive", zeros=zeros).score + 1e-8
        scores = [solve(problem, method, seed, zeros=zeros).score for seed in range(seeds)]
        shares.append(np.mean(np.array(scores) < best))
    return np.mean(shares), np.min(shares)


def test_the_hybrid_finds_the_optimum():
    assert optimum_share(2, 6)[1] >= 0.95


def test_pooled_starts_beat_each_start():
    problem = make_problem(levels(2, width=6), 3)
    models = [solve(problem, "genetic", seed, 60) for seed in range(4)]
    assert best_of(problem, [m.structure for m in models]).score < min(m.score for m in models)


@pytest.mark.parametrize("options", [{"criterion": "ebic"}, {"zeros": False}, {}])
def test_a_planted_varx_is_recovered(options):
    data, exog, truth = planted_varx(0)
    model = search_var(data, 3, exog=exog, **options)
    assert recovered(model)
    assert_allclose(model.coefficients, truth, atol=0.05)
    assert "zeros" in options or model.score <= model.rescore(truth).score + 1e-10


def test_links_are_recovered_under_shared_volatility():
    recall, precision = recall_and_precision(range(2))
    assert recall > 0.9
    assert precision > 0.85
    assert recall_and_precision(range(2), weighted=False)[1] < precision - 0.2


def test_a_weighted_model_equals_weighted_least_squares():
    returns, _ = turbulent(0, coins=4)
    model = search_var(returns)
    score, slopes = refit(returns, 2, model.structure, model.problem.weights)
    assert model.weighted
    assert model.score == pytest.approx(score)
    assert_allclose(model.slopes, slopes)


def test_a_row_is_weighted_by_its_past_and_not_by_itself():
    errors = market_noise(np.random.default_rng(0), 4000, 5)
    before = shared_weights(errors)
    errors[2000] = 10
    change = shared_weights(errors) / before
    assert change[2000] == pytest.approx(1, abs=0.1)
    assert change[2001] < 0.3
    assert np.log(before).mean() == pytest.approx(0)


def test_canada_scores_better_than_sequential_elimination(shared):
    folder = shared / "reference/svar"
    data = pd.read_csv(folder / "canada.csv").drop(columns="quarter")
    entry = json.loads((folder / "canada_expected.json").read_text())["subset_var_ser"]
    theirs, y = np.array(entry["value"]["values"]).T, data.to_numpy()
    errors = y[2:] - np.column_stack([y[1:-1], y[:-2], np.ones(82)]) @ theirs
    covariance, penalty = errors.T @ errors / 82, np.count_nonzero(theirs) * np.log(82) / 82
    model = search_var(data)
    assert not model.weighted
    assert model.score <= np.log(np.diag(covariance)).sum() + penalty
    assert model.system_score <= np.linalg.slogdet(covariance)[1] + penalty
    full = model.rescore(np.ones((2, 4, 4)))
    assert full.system_score == pytest.approx(select_order(data, 2).loc[2, "bic"])
    assert_allclose(full.intercept, fit_var(data, 2).intercept)


@pytest.mark.parametrize("noise", [1e-1, 1e-3])
def test_ill_conditioned_levels_keep_the_accuracy_of_qr(noise):
    shocks = np.random.default_rng(0).normal(size=(3000, 4))
    data = pd.DataFrame(5e4 + shocks[:, :1].cumsum(axis=0) + noise * shocks)
    model = search_var(data)
    score, slopes = refit(data, 2, model.structure)
    assert model.score == pytest.approx(score, abs=1e-9)
    assert model.trace.iloc[-1] == pytest.approx(score, abs=1e-6)
    assert_allclose(model.slopes, slopes, rtol=1e-7)


def test_coefficients_evolve_towards_least_squares_from_above():
    returns, _ = turbulent(0, coins=3)
    slopes, gaps = evolve_coefficients(make_problem(returns, 2))
    assert gaps.iloc[0] > 1e-3 > 1e-12 > gaps.iloc[-1] >= 0
    assert_allclose(slopes, fit_var(returns, 2).slopes, atol=1e-6)


@pytest.mark.parametrize("zeros", [True, False])
def test_noise_gives_order_zero(zeros):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(900, 3)))
    model = search_var(noise, criterion="ebic", zeros=zeros)
    assert (model.lags, model.exog_lags, set(model.roles)) == (0, 0, {"unused"})
    assert model.coefficients.shape == (2, 3, 3)
    assert not model.coefficients.any()


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda d: d[:8], {}, "needs at least 8 observations"),
        (lambda d: d.assign(twin=d.s1), {}, "twin duplicates"),
        (lambda d: d.assign(echo=d.s1.shift()), {"max_lags": 1}, "determine echo exactly"),
        (lambda d: d.assign(flat=2.0), {}, "Constant series: flat"),
        (lambda d: d, {"exog": levels(1)}, "both data and exog"),
        (lambda d: d, {"method": "exhaustive", "max_lags": 9}, "limit"),
        (lambda d: d, {"criterion": "dic"}, "criterion must be"),
        (lambda d: d, {"max_lags": 0}, "max_lags must be"),
        (lambda d: d, {"evaluations": 1}, "evaluations must be"),
    ],
)
def test_bad_input_is_explained(change, options, message):
    with pytest.raises(InputError, match=message):
        search_var(change(levels(0)), **options)


@pytest.mark.slow
@pytest.mark.parametrize("zeros", [True, False])
def test_accuracy_of_the_hybrid(zeros):
    mean, worst = optimum_share(20, 20, zeros=zeros)
    print(f"zeros={zeros}: optimum in {mean:.1%} of runs, {worst:.0%} on the hardest problem")
    assert worst >= 0.95


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "least"), [({}, 0.7), ({"criterion": "ebic"}, 0.95), ({"zeros": False}, 0.95)]
)
def test_accuracy_on_planted_varx_models(options, least):
    found = []
    for data, exog, truth in map(planted_varx, range(100)):
        model = search_var(data, 3, exog=exog, **options)
        assert model.coefficients[truth != 0].all()
        assert "zeros" in options or model.score <= model.rescore(truth).score + 1e-10
        found.append(recovered(model))
    print(f"{options}: lags and roles all right in {np.mean(found):.0%}")
    assert np.mean(found) >= least


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "least"), [({"weighted": False}, 0.3), ({}, 0.85), ({"criterion": "ebic"}, 0.99)]
)
def test_accuracy_under_shared_volatility(options, least):
    recall, precision = recall_and_precision(range(20), **options)
    print(f"{options}: recall {recall:.1%}, precision {precision:.1%}")
    assert recall > 0.75
    assert precision > least

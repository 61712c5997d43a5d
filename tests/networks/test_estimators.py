from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lagnet
from lagnet.market.simulate import market_noise, simulate_market
from lagnet.networks.estimators import pairwise
from lagnet.regression.robust import Sandwich

PAPER = ["var", "correlation", "transfer_entropy"]


@pytest.fixture(scope="module")
def returns():
    return lagnet.log_returns(simulate_market(coins=4, hours=1500, seed=1).prices)


def regression(returns, method, source, target, lags, exog):
    """The regression behind one entry, and the names of the source's lags in it."""
    used = {"var": returns.columns, "correlation": [source], "transfer_entropy": [source, target]}
    past = pd.concat({k: returns.shift(k) for k in range(1, lags + 1)}, axis=1)
    tested = [f"{name}_{k}" for k, name in past.columns if name == source]
    design = pd.DataFrame({f"{c}_{k}": past[k, c] for k, c in past.columns if c in used[method]})
    design = sm.add_constant(design if exog is None else design.join(exog))
    return sm.OLS(returns[target], design, missing="drop"), tested


def controls(returns):
    return pd.DataFrame({"z": np.random.default_rng(0).normal(size=len(returns))}, returns.index)


@pytest.mark.parametrize("with_exog", [False, True])
@pytest.mark.parametrize(
    ("method", "errors", "lags"),
    list(product(PAPER, ["classical", "hc2"], [1, 3])),
)
def test_every_entry_equals_statsmodels(returns, method, errors, lags, with_exog):
    exog = controls(returns) if with_exog else None
    net = lagnet.network(returns, method, errors, lags, exog=exog)
    for source in returns:
        for target in returns:
            model, tested = regression(returns, method, source, target, lags, exog)
            fit = model.fit(cov_type="HC2" if errors == "hc2" else "nonrobust", use_t=True)
            total = fit.t_test(" + ".join(tested))
            joint = fit.wald_test(", ".join(tested), scalar=True).pvalue
            assert net.coefficients.loc[source, target] == pytest.approx(total.effect[0])
            assert net.std_errors.loc[source, target] == pytest.approx(total.sd.item())
            if source != target or method != "transfer_entropy":  # whose df differ by `lags`
                assert net.p_values.loc[source, target] == pytest.approx(joint)
            if lags == 1:
                assert net.t_values.loc[source, target] == pytest.approx(total.tvalue.item())


@pytest.mark.parametrize("lags", [1, 2])
@pytest.mark.parametrize("method", PAPER)
def test_robust_errors_are_hc2_without_the_tested_effect(method, lags):
    """On normal noise of some length, where the corrections for other samples are slight."""
    values = np.random.default_rng(0).normal(size=(4000, 3)) @ np.triu(np.ones((3, 3)))
    values[1:, 1] += 0.5 * values[:-1, 0]
    returns = pd.DataFrame(values, columns=list("ABC"))
    exog = controls(returns) ** 3
    net = lagnet.network(returns, method, lags=lags, exog=exog)
    for source, target in product(returns, repeat=2):
        model, tested = regression(returns, method, source, target, lags, exog)
        places = [model.exog_names.index(name) for name in tested]
        without = sm.OLS(model.endog, np.delete(model.exog, places, axis=1)).fit()
        squares = without.resid**2 / (1 - without.get_influence().hat_matrix_diag)
        influence, effects = np.linalg.pinv(model.exog)[places], model.fit().params[tested]
        covariance = influence * squares @ influence.T
        score = effects @ np.linalg.solve(covariance, effects)
        expected = np.sqrt(covariance.sum() * (model.df_resid + lags - score) / model.df_resid)
        assert net.std_errors.loc[source, target] == pytest.approx(expected, rel=1e-3)


@given(seed=st.integers(0, 999), lags=st.integers(1, 3), share=st.sampled_from([0.02, 0.5]))
def test_a_sandwich_puts_each_pairs_effects_back(seed, lags, share):
    rng = np.random.default_rng(seed)
    fitted = rng.normal(size=(lags, 12, 14)) * (rng.random((12, 14)) < share)
    influence, regressors = rng.normal(size=(2, lags, 12, 30))
    errors, weights = rng.normal(size=(2, 14, 30))
    sandwich = Sandwich(fitted)
    sandwich.add(influence, errors, regressors, weights)
    whole = errors + np.einsum("cij,cit,jt->ijt", fitted, regressors, weights)
    expected = np.einsum("ait,bit,ijt->abij", influence, influence, whole**2)
    np.testing.assert_allclose(sandwich.total, expected, atol=1e-9)


@pytest.mark.parametrize("errors", ["classical", "robust", "hc2"])
def test_blocks_of_targets_do_not_change_the_result(returns, errors, monkeypatch):
    whole = lagnet.network(returns, "transfer_entropy", errors).t_values
    monkeypatch.setattr(pairwise, "PAIRS_AT_ONCE", 7)
    pd.testing.assert_frame_equal(
        lagnet.network(returns, "transfer_entropy", errors).t_values, whole
    )


@pytest.mark.parametrize(
    ("method", "errors", "edges", "loops", "btc_eth", "eth_btc"),
    [
        ("var", "classical", 1336, 125, -2.892163, -1.083253),
        ("correlation", "classical", 4348, 103, 0.487163, 1.428988),
        ("transfer_entropy", "classical", 12404, 103, -1.612374, 2.108805),
        ("var", "hc2", 445, 79, -1.714512, -0.752346),
    ],
)
def test_the_2021_panel(real_returns, method, errors, edges, loops, btc_eth, eth_btc):
    net = lagnet.network(real_returns, method, errors, threshold=2.57)
    adjacency = net.adjacency.to_numpy()
    assert (net.nobs, adjacency.sum(), adjacency.trace()) == (8733, edges, loops)
    assert net.t_values.loc["BTC", "ETH"] == pytest.approx(btc_eth, abs=1e-6)
    assert net.t_values.loc["ETH", "BTC"] == pytest.approx(eth_btc, abs=1e-6)


@pytest.mark.parametrize("method", PAPER)
def test_rows_are_sources(method):
    noise = np.random.default_rng(0).normal(size=(2000, 2))
    returns = pd.DataFrame({"leader": noise[1:, 0], "follower": noise[1:, 1] + noise[:-1, 0]})
    net = lagnet.network(returns, method, threshold=5)
    assert list(net.to_networkx().edges) == [("leader", "follower")]
    assert net.adjacency.loc["leader", "follower"]


@given(seed=st.integers(0, 999), method=st.sampled_from(PAPER), lags=st.integers(1, 2))
def test_units_levels_and_order_do_not_matter(seed, method, lags):
    rng = np.random.default_rng(seed)
    returns = pd.DataFrame(market_noise(rng, 200, 4))
    changed = ((returns + 50) * 10 ** rng.uniform(-6, 6, 4))[rng.permutation(4)][::-1]
    before, after = (lagnet.network(r, method, lags=lags).t_values for r in (returns, changed))
    np.testing.assert_allclose(after.loc[before.index, before.columns], before, atol=1e-7)


def test_dropped_rows_are_gaps(returns):
    pd.testing.assert_frame_equal(
        lagnet.network(returns.dropna()).t_values, lagnet.network(returns).t_values
    )


def test_q_values_equal_scipy(returns):
    net = lagnet.network(returns)
    cross = ~np.eye(4, dtype=bool)
    expected = stats.false_discovery_control(net.p_values.to_numpy()[cross])
    np.testing.assert_allclose(net.q_values.to_numpy()[cross], expected)


@given(st.integers(0, 10_000), st.floats(0, 8), st.floats(0, 2))
def test_listed_edges_have_the_q_values_of_the_whole_table(seed, threshold, effect):
    noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(80, 6)))
    noise[1] += effect * noise[0].shift(fill_value=0)
    noise.iloc[:40, 2] = np.nan
    net = lagnet.network(noise, "correlation", threshold=threshold)
    edges = net.edges(own_lags=True)
    expected = net.q_values.to_numpy()[edges.source, edges.target]
    np.testing.assert_allclose(edges.q_value, expected)


@pytest.mark.parametrize("method", PAPER)
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda r: r.assign(FLAT=0.1), "Constant series: FLAT"),
        (lambda r: r.assign(COPY=2 * r.SIM2), "COPY duplicates.*SIM2"),
        (lambda r: r.assign(LATE=r.SIM2.shift()), "determine LATE exactly"),
        (lambda r: r.assign(NOTE="x"), "Not numeric: NOTE"),
        (lambda r: r.assign(WILD=np.inf), "Infinite values in WILD"),
        (lambda r: r.set_axis(list("AABC"), axis=1), "repeats the series A"),
        (lambda r: r.head(4), "needs at least"),
    ],
)
def test_bad_input_is_named(returns, method, spoil, message):
    with pytest.raises(lagnet.InputError, match=message):
        lagnet.network(spoil(returns), method)


def test_a_combination_names_its_parts(returns):
    with pytest.raises(lagnet.InputError, match=r"SUM .* SIM1, SIM3\."):
        lagnet.network(returns.assign(SUM=returns.SIM1 - returns.SIM3), "var")


@pytest.mark.parametrize(
    "setting",
    [
        {"method": "x"},
        {"errors": "x"},
        {"lags": 0},
        {"threshold": -1},
        {"control": "x"},
        {"level": 5},
    ],
)
def test_bad_settings_are_named(returns, setting):
    with pytest.raises(lagnet.InputError, match=next(iter(setting))):
        lagnet.network(returns, **setting)


@pytest.mark.parametrize("method", [*PAPER, "weighted_var"])
def test_a_series_that_moves_once_is_no_hub(method):
    returns = pd.DataFrame(np.random.default_rng(0).normal(size=(1500, 40)))
    returns["ONCE"] = (returns.index == 700) * 1.0
    assert lagnet.network(returns, method, threshold=2.57).adjacency.loc["ONCE"].sum() <= 2


def test_the_defaults_follow_from_the_errors_and_the_threshold():
    returns = lagnet.log_returns(simulate_market(coins=12, hours=3000).prices)
    for given_, meant in [
        ({}, {"method": "weighted_var", "control": "fdr"}),
        ({"threshold": 2}, {"method": "weighted_var", "control": "threshold"}),
        ({"errors": "classical"}, {"method": "var", "control": "threshold", "threshold": 2.57}),
        ({"errors": "hc2"}, {"method": "var", "control": "fdr"}),
    ]:
        bare, spelt = (lagnet.network(returns, **k) for k in (given_, given_ | meant))
        pd.testing.assert_frame_equal(bare.edges(), spelt.edges())


def test_own_lags_are_edges_only_on_request():
    values = np.random.default_rng(0).normal(size=(2000, 3))
    values[1:] += values[:-1] @ [[0.4, 0.4, 0], [0, 0, 0], [0, 0, 0]]
    net = lagnet.network(pd.DataFrame(values, columns=list("ABC")), threshold=6)
    assert net.edges()[["source", "target"]].to_numpy().tolist() == [["A", "B"]]
    assert len(net.edges(own_lags=True)) == net.to_networkx().number_of_edges() == 2
    assert (len(net.edges("B")), len(net.edges("C"))) == (1, 0)


def test_a_control_that_the_panel_determines_is_refused():
    rng = np.random.default_rng(0)
    factor = rng.normal(size=(1500, 1))
    for coins in 5, 150:
        returns = pd.DataFrame(factor + rng.normal(size=(1500, coins)))
        for made in (
            returns.mean(axis=1),
            (returns @ rng.random(coins)).round(1),
            returns[0] + returns[1],
        ):
            with pytest.raises(lagnet.InputError, match="control INDEX is a combination"):
                lagnet.network(returns, exog=made.to_frame("INDEX"))
        assert lagnet.network(returns, exog=pd.DataFrame(factor)).edges().empty

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lagnet
from lagnet.market.simulate import market_noise, simulate_market
from lagnet.networks import pairwise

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
    [(method, "classical", lags) for method in PAPER for lags in (1, 3)]
    + [("var", "robust", 1), ("var", "robust", 2), ("correlation", "robust", 1)],
)
def test_every_entry_equals_statsmodels(returns, method, errors, lags, with_exog):
    exog = controls(returns) if with_exog else None
    net = lagnet.network(returns, method, errors, lags, exog=exog)
    for source in returns:
        for target in returns:
            model, tested = regression(returns, method, source, target, lags, exog)
            fit = model.fit(cov_type="HC2" if errors == "robust" else "nonrobust", use_t=True)
            total = fit.t_test(" + ".join(tested))
            joint = fit.wald_test(", ".join(tested), scalar=True).pvalue
            assert net.coefficients.loc[source, target] == pytest.approx(total.effect[0])
            assert net.std_errors.loc[source, target] == pytest.approx(total.sd.item())
            if source != target or method != "transfer_entropy":  # whose df differ by `lags`
                assert net.p_values.loc[source, target] == pytest.approx(joint)
            if lags == 1:
                assert net.t_values.loc[source, target] == pytest.approx(total.tvalue.item())


@pytest.mark.parametrize("lags", [1, 2])
def test_robust_transfer_entropy_equals_its_sandwich_written_out(returns, lags):
    net = lagnet.network(returns, "transfer_entropy", lags=lags)
    source, target = returns.columns[:2]
    model, tested = regression(returns, "transfer_entropy", source, target, lags, None)
    places = [model.exog_names.index(name) for name in tested]
    if lags == 1:
        alone = regression(returns, "correlation", source, target, 1, None)[0].fit()
        squares = model.fit().resid ** 2 / (1 - alone.get_influence().hat_matrix_diag)
    else:
        squares = sm.OLS(model.endog, np.delete(model.exog, places, axis=1)).fit().resid ** 2
    influence = np.linalg.pinv(model.exog)[places].sum(axis=0)
    assert net.std_errors.loc[source, target] == pytest.approx(np.sqrt(influence**2 @ squares))


@pytest.mark.parametrize("errors", ["classical", "robust"])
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
        ("var", "robust", 445, 79, -1.714512, -0.752346),
    ],
)
def test_the_2021_panel(real_returns, method, errors, edges, loops, btc_eth, eth_btc):
    net = lagnet.network(real_returns, method, errors)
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


@pytest.mark.parametrize("method", PAPER)
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda r: r.assign(FLAT=0.1), "Constant series: FLAT"),
        (lambda r: r.assign(COPY=2 * r.SIM2), "COPY duplicates.*SIM2"),
        (lambda r: r.assign(LATE=r.SIM2.shift()), "determine LATE exactly"),
        (lambda r: r.assign(NOTE="x"), "Not numeric: NOTE"),
        (lambda r: r.assign(WILD=np.inf), "Infinite values in WILD"),
        (lambda r: r.assign(EMPTY=np.nan), "missing from EMPTY"),
        (lambda r: r.set_axis(list("AABC"), axis=1), "repeats the series A"),
        (lambda r: r.head(4), "needs at least"),
    ],
)
def test_bad_input_is_named(returns, method, spoil, message):
    with pytest.raises(lagnet.InputError, match=message):
        lagnet.network(spoil(returns), method)


def test_a_combination_names_its_parts(returns):
    with pytest.raises(lagnet.InputError, match=r"SUM .* SIM1, SIM3\."):
        lagnet.network(returns.assign(SUM=returns.SIM1 - returns.SIM3))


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


def test_a_series_that_moves_once_is_no_hub():
    returns = pd.DataFrame(np.random.default_rng(0).normal(size=(1500, 40)))
    returns["ONCE"] = (returns.index == 700) * 1.0
    assert lagnet.network(returns).adjacency.loc["ONCE"].sum() <= 2
    with pytest.raises(lagnet.InputError, match="ONCE moves only once"):
        lagnet.network(returns, "correlation")

"""Networks of linearly dependent residuals."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import null_space

import lagnet
from lagnet.analyses.residuals.analysis import compare
from lagnet.market.simulate import market_noise
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.residual import residual_networks
from lagnet.panel.recursions import propagate


def discoveries(estimate):
    return cross(estimate.discoveries(0.05))


def market(rows, coins, effects=None, seed=0):
    values = market_noise(np.random.default_rng(seed), rows, coins)
    return pd.DataFrame(values if effects is None else propagate(values, effects[None]))


def test_the_var_matches_a_constrained_fit_by_statsmodels():
    returns, weights = market(400, 5), np.array([9.0, 4, 2, 1, 1])
    ours = residual_networks(returns, weights, 50).residual["var"]["classical"].t_values
    past, filtered = returns.shift().dropna(), returns.copy()
    for coin in returns:
        design = sm.add_constant(np.column_stack([past[coin], past @ weights]))
        slope = sm.OLS(returns[coin][1:], design).fit().params.iloc[1]
        filtered.loc[1:, coin] -= slope * (past[coin] - past[coin].mean())
    values = lagnet.residualise(filtered, weights, 50).residuals.dropna().to_numpy()
    x, y = values[:-1], values[1:]
    basis = null_space([weights * x.var(axis=0)])
    for target in range(5):
        fit = sm.OLS(y[:, target], sm.add_constant(x @ basis)).fit()
        expected = fit.t_test(np.column_stack([np.zeros(5), basis])).tvalue
        np.testing.assert_allclose(ours[:, target], expected, atol=1e-8)


@settings(max_examples=8)
@given(st.permutations(range(5)))
def test_column_order_does_not_matter(order):
    returns, weights = market(300, 5), pd.Series([9.0, 4, 2, 1, 1])
    first, second = (residual_networks(r, weights, 40) for r in (returns, returns[order]))
    for method, by_errors in first.residual.items():
        for errors, estimate in by_errors.items():
            moved = second.residual[method][errors].t_values
            np.testing.assert_allclose(moved, estimate.t_values[np.ix_(order, order)], atol=1e-8)


def test_raw_networks_use_the_same_rows():
    returns = market(300, 4)
    returns.iloc[100, 1] = returns.iloc[200] = np.nan
    found = residual_networks(returns, None, 40)
    for method, by_errors in found.raw.items():
        expected = lagnet.network(returns[39:].dropna(), method)
        assert found.nobs == expected.nobs == 260 - 4
        np.testing.assert_allclose(by_errors["robust"].t_values, expected.t_values, atol=1e-9)


def test_a_link_stays_and_the_markets_own_lag_goes():
    rng, coins = np.random.default_rng(0), 30
    factor = propagate(rng.standard_normal((6000, 1)), np.full((1, 1), 0.3))
    own = rng.standard_normal((6000, coins))
    own[1:, 7] += 0.15 * own[:-1, 3]
    found = residual_networks(pd.DataFrame(factor + own), None, 720)
    raw, residual = (n["transfer_entropy"]["robust"] for n in (found.raw, found.residual))
    assert discoveries(raw).sum() > 800
    assert discoveries(residual).sum() < 3
    assert np.argwhere(discoveries(found.residual["var"]["robust"])).tolist() == [[3, 7]]
    counts = compare(raw.t_values, residual.t_values, 2.57, np.full(coins, np.nan))
    assert counts["shared_edges"] <= counts["residual_edges"] < 25 < counts["raw_edges"]


def test_own_lags_are_not_mistaken_for_links():
    found = residual_networks(market(8000, 4, np.diag([-0.3, 0.2, 0, -0.1])), [8, 4, 1, 1], 720)
    assert not discoveries(found.residual["var"]["robust"]).any()


def test_what_cannot_work_is_named():
    with pytest.raises(lagnet.InputError, match="three coins"):
        residual_networks(market(100, 2), None, 10)
    with pytest.raises(lagnet.InputError, match="After the window of 98 steps"):
        residual_networks(market(100, 4), None, 98)


@pytest.mark.slow
@pytest.mark.parametrize("coins", [5, 30])
@pytest.mark.parametrize("spread", [0, 0.05, 0.2])
def test_size_of_the_robust_var(coins, spread):
    """Prints the figures of docs/methods/residuals.md."""
    flagged, claimed = [], []
    for seed in range(400):
        returns = market(8760, coins, np.diag(-0.05 + spread * np.linspace(-1, 1, coins)), seed)
        estimate = residual_networks(returns, None, 720).residual["var"]["robust"]
        flagged.append(cross(np.abs(estimate.t_values) > 2.57).sum() / coins / (coins - 1))
        claimed.append(discoveries(estimate).any())
    print(f"{coins} coins, spread {spread}: {np.mean(flagged):.4f}, any {np.mean(claimed):.2f}")
    assert np.mean(claimed) <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / 400)

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from garch import garch_shocks
from statsmodels.stats.diagnostic import acorr_ljungbox

import lagnet
from lagnet.analyses.audit import figures, stability
from lagnet.analyses.audit.analysis import against_null, hubs, run
from lagnet.analyses.audit.audited import audited
from lagnet.analyses.audit.findings import findings
from lagnet.analyses.audit.null import classical_estimates, false_edge_rates, null_markets
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.analyses.networks.analysis import run as estimates
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.statistics.headline import headline
from lagnet.errors import LeftOut
from lagnet.inference.bootstrap import shuffle_within_days, wild_bootstrap
from lagnet.inference.multiple_testing import exceedance
from lagnet.inference.wald import detectable
from lagnet.market.simulate import market_noise, simulate_market
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.registry import METHODS, PAPER_METHODS
from lagnet.panel.recursions import propagate
from lagnet.regression.sample import make_sample
from lagnet.var.diagnostics import residual_diagnostics


@pytest.fixture(scope="module")
def market():
    return simulate_market(coins=40, hours=5000, seed=3)


@pytest.fixture(scope="module")
def sample(market):
    return make_sample(lagnet.log_returns(market.prices))


def known(sizes, names=None):
    return Capitalisations(pd.Series(sizes, names), None, pd.DataFrame())


def audit_of(returns, complete, sizes, **settings):
    settings = AuditSettings(replicates=19, shuffles=1, bounce_replicates=2, **settings)
    sample, sizes = make_sample(complete), known(sizes, returns.columns)
    networks = [n for found in estimates(complete, PAPER_METHODS) for n in found.by_errors.values()]
    ragged = METHODS[settings.method].sample(returns)
    null = null_markets(sample, ragged, sizes, settings.method, 2.57, 0, range(19))
    stable = stability.stability(sample, sizes.of(sample.names), settings, 2.57, 0)
    return run(networks, audited(returns, settings), null, stable, sizes, settings, 2.57)


@pytest.mark.parametrize("method", ["weighted_var", "transfer_entropy", "var", "volatility"])
def test_the_audited_network_has_the_late_and_delisted_coins(method):
    returns = pd.DataFrame(0.01 * market_noise(np.random.default_rng(0), 900, 6)).add_prefix("C")
    returns["C1"] += 0.6 * returns.C0.shift(fill_value=0)
    returns.loc[:599, "C1"] = returns.loc[300:, "C2"] = np.nan
    audit = audit_of(returns, returns.dropna(axis=1), np.arange(6.0), method=method)
    expected, numbers = lagnet.network(returns, method).edges(), findings(audit).numbers
    pd.testing.assert_frame_equal(audit.edges[expected.columns], expected)
    assert (numbers["series"], numbers["incomplete_series"]) == (6, 2)
    assert numbers["has_bounce"] == ("bounce" in audit.edges) == (method != "volatility")
    if METHODS[method].together:
        assert (numbers["pairs"], numbers["untested_pairs"]) == (28, 2)
        assert numbers["incomplete_edges"] == numbers["edges"] == 1
        assert audit.edges.iloc[0][["source", "target", "familywise_p"]].tolist() == [
            "C0",
            "C1",
            0.05,
        ]
    else:
        assert (numbers["pairs"], numbers["untested_pairs"]) == (12, 18)
    if method == "var":
        with pytest.raises(LeftOut, match="no edge"):
            figures.audit_network(audit)


@pytest.mark.parametrize("null", [wild_bootstrap, shuffle_within_days])
def test_the_null_keeps_all_but_the_lagged_effects_between_coins(null):
    rng = np.random.default_rng(0)
    effects = np.array([[[0.5, 0.3, 0], [0, -0.3, 0], [0, 0, 0]]])
    times = pd.date_range("2021", periods=20_000, freq="h")
    returns = pd.DataFrame(3 + propagate(market_noise(rng, len(times), 3), effects), times)
    returns.iloc[500:510] = np.nan

    draw = pd.DataFrame(next(null(make_sample(returns), 0, range(1))).values, times)

    before, after = (lagnet.network(r, "transfer_entropy").coefficients for r in (returns, draw))
    np.testing.assert_allclose(after, np.diag(np.diag(before)), atol=0.06)
    np.testing.assert_allclose(draw.mean(), returns.mean(), atol=0.06)
    assert draw[0].corr(draw[2]) == pytest.approx(returns[0].corr(returns[2]), abs=0.05)
    assert draw[2].resample("D").std().corr(returns[2].resample("D").std()) > 0.9
    assert draw.isna().equals(returns.isna())


def test_a_replicate_depends_on_its_number_and_not_its_batch(sample):
    together = list(wild_bootstrap(sample, 7, range(5)))
    alone = next(wild_bootstrap(sample, 7, range(3, 4)))
    np.testing.assert_array_equal(alone.values, together[3].values)
    assert not np.array_equal(together[2].values, together[3].values, equal_nan=True)


def test_p_values_count_the_observation():
    p = exceedance(np.array([1, 2, 3, np.nan]), np.array([0, 2, 9, np.nan]))
    np.testing.assert_array_equal(p, [1, 0.75, 0.25, np.nan])


def test_the_null_test_finds_planted_hubs_and_no_others():
    rng = np.random.default_rng(0)
    effects = np.zeros((1, 40, 40))
    effects[0, :2, 5:35] = rng.choice([-0.15, 0.15], (2, 30))
    returns = pd.DataFrame(propagate(market_noise(rng, 5000, 40), effects))
    planted, sizes = make_sample(returns), np.arange(40.0)
    null = null_markets(planted, planted, known(sizes), "var", 2.57, 0, range(39)).numbers

    robust = lagnet.network(returns, "var", threshold=2.57)
    edges = {name: np.abs(e.t_values) > 2.57 for name, e in classical_estimates(planted).items()}
    bands = against_null(headline(edges | {"robust": robust.selected}, sizes).numbers, null)

    assert (bands.p[["robust_cross_max", "robust_cross_edges", "var_cross_max"]] <= 0.05).all()
    assert set(hubs(robust, null.robust_cross_max.to_numpy(), 0.05).index) == {0, 1}


def test_family_wise_control_keeps_the_strongest_true_edges(market):
    returns = lagnet.log_returns(market.prices)
    strict = cross(lagnet.network(returns, control="fwer", replicates=39).selected)
    assert strict.any()
    assert (market.effects.to_numpy()[strict] != 0).all()
    assert (strict <= lagnet.network(returns, threshold=2.57).selected).all()


def test_too_few_replicates_and_short_windows_say_what_is_needed(market, sample):
    with pytest.raises(lagnet.InputError, match="at least 99"):
        lagnet.network(market.prices.diff(), control="fwer", level=0.01, replicates=50)
    with pytest.raises(lagnet.InputError, match=r"window is 30.*at least 42"):
        stability.rolling_degrees(sample, 30, 2.57)


def test_the_detectable_effect_is_found_four_times_in_five():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(3000, 300)) * rng.uniform(0.1, 10, 300)
    scale = noise.std(axis=0)
    errors = lagnet.network(pd.DataFrame(noise)).estimate.std_errors
    effect = detectable(cross(errors * scale[:, None] / scale), 0.01017, alone=False)
    noise[1:, 150:] += effect * noise[:-1, :150] * scale[150:] / scale[:150]
    found = np.diag(lagnet.network(pd.DataFrame(noise), threshold=2.57).selected, 150)
    assert found.mean() == pytest.approx(0.8, abs=0.08)


def test_variants_equal_the_networks_of_the_same_data(market, sample):
    returns, found = lagnet.log_returns(market.prices), stability.variants(sample)
    expected = {
        "3 lags, tested jointly": lagnet.network(returns, "var", lags=3),
        "First half": lagnet.network(returns.iloc[: sample.rows[sample.n // 2]], "var"),
        "Past market volatility as a control": lagnet.network(
            returns, "var", exog=(returns**2).sum(axis=1, skipna=False).shift() ** 0.5
        ),
    }
    for name, net in expected.items():
        np.testing.assert_allclose(
            stability.both_tests(found[name])["robust"].t_values, net.t_values
        )
    calm = found["Without the wildest 5% of days"]
    assert calm.n == pytest.approx(0.95 * sample.n, rel=0.01)
    assert sample.values[calm.rows].std() < 0.95 * sample.values[sample.rows].std()


def test_diagnostics_tell_autocorrelation_from_changing_variance():
    rng = np.random.default_rng(0)
    residuals = pd.DataFrame(garch_shocks(rng, 3000, 200))
    residuals[0] = propagate(rng.normal(size=(3000, 1)), np.array([[0.15]]))
    checks = residual_diagnostics(residuals)
    assert checks.autocorrelation_p[0] < 1e-6
    assert (checks.autocorrelation_p[1:] < 0.05).mean() < 0.09
    assert (checks.arch_p[1:] < 0.05).all()
    squares = (residuals[0] - residuals[0].mean()) ** 2
    assert checks.arch_p[0] == pytest.approx(acorr_ljungbox(squares, [10]).lb_pvalue.item())
    np.testing.assert_allclose(checks.excess_kurtosis, residuals.kurt(), rtol=0.02, atol=0.01)


def test_the_classical_test_over_rejects_on_the_2021_panel(real_returns):
    rates = false_edge_rates(wild_bootstrap(make_sample(real_returns), 0, range(20)), 2.57).mean()
    assert rates["var"] == pytest.approx(0.033, abs=0.004)


def robust_rates(returns, method, draws):
    """The share of cross-coin pairs flagged when each row's sign is random."""
    base, rng = make_sample(returns - returns.mean()), np.random.default_rng(0)
    rates, coins = [], returns.shape[1]
    for _ in range(draws):
        draw = replace(base, values=base.values * rng.choice([-1, 1], (len(returns), 1)))
        flagged = np.abs(METHODS[method].estimate(draw, "robust").t_values) > 2.57
        rates.append(100 * cross(flagged).sum() / (coins * (coins - 1)))
    return np.array(rates)


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_robust_errors_keep_their_level_under_shared_volatility(method):
    returns = pd.DataFrame(market_noise(np.random.default_rng(0), 2000, 20))
    assert 0.7 < robust_rates(returns, method, 300).mean() < 1.4

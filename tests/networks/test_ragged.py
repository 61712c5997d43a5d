"""Networks of series that come and go."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.api as sm

import lagnet
from lagnet.inference.bootstrap import wild_bootstrap
from lagnet.market.simulate import market_noise
from lagnet.networks.registry import METHODS
from lagnet.panel.recursions import propagate
from lagnet.regression.ragged import ragged_sample

RAGGED = ["weighted_var", "correlation", "transfer_entropy"]


def market(seed=0, rows=600, coins=6, effects=()):
    shocks = market_noise(np.random.default_rng(seed), rows, coins)
    planted = np.zeros((1, coins, coins))
    for source, target, size in effects:
        planted[0, source, target] = size
    return pd.DataFrame(0.01 * propagate(shocks, planted)).add_prefix("C")


def with_gaps(returns, seed=0):
    """No row is complete: C1 ends ten rows after C2 starts, C3 has holes, and C4 comes last."""
    returns, rows = returns.copy(), len(returns)
    returns.loc[rows // 2 :, "C1"] = returns.loc[: rows // 2 - 11, "C2"] = np.nan
    returns.loc[np.random.default_rng(seed).random(rows) < 0.1, "C3"] = np.nan
    returns.loc[: 2 * rows // 3, "C4"] = np.nan
    return returns


@pytest.mark.parametrize("method", RAGGED[1:])
@pytest.mark.parametrize("errors", ["classical", "hc2"])
@pytest.mark.parametrize(("lags", "controls"), [(1, 0), (2, 1)])
def test_each_pair_is_its_own_regression_on_its_own_rows(method, errors, lags, controls):
    returns = with_gaps(market(effects=[(0, 2, 0.3)])) + 0.002
    exog = market(9)[["C0"]].add_prefix("control") if controls else None
    net = lagnet.network(returns, method, errors, lags, exog=exog)
    for source, target in ("C0", "C2"), ("C3", "C1"), ("C4", "C3"), ("C3", "C3"), ("C0", "C5"):
        names = dict.fromkeys([source, target] if method == "transfer_entropy" else [source])
        past = [returns[name].shift(lag) for name in names for lag in range(1, lags + 1)]
        x = sm.add_constant(pd.concat([*past, exog], axis=1).to_numpy(), prepend=False)
        fit = sm.OLS(returns[target].to_numpy(), x, missing="drop").fit(
            cov_type="HC2" if errors == "hc2" else "nonrobust"
        )
        joint = fit.f_test(np.eye(x.shape[1])[:lags])
        assert net.observations.loc[source, target] == fit.nobs
        assert net.coefficients.loc[source, target] == pytest.approx(fit.params[:lags].sum())
        error = np.sqrt(fit.cov_params()[:lags, :lags].sum())
        assert net.std_errors.loc[source, target] == pytest.approx(error)
        if source != target:  # own lags share the pairs' degrees of freedom
            assert net.p_values.loc[source, target] == pytest.approx(float(joint.pvalue))


@pytest.mark.parametrize("method", RAGGED[1:])
@pytest.mark.parametrize("lags", [1, 2])
def test_a_pairs_robust_test_does_not_depend_on_other_series(method, lags):
    returns, exog = with_gaps(market()), market(9)[["C0"]].add_prefix("control")
    returns.loc[returns.C4.isna(), "C5"] = np.nan
    whole = lagnet.network(returns, method, lags=lags, exog=exog).t_values
    alone = lagnet.network(returns[["C4", "C5"]], method, lags=lags, exog=exog).t_values
    close = 1e-9 if method == "transfer_entropy" else 0.05  # whose target has rows without lags
    assert whole.loc[alone.index, alone.index].to_numpy() == pytest.approx(alone, abs=close)


@pytest.mark.parametrize("method", RAGGED)
@pytest.mark.parametrize("control", ["fdr", "fwer"])
def test_a_pair_with_too_little_overlap_is_untested(method, control):
    returns = with_gaps(market(effects=[(0, 2, 0.6)]))
    returns = returns.assign(brief=market(1).C0[100:112], empty=np.nan)
    net = lagnet.network(returns, method, control=control, replicates=19)
    assert net.names.equals(returns.columns)
    assert net.observations.loc["C1", "C2"] == (11 if method == "correlation" else 10)
    assert net.observations.loc["brief", "C0"] == 12
    assert net.tested.equals(net.observations >= 30)
    for table in net.coefficients, net.std_errors, net.t_values, net.p_values, net.q_values:
        assert table.notna().equals(net.tested)
    assert not net.selected[~net.tested].any()
    assert net.adjacency.loc["C0", "C2"]
    assert net.edges().columns[-1] == "observations"
    family = net.tested.to_numpy() & ~np.eye(8, dtype=bool)
    expected = scipy.stats.false_discovery_control(net.p_values.to_numpy()[family])
    assert net.q_values.to_numpy()[family] == pytest.approx(expected)
    assert f"too few observations to test: {56 - family.sum()}." in str(net.summary())


@pytest.mark.parametrize("method", RAGGED)
@pytest.mark.parametrize("seed", range(4))
def test_order_units_and_levels_change_nothing(method, seed):
    rng, returns = np.random.default_rng(seed), with_gaps(market(seed, effects=[(2, 0, 0.4)]), seed)
    changed = (returns * rng.lognormal(0, 3, 6) + rng.normal(size=6)).iloc[:, rng.permutation(6)]
    first, second = (lagnet.network(r, method, check_kind=False) for r in (returns, changed))
    again = second.t_values.loc[first.names, first.names].to_numpy()
    assert again == pytest.approx(first.t_values.to_numpy(), abs=1e-5, nan_ok=True)


@pytest.mark.parametrize("method", RAGGED)
@pytest.mark.parametrize("seed", range(12))
def test_any_pattern_of_gaps_gives_finite_tests(method, seed):
    rng = np.random.default_rng(seed)
    rows, coins, lags = rng.integers(200, 400), rng.choice([2, 3, 8, 70]), rng.integers(1, 3)
    returns = market(seed, rows, coins).mask(rng.random((rows, coins)) < rng.choice([0, 0.02, 0.2]))
    for coin in range(1, coins):
        start, length = rng.integers(rows, size=2)
        returns.iloc[start : start + length // (1 if coin > 1 else 4), coin] = np.nan
    exog = pd.DataFrame({"early": 1.0 * (np.arange(rows) < 50)}) if seed % 2 else None
    net = lagnet.network(returns, method, lags=lags, exog=exog)
    assert net.tested.to_numpy()[net.observations >= 30 * lags].all()
    assert (net.t_values.abs().to_numpy()[net.tested] < 5.5).all()
    assert (net.std_errors.to_numpy()[net.tested] > 0).all()


@pytest.mark.parametrize("method", RAGGED)
def test_one_gap_changes_little(method):
    returns = market(rows=2000, coins=12, effects=[(0, 1, 0.2)])
    whole = lagnet.network(returns, method).t_values
    returns.iloc[1000, 3] = np.nan
    assert (lagnet.network(returns, method).t_values - whole).abs().max(axis=None) < 0.2


@pytest.mark.parametrize("method", RAGGED)
def test_a_series_that_is_halted_throughout_an_overlap_is_untested_there(method):
    returns = with_gaps(market())
    returns.loc[350:, "C5"] = 0.0
    tested = lagnet.network(returns, method).tested
    assert not tested.loc["C4", "C5"] and not tested.loc["C5", "C4"]
    assert tested.loc["C0", "C5"]


@pytest.mark.parametrize("method", RAGGED)
def test_bad_input_is_named(method):
    returns = with_gaps(market())
    with pytest.raises(lagnet.InputError, match="No two series overlap for the 30 observations"):
        lagnet.network(returns[["C1", "C2"]], method)
    with pytest.raises(lagnet.InputError, match="Constant series: flat"):
        lagnet.network(returns.assign(flat=0 * returns.C2 + 0.001), method)
    with pytest.raises(lagnet.InputError, match=r"copy duplicates.* C2"):
        lagnet.network(returns.assign(copy=2 * returns.C2), method)
    with pytest.raises(lagnet.InputError, match="The control mean is a combination"):
        lagnet.network(returns, method, exog=returns.mean(axis=1).to_frame("mean"))


def test_methods_that_need_complete_rows_leave_series_untested(caplog):
    returns = market()
    returns.loc[:400, "C2"] = np.nan
    net, rest = (lagnet.network(r, "var") for r in (returns, returns.drop(columns="C2")))
    assert "1 of 6 series that have gaps: C2." in caplog.text
    assert net.t_values.loc[rest.names, rest.names].equals(rest.t_values)
    assert not net.tested.C2.any() and not net.observations.loc["C2"].any()


@pytest.mark.parametrize("coins", [2, 4, 30])
def test_effects_and_their_errors_are_right_for_a_late_coin(coins):
    misses = []
    for seed in range(25):
        returns = market(seed, 1500, coins, [(0, 1, 0.25), (1, 0, -0.2)])
        returns.loc[:1099, "C1"] = np.nan
        net = lagnet.network(returns)
        found, errors = net.coefficients.to_numpy(), net.std_errors.to_numpy()
        misses += [(found[0, 1] - 0.25) / errors[0, 1], (found[1, 0] + 0.2) / errors[1, 0]]
    assert abs(np.mean(misses)) < 0.45
    assert 0.6 < np.std(misses) < 1.3


@pytest.mark.parametrize("seed", range(8))
def test_a_late_coin_is_found_among_series_that_share_no_market(seed):
    returns = pd.DataFrame(np.random.default_rng(seed).normal(0, 0.01, (1000, 3 + seed // 4)))
    returns[1] += 0.4 * returns[0].shift(fill_value=0)
    returns.loc[:599, 1] = np.nan
    ragged, cut = (lagnet.network(r).t_values.loc[0, 1] for r in (returns, returns.dropna()))
    assert ragged > 0.7 * cut


def test_a_late_coins_effect_is_not_credited_to_its_peer_or_to_the_market():
    noise = market(rows=8000, coins=5)
    noise["C1"] = 0.8 * noise.C0 + 0.5 * noise.C1
    noise.loc[:3999, "C1"] = np.nan
    noise["C2"] += 0.5 * noise.C1.shift().fillna(0)
    edges = lagnet.network(noise).edges()
    assert [*zip(edges.source, edges.target, strict=True)] == [("C1", "C2")]


def test_null_markets_keep_the_gaps_and_own_lags_but_no_link():
    returns = with_gaps(market(rows=3000, effects=[(0, 2, 0.5), (2, 2, -0.3), (0, 3, 0.5)]))
    draws = [*wild_bootstrap(ragged_sample(returns), 0, range(20))]
    assert all((np.isnan(draw.values) == returns.isna()).all(axis=None) for draw in draws)
    found = [METHODS["transfer_entropy"].estimate(draw, "robust") for draw in draws]
    assert np.abs(np.mean([each.t_values[0, 2:4] for each in found], axis=0)).max() < 1.2
    own = lagnet.network(returns, "transfer_entropy").coefficients.iloc[2, 2]
    assert np.mean([each.effects[0, 2, 2] for each in found]) == pytest.approx(own, abs=0.03)

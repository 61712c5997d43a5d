"""What a VAR's results offer: forecasts, responses, cautions, and the limits on their sizes."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from statsmodels.tsa.api import VAR

from lagnet import InputError, fit_svar, fit_var, search_var, select_order
from lagnet.market.minute import simulate_bars
from lagnet.regression.sample import make_sample
from lagnet.var import system_tests
from lagnet.var.structural.pattern import from_names, one_series_each
from lagnet.var.structural.study import tutorial_series

SERIES = tutorial_series(0, 300)
FIT = fit_var(SERIES, 2)
HUGE = 10**9


@given(st.integers(0, 99), st.integers(1, 3), st.sampled_from(["n", "c", "ct"]))
def test_forecasts_equal_statsmodels(seed, lags, trend):
    data = tutorial_series(seed, 80)
    fit, peer = fit_var(data, lags, trend), VAR(data).fit(lags, trend=trend)
    assert_allclose(fit.forecast(4), peer.forecast(data.to_numpy()[-lags:], 4), atol=1e-8)
    assert_allclose(fit.forecast_std_errors(4) ** 2, peer.mse(4).diagonal(axis1=1, axis2=2))


@pytest.mark.parametrize("exog_lags", [0, 1, 3])
def test_forecasts_follow_the_future_of_exog(exog_lags):
    noise = np.random.default_rng(0).normal(size=(2, 105))
    driver = pd.DataFrame({"x": noise[0]})
    driven = (2 * driver.shift(exog_lags) + 1e-4 * noise[1, :, None]).set_axis(["y"], axis=1)
    fit = fit_var(driven[:100], exog=driver[:100], exog_lags=exog_lags)
    assert_allclose(fit.forecast(5, driver[100:]), driven[100:], atol=1e-3)
    with pytest.raises(InputError, match="needs exog"):
        fit.forecast(5, driver[102:])
    if exog_lags:
        assert_allclose(fit.forecast(1), driven[100:101], atol=1e-3)


def test_a_forecast_never_starts_from_a_gap():
    with pytest.raises(InputError, match="lack S2"):
        fit_var(SERIES.assign(S2=SERIES["S2"][:-1]), 2).forecast()
    with pytest.raises(InputError, match="gap between"):
        fit_var(SERIES.drop(299), 2).forecast()


def test_a_fits_responses_equal_statsmodels():
    peer = VAR(SERIES).fit(2).irf(6)
    assert_allclose(FIT.irf(6, kind="orthogonal").values, peer.orth_irfs, atol=1e-10)
    assert_allclose(
        FIT.irf(6, kind="reduced", cumulative=True).values, peer.cum_effects, atol=1e-10
    )
    backwards = fit_var(SERIES.iloc[:, ::-1], 2).irf(6).values
    assert_allclose(FIT.irf(6).values, backwards[:, ::-1, ::-1], atol=1e-10)


def test_the_summary_has_each_estimate_under_its_own_labels():
    row, peer = FIT.summary().loc["S1", "S3.l2"], VAR(SERIES).fit(2)
    assert_allclose(
        row[:3], [t.loc["L2.S3", "S1"] for t in (peer.params, peer.stderr, peer.tvalues)]
    )


def test_the_best_order_is_flagged_when_it_is_the_largest_allowed(caplog):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(900, 2)), columns=["a", "b"])
    data = noise.assign(b=noise["b"] + 0.6 * noise["a"].shift(2)).dropna()
    roomy = select_order(data, 5), search_var(data, 3)
    assert not any(result.at_limit for result in roomy)
    assert not caplog.text
    for result in select_order(data, 2), search_var(data, 2):
        assert result.at_limit
        assert "largest" in repr(result)
        assert "2, the largest allowed" in result.summary().notes[-1]
    assert caplog.text.count("larger max_lags") == 2


def test_the_choice_of_order_is_still_a_table():
    orders = pickle.loads(pickle.dumps(select_order(SERIES, 3)))
    assert orders.idxmin()["bic"] == orders.loc[:, "bic"].argmin() == 1
    assert type(orders[["aic"]]) is type(orders - orders.iloc[0]) is pd.DataFrame
    assert "hqc" in str(orders)


@pytest.mark.parametrize("function", [fit_var, select_order, search_var])
def test_a_ragged_panel_loses_its_gappiest_series_and_not_its_rows(function, caplog):
    ragged = SERIES.assign(late=SERIES["S1"][280:] ** 2, gone=SERIES["S2"][:20] ** 2)
    pd.testing.assert_frame_equal(function(ragged, 2).summary(), function(SERIES, 2).summary())
    assert "late, gone" in caplog.text


def test_tickers_find_their_pairs():
    names = pd.Index(["BTC/USD", "ETH/USD", "ETH/USDT"])
    pattern = from_names("A", {"ETH/USDT": {"btc": "free"}}, names, 1.0)
    assert np.argwhere(np.isnan(pattern)).tolist() == [[2, 0]]
    for tickers in ["ETH", "BTC"], ["BTC", "BTC/USD"], ["ETH", "ETH/USD"]:
        with pytest.raises(InputError, match="each series once"):
            one_series_each(tickers, names, "svar.coins")


@pytest.mark.parametrize(
    ("setting", "call"),
    [
        ("lags", lambda: make_sample(SERIES, HUGE)),
        ("lags", lambda: fit_var(SERIES, HUGE)),
        ("exog_lags", lambda: fit_var(SERIES, exog=SERIES**2, exog_lags=HUGE)),
        ("regressors", lambda: fit_var(np.ones((23_000, 21)), 1000)),
        ("max_lags", lambda: select_order(SERIES, HUGE)),
        ("max_lags", lambda: search_var(SERIES, HUGE)),
        ("evaluations", lambda: search_var(SERIES, evaluations=HUGE)),
        ("horizon", lambda: FIT.forecast(HUGE)),
        ("horizon", lambda: FIT.irf(HUGE)),
        ("replicates", lambda: FIT.irf(5, HUGE)),
        ("lags", lambda: FIT.diagnostics(HUGE)),
        ("lags", lambda: system_tests.portmanteau(FIT, HUGE)),
        ("lags", lambda: system_tests.breusch_godfrey(FIT, HUGE)),
        ("lags", lambda: system_tests.changing_volatility(FIT, HUGE)),
        ("iterations", lambda: fit_svar(FIT, iterations=HUGE)),
        ("steps", lambda: fit_svar(FIT).connectedness(HUGE)),
        ("draws", lambda: fit_svar(FIT).fevd(5, HUGE)),
        ("draws", lambda: fit_svar(FIT).irf(10_000, 100_000)),
        ("length", lambda: tutorial_series(0, HUGE)),
        ("minutes", lambda: simulate_bars(["BTC"], HUGE)),
    ],
)
def test_sizes_have_ceilings(setting, call):
    with pytest.raises(InputError, match=rf"\b{setting}\b.*above .*limit"):
        call()

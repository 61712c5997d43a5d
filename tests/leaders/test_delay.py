import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from frictions import flipped, late, noisy, ragged, unpredictable
from hypothesis import given, settings
from hypothesis import strategies as st

import lagnet
from lagnet.market.simulate import simulate_market

SLOW = ["C0", "C5", "C8", "C19"]


def test_planted_late_coins_are_found_among_noisy_and_ragged_ones():
    returns = ragged(noisy(late(unpredictable(0, 8000), SLOW, [0.2]), 0), 0)
    found = lagnet.market_delay(returns)
    assert set(found.late) == set(SLOW)
    assert [*found.table][:5] == ["delay", "std_error", "t_value", "p_value", "q_value"]
    assert found.table.observations.tolist() == (returns.iloc[1:].count()).tolist()


def test_it_agrees_with_least_squares_when_volatility_is_constant():
    rng = np.random.default_rng(1)
    values = rng.normal(0, 0.01, (20_000, 1)) + rng.normal(0, 0.01, (20_000, 20))
    returns = late(pd.DataFrame(values), [0], [0.3])
    market = returns.drop(columns=0).mean(axis=1)
    x = sm.add_constant(pd.DataFrame({"now": market, "past": market.shift()}))
    fit, ours = sm.OLS(returns[0], x, missing="drop").fit(), lagnet.market_delay(returns).table
    assert ours.delay[0] == pytest.approx(fit.params.past, abs=fit.bse.past)
    # Errors are those under the null, so they are compared for a coin that is on time.
    assert ours.std_error[1] == pytest.approx(fit.bse.past, rel=0.15)


@pytest.mark.parametrize("shares", [[0.3], [0.2, 0.1], [0.15, 0.1, 0.1, 0.1]])
def test_the_catching_up_takes_the_planted_bars(shares):
    prompt = unpredictable(2, 8000)
    beta = np.polyfit(prompt.drop(columns=SLOW).mean(axis=1), prompt[SLOW].mean(axis=1), 1)[0]
    found = lagnet.market_delay(late(prompt, SLOW, shares))
    assert found.catch_up == len(shares)
    assert found.taken_up[0] == pytest.approx(1 - sum(shares) / beta, abs=0.06)


def test_delay_is_related_to_sizes_by_name():
    market = simulate_market(60, 6000, delay=0.5)
    found = lagnet.market_delay(lagnet.log_returns(market.prices), market.capitalisation[:40:-1])
    known = pd.concat([found.table.delay, market.capitalisation[41:]], axis=1).dropna()
    assert found.ties.loc["capitalisation", ["rho", "series"]].tolist() == pytest.approx(
        [known.corr("spearman").iloc[0, 1], 19]
    )
    assert found.table.delay.corr(market.frictions.delay) > 0.95
    assert len(found.plot().axes) == 3
    assert "Rank correlation with capitalisation" in repr(found.summary())


@settings(max_examples=8)
@given(st.integers(0, 1000), st.floats(0.01, 10))
def test_units_order_and_empty_rows_change_nothing(seed, unit):
    returns = ragged(unpredictable(seed, 300, 6), seed)
    expected = lagnet.market_delay(returns).table
    other = (unit * returns).iloc[::-1, ::-1].assign(empty=np.nan, flat=0.0)
    found = lagnet.market_delay(other, check_kind=False).table
    pd.testing.assert_frame_equal(found.loc[expected.index], expected, rtol=1e-7)
    assert found.delay[["empty", "flat"]].isna().all()


def test_no_lag_spans_a_gap():
    returns = unpredictable(3, 300, 4)
    found = lagnet.market_delay(returns.drop(returns.index[100:110]))
    assert set(found.table.observations) == {288}


def test_bad_input_is_refused():
    returns = unpredictable(0, 200, 4)
    for table, options, words in [
        (returns[:40], {}, "51 consecutive returns"),
        (returns.iloc[:, :2], {}, "at least 3 series"),
        (100 * np.exp(returns.cumsum()), {}, "price"),
        (returns.assign(C1=np.inf), {}, "Infinite values in C1"),
        (returns, {"capitalisation": pd.Series({"BTC": 1.0})}, "capitalisation must hold"),
        (returns, {"horizon": 0}, "horizon"),
    ]:
        with pytest.raises(lagnet.InputError, match=words):
            lagnet.market_delay(table, **options)


def discovery_rate(markets):
    found = [
        (lagnet.market_delay(m, check_kind=False).table.q_value <= 0.05).any() for m in markets
    ]
    print(f"\nMarkets with a discovery: {np.mean(found):.1%} of {len(found)}")
    return np.mean(found)


def test_the_noise_of_a_small_market_is_no_delay():
    """Without the correction for the market's own noise, every coin here is late."""
    found = lagnet.market_delay(noisy(unpredictable(0, 40_000, 4), 0, 0.8), level=0.01)
    assert found.late.empty
    assert found.early.empty


@pytest.mark.slow
@pytest.mark.parametrize(("coins", "hours"), [(3, 8760), (10, 8760), (30, 300), (100, 4000)])
def test_noisy_prices_give_no_discovery(coins, hours):
    markets = (
        ragged(noisy(unpredictable(k, hours, coins), k), k)
        for k in range(400 if coins > 30 else 1000)
    )
    assert discovery_rate(markets) <= 0.07


@pytest.mark.slow
def test_noisy_real_returns_give_no_discovery(panel):
    returns = lagnet.screen(panel("crypto2022")).sample.iloc[:, ::3]
    assert discovery_rate(noisy(flipped(returns, k), k) for k in range(300)) <= 0.07

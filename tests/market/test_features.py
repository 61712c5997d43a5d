"""Residuals, features and targets: the formulas, gaps, the calendar and bad input."""

import time
from unittest import mock

import numpy as np
import pandas as pd
import plain_targets
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import lagnet
from lagnet.analyses.residuals.minute import choose_assets, choose_pair
from lagnet.market.features import calendar, features_and_targets
from lagnet.market.minute import simulate_bars
from lagnet.market.read import read_bars, read_weights

NAMES = list("ABCDEFGHIJKLM")
WEIGHTS = pd.Series(np.log(np.arange(2.0, 15)), NAMES)


def close_to(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)


@pytest.fixture(scope="module")
def bars():
    return simulate_bars(NAMES, 5000)


def test_gap_free_bars_match_plain_pandas(bars):
    data = features_and_targets(bars, WEIGHTS)
    features, targets = plain_targets.features_and_targets(bars, WEIGHTS)
    assert list(data.features) == list(features)
    assert targets.dropna().shape == (5000 - 3749 - 16, 13)
    close_to(data.features, features)
    close_to(data.targets, targets)


@pytest.mark.parametrize("assets", [2, 13])
def test_targets_lose_one_dimension(bars, assets):
    data = features_and_targets(bars | {"close": bars["close"].iloc[:, :assets]}, WEIGHTS)
    assert np.linalg.matrix_rank(data.targets.dropna(), 1e-10) == assets - 1
    close_to(data.features["beta"].dropna() @ WEIGHTS[:assets], WEIGHTS[:assets].sum())
    if assets == 2:
        close_to(data.targets.corr().iloc[0, 1], -1)


def test_real_bars(shared):
    folder = shared / "data/minute2021"
    bars, weights = read_bars(folder / "train.csv.gz"), read_weights(folder / "asset_details.csv")
    data = features_and_targets(bars, weights)
    correlations = data.targets.dropna().corr()
    assert (len(correlations), np.linalg.matrix_rank(correlations, 1e-6)) == (13, 12)
    assert "count" not in data.features
    pair = features_and_targets(bars | {"close": bars["close"][["BTC", "ETH"]]}, weights)
    close_to(pair.targets.corr().iloc[0, 1], -1)


@given(st.integers(0, 999), st.integers(2, 6), st.integers(1, 40), st.sampled_from([0, 0.05, 0.3]))
def test_gaps_match_pandas_on_the_full_grid(seed, horizon, window, missing):
    rng, weights = np.random.default_rng(seed), WEIGHTS[:3]
    close = simulate_bars(NAMES[:3], 200, seed=seed)["close"]
    close = close.mask(rng.random(close.shape) < missing)
    close.iloc[: seed % 50, 0] = close.iloc[90 : 90 + seed % 45] = np.nan
    rows = close.dropna(how="all")
    with mock.patch("lagnet.market.residuals.PIECE", 30):
        data = features_and_targets({"close": rows}, weights, horizon, window)

    returns = (np.log(close.shift(-horizon) / close.shift(-1))).loc[rows.index].reindex(close.index)
    market = (returns.fillna(0) @ weights) / (1.0 * returns.notna() @ weights).replace(0, np.nan)
    products, squares = returns.mul(market, axis=0), (0 * returns).add(market**2, axis=0)
    top, bottom = (x.rolling(window, -(-window // 10)).mean() for x in (products, squares))
    started = returns.notna().cummax().shift(window - 1, fill_value=False)
    betas = (top / bottom).where(started & returns.notna())
    close_to(data.market, market[rows.index])
    close_to(data.targets, (returns - betas.mul(market, axis=0)).loc[rows.index])
    known = betas.ffill(limit=window).shift(horizon).loc[rows.index]
    np.testing.assert_allclose(data.features["beta"], known, rtol=1e-6, atol=1e-6)


def test_residualise_includes_the_present_and_ignores_order(bars):
    returns = lagnet.log_returns(bars["close"][:300])
    net = lagnet.residualise(returns, WEIGHTS[::-1].to_dict() | {"other": 1}, window=50)
    market = returns @ WEIGHTS / WEIGHTS.sum()
    last = market[-50:]
    close_to(net.betas.iloc[-1], last @ returns[-50:] / (last @ last))
    assert net.betas.dropna().index[0] == returns.index[50]
    mixed = lagnet.residualise(returns.iloc[::-1, ::-1], WEIGHTS.to_numpy()[::-1], window=50)
    close_to(mixed.residuals[NAMES], net.residuals)
    plain = lagnet.residualise(returns.reset_index(drop=True), WEIGHTS, window=50)
    close_to(plain.residuals, net.residuals)


def test_the_calendar_is_in_utc(monkeypatch):
    times = pd.date_range("2019-12-25", "2021-03-30", freq="437min", tz="UTC")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "America/New_York")
        time.tzset()
        found = calendar(times.tz_convert("Asia/Tokyo"))
    time.tzset()
    close_to(found, plain_targets.calendar(times))
    noon = calendar(pd.DatetimeIndex(["2020-02-29 12:00"]))  # a Saturday
    close_to(noon, [[0.5, 5.5 / 7, 28.5 / 29, 59.5 / 366]])


def test_inputs_are_unchanged_and_bad_prices_are_gaps(bars):
    bars = {field: table[:200].copy() for field, table in bars.items()}
    bars["close"].iloc[100, 0] = bars["low"].iloc[100, 0] = 0
    before = {field: table.copy() for field, table in bars.items()}
    data = features_and_targets(bars, None, window=20)
    assert not np.isinf(data.features).any(axis=None)
    assert np.flatnonzero(data.returns["A"][:150].isna()).tolist() == [84, 99]
    for field, table in bars.items():
        assert_frame_equal(table, before[field])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weights": WEIGHTS.drop("C")}, "No weight for C"),
        ({"weights": WEIGHTS.mask(WEIGHTS.index == "D", 0)}, "No weight for D"),
        ({"weights": [1, 2]}, "13 numbers"),
        ({"window": 9000}, "window of 9000 steps is longer"),
        ({"window": 0}, "window must be"),
        ({"horizon": 9000}, "horizon of 9000"),
        ({"horizon": 1}, "horizon must be"),
    ],
)
def test_bad_settings_are_named(bars, change, message):
    with pytest.raises(lagnet.InputError, match=message):
        features_and_targets(bars, **{"weights": WEIGHTS} | change)


def test_bad_returns_and_assets_are_named():
    returns = pd.DataFrame({"A": [0.1, 0.2, 0.3], "B": [0.1, np.inf, 0.2]})
    cases = {
        "B has infinite": returns,
        "Not numeric: B": returns.assign(B="x"),
        "empty": returns[:0],
    }
    for message, table in (cases | {"repeats the times 0": returns.set_axis([0, 0, 1])}).items():
        with pytest.raises(lagnet.InputError, match=message):
            lagnet.residualise(table, None, 2)
    with pytest.raises(lagnet.InputError, match="assets names Z"):
        choose_assets(WEIGHTS.index, ["A", "Z"], "assets")
    assert choose_pair(WEIGHTS, []) == ["M", "L"]
    assert choose_pair(WEIGHTS.rename({"A": "ETH", "B": "BTC"}), []) == ["BTC", "ETH"]

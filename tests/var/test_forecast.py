"""The walk-forward test: no look-ahead, independent fits, planted signals and noise."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import lagnet
from lagnet.market.features import features_and_targets
from lagnet.market.minute import simulate_bars
from lagnet.market.simulate import market_noise
from lagnet.panel.recursions import propagate
from lagnet.var.forecast import PENALTIES, walk_forward
from lagnet.var.skill import skill

NAMES = list("ABCD")


def noise(rows, seed=0):
    return pd.DataFrame(market_noise(np.random.default_rng(seed), rows, 4), columns=NAMES)


def forecast_bars(bars, window=300):
    data = features_and_targets(bars, [4, 3, 2, 1], window=window)
    return data, walk_forward(data.targets, [4, 3, 2, 1], 16, 2, data.features)


def scores_of_bars(mispricing, seed, minutes=12_000):
    data, forecasts = forecast_bars(simulate_bars(NAMES, minutes, mispricing, seed), 3750)
    return skill(data.targets, forecasts, [4, 3, 2, 1], 16, 199)


@settings(max_examples=12)
@given(st.integers(1200, 1990), st.booleans())
def test_nothing_up_to_a_time_depends_on_what_follows(last, gaps):
    bars, other = (simulate_bars(NAMES, 2000, seed=seed) for seed in (0, 1))
    rng = np.random.default_rng(last)
    holes = gaps & (rng.random((2, 2000, 4)) < 0.1)
    kept = ~(gaps & (rng.random(2000) < 0.05))
    past = np.repeat(np.arange(2000)[:, None] <= last, 4, axis=1)
    bars = {field: table.mask(holes[0]) for field, table in bars.items()}
    changed = {field: bars[field].where(past, other[field].mask(holes[1])) for field in bars}
    (a, from_a), (b, from_b) = (
        forecast_bars({field: table[kept] for field, table in each.items()})
        for each in (bars, changed)
    )
    time = bars["close"].index[last]
    assert_frame_equal(a.features[:time], b.features[:time], check_exact=True)
    for model in from_a:
        assert_frame_equal(from_a[model][:time], from_b[model][:time], rtol=1e-10, atol=1e-16)
    assert from_a["ridge"][:time].notna().any(axis=None)
    assert not a.features.equals(b.features)


@pytest.mark.parametrize(("horizon", "lags"), [(1, 1), (3, 2)])
def test_the_last_block_matches_statsmodels(horizon, lags):
    y = noise(2000 + horizon * lags) + 5
    features = noise(len(y), 1).iloc[:, :2]
    y.iloc[:, 0] += features["A"]
    forecasts, start = walk_forward(y, None, horizon, lags, features), len(y) - 200
    x = pd.concat([y.shift(k * horizon) for k in range(1, lags + 1)], axis=1)
    train = slice(horizon * lags, start - horizon)
    for model, design in ("var", x), ("own", x[["B"]]):
        design = sm.add_constant(design.to_numpy()[horizon * lags :])
        fit = sm.OLS(y["B"].to_numpy()[train], design[: train.stop - train.start]).fit()
        np.testing.assert_allclose(forecasts[model]["B"][-200:], fit.predict(design[-200:]), 1e-9)
    design, target = np.hstack([x, features]), y["A"].to_numpy()[train]
    design = (design - design[train].mean(axis=0)) / design[train].std(axis=0)
    gram, score = (design[train].T @ z / len(target) for z in (design[train], target))
    slopes = [np.linalg.solve(gram + penalty * np.eye(len(gram)), score) for penalty in PENALTIES]
    ridges = [design[start:] @ each + target.mean() for each in slopes]
    assert any(np.allclose(forecasts["ridge"]["A"][-200:], ridge, 1e-9) for ridge in ridges)


def test_each_model_finds_the_signal_that_it_can_see():
    effects = np.zeros((1, 4, 4))
    effects[0, 0, 1:] = 0.3
    led, hint = noise(3000), noise(3000, 1)[["A"]]
    led[:] = propagate(led.to_numpy(copy=True), effects)
    scores = skill(led, walk_forward(led))
    assert scores.at["var", "r2_low"] > 0
    assert scores.at["var", "r2"] > scores.at["own", "r2"]
    hinted = noise(3000).add(0.3 * hint["A"], axis=0)
    scores = skill(hinted, walk_forward(hinted, features=hint.assign(flat=0.1, unknown=np.nan)))
    assert list(scores.index[scores["r2_low"] > 0]) == ["ridge"]


def test_planted_mispricing_is_found_and_noise_shows_no_skill():
    assert scores_of_bars(2, 0, 30_000).at["own", "r2_low"] > 0
    assert all((scores_of_bars(0, seed)["r2_low"] <= 0).all() for seed in range(5))


def test_scores_match_their_definitions():
    y, weights = noise(400), np.array([4.0, 3, 2, 1])
    forecast = (0.2 * y + 0.3 * noise(400, 1) + 0.1).mask(noise(400, 2) > 1)
    scores = skill(y, {"model": forecast, "zero": 0 * y}, weights)
    known = forecast.notna().to_numpy()
    a, b, w = (np.broadcast_to(values, y.shape)[known] for values in (y, forecast, weights))
    covariance = np.cov(a, b, aweights=w)
    row = scores.loc["model"]
    assert row["correlation"] == pytest.approx(
        covariance[0, 1] / np.sqrt(np.diag(covariance).prod())
    )
    assert row["r2"] == pytest.approx(1 - w @ (a - b) ** 2 / (w @ a**2))
    assert row["r2_low"] < row["r2"] < row["r2_high"]
    assert scores.at["zero", "r2"] == 0
    assert np.isnan(scores.at["zero", "correlation"])


def test_too_few_rows_are_refused():
    with pytest.raises(lagnet.InputError, match="needs 100 rows"):
        walk_forward(noise(60))


@pytest.mark.slow
def test_rates_of_skill():
    """Prints the figures of docs/methods/residuals.md."""
    null = [scores_of_bars(0, seed, 20_160) for seed in range(200)]
    false = np.mean([(scores["r2_low"] > 0).any() for scores in null])
    own = pd.DataFrame([scores.loc["own"] for scores in null])
    covered = ((own["correlation_low"] < 0) & (own["correlation_high"] > 0)).mean()
    found = np.mean([(scores_of_bars(1, seed, 20_160)["r2_low"] > 0).any() for seed in range(100)])
    print(f"skill in noise {false:.3f}, coverage {covered:.3f}, skill when planted {found:.3f}")
    assert false <= 0.05
    assert covered >= 0.88
    assert found >= 0.5

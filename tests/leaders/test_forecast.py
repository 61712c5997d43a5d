import numpy as np
import pandas as pd
import pytest
from frictions import late, noisy, ragged, unpredictable
from hypothesis import given, settings
from hypothesis import strategies as st

import lagnet
from lagnet.analyses.leaders import rivals
from lagnet.analyses.leaders.analysis import forecast_test
from lagnet.leaders.scores import score_forecasts
from lagnet.var.forecast import walk_forward


@pytest.fixture(scope="module")
def returns():
    table = late(unpredictable(0, 8000, 12), ["C10", "C11"], [0.3])
    table["C1"] += 0.25 * (table.C0 - table.C2).shift(fill_value=0)
    return noisy(table, 0, 0.3)


@pytest.fixture(scope="module")
def fitted(returns):
    return lagnet.fit_forecast(returns[:4000])


def test_it_learns_reversal_delay_and_edges(returns, fitted):
    assert fitted.series.own["C9"] < fitted.series.own["C0"] - 0.04
    assert set(fitted.series.market.nlargest(2).index) == {"C10", "C11"}
    assert {"C0", "C2"} <= set(fitted.edges.source[fitted.edges.target == "C1"])
    scores = fitted.score(returns[4000:])
    assert scores.weighted_r2 > 0.015
    assert scores.fee > 10 * abs(scores.fee_after_waiting)  # nothing here lasts beyond a bar
    assert len(fitted.plot(returns[4000:]).axes) == 2


@settings(max_examples=10)
@given(row=st.integers(1, 199), value=st.sampled_from([np.nan, 0.0, -3.0]))
def test_no_row_is_forecast_from_itself_or_later_ones(returns, fitted, row, value):
    later = ragged(returns[4000:4200], row)
    changed = later.copy()
    changed.iloc[row:] = value
    made = fitted.predict(later)
    assert made.notna().all(axis=None)
    for other in changed, later[: row + 1]:
        np.testing.assert_allclose(fitted.predict(other)[: row + 1], made[: row + 1], atol=1e-15)


def test_series_may_come_go_and_change_places(returns, fitted):
    later = returns[4000:]
    made = fitted.predict(later)
    pd.testing.assert_frame_equal(fitted.predict(later.iloc[:, ::-1])[later.columns], made)
    renamed = fitted.predict(later.drop(columns="C0").rename(columns={"C8": "new"}))
    assert renamed.new.corr(later.C8) > 0.03
    gappy, later = lagnet.fit_forecast(ragged(returns[:4000], 0)), ragged(later, 1)
    assert gappy.score(later).r2 > 0.8 * fitted.score(later).r2 > 0


def test_noise_is_forecast_as_nearly_zero():
    returns = unpredictable(1, 4000, 30)
    assert abs(lagnet.fit_forecast(returns[:2000]).score(returns[2000:]).weighted_r2) < 0.001


def test_bad_input_is_refused(returns, fitted):
    with pytest.raises(lagnet.InputError, match="51 consecutive"):
        lagnet.fit_forecast(returns[:30])
    with pytest.raises(lagnet.InputError, match="none of the fitted"):
        fitted.predict(returns.add_prefix("X"))
    with pytest.raises(lagnet.InputError, match="bar is hour"):
        fitted.predict(returns.resample("4h").sum())


def test_scores_and_fees_against_a_small_case():
    simple = pd.DataFrame([[0, 0], [0.02, -0.02], [0.01, 0.03], [-0.01, 0.03]])
    returns, made = np.log1p(simple), pd.DataFrame([[0, 0], [3, 1], [1, 2], [2, 1]]) / 100
    scores = score_forecasts(returns, made)
    # Holding a half of each: gains of 2%, 1% and -2%, for trades of 1, 2 and 2.
    assert scores.fee == pytest.approx(100 / 5)
    assert scores.fee_after_waiting == pytest.approx((-100 + 200) / 3)
    assert scores.correlation == pytest.approx(returns[1:].corrwith(made[1:], axis=1).mean())
    assert scores.r2 == pytest.approx(
        1 - ((returns - made) ** 2).sum().sum() / (returns**2).sum().sum()
    )


def test_the_walk_forward_test_refits_it_on_earlier_rows_alone(returns):
    table = returns[:1000]
    made = walk_forward(table, models={"ours": lambda past: lagnet.fit_forecast(past).predict})
    assert made["ours"].index.equals(made["var"].index)
    start = len(table) - len(made["ours"])
    expected = lagnet.fit_forecast(table[: start - 1]).predict(table[start - 100 : start + 50])
    pd.testing.assert_frame_equal(made["ours"][:50], expected[100:])


def test_the_rival_lasso_meets_its_optimality_conditions(returns):
    values = (returns / returns.std()).to_numpy()
    xx, xy = (values[:-1].T @ other / len(values) for other in (values[:-1], values[1:]))
    for penalty, slopes in zip(rivals.LASSO, rivals._lasso(xx, xy), strict=True):
        gradient = (xy - xx @ slopes) / penalty
        assert np.abs(gradient).max() < 1.01
        np.testing.assert_allclose(gradient[slopes != 0], np.sign(slopes[slopes != 0]), atol=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("study", ["crypto2021", "crypto2022", "crypto2023", "crypto5m"])
def test_it_beats_ridge_and_the_lasso_on_real_panels(panel, study):
    scores = forecast_test(lagnet.screen(panel(study)).complete).scores
    print(f"\n{study}\n{scores}")
    ours, best = scores.loc["leaders"], scores.loc[["ridge", "lasso"]].max()
    assert (ours > best)[["correlation", "weighted_r2", "r2"]].all()
    assert study == "crypto5m" or ours.weighted_r2 > max(0, 2 * best.weighted_r2)

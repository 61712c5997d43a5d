"""Windows, gaps and every model, against plain implementations, and what is refused."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import lagnet
from lagnet import InputError, connectedness
from lagnet.regression.moments import lagged_moments
from lagnet.regression.sample import make_sample
from lagnet.spillovers.penalised import GRID, Solver
from lagnet.spillovers.quantile import quantile_regressions
from lagnet.spillovers.time_varying import Prior

pytestmark = pytest.mark.filterwarnings("ignore:The .* is explosive")
SEEDS = st.integers(0, 10_000)
MODELS = [{}, {"model": "quantile", "quantile": 0.2}, {"model": "lasso", "penalty": 0.05}]


def series(rows=200, width=3, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.standard_t(5, (rows, width)) + rng.normal(size=(rows, 1))
    values[1:, 1] += 0.5 * values[:-1, 0]
    times = pd.date_range("2021-01-01", periods=rows, freq="h", tz="UTC")
    return pd.DataFrame(values, times, [f"S{k}" for k in range(width)])


def svar_table(data, lags):
    table = lagnet.fit_svar(lagnet.fit_var(data, lags), errors="classical").connectedness(10)
    return 100 * table.iloc[:-2, :-1]


@given(SEEDS, st.integers(1, 3), st.integers(1, 9))
def test_each_window_is_the_fit_of_its_own_stretch_of_time(seed, lags, step):
    data, rng = series(130, seed=seed), np.random.default_rng(seed)
    data.iloc[rng.integers(130, size=2), 0] = np.nan
    data = data.drop(data.index[rng.integers(130, size=2)])
    found = connectedness(data, lags, window=70, step=step)
    for time in rng.choice(found.times, 2):
        alone = svar_table(data.loc[time - pd.Timedelta(hours=69) : time], lags)
        np.testing.assert_allclose(found.table.loc[time], alone, atol=1e-8)


@pytest.mark.parametrize("options", MODELS)
def test_windows_combine_with_bands_and_every_model(options):
    data = series()
    found = connectedness(data, window=80, bands=[4, 12], **options)
    assert found.total.index.equals(data.index[79:])
    for end in 80, 133, 200:
        alone = connectedness(data[end - 80 : end], bands=[4, 12], **options)
        time = data.index[end - 1]
        np.testing.assert_allclose(found.bands.loc[time], alone.bands, atol=1e-8)
        np.testing.assert_allclose(found.net.loc[time], alone.net, atol=1e-8)
        assert found.lagged[time] == pytest.approx(alone.lagged)


def test_a_huge_value_spoils_no_window():
    data = series(150)
    data.iloc[70, 1] = 1e7
    found = connectedness(data, window=50)
    for end in 70, 71, 72, 75, 115, 119, 120, 121, 122:
        alone = connectedness(data[end - 50 : end])
        assert found.total[data.index[end - 1]] == pytest.approx(alone.total, abs=1e-6)


@given(SEEDS, st.integers(40, 60), st.sampled_from(["generalised", "cholesky"]))
def test_bands_add_up_to_a_table_that_ignores_units(seed, horizon, shocks):
    data = series(seed=seed)
    found = connectedness(data * [1e-6, 1, 1e6] + 5, 2, horizon, bands=[3, 10], shocks=shocks)
    plain = connectedness(data, 2, horizon, shocks=shocks)
    np.testing.assert_allclose(sum(found.band_tables.values()), plain.table, atol=1e-6)
    np.testing.assert_allclose(found.table.sum(axis=1), 100)
    np.testing.assert_allclose(found.net_pairwise.sum(), found.net, atol=1e-9)
    assert found.simultaneous == pytest.approx(connectedness(data, 2, 1, shocks=shocks).total)


def test_a_cycle_falls_in_the_band_of_its_true_period():
    data = series(2000)
    data["S0"] = 20 * np.sin(2 * np.pi * np.arange(2000) / 10) + data.S0
    tables = connectedness(data, 4, bands=[7, 14]).band_tables
    assert list(tables) == ["up to 7", "7 to 14", "over 14"]
    assert tables["7 to 14"].loc["S0"].sum() > 80


@given(SEEDS, st.sampled_from([0.05, 0.3, 0.5, 0.9]), st.booleans())
def test_quantile_regressions_reach_the_least_loss_even_with_ties(seed, quantile, tied):
    values = series(90, seed=seed).to_numpy()
    values = (values / 2).round() if tied else values
    x, y = np.c_[np.ones(89), values[:-1]], values[1:]
    spans = np.c_[np.arange(0, 50, 2), np.arange(40, 90, 2)]
    solutions, k = quantile_regressions(x, y, spans, quantile), seed % len(spans)
    x, y = x[slice(*spans[k])], y[slice(*spans[k]), 1]
    errors = y - x @ solutions[k, :, 1]
    dual = linprog(-y, A_eq=x.T, b_eq=np.zeros(4), bounds=(quantile - 1, quantile))
    assert errors @ (quantile - (errors < 0)) == pytest.approx(-dual.fun, abs=1e-6)


def test_only_the_uncentred_quantile_form_connects_independent_series():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 10)))
    assert connectedness(noise, model="quantile", quantile=0.05).total < 5
    uncentred = connectedness(noise, model="quantile", quantile=0.05, centred=False, replicates=0)
    assert uncentred.total > 80
    assert "not centred" in " ".join(uncentred.summary().notes)


def test_across_quantiles_are_the_quantile_models():
    totals = connectedness(series(), window=100).across_quantiles([0.1, 0.5], windows=5)
    alone = connectedness(series(), window=100, model="quantile", quantile=0.1).total
    assert totals.shape == (5, 2)
    np.testing.assert_allclose(totals[0.1], alone[totals.index])


def test_the_filter_neither_looks_ahead_nor_depends_on_units():
    data = series(400)
    whole = connectedness(data, 2, model="tvp")
    early = connectedness(data[:250] * [1e-4, 1, 100] + 1, 2, model="tvp", step=3)
    assert whole.times[0] == data.index[100]
    np.testing.assert_allclose(early.net, whole.net.loc[early.times], atol=1e-7)


def test_the_filter_follows_a_change_and_lasts():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(12_000, 2))
    values[6000:, 1] += 0.9 * values[5999:-1, 0]
    net = connectedness(pd.DataFrame(values), model="tvp", step=10).net[0]
    assert abs(net.loc[:6000].mean()) < 2
    assert net.loc[7000:].mean() == pytest.approx(100 * 0.81 / 1.81, abs=5)


def test_the_filter_keeps_no_state_for_each_row():
    def peak(rows):
        data = series(rows, 12)
        tracemalloc.start()
        connectedness(data, model="tvp", step=50)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(1300) - peak(300) < 1000 * 8 * 12**2  # less than one table a row


@given(SEEDS, st.sampled_from([20, 200]), st.sampled_from([1, 0.4]), st.floats(0.01, 0.5))
def test_penalised_slopes_meet_the_conditions_for_a_minimum(seed, rows, ratio, penalty):
    data = series(rows, 25, seed)
    moments = lagged_moments(make_sample(data))
    slopes = Solver(moments, ratio).exact(np.full(25, penalty))
    x, y = (part - part.mean(axis=0) for part in (data.to_numpy()[:-1], data.to_numpy()[1:]))
    standard = slopes * x.std(axis=0)[:, None]
    pull = (x / x.std(axis=0)).T @ (y - x @ slopes) / len(x)
    pull -= penalty * (1 - ratio) * standard / y.std(axis=0)
    np.testing.assert_allclose(
        pull[slopes != 0], penalty * ratio * np.sign(slopes[slopes != 0]), atol=1e-8
    )
    assert np.abs(pull).max() < penalty * ratio + 1e-8


def test_folds_are_consecutive_and_the_least_error_wins():
    data = series(121, 2)
    x, y = data.to_numpy()[:-1], data.S1.to_numpy()[1:]
    top = np.abs(np.corrcoef(x.T, y)[-1, :-1]).max() * y.std()
    grid, losses = top * np.geomspace(1, 1e-3, GRID), np.zeros(GRID)
    for held in np.split(np.arange(120), 3):
        rest = np.delete(np.arange(120), held)
        z, mean, b = (x - x[rest].mean(axis=0)) / x[rest].std(axis=0), y[rest].mean(), np.zeros(2)
        for k, penalty in enumerate(grid):
            for j in [0, 1] * 10:  # coordinate descent
                free = b[j] + z[rest, j] @ (y[rest] - mean - z[rest] @ b) / 80
                b[j] = np.sign(free) * max(abs(free) - penalty, 0)
            losses[k] += ((y[held] - mean - z[held] @ b) ** 2).sum()
    found = connectedness(data, model="lasso", folds=3)
    assert found.penalties["S1"] == pytest.approx(grid[losses.argmin()])


def test_a_penalty_at_the_edge_of_its_grid_is_reported():
    data = series(300, 2)
    data["S1"] = data.S0.shift(1) + 1e-3 * data.S1
    with pytest.warns(UserWarning, match="edge of its grid for S1: it is the least"):
        found = connectedness(data, model="lasso", replicates=0)
    assert "it is the least tried" in " ".join(found.summary().notes)
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 8)))
    notes = connectedness(noise, model="lasso", replicates=0).summary().notes
    assert "removes every lag" in " ".join(notes)


def test_the_lasso_takes_more_series_than_a_window_has_rows():
    found = connectedness(series(45, 50), window=40, model="lasso", penalty=0.3)
    assert found.net.shape == (6, 50)
    assert found.total.between(0, 100).all()


@pytest.mark.parametrize(
    "options", [*({"window": 50} | model for model in MODELS), {"model": "tvp", "training": 30}]
)
def test_a_constant_stretch_is_left_out_with_its_reason(options):
    data = series(260)
    data.iloc[100:180, 2] = 0
    with pytest.warns(UserWarning, match="have no result.*Constant series: S2"):
        found = connectedness(data, **options)
    assert data.index[170] in found.left_out.index
    assert data.index[-1] in found.times
    assert found.table.notna().all(axis=None)
    assert not found.left_out.index.isin(found.times).any()


def test_a_window_that_gaps_have_emptied_is_left_out():
    data = series(400).drop(series(400).index[150:240])
    with pytest.warns(UserWarning, match="Gaps leave fewer than 49"):
        found = connectedness(data, window=100)
    assert len(found.left_out) == 48


def test_an_explosive_var_is_named():
    data = series()
    data["S0"] += 1.04 ** np.arange(200)
    with pytest.warns(UserWarning, match="The VAR is explosive"):
        connectedness(data, kind="volatilities")
    data["S0"] = series().S0 + 1.07 ** np.arange(200)
    with pytest.raises(InputError, match="responses explode"):
        connectedness(data, horizon=10_000, kind="volatilities")
    assert not connectedness(series(), horizon=2).cautions()


def test_a_stretch_of_copies_is_left_out():
    data = series()
    data.iloc[:70, 2] = 2 * data.iloc[:70, 0]
    with pytest.warns(UserWarning, match="S2 duplicates.*S0"):
        assert connectedness(data, window=50).times[0] > data.index[69]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (series(), {"window": 7}, 'needs 8 rows, but window is 7.*model="lasso"'),
        (series(), {"window": 201}, "cover only 200"),
        (series(6), {}, "needs 8 rows"),
        (series(width=2)[["S0"]], {}, "at least two"),
        (series().assign(S2=1.0), {}, "Constant series: S2"),
        (series().assign(S2=np.nan), {}, "missing from S2"),
        (series().eval("S2 = S0 + S1"), {"model": "quantile"}, "S2 duplicates"),
        (np.exp(series().cumsum() / 100), {}, "look like prices"),
        (series(), {"bands": [7, 30], "horizon": 4}, "7 to 30 is empty"),
        (series(), {"bands": [0.5]}, "must be periods"),
        (series(), {"quantile": 0.1}, 'setting of model="quantile"'),
        (series(), {"model": "quantile", "quantile": 5}, "quantile must be"),
        (series(), {"model": "lasso", "penalty": -1}, "penalty must be"),
        (series(), {"model": "tvp", "window": 50}, "takes no window"),
        (series(), {"model": "tvp", "training": 200}, "training takes 200"),
        (series(), {"model": "tvp", "prior": Prior(0, 0, 0, 0)}, "prior.mean"),
        (series(), {"step": 2}, "step needs a window"),
        (series(), {"replicates": 10}, "at least 39"),
        (series(), {"window": 50, "replicates": 100_000}, "the limit is"),
        (series(50, 120), {"model": "tvp"}, 'model="lasso" with a window'),
        (series(6000, 95), {"model": "tvp"}, 'too long. Use model="var"'),
        (series(3000, 200), {"model": "quantile", "window": 1000}, 'too long. Use model="var"'),
    ],
)
def test_what_cannot_work_is_refused(data, options, message):
    with pytest.raises(InputError, match=message):
        connectedness(data, **options)


def test_bands_for_every_window_are_on_request_and_repeat():
    data = series(110)
    few, every = (connectedness(data, window=100, replicates=count) for count in (None, 39))
    assert few.null.index.get_level_values(0).nunique() == 6
    assert every.net_intervals.index.get_level_values(0).unique().equals(every.times)
    last = connectedness(data[10:], replicates=39)
    pd.testing.assert_frame_equal(every.null.loc[data.index[-1]], last.null)
    assert not last.null.equals(connectedness(data[10:], replicates=39, seed=1).null)
    assert pickle.loads(pickle.dumps(every)).summary().notes == every.summary().notes


@pytest.mark.parametrize("options", [{}, {"window": 150, "step": 10}, {"model": "tvp", "step": 20}])
def test_results_show_themselves(options):
    found = connectedness(series().add_prefix("<"), bands=[5], replicates=39, **options)
    assert f"{np.mean(found.total):.1f}%" in repr(found)
    assert found.summary().at["to others", "from others"] == round(np.mean(found.total), 2)
    assert "&lt;S0" in found._repr_html_()
    assert found.plot().axes

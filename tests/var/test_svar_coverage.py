"""How often bands, standard errors and tests hold. `-m slow -s` prints the manual's rows.

An interval may fall five points below its level, and a test may pass its level by three standard
errors of the simulation.
"""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from garch import garch_shocks
from numpy import nan
from stated_rates import check_row

import lagnet
from lagnet.panel.recursions import propagate
from lagnet.var import system_tests
from lagnet.var.spells import whitened
from lagnet.var.structural.responses import responses, variance_shares
from lagnet.var.structural.study import TUTORIAL_LAG

A, B = np.array([[1, 0, 0], [-0.9, 1, 0], [0, -0.4, 1]]), np.diag([1, 0.7, 1.2])
PATTERN, IMPACT = np.where(A < 0, nan, A), np.linalg.solve(A, B)
BURN_IN = 300


def normal(rng, shape):
    return rng.standard_normal(shape)


def student(df, rng, shape):
    return rng.standard_t(df, shape) * np.sqrt(1 - 2 / df)


def garch(alpha, beta, rng, shape):
    return garch_shocks(rng, shape[0], shape[1] * shape[2], alpha, beta).reshape(shape)


def shared_volatility(memory, rng, shape):
    level = rng.standard_normal(shape[:2])
    level[1:] *= np.sqrt(1 - memory**2)
    propagate(level, np.full((1, shape[1]), memory))
    return np.exp(0.5 * level - 0.25)[..., None] * student(6, rng, shape)


def resampled(returns, block, rng, shape):
    """Blocks of real rows, each with a random sign. Over all rows, the shocks are white."""
    shocks = whitened((returns - returns.mean()).to_numpy())
    firsts = rng.integers(len(shocks), size=(shape[0] // block + 1, shape[1]))
    rows = firsts.repeat(block, axis=0)[: shape[0]] + np.arange(shape[0])[:, None] % block
    return shocks[rows % len(shocks)] * rng.choice([-1, 1], (*shape[:2], 1))


def real(shared, study, block):
    prices = lagnet.read_prices(next((shared / "data" / study).glob("prices.*")))
    coins = [coin for coin in ("BTC", "ETH", "BNB", "XRP") if coin in prices][:3]
    return partial(resampled, lagnet.log_returns(prices[coins]).dropna(), block)


NOISE = {
    "Normal": normal,
    "Student's t, 4": partial(student, 4),
    "Student's t, 3": partial(student, 3),
    "GARCH(0.1, 0.8)": partial(garch, 0.1, 0.8),
    "GARCH(0.08, 0.9)": partial(garch, 0.08, 0.9),
    "Shared volatility, 0.97": partial(shared_volatility, 0.97),
    "Shared volatility, 0.995": partial(shared_volatility, 0.995),
}


def rates(noise, length, markets, memory=1.0):
    """Rates among the results that are given, and the largest share withheld of any one kind."""
    lag, rng = memory * TUTORIAL_LAG.T[None], np.random.default_rng([2026, length])
    series = propagate(noise(rng, (length + BURN_IN, markets, 3)) @ IMPACT.T, lag)[BURN_IN:]
    truth, found = responses(lag, IMPACT, 8), []

    def inside(true, lower, upper):
        return np.where(np.isnan(lower), nan, (lower <= true) & (true <= upper))

    def near(true, estimate, error):
        return inside(true, estimate - 1.96 * error, estimate + 1.96 * error)

    for k in range(markets):
        model = lagnet.fit_svar(lagnet.fit_var(pd.DataFrame(series[:, k])), PATTERN)
        paths, shares, p = model.irf(8, 199, k), model.fevd(9, 199, k), model.lr_test.p_value
        held = inside(truth, paths.lower, paths.upper)
        found.append(
            {
                "own impact": held[0].diagonal(),
                "other impacts": held[0][np.tril_indices(3, -1)],
                "later steps": held[1:],
                "shares": inside(variance_shares(truth), shares.lower, shares.upper)[-1],
                "A": near(A, model.A, model.A_se)[A < 0],
                "B": near(B, model.B, model.B_se).diagonal(),
                "test": nan if np.isnan(p) else p < 0.05,
            }
        )
    parts = {key: np.array([market[key] for market in found], float) for key in found[0]}
    withheld = max(np.isnan(part).mean() for part in parts.values())
    return pd.Series(
        {key: np.nanmean(part) for key, part in parts.items()} | {"withheld": withheld}
    )


def most_rejected(markets):
    return 0.05 + 3 * np.sqrt(0.05 * 0.95 / markets)


def assert_levels(found, markets):
    assert found["own impact":"shares"].min() >= 0.85
    assert found[["A", "B"]].min() >= 0.9
    assert found["test"] <= most_rejected(markets)


@pytest.mark.parametrize(("name", "withheld"), [("Normal", 0.03), ("GARCH(0.08, 0.9)", 0.25)])
def test_levels_hold(name, withheld):
    found = rates(NOISE[name], 500, 100)
    assert_levels(found, 100)
    assert found["withheld"] <= withheld


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "length", "withheld"),
    [
        ("Normal", 30, 0.03),
        ("Normal", 80, 0.03),
        ("Normal", 500, 0.03),
        ("Student's t, 4", 300, 0.03),
        ("GARCH(0.1, 0.8)", 500, 0.03),
        ("GARCH(0.08, 0.9)", 500, 0.25),
        ("GARCH(0.08, 0.9)", 3000, 0.03),
        ("Shared volatility, 0.97", 1000, 0.03),
    ],
)
def test_simulated_shocks(name, length, withheld):
    found = rates(NOISE[name], length, 400)
    check_row("svar", [name, f"{length:,}"], found)
    assert_levels(found, 400)
    assert found["withheld"] <= withheld


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "length", "block", "withheld"),
    [
        ("crypto2021", 8760, 720, 0.01),
        ("crypto2022", 2190, 168, 0.03),
        ("crypto2023", 720, 168, 0.25),
        ("crypto5m", 4000, 288, 0.03),
    ],
)
def test_real_shocks(shared, study, length, block, withheld):
    found = rates(real(shared, study, block), length, 400, memory=0.2)
    check_row("svar", [f"`{study}`, blocks of {block}", f"{length:,}"], found)
    assert_levels(found, 400)
    assert found["withheld"] <= withheld


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "length"), [("Student's t, 3", 500), ("Shared volatility, 0.995", 500)]
)
def test_the_limits_that_the_manual_states(name, length):
    check_row("svar", [name, f"{length:,}"], rates(NOISE[name], length, 400))


def rejections(noise, length, markets, errors):
    """Of true hypotheses: no causality of either kind, and no autocorrelation by either test."""
    found = []
    for series in noise(np.random.default_rng(2026), (length, markets, 3)).swapaxes(0, 1):
        fit = lagnet.fit_var(pd.DataFrame(series))
        tests = [
            *system_tests.causality(fit, [0], errors).values(),
            system_tests.portmanteau(fit, errors=errors),
            system_tests.breusch_godfrey(fit, errors=errors),
        ]
        found.append([test.p_value < 0.05 for test in tests])
    return np.mean(found, axis=0)


def test_system_tests_hold_their_level_where_classical_ones_do_not():
    noise = NOISE["Shared volatility, 0.97"]
    assert rejections(noise, 600, 100, "auto").max() <= most_rejected(100)
    assert rejections(noise, 600, 30, "classical").mean() > most_rejected(30)


def test_robust_tests_find_what_is_planted():
    shocks = NOISE["Shared volatility, 0.97"](np.random.default_rng(0), (2000, 1, 3))[:, 0]
    lags = np.array([TUTORIAL_LAG.T / 2, np.eye(3) / 4])
    fit = lagnet.fit_var(pd.DataFrame(propagate(shocks @ IMPACT.T, lags)))
    tests = [
        *system_tests.causality(fit, [2]).values(),
        system_tests.portmanteau(fit),
        system_tests.breusch_godfrey(fit),
        lagnet.fit_svar(fit, [[1, 0, 0], [0, 1, 0], [nan, nan, 1]]).lr_test,
    ]
    assert max(test.p_value for test in tests) < 0.01


@pytest.mark.slow
@pytest.mark.parametrize("errors", ["auto", "classical"])
def test_system_tests_on_real_shocks(shared, errors):
    found = rejections(real(shared, "crypto2022", 168), 2190, 400, errors)
    check_row("svar", [f"`{errors}`"], found)
    assert (found.max() <= most_rejected(400)) == (errors == "auto")

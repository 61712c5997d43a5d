"""How often the null bands and the intervals err, on series whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from stated_rates import check_row

import lagnet
from lagnet.spillovers.replicates import unrelated, without_spillovers

TRIALS, REPLICATES = 400, 39


def shocks(rng, rows, width, related=True):
    """Skewed, with heavy tails and clustered volatility. Related ones share a factor and that."""
    level = lfilter([0.12], [1, -0.97], rng.normal(size=(rows + 200, 1 if related else width)), 0)
    draws = rng.standard_t(5, (rows, width + 1)) - 0.7 * (
        rng.exponential(size=(rows, width + 1)) - 1
    )
    factor = draws[:, :1] * np.linspace(0.7, 2, width)
    return (draws[:, 1:] + related * factor) * np.exp(level[200:])


def returns(rng, rows, width, related=True):
    """No series has a lagged effect on another, but each reverses a little."""
    return pd.DataFrame(lfilter([1], [1, 0.05], shocks(rng, rows, width, related), 0))


def volatilities(rng, rows, width, related=True):
    """Each is an ARMA(1, 1) with a long memory, which no VAR(1) describes."""
    draws = rng.gumbel(size=(rows + 300, width + 1))
    errors = draws[:, 1:] + related * draws[:, :1] * np.linspace(0.7, 2, width)
    memory = np.linspace(0.4, 0.7, width)
    columns = [lfilter([1, -m], [1, -0.95], e) for m, e in zip(memory, errors.T, strict=True)]
    return pd.DataFrame(np.array(columns).T[300:])


def led(rng, rows, width, related=True):
    """The first series leads the others."""
    data = returns(rng, rows + 1, width, related)
    data.iloc[:, 1:] += 0.3 * data[[0]].shift(1).to_numpy()
    return data.iloc[1:]


def rates(make, rows, width, trials=TRIALS, **options):
    """The three tests' rejections, and net positions outside their intervals, at the last date."""

    def fit(seed, related, rows=rows, **options):
        data = make(np.random.default_rng([seed, related]), rows, width, related)
        return lagnet.connectedness(data, seed=seed, **options)

    truth, counts = fit(trials, True, 400_000).net.to_numpy(), []
    for seed in range(trials):
        found, apart = (fit(seed, both, replicates=REPLICATES, **options) for both in (True, False))
        p_values = [*found.null.p_value.iloc[-3:-1], apart.null.p_value.iloc[-1]]
        ends = found.net_intervals.iloc[-width:]
        missed = (truth < ends.lower) | (truth > ends.upper)
        counts.append([*np.less_equal(p_values, 0.05), missed.mean()])
    return np.mean(counts, axis=0)


CASES = {
    ("VAR", "5 returns, 200 rows"): (returns, 200, 5),
    ("VAR", "5 returns, 1,000 rows"): (returns, 1000, 5),
    ("VAR", "20 returns, 200 rows"): (returns, 200, 20),
    ("VAR", "5 volatilities, 200 rows"): (volatilities, 200, 5),
    ("VAR", "5 volatilities, 1,000 rows"): (volatilities, 1000, 5),
}
OTHERS = {
    "Quantile, at 0.1": {"model": "quantile", "quantile": 0.1},
    "Time-varying": {"model": "tvp", "step": 99},
    "Lasso, 3 folds": {"model": "lasso", "folds": 3},
}


@pytest.mark.slow
@pytest.mark.parametrize("labels", CASES)
def test_rates_of_the_var(labels):
    found = rates(*CASES[labels])
    check_row("connectedness", labels, found)
    assert found.max() < 0.1


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The chosen penalty")
@pytest.mark.parametrize("name", OTHERS)
def test_rates_of_the_other_models(name):
    found = rates(returns, 200, 3, trials=100, **OTHERS[name])
    check_row("connectedness", (name, "3 returns, 200 rows"), found)
    assert found.max() < 0.1


def test_a_planted_lead_is_beyond_the_null():
    found = lagnet.connectedness(led(np.random.default_rng(0), 3000, 4), replicates=39)
    assert found.null.p_value["lagged"] == 1 / 40
    assert found.lagged > found.null.upper["lagged"]


def test_correlation_alone_gives_a_high_total_within_the_null():
    found = lagnet.connectedness(returns(np.random.default_rng(0), 2000, 6))
    null = found.null
    assert found.kind == "returns"
    assert found.simultaneous == pytest.approx(found.total, rel=0.01)
    assert null.lower["total"] < found.total < null.upper["total"]
    assert found.total > 10 * null.upper["independent"]
    assert "does not show that one leads" in found.summary().notes[0]


def test_noise_in_a_short_sample_scores_what_unrelated_series_do():
    found = lagnet.connectedness(pd.DataFrame(np.random.default_rng(0).normal(size=(200, 20))))
    assert 15 < found.null.lower["independent"] < found.total < found.null.upper["independent"] < 21


def test_volatilities_keep_their_memory_under_both_nulls():
    found = lagnet.connectedness(volatilities(np.random.default_rng(0), 3000, 3), replicates=0)
    assert found.kind == "volatilities"

    def memory(problem):
        series = pd.DataFrame(problem.sample.values)
        return np.mean([[one.autocorr(lag) for lag in (1, 10)] for _, one in series.items()], 0)

    problem = found._problem
    for drawn in without_spillovers(problem, 0, 5, found.kind), unrelated(problem, 0, 5):
        np.testing.assert_allclose(np.mean([*map(memory, drawn)], 0), memory(problem), atol=0.06)

"""How often intervals cover the truth and the planted trawl is chosen. Run with -s for figures."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from stated_rates import check_row

from lagnet import InputError, fit_trawl
from lagnet.trawl.fit import rank_trawls
from lagnet.trawl.model import TrawlModel
from lagnet.trawl.shapes import SHAPES, DoubleExponential, Exponential, LongMemory, SupIG

PROMISED = 0.9  # of 95% intervals, for every parameter


def process(*shapes, dispersion=2.0):
    ones = np.ones(len(shapes))
    return TrawlModel(shapes, 1.5 * (len(shapes) - 1), ones * 1.5, ones * dispersion)


def at_ceiling(*shapes, own):
    return TrawlModel(shapes, 1.2, np.array(own, float), 1.5 + np.arange(len(own)))


TRUTHS = {
    "`exp`, two series": process(Exponential(0.5), Exponential(0.8)),
    "`exp`, two series at the ceiling": at_ceiling(Exponential(0.3), Exponential(1), own=[0, 0.5]),
    "`exp`, three series with no own factor": at_ceiling(*[Exponential(0.7)] * 3, own=[0, 0, 0]),
    "`exp`, rate 0.02, Poisson": process(Exponential(0.02), dispersion=0.0),
    "`sup_ig`, Poisson": process(SupIG(0.6, 1.2), dispersion=0.0),
    "`sup_ig`, slow": process(SupIG(0.2, 0.8), dispersion=4.0),
    "`double_exp`": process(DoubleExponential(0.15, 0.1, 1.2)),
    "`long_memory`, H = 2.8": process(LongMemory(2, 2.8)),
    "`long_memory`, H = 1.4": process(LongMemory(1, 1.4)),
    "`long_memory`, H = 1.7, two series": process(LongMemory(2, 1.7), LongMemory(0.5, 1.7)),
}


def coverage(truth, steps, paths, draws):
    """For each parameter, the share of the given intervals that cover; and the share withheld."""
    trawl = next(name for name, family in SHAPES.items() if isinstance(truth.shapes[0], family))
    covered = []
    for seed in range(paths):
        counts = pd.DataFrame(truth.simulate(steps, [seed, 2000]))
        try:
            fit = fit_trawl(counts, trawl, "negbin" if truth.dispersion.any() else "poisson")
        except InputError:
            continue
        table, true = fit.intervals(draws, seed), replace(fit, model=truth).parameters
        inside = true.between(table["lower"] - 1e-9, table["upper"] + 1e-9)
        covered.append(inside.astype(float).mask(table["lower"].isna()))
    covered = pd.DataFrame(covered)
    return covered.mean(), 1 - covered.count().sum() / (paths * covered.shape[1])


def least(paths):
    """The promised rate, less two standard errors of the simulation."""
    return PROMISED - 2 * np.sqrt(PROMISED * (1 - PROMISED) / paths)


def test_intervals_cover_under_long_memory():
    rates, withheld = coverage(TRUTHS["`long_memory`, H = 1.4"], 1000, 40, 19)
    assert rates.min() >= least(40)
    assert rates.mean() >= PROMISED
    assert withheld <= 0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "steps", "draws"),
    [
        ("`exp`, two series", 2000, 39),
        ("`exp`, two series at the ceiling", 300, 39),
        ("`exp`, three series with no own factor", 1000, 39),
        ("`exp`, rate 0.02, Poisson", 400, 99),
        ("`sup_ig`, Poisson", 2000, 39),
        ("`sup_ig`, slow", 800, 99),
        ("`double_exp`", 2000, 39),
        ("`long_memory`, H = 2.8", 2000, 39),
        ("`long_memory`, H = 1.4", 500, 99),
        ("`long_memory`, H = 1.4", 2000, 200),
        ("`long_memory`, H = 1.7, two series", 1000, 39),
    ],
)
def test_the_coverage_that_the_manual_states(name, steps, draws):
    rates, withheld = coverage(TRUTHS[name], steps, 200, draws)
    check_row("trawl", [name, f"{steps:,}", str(draws)], [rates.min(), rates.mean(), withheld])
    assert rates.min() >= least(200)
    assert rates.mean() >= PROMISED
    assert withheld <= 0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trawl", "shape"),
    [
        ("exp", Exponential(0.5)),
        ("sup_ig", SupIG(0.6, 1.2)),
        ("double_exp", DoubleExponential(0.15, 0.1, 1.2)),
        ("long_memory", LongMemory(1, 1.8)),
    ],
)
def test_choice(trawl, shape):
    paths = (pd.DataFrame(process(shape).simulate(8760, seed)) for seed in range(100))
    chosen = Counter(rank_trawls(path)[0].recipe.trawl for path in paths)
    print(shape, chosen)
    assert chosen.most_common(1)[0][0] == trawl

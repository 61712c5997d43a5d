"""How often intervals cover the truth and the planted trawl is chosen. Run with -s for figures."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lagnet import fit_trawl
from lagnet.trawl.fit import rank_trawls
from lagnet.trawl.model import TrawlModel
from lagnet.trawl.shapes import DoubleExponential, Exponential, LongMemory, SupIG

pytestmark = pytest.mark.slow


def process(*shapes, dispersion=2.0):
    ones = np.ones(len(shapes))
    return TrawlModel(shapes, 1.5 * (len(shapes) - 1), ones * 1.5, ones * dispersion)


@pytest.mark.parametrize(
    ("trawl", "truth", "least"),
    [
        ("exp", process(Exponential(0.5), Exponential(0.8)), 0.88),
        ("sup_ig", process(SupIG(0.6, 1.2), dispersion=0.0), 0.85),
        ("double_exp", process(DoubleExponential(0.15, 0.1, 1.2)), 0.85),
        ("long_memory", process(LongMemory(2, 2.8)), 0.85),
        ("long_memory", process(LongMemory(1, 1.4)), 0.4),
    ],
)
def test_coverage(trawl, truth, least):
    covered = []
    for seed in range(100):
        counts = pd.DataFrame(truth.simulate(2000, [seed, 1000]))
        fit = fit_trawl(counts, trawl, "negbin" if truth.dispersion.any() else "poisson")
        table, true = fit.intervals(39, seed), replace(fit, model=truth).parameters
        covered.append(true.between(table["lower"], table["upper"]))
    coverage = pd.concat(covered, axis=1).mean(axis=1)
    print(truth.shapes, coverage.to_string(), sep="\n")
    ceiling = coverage.index.isin(["ceiling"], level="parameter")
    assert coverage[~ceiling].min() >= least
    assert (coverage[ceiling] >= 0.8).all()  # a minimum of two equal intensities is biased low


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

"""Scores that are updated along a walk equal those of a fresh fit."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lagnet.market.simulate import market_noise
from lagnet.var.search import walkers
from lagnet.var.search.methods import solve
from lagnet.var.search.problem import make_problem
from lagnet.var.search.spaces import Zeros


def noise(seed):
    return pd.DataFrame(market_noise(np.random.default_rng(seed), 200, 5))


@given(st.integers(0, 999), st.sampled_from([0, 0.2, 0.7, 1]))
def test_updates_equal_fresh_scans(seed, density):
    space, rng = Zeros(make_problem(noise(seed), 2)), np.random.default_rng(seed)
    walker = walkers.UpdatingWalker(space, np.arange(5), rng.random((5, 10)) < density)
    for step in range(40):
        for ours, fresh in zip(walker.scan(), space.scan(walker.parts, walker.bits), strict=True):
            assert_allclose(ours, fresh, rtol=0, atol=1e-11)
        if step == 20:
            walker.keep(np.arange(5) % 2 == 0)
        walker = walker.flip(rng.integers(10, size=len(walker.parts)))


def test_nearly_dependent_series_are_scanned_afresh():
    data, start = noise(0), (np.arange(5), np.zeros((5, 10), bool))
    close = data.copy()
    close[4] = data[0] + 1e-3 * data[4]
    kinds = [type(walkers.make_walker(Zeros(make_problem(d, 2)), *start)) for d in (data, close)]
    assert kinds == [walkers.UpdatingWalker, walkers.Walker]


def test_a_search_takes_the_same_path_when_the_inverses_outgrow_their_room(monkeypatch):
    problem = make_problem(noise(1), 3, "aic")
    usual = solve(problem, evaluations=600)
    monkeypatch.setattr(walkers, "MOST_INVERSES", 20)
    cramped = solve(problem, evaluations=600)
    assert (usual.structure == cramped.structure).all()
    pd.testing.assert_series_equal(usual.trace, cramped.trace, rtol=1e-12)

"""Trawl functions against quadrature, and simulations against theory."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from lagnet.errors import InputError
from lagnet.trawl.model import TrawlModel, marginal_ceiling
from lagnet.trawl.shapes import SHAPES, DoubleExponential, Exponential, LongMemory, SupIG, overlap

EXAMPLES = Exponential(0.6), DoubleExponential(0.2, 0.2, 3), SupIG(0.7, 1), LongMemory(1, 1.6)
LAWS = {"poisson": np.zeros(3), "negbin": np.array([0.5, 2, 1])}


@st.composite
def shapes(draw, low=0.0, high=1.0):
    """Anywhere in the box that a fit searches, or in a middle part of it."""
    family = draw(st.sampled_from(list(SHAPES.values())))
    point = [a + (b - a) * draw(st.floats(low, high)) for a, b in family.bounds]
    return family.at(np.array(point))


def area_under(curve, start=0.0):
    logs = np.linspace(-30, 60, 400_001)
    return integrate.simpson(curve(start + np.exp(logs)) * np.exp(logs), x=logs)


@given(shapes(0.3, 0.7), st.floats(0, 20), st.floats(0.1, 10))
def test_area_and_autocorrelation_are_integrals_of_the_curve(shape, lag, factor):
    assert shape.area == pytest.approx(area_under(shape.height), rel=1e-6)
    assert shape.area * shape.acf(lag) == pytest.approx(area_under(shape.height, lag), rel=1e-6)
    assert shape.stretched(factor).height(factor * lag) == pytest.approx(shape.height(lag))


@given(shapes())
def test_lifetime_inverts_the_curve(shape):
    heights = np.geomspace(1e-12, 0.999, 40)
    np.testing.assert_allclose(shape.height(shape.lifetime(heights)), heights, rtol=1e-6)


@given(shapes(0.5, 0.75), shapes(0.5, 0.75), st.floats(0, 10))
def test_overlap_is_the_area_under_the_lower_curve(first, second, lag):
    expected = area_under(lambda age: np.minimum(first.height(age), second.height(age + lag)))
    assert overlap(first, second, lag) == pytest.approx(expected, rel=1e-6)
    assert overlap(second, first, -lag) == overlap(first, second, lag)


def test_overlap_finds_a_crossing_at_a_small_age():
    assert overlap(DoubleExponential(0.5, 1, 20), Exponential(2)) == pytest.approx(0.4, abs=1e-6)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("first", range(4))
def test_three_series_match_theory_from_the_first_row(first, law):
    model = TrawlModel((EXAMPLES * 2)[first : first + 3], 1.5, np.array([1, 0, 0.5]), LAWS[law])
    draws = 1000
    paths = np.array([model.simulate(3, seed, delta=0.5) for seed in range(draws)])
    scores = (paths - model.mean) / np.sqrt(model.variance)
    assert np.abs(scores.mean(axis=0)).max() < 4 / np.sqrt(draws)
    for row in range(3):
        products = scores[:, 0, :, None] * scores[:, row, None, :]
        errors = products.mean(axis=0) - model.correlation(0.5 * row)
        assert np.abs(errors / products.std(axis=0)).max() < 4.2 / np.sqrt(draws)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("common", [0.0, 1.5])
def test_a_long_path_has_the_laws_and_lopsided_cross_correlations(common, law):
    model = TrawlModel(EXAMPLES[:3], common, np.array([1, 0.2, 0.5]), LAWS[law])
    path = model.simulate(150_000, seed=1)
    for series, mean, a in zip(path.T, model.mean, model.dispersion, strict=True):
        exact = stats.nbinom(mean / a, 1 / (1 + a)) if a else stats.poisson(mean)
        shares = np.bincount(series) / len(series)
        assert np.abs(shares.cumsum() - exact.cdf(np.arange(len(shares)))).max() < 0.01
    for lag in 0, 1, 4:
        seen = np.corrcoef(path[: len(path) - lag].T, path[lag:].T)[:3, 3:]
        np.testing.assert_allclose(seen, model.correlation(lag), atol=0.02)
    pairs = path[:, :2], model.draw_pairs(150_000)
    cells = [np.histogramdd(pair, [np.arange(12)] * 2)[0] / len(pair) for pair in pairs]
    np.testing.assert_allclose(*cells, atol=0.006)


@given(shapes(), shapes(), st.floats(0.01, 5), st.floats(0, 5), st.sampled_from([0, 0.3, 8]))
def test_any_model_simulates_and_keeps_under_its_ceilings(first, second, common, own, a):
    unit = max(first.area, second.area)
    model = TrawlModel((first, second), common / unit, np.array([own / unit, 0]), np.array([a, a]))
    assert model.simulate(50).min() >= 0
    np.testing.assert_array_equal(model.simulate(50, 3), model.simulate(50, 3))
    highest = marginal_ceiling(model.mean, model.dispersion)[0, 1]
    assert 0 <= model.correlation()[0, 1] <= model.ceiling()[0, 1] <= highest * (1 + 1e-6)


def test_a_simulation_past_the_limit_is_refused():
    model = TrawlModel((Exponential(1),), 0, np.array([1e7]), np.zeros(1))
    with pytest.raises(InputError, match="limit"):
        model.simulate(10_000)

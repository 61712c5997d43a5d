"""A trawl fit's figures and limits, and the overlaps of many trawls at once."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import trapezoid

from lagnet import InputError, fit_trawl
from lagnet.trawl.model import TrawlModel
from lagnet.trawl.shapes import SHAPES, Exponential, overlaps

MODEL = TrawlModel((Exponential(0.5),) * 2, 1.0, np.ones(2), np.full(2, 2.0))
COUNTS = pd.DataFrame(MODEL.simulate(400), columns=["buys", "sells"])
FIT = fit_trawl(COUNTS)


@given(st.sampled_from([*SHAPES.values()]), st.integers(0, 999))
def test_each_overlap_of_a_batch_is_the_area_under_its_lower_curve(family, seed):
    low, high = np.transpose(family.bounds)
    shares = np.random.default_rng(seed).uniform(0.3, 0.7, (2, 6, len(low)))
    first, second = (family.at(points.T[..., None]) for points in low + shares * (high - low))
    ages = np.geomspace(1e-9, 1e22, 20_000)
    expected = trapezoid(np.minimum(first.height(ages), second.height(ages)), ages)
    np.testing.assert_allclose(overlaps(first, second), expected, rtol=1e-4)


def test_the_plot_shows_the_datas_autocorrelations_and_the_models():
    _, seen, model = FIT.plot().axes[0].lines
    assert seen.get_ydata()[0] == pytest.approx(COUNTS["buys"].autocorr(), abs=0.01)
    assert model.get_ydata()[0] == pytest.approx(FIT.parameters["buys", "acf_1"])
    with pytest.raises(InputError, match="two series"):
        fit_trawl(COUNTS[["buys"]]).plot("joint")


@pytest.mark.parametrize(
    ("setting", "call"),
    [
        ("lags", lambda size: fit_trawl(COUNTS, lags=size)),
        ("lags", FIT.acf),
        ("n", FIT.simulate),
        ("draws", FIT.intervals),
        ("horizon", FIT.forecast),
        ("horizon", lambda size: FIT.score(COUNTS, size)),
        ("size", MODEL.draw_pairs),
    ],
)
def test_sizes_have_ceilings(setting, call):
    with pytest.raises(InputError, match=f"^{setting} is 1,000,000,000, which is above"):
        call(10**9)

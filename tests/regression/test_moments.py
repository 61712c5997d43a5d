from dataclasses import replace

import numpy as np
import pandas as pd
from hypothesis import assume, given
from hypothesis import strategies as st

from lagnet.regression.moments import lagged_moments
from lagnet.regression.sample import make_sample


@given(
    seed=st.integers(0, 999),
    length=st.sampled_from([30, 1025, 2500]),
    lags=st.integers(0, 4),
    controls=st.integers(0, 2),
    holes=st.sampled_from([0, 0.01, 0.1]),
    weighted=st.booleans(),
)
def test_moments_equal_those_of_shifted_tables(seed, length, lags, controls, holes, weighted):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(1000 + rng.normal(size=(length, 3))).mask(rng.random((length, 3)) < holes)
    exog = pd.DataFrame(rng.normal(size=(length, controls))).mask(lambda z: z > 2)
    table = pd.concat([data.shift(lag) for lag in range(lags + 1)] + [exog], axis=1).dropna()
    assume(len(table) > 2)
    weights = rng.uniform(0.5, 2, len(table)) if weighted else None

    sample = make_sample(data.dropna(), lags, exog if controls else None)
    moments = lagged_moments(sample, weights)

    mean = np.average(table, axis=0, weights=weights)
    centred = table.to_numpy() - mean
    expected = centred.T * (weights if weighted else 1) @ centred
    assert list(sample.index[sample.rows]) == list(table.index)
    np.testing.assert_allclose(moments.yy, expected[:3, :3], atol=1e-8)
    np.testing.assert_allclose(moments.xy, expected[3:, :3], atol=1e-8)
    np.testing.assert_allclose(moments.xx, expected[3:, 3:], atol=1e-8)
    np.testing.assert_allclose(np.r_[moments.y_mean, moments.x_mean], mean, atol=1e-10)


def test_a_batch_gives_each_member_its_own_moments():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(50, 2))).drop([20, 21])
    sample = make_sample(data, 2, pd.DataFrame(rng.normal(size=50)))
    values = rng.normal(size=(3, 48, 2))
    batch = lagged_moments(replace(sample, values=values))
    for k in range(3):
        alone = lagged_moments(replace(sample, values=values[k]))
        np.testing.assert_allclose(batch.xx[k], alone.xx)
        np.testing.assert_allclose(batch.xy[k], alone.xy)

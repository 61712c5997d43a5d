import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.vector_ar.var_model import var_acf

import lagnet
from lagnet.analyses.statistics.surrogates import implied_correlation_t, surrogate_effect
from lagnet.panel.recursions import propagate
from lagnet.regression.moments import lagged_moments
from lagnet.regression.sample import make_sample
from lagnet.var.autocovariance import implied_moments


@pytest.mark.parametrize("lags", [1, 3])
def test_implied_autocovariances_equal_statsmodels(lags):
    rng = np.random.default_rng(lags)
    coefficients, root = rng.normal(0, 0.18, (lags, 4, 4)), rng.normal(size=(4, 4))
    expected = var_acf(coefficients.mT, root @ root.T, lags)
    implied = implied_moments(coefficients, root @ root.T)
    np.testing.assert_allclose(implied.yy, expected[0])
    np.testing.assert_allclose(implied.xy, np.vstack(expected[1:].mT))


@pytest.mark.parametrize("root", [1.0, 1.05])
def test_an_unstable_var_implies_nothing(root):
    with pytest.raises(lagnet.InputError, match="not stable"):
        implied_moments(np.full((1, 1, 1), root), np.eye(1))


def test_a_sources_companions_become_its_surrogates():
    """Coin 0 leads coins 20 to 29. Coins 1 to 14 move with it, and lead nothing."""
    rng = np.random.default_rng(0)
    shocks, effects = rng.normal(size=(5000, 30)), np.zeros((1, 30, 30))
    shocks[:, 1:15] += shocks[:, :1]
    effects[0, 0, 20:] = 0.5
    returns = pd.DataFrame(propagate(shocks, effects))
    var, pairs = (
        lagnet.network(returns, m, "classical", threshold=4) for m in ("var", "correlation")
    )
    sample = make_sample(returns)

    expected = np.abs(implied_correlation_t(sample, lagged_moments(sample), var.selected)) > 4
    effect = surrogate_effect(
        var.estimate.t_values, var.selected, pairs.selected, np.corrcoef(returns.T), True
    )

    assert (var.selected.sum(), pairs.selected.sum()) == (10, 150)
    assert (expected == pairs.selected).all()
    assert effect.corner_rate > 0.4 > 0.05 > effect.elsewhere_rate

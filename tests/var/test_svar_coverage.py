"""How often 90% bands hold the truth. With `-m slow -s`, this prints the manual's table."""

import numpy as np
import pandas as pd
import pytest

import lagnet
from lagnet.market.simulate import garch_shocks
from lagnet.panel.recursions import propagate
from lagnet.var.structural.responses import responses
from lagnet.var.structural.study import TUTORIAL_IMPACT, TUTORIAL_LAG

NORMAL, GARCH, PERSISTENT = (0, 0), (0.1, 0.8), (0.08, 0.9)


def coverage(memory, garch, length, markets, block=None):
    """Of own impacts, other impacts, steps 1 and 2, steps 3 to 8, and all of these together."""
    lag = memory * TUTORIAL_LAG.T[None]
    shocks = garch_shocks(np.random.default_rng(2), length + 300, 3 * markets, *garch)
    series = propagate(shocks.reshape(-1, markets, 3) @ TUTORIAL_IMPACT.T, lag)[300:]
    truth, held = responses(lag, TUTORIAL_IMPACT, 8), []
    for k in range(markets):
        fit = lagnet.fit_var(pd.DataFrame(series[:, k]))
        paths = lagnet.fit_svar(fit).irf(8, 199, seed=k, block=block)
        held.append((paths.lower <= truth) & (truth <= paths.upper))
    rates = np.mean(held, axis=0)
    parts = [np.diag(rates[0]), rates[0][np.tril_indices(3, -1)], rates[1:3], rates[3:]]
    return [part.mean() for part in [*parts, np.concatenate(parts, axis=None)]]


@pytest.mark.parametrize("garch", [NORMAL, GARCH])
def test_bands_cover_the_truth(garch):
    assert 0.85 <= coverage(1, garch, 500, 100)[-1] <= 0.95


@pytest.mark.slow
@pytest.mark.parametrize(
    ("memory", "garch", "length", "block", "on_target"),
    [
        (1, NORMAL, 500, None, True),
        (1, GARCH, 500, None, True),
        (1, GARCH, 2000, None, True),
        (1, PERSISTENT, 500, None, False),
        (1, PERSISTENT, 8760, None, True),
        (0.2, NORMAL, 500, None, True),
        (0.2, PERSISTENT, 500, None, True),
        (1, PERSISTENT, 500, 1, False),
    ],
)
def test_the_coverage_that_the_manual_states(memory, garch, length, block, on_target):
    rates = coverage(memory, garch, length, 400, block)
    print("\n", memory, garch, length, block, *(f"| {rate:.0%}" for rate in rates))
    assert (0.85 <= rates[-1] <= 0.95) == on_target

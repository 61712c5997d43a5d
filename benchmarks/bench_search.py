"""The VAR fit, the choice of order and the model search, beside statsmodels."""

from functools import partial

import numpy as np
import statsmodels.api as sm
from harness import Row, megabytes, panel, real_returns, seconds
from statsmodels.tsa.api import VAR

import lagnet
from lagnet.analyses.search.evolution import evolve_coefficients
from lagnet.var.search.problem import make_problem
from lagnet.var.search.spaces import Zeros


def candidates(coins, hours, size=8):
    """Subsets of one equation's regressors: by refitting, one by one, and as neighbours."""
    returns, rng = panel(coins, hours), np.random.default_rng(0)
    space, values = Zeros(make_problem(returns, 2)), returns.to_numpy()
    bits = rng.permuted(np.tile(np.arange(2 * coins) < size, (2000, 1)), axis=1)
    parts = rng.integers(coins, size=len(bits))
    x = np.asfortranarray(np.hstack([values[1:-1], values[:-2], np.ones((hours - 2, 1))]))
    theirs = seconds(lambda: sm.OLS(values[2:, 0], x[:, np.r_[bits[0], True]]).fit().bic, 20)
    task = f"A candidate of {size} regressors, {coins} x {hours:,}"
    alone = seconds(lambda: space.score(parts, bits), 10) / len(bits)
    yield Row(f"{task}, from its own factor", alone, "statsmodels", theirs, "1,000")
    updated = seconds(lambda: space.scan(parts, bits), 10) / bits.size
    yield Row(f"{task}, by an update", updated, "statsmodels", theirs, "1,000")


def rows():
    for coins, hours, lags, target in (4, 500, 8, ""), (50, 8760, 12, "20"):
        returns = panel(coins, hours)
        size, peer = f"{coins} x {hours:,}, {lags} lags", VAR(returns)
        ours = seconds(partial(lagnet.select_order, returns, lags), 9)
        theirs = seconds(partial(peer.select_order, lags))
        yield Row(f"`select_order`, {size}", ours, "statsmodels", theirs, target)
        ours = seconds(lambda r=returns, p=lags: lagnet.fit_var(r, p).t_values, 9)
        theirs = seconds(lambda v=peer, p=lags: v.fit(p).tvalues, 1 if coins > 4 else 9)
        yield Row(f"`fit_var` with t-values, {size}", ours, "statsmodels", theirs)
    yield from candidates(171, 8760)
    yield from candidates(20, 87600)
    kind, returns = real_returns()
    work = partial(lagnet.search_var, returns, 2)
    task = f"`search_var`, 171 {kind} coins, 2 lags"
    yield Row(task, seconds(work, 1), "a minute", 60, "1", megabytes=megabytes(work))
    problem = make_problem(panel(32), 2)
    direct = seconds(partial(evolve_coefficients, problem))
    solved = seconds(partial(problem.fit, np.ones((32, 64), bool)), 20)
    yield Row("Least squares from the moments, 32 coins", solved, "evolution strategy", direct)

"""From returns to a network: choose an estimator, and decide which pairs are edges."""

from numbers import Real

import numpy as np
import pandas as pd

from lagnet.errors import InputError, check_choice, check_count, check_replicates
from lagnet.networks.methods import METHODS
from lagnet.networks.null import exceedance, largest_cross
from lagnet.networks.result import Network
from lagnet.var.sample import make_sample


def network(
    returns: pd.DataFrame,
    method: str = "var",
    errors: str = "robust",
    lags: int = 1,
    threshold: float = 2.57,
    exog: pd.DataFrame | None = None,
    *,
    control: str = "threshold",
    level: float = 0.05,
    replicates: int = 199,
    seed: int = 0,
) -> Network:
    """Estimate which series lead which. In every table of the result, row = source.

    `errors` is "robust", or "classical" for the original paper's test, which flags too many pairs
    when volatility moves together. `exog` holds controls, which enter at the response's time.
    `control` decides the edges: "threshold" takes |t| > `threshold`; "fdr" holds the false
    discovery rate at `level`; "fwer" holds the chance of any false cross-coin edge at `level`, by
    the largest |t| in `replicates` bootstrap markets.
    """
    check_choice("method", method, METHODS)
    check_choice("errors", errors, ("robust", "classical"))
    check_choice("control", control, ("threshold", "fdr", "fwer"))
    check_count("lags", lags)
    if not (isinstance(threshold, Real) and threshold >= 0):
        raise InputError(f"threshold must be a number of at least 0, not {threshold!r}.")
    if not (isinstance(level, Real) and 0 < level < 1):
        raise InputError(f"level must lie between 0 and 1, not {level!r}.")
    sample, chosen, robust = make_sample(returns, lags, exog), METHODS[method], errors == "robust"
    estimate = chosen.estimate(sample, robust)
    size = np.abs(estimate.t_values)
    if control == "threshold":
        selected = size > threshold
    elif control == "fdr":
        selected = estimate.discoveries(level)
    else:
        check_count("replicates", replicates)
        check_count("seed", seed, least=0)
        check_replicates(replicates, level)
        draws = chosen.null(sample, seed, range(replicates))
        largest = [largest_cross(chosen.estimate(draw, robust).t_values) for draw in draws]
        selected = exceedance(np.array(largest), size) <= level
    return Network(method, errors, sample.n, sample.names, estimate, selected)

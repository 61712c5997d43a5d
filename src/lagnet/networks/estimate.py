"""From returns to a network: choose an estimator, and decide which pairs are edges."""

from numbers import Real

import numpy as np
import pandas as pd

from lagnet.errors import (
    MOST_DRAWS,
    InputError,
    check_choice,
    check_count,
    check_level,
    check_replicates,
)
from lagnet.inference.multiple_testing import exceedance, largest_cross
from lagnet.market.screening.kinds import check_returns
from lagnet.networks.registry import METHODS
from lagnet.networks.result import Network
from lagnet.regression.controls import check_controls
from lagnet.regression.sample import make_sample

THRESHOLD = 2.57  # the original paper's, for a two-sided test at 1%


def network(
    returns: pd.DataFrame,
    method: str | None = None,
    errors: str = "robust",
    lags: int = 1,
    threshold: float | None = None,
    exog: pd.DataFrame | None = None,
    *,
    control: str | None = None,
    level: float = 0.05,
    replicates: int = 199,
    seed: int = 0,
    check_kind: bool = True,
) -> Network:
    """Estimate which series lead which. In every table of the result, row = source.

    By default this is the audited network: the weighted VAR at a false discovery rate of 5%.
    `errors` is "robust"; "classical" for the original paper's test, which flags too many pairs
    when volatility moves together; or "hc2" to match other software. The last two default to the
    plain VAR. `exog` holds controls, which enter at the response's time.

    `control` decides the edges. "fdr" holds the false discovery rate at `level`. "fwer" holds the
    chance of any false cross-coin edge at `level`, by the largest |t| in `replicates` bootstrap
    markets. "threshold" takes |t| > `threshold`, and is the default with classical errors or a
    given threshold. Price levels given as returns are refused, unless `check_kind` is False.
    """
    if method is None:
        method = "weighted_var" if errors == "robust" else "var"
    if control is None:
        control = "threshold" if errors == "classical" or threshold is not None else "fdr"
    threshold = THRESHOLD if threshold is None else threshold
    check_choice("method", method, METHODS)
    check_choice(f"errors for {method}", errors, METHODS[method].errors)
    check_choice("control", control, ("threshold", "fdr", "fwer"))
    check_count("lags", lags)
    if not (isinstance(threshold, Real) and threshold >= 0):
        raise InputError(f"threshold must be a number of at least 0, not {threshold!r}.")
    check_level(level)
    if check_kind:
        check_returns(returns)
    sample, chosen = make_sample(returns, lags, exog), METHODS[method]
    check_controls(sample)
    estimate = chosen.estimate(sample, errors)
    size = np.abs(estimate.t_values)
    if control == "threshold":
        selected = size > threshold
    elif control == "fdr":
        selected = estimate.discoveries(level)
    else:
        check_count("replicates", replicates, most=MOST_DRAWS)
        check_count("seed", seed, least=0)
        check_replicates(replicates, level)
        draws = chosen.null(sample, errors, seed, range(replicates))
        largest = [largest_cross(draw.t_values) for draw in draws]
        selected = exceedance(np.array(largest), size) <= level
    return Network(
        method, errors, sample.n, sample.names, estimate, selected, control, level, threshold
    )

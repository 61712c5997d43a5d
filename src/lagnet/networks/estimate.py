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
from lagnet.networks.result import THRESHOLD, Network
from lagnet.panel.validation import as_panel
from lagnet.regression.controls import check_controls

PROBE_ROWS = 32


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

    Parameters
    ----------
    returns : DataFrame
        One column a series and one row a time, with NaN where a series is absent. The methods
        "weighted_var", "correlation" and "transfer_entropy" estimate each effect from the rows
        where its two series exist, and leave a pair untested if those are too few. The others use
        complete rows. If fewer than half are complete, they leave series out and warn.
    method : str, optional
        One of those three, or "var", "rank_var", "causation_entropy" or "volatility". The default
        is "weighted_var" with robust errors, and otherwise "var".
    errors : {"robust", "classical", "hc2"}
        "classical" is the original paper's test, which flags too many pairs when volatility moves
        together. "hc2" matches other software.
    lags : int
        Lags of each source. Above 1, an edge is a joint test of them.
    threshold : float, optional
        The |t| above which a pair is an edge, if `control` is "threshold". The default is 2.57.
    exog : DataFrame, optional
        Controls, which enter every equation at the response's time.
    control : {"fdr", "fwer", "threshold"}, optional
        What decides the edges. "fdr" holds the false discovery rate at `level`. "fwer" holds the
        chance of any false edge between different series at `level`, by the largest |t| in null
        markets. "threshold" is the default with classical errors or a given threshold.
    level : float
        The error rate of "fdr" and "fwer".
    replicates, seed : int
        The number of null markets for "fwer", and their seed.
    check_kind : bool
        Whether to refuse price levels that are given as returns.

    Returns
    -------
    Network
        The edges, and the tables of every pair's estimate and test.

    References
    ----------
    Benjamini and Hochberg (1995), Controlling the false discovery rate, Journal of the Royal
    Statistical Society B 57, 289-300.

    Zhang and Zhang (2014), Confidence intervals for low dimensional parameters in high dimensional
    linear models, Journal of the Royal Statistical Society B 76, 217-242.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> import lagnet
    >>> noise = np.random.default_rng(0).normal(0, 0.01, (1000, 3))
    >>> returns = pd.DataFrame(noise, columns=["A", "B", "C"])
    >>> returns["B"] += 0.4 * returns["A"].shift(fill_value=0)
    >>> returns.loc[:599, "B"] = np.nan  # listed late
    >>> lagnet.network(returns).edges()[["source", "target", "observations"]]
      source target  observations
    0      A      B           399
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
    chosen, table = METHODS[method], as_panel(returns, "data")
    names = table.columns
    sample = chosen.sample(returns, lags, exog)
    check_controls(sample)
    estimate = chosen.estimate(sample, errors)
    if len(sample.names) < len(names):
        estimate = estimate.among(names.isin(sample.names), sample.n)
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
    probe = table.iloc[np.linspace(0, len(table) - 1, min(PROBE_ROWS, len(table))).astype(int)]
    rule = control, level, threshold
    return Network(method, errors, sample.n, names, estimate, selected, *rule, table.index, probe)

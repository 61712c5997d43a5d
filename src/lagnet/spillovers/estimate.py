"""`lagnet.connectedness`: check the settings, choose the model and its windows, and fit."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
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
from lagnet.panel.validation import as_panel
from lagnet.regression.sample import Sample
from lagnet.spillovers.decomposition import SHOCKS, Decomposition
from lagnet.spillovers.least_squares import LeastSquares
from lagnet.spillovers.model import Model, check_between
from lagnet.spillovers.penalised import Penalised
from lagnet.spillovers.problem import Problem
from lagnet.spillovers.quantile import Quantile
from lagnet.spillovers.replicates import KINDS, kind_of
from lagnet.spillovers.result import Connectedness
from lagnet.spillovers.time_varying import MOST_STATES, Prior, TimeVarying
from lagnet.spillovers.uncertainty import Bootstrap, check_effort
from lagnet.spillovers.windows import rolling_spans, timed_sample

MODELS = {  # and the settings that only they have
    "var": [],
    "quantile": ["quantile", "centred"],
    "tvp": ["forgetting", "decay", "training", "prior"],
    "lasso": ["penalty", "l1_ratio", "folds"],
}
MOST_HORIZON = 10_000


def connectedness(
    data: pd.DataFrame,
    lags: int = 1,
    horizon: int | None = None,
    window: int | None = None,
    model: str = "var",
    *,
    step: int = 1,
    shocks: str = "generalised",
    bands: Iterable[float] = (),
    quantile: float = 0.5,
    centred: bool = True,
    forgetting: float = 0.99,
    decay: float = 0.96,
    training: int | None = None,
    prior: Prior | None = None,
    penalty: float | None = None,
    l1_ratio: float = 1.0,
    folds: int = 10,
    kind: str = "auto",
    replicates: int | None = None,
    level: float = 0.05,
    seed: int = 0,
) -> Connectedness:
    """Diebold and Yilmaz's connectedness: the share of forecast errors that comes from others.

    Parameters
    ----------
    data : DataFrame
        Returns or log volatilities, one column a series. A row with a missing value is a gap.
    lags : int
        The order of the VAR.
    horizon : int, optional
        The terms of the response that are summed, from step 0. The default is 10. With `bands`
        it is 100, or twice the longest period if that is more.
    window : int, optional
        Fit each stretch of this many time steps, and date the result at its last row.
    model : {"var", "quantile", "tvp", "lasso"}
        Least squares, quantile regression, a time-varying filter, or the lasso and elastic net.
    step : int
        Keep one window, or one row of the filter, in every `step`.
    shocks : {"generalised", "cholesky"}
        Cholesky shocks follow the order of the columns. Generalised ones need no order.
    bands : list of float
        The periods, in time steps, at which to split the table by frequency.
    quantile : float
        For "quantile": the quantile that is fitted.
    centred : bool
        For "quantile": False counts the residuals' common offset as correlation, as R's
        ConnectednessApproach does. Use it only to reproduce a paper.
    forgetting, decay : float
        For "tvp": the weight that the past keeps at each row, in the coefficients and in the
        errors' covariance.
    training : int, optional
        For "tvp": the first rows, which give the mean and the prior and have no result. The
        default is 100, or four times what a VAR needs if that is more.
    prior : lagnet.spillovers.time_varying.Prior, optional
        For "tvp": an explicit start, in place of `training`.
    penalty : float, optional
        For "lasso": glmnet's lambda, in the data's units. By default each equation takes the one
        with the least error in `folds` consecutive stretches of time.
    l1_ratio : float
        For "lasso": glmnet's alpha. Below 1 gives the elastic net.
    folds : int
        For "lasso": the number of those stretches.
    kind : {"auto", "returns", "volatilities"}
        Under the null, volatilities keep a long memory of their own. "auto" looks at the data.
    replicates : int, optional
        The draws behind the null bands and intervals, which are worked out on first use. If it is
        stated, every window gets them. By default up to 6 windows get up to 199. 0 gives none.
    level : float
        The error rate of the bands and intervals.
    seed : int
        The seed of those draws.

    Returns
    -------
    Connectedness

    References
    ----------
    Diebold, F. X. and Yilmaz, K. (2012). Better to give than to receive: predictive directional
    measurement of volatility spillovers. International Journal of Forecasting 28, 57-66.

    Barunik, J. and Krehlik, T. (2018). Measuring the frequency dynamics of financial connectedness
    and systemic risk. Journal of Financial Econometrics 16, 271-296.

    Antonakakis, N., Chatziantoniou, I. and Gabauer, D. (2020). Refined measures of dynamic
    connectedness based on time-varying parameter vector autoregressions. Journal of Risk and
    Financial Management 13, 84.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> import lagnet
    >>> data = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 2)), columns=["A", "B"])
    >>> data["B"] += data.A.shift(1)
    >>> lagnet.connectedness(data).net.idxmax()
    'A'
    >>> len(lagnet.connectedness(data, window=100).total)
    400
    """
    check_choice("model", model, MODELS)
    check_choice("shocks", shocks, SHOCKS)
    check_choice("kind", kind, KINDS)
    _check_belongs(model, locals())
    check_count("lags", lags)
    check_count("step", step)
    check_count("seed", seed, least=0)
    check_level(level)
    if replicates is not None:
        check_count("replicates", replicates, least=0, most=MOST_DRAWS)
    if replicates:
        check_replicates(replicates, level / 2)
    table = as_panel(data, "data")
    if table.shape[1] < 2:
        raise InputError("Connectedness needs at least two series.")
    sample = timed_sample(table, lags)
    sample = replace(sample, values=np.ascontiguousarray(sample.values))

    fitter: Model = LeastSquares()
    if model == "quantile":
        fitter = Quantile(quantile, bool(centred))
    elif model == "lasso":
        fitter = _penalised(penalty, l1_ratio, folds)
    elif model == "tvp":
        fitter = _time_varying(sample, forgetting, decay, training, prior)
    moving = window is not None or model == "tvp"
    if step > 1 and not moving:
        raise InputError('step needs a window, or model="tvp".')
    spans, decomposition = _spans(sample, fitter, window), _decomposition(horizon, shocks, bands)
    if model == "var":  # whose fits are so cheap that the lagged total can wait for a second pass
        decomposition = replace(decomposition, lagged=False)
    problem = Problem(sample, table.index, spans[::step], fitter, decomposition, window, moving)
    problem.check_size()
    if replicates:
        check_effort(problem, replicates)

    kind = kind_of(sample) if kind == "auto" else kind
    problem, found, left_out = problem.solve()
    result = Connectedness(Bootstrap(problem, found, kind, replicates, level, seed), left_out)
    for caution in result.cautions():
        warnings.warn(caution, stacklevel=2)
    return result


def _check_belongs(model: str, given: dict[str, object]) -> None:
    """A setting of another model would be ignored in silence."""
    defaults = connectedness.__kwdefaults__ or {}
    for other, names in MODELS.items():
        for name in names:
            if other != model and not np.array_equal(given[name], defaults[name]):  # type: ignore[arg-type]
                raise InputError(f'{name} is a setting of model="{other}", not of "{model}".')


def _decomposition(horizon: int | None, shocks: str, bands: Iterable[float]) -> Decomposition:
    cuts = list(bands) if isinstance(bands, Iterable) else [] if bands is None else [bands]
    if not all(isinstance(cut, Real) and 2 <= float(cut) < MOST_HORIZON for cut in cuts):
        raise InputError(
            f"bands must be periods in time steps, from 2 to {MOST_HORIZON:,}, such as [7, 30]."
        )
    if horizon is None:
        horizon = max(100, 2 * int(max(cuts))) if cuts else 10
    check_count("horizon", horizon, most=2 * MOST_HORIZON)
    return Decomposition(int(horizon), shocks, tuple(sorted(set(map(float, cuts)))))


def _penalised(penalty: float | None, l1_ratio: float, folds: int) -> Penalised:
    if penalty is not None:
        check_between("penalty", penalty, 0, np.inf, closed=False)
    check_between("l1_ratio", l1_ratio, 0, 1)
    check_count("folds", folds, least=2, most=100)
    return Penalised(penalty, float(l1_ratio), folds)


def _time_varying(
    sample: Sample, forgetting: float, decay: float, training: int | None, prior: Prior | None
) -> TimeVarying:
    check_between("forgetting", forgetting, 0.8, 1)
    check_between("decay", decay, 0.8, 1)
    width, lags = len(sample.names), sample.lags
    if width**2 * lags > MOST_STATES:
        raise InputError(
            f"The time-varying VAR would track {width**2 * lags:,} coefficients, and its limit is "
            f"{MOST_STATES:,}. {TimeVarying.instead}"
        )
    if prior is not None:
        if training is not None or not isinstance(prior, Prior):
            raise InputError("prior must be a Prior, and takes the place of training.")
        return TimeVarying(forgetting, decay, prior.checked(width, lags))
    least = LeastSquares().least_equations(width, lags) + lags
    training = max(100, 4 * least) if training is None else training
    check_count("training", training, least=least)
    if training - lags >= sample.n:
        raise InputError(
            f"training takes {training} rows, but only {sample.n + lags} are usable. Use a longer "
            f"period, or a shorter training of at least {least} rows."
        )
    return TimeVarying(forgetting, decay, training - lags)


def _spans(sample: Sample, model: Model, window: int | None) -> np.ndarray:
    width, lags = len(sample.names), sample.lags
    least = model.least_equations(width, lags)
    hint = "" if isinstance(model, Penalised) else ', fewer series or lags, or model="lasso"'
    needs = f"The {model.title} of {width} series with lags={lags} needs {least + lags} rows"
    if sample.n < least:
        emptiest = pd.Series(np.isnan(sample.values).sum(axis=0), sample.names)
        missing = f" Most values are missing from {emptiest.idxmax()}." if emptiest.any() else ""
        raise InputError(
            f"{needs} that are complete and consecutive, but the data give {sample.n} "
            f"observations.{missing} Use a longer period{hint}."
        )
    if isinstance(model, TimeVarying):
        if window is not None:
            raise InputError('model="tvp" takes no window: it gives a result at every row.')
        return model.spans(sample)
    if window is None:
        return np.array([[0, sample.n]])
    check_count("window", window)
    if window < least + lags:
        raise InputError(f"{needs}, but window is {window}. Use a longer window{hint}.")
    if not len(spans := rolling_spans(sample, window)):
        covered = np.ptp(sample.index[sample.rows]) + lags + 1
        raise InputError(f"window is {window}, but the data cover only {covered} time steps.")
    return spans

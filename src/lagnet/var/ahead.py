"""A fitted VAR's forecasts of the steps after its data (Lütkepohl, 2005, section 2.2)."""

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.panel.grid import steps
from lagnet.panel.recursions import propagate
from lagnet.panel.validation import as_panel
from lagnet.var.fit import VarFit
from lagnet.var.structural.fit import check_paths
from lagnet.var.structural.responses import responses


def forecast(fit: VarFit, horizon: int, exog: pd.DataFrame | None) -> pd.DataFrame:
    _check_horizon(fit, horizon)
    sample = fit.sample
    controls = _future_exog(fit, horizon, exog)
    if "t" in fit.trend:
        time = steps(sample.index)
        controls = np.column_stack([controls, time[-1] - time[0] + 2 + np.arange(horizon)])
    steady = fit.intercept + controls @ fit.slopes[fit.lags * len(fit.names) :]
    past = _latest(pd.DataFrame(sample.values, sample.index, fit.names, copy=False), fit.lags)
    return _by_horizon(fit, propagate(np.vstack([past, steady]), fit.coefficients)[fit.lags :])


def forecast_std_errors(fit: VarFit, horizon: int) -> pd.DataFrame:
    _check_horizon(fit, horizon)
    paths = responses(fit.coefficients, np.eye(len(fit.names)), horizon - 1)
    variances = np.vecdot(paths @ fit.sigma.to_numpy(), paths).cumsum(axis=0)
    return _by_horizon(fit, np.sqrt(variances))


def _check_horizon(fit: VarFit, horizon: int) -> None:
    check_paths(fit, horizon, 0, ("horizon", "replicates"), least=1)


def _by_horizon(fit: VarFit, values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values, pd.RangeIndex(1, len(values) + 1, name="horizon"), fit.names)


def _latest(table: pd.DataFrame, count: int) -> np.ndarray:
    """The last rows, from which a forecast starts. They must be complete and consecutive."""
    last = table.iloc[len(table) - count :]
    if len(absent := last.columns[last.isna().any()]):
        raise InputError(
            f"A forecast starts from the last {count} rows, which lack {listing(absent)}. "
            "Fit the VAR without these series, or on data that end earlier."
        )
    if (np.diff(steps(table.index)[len(table) - count :]) != 1).any():
        raise InputError(
            f"A forecast starts from the last {count} rows, but there is a gap between them. "
            "Fit the VAR on data that end before the gap."
        )
    return last.to_numpy()


def _future_exog(fit: VarFit, horizon: int, future: pd.DataFrame | None) -> np.ndarray:
    """The regressors that come from `exog`, at each step ahead."""
    if fit.exog is None:
        if future is not None:
            raise InputError("exog was given, but the VAR was fitted without any.")
        return np.empty((horizon, 0))
    known, lags = as_panel(fit.exog, "exog"), fit.exog_lags
    needed = horizon - (lags > 0)
    given = known.iloc[:0] if future is None else as_panel(future, "exog")
    values = given.reindex(columns=known.columns).to_numpy()[:needed]
    if len(values) < needed or not np.isfinite(values).all():
        raise InputError(
            f"A forecast at horizon {horizon} needs exog: a table of {listing(known.columns)} "
            f"with a row for each of the next {needed} steps."
        )
    if not lags:
        return values
    values = np.vstack([_latest(known.reindex(fit.sample.index), lags), values])
    return np.hstack([values[lags - lag :][:horizon] for lag in range(1, lags + 1)])

"""A walk-forward forecast test: every forecast comes from a fit to earlier data alone."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from lagnet.errors import InputError, check_count
from lagnet.market.weights import Weights, market_weights
from lagnet.panel.grid import steps
from lagnet.panel.validation import as_panel
from lagnet.panel.windows import Shift
from lagnet.progress import Progress
from lagnet.regression.moments import Moments, lagged_moments, pooled
from lagnet.regression.sample import Sample

MODELS = {"zero": "Zero", "own": "Own lags", "var": "VAR", "ridge": "Ridge"}
BLOCKS, TESTED = 10, 5  # the rows are cut into equal blocks, and the last few are scored
PENALTIES = 10.0 ** np.arange(3, -4, -1)  # per observation, on standardised regressors
NULL = 1e-6  # a direction with less than this share of a regressor's variance gets no coefficient

Predict = Callable[[pd.DataFrame], pd.DataFrame]  # forecasts each row from those before it


@dataclass(frozen=True)
class _Problem:
    """The targets and their regressors: each lag of every target, then the features."""

    values: np.ndarray  # time x asset, NaN where missing
    lagged: list[np.ndarray]  # for each lag, every row's source row
    features: pd.DataFrame

    def regressors(self, rows: np.ndarray, typical: np.ndarray) -> np.ndarray:
        """A missing lag counts as zero, and a missing feature as its typical value."""
        past = [_or(self.values[source[rows]], 0) for source in self.lagged]
        return np.hstack([*past, _or(self.features.iloc[rows].to_numpy(float), typical)])

    def moments(self, rows: np.ndarray, typical: np.ndarray) -> Moments:
        x, y = self.regressors(rows, typical), _or(self.values[rows], 0)
        unnamed = pd.Index([])
        return lagged_moments(Sample(y, np.arange(len(rows)), 0, unnamed, unnamed, x, unnamed))


def walk_forward(
    targets: pd.DataFrame,
    weights: Weights = None,
    horizon: int = 1,
    lags: int = 1,
    features: pd.DataFrame | None = None,
    models: Mapping[str, Callable[[pd.DataFrame], Predict]] | None = None,
) -> dict[str, pd.DataFrame]:
    """Each model's forecasts of the later half of `targets`, refitted five times.

    A target is known `horizon` steps after its time, so lag k is the target of k horizons before,
    and training stops one horizon before the block that it forecasts. A row of `features` must be
    known at its own time. The ridge penalty is the one that has forecast best so far.

    `models` adds one-step models by name. Each takes the earlier targets, and returns a function
    that forecasts every row of a table from the rows before it. A model that refuses its first
    sample as too short is left out.
    """
    if models and horizon != 1:
        raise InputError(f"Further models forecast one step ahead, but horizon is {horizon}.")
    check_count("horizon", horizon)
    check_count("lags", lags)
    targets = as_panel(targets, "targets")
    shares, position = market_weights(weights, targets.columns).to_numpy(), steps(targets.index)
    features = pd.DataFrame(index=targets.index) if features is None else features
    problem, usable = _problem(targets, features.reindex(targets.index), horizon, lags)
    observed = usable & ~np.isnan(problem.values).all(axis=1)
    first, least = observed.argmax(), BLOCKS * max(10, 4 * horizon)
    if observed.sum() < least:
        raise InputError(
            f"A forecast test (horizon {horizon}, lags {lags}) needs {least} rows "
            f"that have their lags, but there are {observed.sum()}."
        )
    edges = np.linspace(first, len(targets), BLOCKS + 1).astype(int)[BLOCKS - TESTED - 1 :]
    cuts = np.searchsorted(position, position[edges[:-1]] - horizon)  # where training stops
    forecasts = {name: np.full((len(targets) - edges[0], len(shares)), np.nan) for name in MODELS}
    typical, losses = np.zeros(features.shape[1]), np.zeros((len(PENALTIES), len(targets)))
    moments, trained = None, first
    for (start, stop), cut in zip(pairwise(edges), Progress(cuts, "Blocks"), strict=True):
        for begin in range(trained, cut, stop - start):
            piece = slice(begin, min(begin + stop - start, cut))
            typical = _or(problem.features.iloc[piece].mean().to_numpy(float), typical)
            rows = begin + np.flatnonzero(observed[piece])
            if len(rows):
                new = problem.moments(rows, typical)
                moments = pooled(moments, new) if moments else new
        trained, rows = max(cut, trained), start + np.flatnonzero(usable[start:stop])
        if moments is None:
            continue
        x = problem.regressors(rows, typical) - moments.x_mean
        made, ridges = _forecasts(moments, lags, x)
        best = losses[:, :cut].sum(axis=1).argmin()
        for k, forecast in enumerate(ridges):
            losses[k, rows] = _or(problem.values[rows] - moments.y_mean - forecast, 0) ** 2 @ shares
            if k == best:
                made["ridge"] = forecast
        for name, table in forecasts.items():
            table[rows - edges[0]] = made[name] + moments.y_mean if name in made else 0
    tables = {
        name: pd.DataFrame(table[edges[1] - edges[0] :], targets.index[edges[1] :], targets.columns)
        for name, table in forecasts.items()
    }
    for name, fit in (models or {}).items():
        with suppress(InputError):
            blocks = [  # each is given the block before it as its past
                fit(targets.iloc[:cut])(targets.iloc[past:stop]).iloc[start - past :]
                for past, start, stop, cut in zip(
                    Progress(edges[:-2], "Blocks"), edges[1:], edges[2:], cuts[1:], strict=False
                )
            ]
            tables[name] = pd.concat(blocks).where(tables["zero"].notna())
    return tables


def _problem(
    targets: pd.DataFrame, features: pd.DataFrame, horizon: int, lags: int
) -> tuple[_Problem, np.ndarray]:
    """The regression, and which rows have some target at each of their lags."""
    values, position = targets.to_numpy(dtype=float), steps(targets.index)
    some = np.where(np.isnan(values).all(axis=1), np.nan, np.arange(len(values)))
    usable, lagged = np.ones(len(values), bool), []
    for lag in range(1, lags + 1):
        source = Shift(position, -lag * horizon).of(some)
        usable &= ~np.isnan(source)
        lagged.append(_or(source, 0).astype(int))
    return _Problem(values, lagged, features), usable


def _forecasts(
    moments: Moments, lags: int, x: np.ndarray
) -> tuple[dict[str, np.ndarray], Iterator[np.ndarray]]:
    """Forecasts from own lags and from all lags, and ridge's for each penalty, about the means."""
    assets, squares = len(moments.y_mean), np.diag(moments.xx)
    size = lags * assets
    varies = squares > 1e-20 * moments.n * moments.x_mean**2
    scale = np.where(varies, 1 / np.sqrt(np.where(varies, squares, 1)), 0)[:, None]
    gram, score = moments.xx * scale * scale.T, moments.xy * scale
    own_gram = np.einsum("ajbj->jab", gram[:size, :size].reshape(lags, assets, lags, assets))
    own_score = np.einsum("ajj->ja", score[:size].reshape(lags, assets, assets))
    own = np.einsum("jab,jb->aj", np.linalg.pinv(own_gram, NULL, hermitian=True), own_score)
    x = x * scale.T

    def rotated(width: int) -> tuple[np.ndarray, ...]:
        roots, vectors = np.linalg.eigh(gram[:width, :width])
        return roots, x[:, :width] @ vectors, vectors.T @ score[:width]

    roots, parts, turned = rotated(size)
    made = {
        "own": (x[:, :size].reshape(len(x), lags, assets) * own).sum(axis=1),
        "var": parts / np.where(roots > NULL, roots, np.inf) @ turned,
    }
    if size < len(gram):
        roots, parts, turned = rotated(len(gram))
    return made, (parts / (roots + penalty) @ turned for penalty in PENALTIES)


def _or(values: np.ndarray, default: np.ndarray | float) -> np.ndarray:
    return np.where(np.isfinite(values), values, default)

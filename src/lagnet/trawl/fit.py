"""Fit a trawl process to counts; then simulate, bootstrap, forecast or compare."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.linalg import solve_toeplitz, toeplitz

from lagnet.display import Result, Summary
from lagnet.errors import MOST_DRAWS, InputError, check_choice, check_count, check_level, listing
from lagnet.panel.validation import as_frame
from lagnet.trawl.counts import Counts, make_counts
from lagnet.trawl.estimate import Recipe, estimate
from lagnet.trawl.forecast import Forecaster, score_series
from lagnet.trawl.intervals import interval_table
from lagnet.trawl.likelihood import PairwiseLikelihood
from lagnet.trawl.model import TrawlModel, marginal_ceiling
from lagnet.trawl.shapes import SHAPES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_STEPS_AHEAD = 1_000_000


@dataclass(frozen=True, repr=False)
class TrawlFit(Result):
    """A trawl process, as `fit_trawl` returns it. In its parameters a step lasts `delta`.

    Examples
    --------
    >>> import numpy as np, pandas as pd, lagnet
    >>> arrivals = pd.Series(np.random.default_rng(0).poisson(2, 2000), name="orders")
    >>> fit = lagnet.fit_trawl(arrivals.rolling(3).sum().dropna(), marginal="poisson")
    >>> fit.simulate(100, seed=1).shape
    (100, 1)
    >>> print(fit.forecast(horizon=1)["orders"].sum().round(6))  # a probability for each count
    1.0
    """

    model: TrawlModel
    counts: Counts
    recipe: Recipe
    delta: float
    index: pd.Index

    def __repr__(self) -> str:
        return (
            f"TrawlFit({self.recipe.trawl} trawl, {self.recipe.marginal} law, "
            f"{len(self.counts.names)} series, {len(self.counts.values)} steps)"
        )

    def summary(self) -> Summary:
        """The parameters. `intervals` adds their bootstrap intervals."""
        recipe, law = self.recipe, {"negbin": "negative binomial", "poisson": "Poisson"}
        title = (
            f"Trawl process of {len(self.counts.names):,} series: "
            f"{self.model.shapes[0].label} trawl, {law[recipe.marginal]} law"
        )
        notes = [
            f"Steps: {len(self.counts.values):,}. Method: {recipe.method}, on lags 1 to "
            f"{recipe.lags}. Dependence: {recipe.dependence}."
        ]
        if len(self.counts.names) > 1 and self.binds:
            notes.append("The ceiling binds: the counts are more correlated than the model can be.")
        return Summary(self.parameters.to_frame("estimate"), title, notes)

    def plot(self, kind: str = "correlations", seed: int = 0) -> "Figure":
        """Draw the first two series beside the model.

        `kind` is "correlations", "series" (the trawl and the counts through time), "margins"
        (each series' law) or "joint" (the two series' joint law).
        """
        from lagnet.report.plots.trawl import DRAWINGS
        from lagnet.report.style import styled
        from lagnet.trawl.pictures import pictures

        check_choice("kind", kind, DRAWINGS)
        check_count("seed", seed, least=0)
        return styled(DRAWINGS[kind], pictures(self, seed))

    def _labelled(self, matrix: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(matrix, self.counts.names, self.counts.names)

    def _acf(self, lags: Any) -> np.ndarray:
        return np.array([shape.acf(self.delta * lags) for shape in self.model.shapes])

    @property
    def parameters(self) -> pd.Series:
        """By series and name. A pair's correlation and ceiling are under "first, second"."""
        return pd.Series(self._describe(self.model)).rename_axis(["series", "parameter"])

    def _describe(self, model: TrawlModel) -> dict[tuple[Any, str], float]:
        names = self.counts.names
        found: dict[tuple[Any, str], float] = {}
        for i, (name, shape) in enumerate(zip(names, model.shapes, strict=True)):
            law = {"dispersion": model.dispersion[i]} if model.dispersion[i] else {}
            values = {"mean": model.mean[i], **law, "acf_1": shape.acf(self.delta), **vars(shape)}
            found |= {(name, key): value for key, value in values.items()}
            found[name, "own"] = model.own[i]
        if len(names) > 1:
            found["all", "common"] = model.common
            correlation, ceiling = model.correlation(), model.ceiling()
            for i, j in np.transpose(np.triu_indices(len(names), 1)):
                found[f"{names[i]}, {names[j]}", "correlation"] = correlation[i, j]
                found[f"{names[i]}, {names[j]}", "ceiling"] = ceiling[i, j]
        return found

    def acf(self, lags: int) -> pd.DataFrame:
        """The model's autocorrelations at 0 to `lags` steps."""
        check_count("lags", lags, least=0, most=MOST_STEPS_AHEAD)
        return pd.DataFrame(self._acf(np.arange(lags + 1)).T, columns=self.counts.names)

    def correlation(self, lag: int = 0) -> pd.DataFrame:
        """The model's correlation of the row's series with the column's, `lag` steps later."""
        return self._labelled(self.model.correlation(lag * self.delta))

    @property
    def ceiling(self) -> pd.DataFrame:
        """The highest correlations that the fitted trawls and marginal laws allow."""
        return self._labelled(self.model.ceiling())

    @property
    def marginal_ceiling(self) -> pd.DataFrame:
        """The highest correlations that the fitted marginal laws allow, whatever the trawls."""
        return self._labelled(marginal_ceiling(self.model.mean, self.model.dispersion))

    @property
    def binds(self) -> bool:
        """Whether the data asks for a larger common factor than the ceiling allows."""
        ceiling = np.triu(self.model.ceiling(), 1)
        return bool(np.nansum(ceiling * (self.counts.correlation() - ceiling)) > 0)

    @property
    def misfit(self) -> float:
        """The sum of squared errors in the autocorrelations that were fitted."""
        lags = self.recipe.lags
        return float(((self._acf(np.arange(1, lags + 1)) - self.counts.acf(lags)) ** 2).sum())

    @property
    def log_likelihood(self) -> float:
        """The pairwise log-likelihood, summed over the series."""
        model, lags = self.model.stretched(1 / self.delta), self.recipe.lags
        return sum(
            PairwiseLikelihood(self.counts.values[:, i], lags, name)(
                model.shapes[i], model.mean[i], model.dispersion[i]
            )
            for i, name in enumerate(self.counts.names)
        )

    @property
    def bic(self) -> float:
        """Schwarz's criterion for the best linear predictors that the trawls imply. Low is good."""
        lags, sizes = self.recipe.lags, self.counts.present.sum(axis=0)
        errors = []
        for fitted, seen in zip(self._acf(np.arange(lags + 1)), self.counts.acf(lags), strict=True):
            weights = np.append(1, -solve_toeplitz(fitted[:-1], fitted[1:]))
            errors.append(max(weights @ toeplitz(np.append(1, seen)) @ weights, 1e-12))
        free = len(SHAPES[self.recipe.trawl].bounds)
        return float(sizes @ np.log(errors) + free * np.log(sizes).sum())

    def simulate(self, n: int, seed: int = 0) -> pd.DataFrame:
        """`n` consecutive rows like the counts, stationary from the first."""
        check_count("seed", seed, least=0)
        values = self.model.simulate(n, seed, self.delta)
        first, step = self.index[0], self.index.diff()[1:].value_counts().idxmax()
        if isinstance(self.index, pd.DatetimeIndex):
            index = pd.date_range(first, periods=n, freq=self.index.freq or step)
        else:
            index = pd.Index(first + np.arange(n) * step).astype(self.index.dtype)
        return pd.DataFrame(values, index.rename(self.index.name), self.counts.names)

    def paths(self, draws: int, seed: int = 0) -> Iterator[Counts]:
        """Simulated counts with the data's length and gaps."""
        check_count("draws", draws, most=MOST_DRAWS)
        steps = len(self.counts.values)
        self.model.check_effort(draws * steps, self.delta)
        for draw in range(draws):
            path = self.counts.values * 0
            path += self.model.simulate(steps, [seed, draw], self.delta)
            yield Counts(path, self.counts.names)

    def intervals(self, draws: int = 200, seed: int = 0, level: float = 0.95) -> pd.DataFrame:
        """Parametric-bootstrap intervals for `parameters`.

        Each draw has the data's length and gaps and goes through every stage of the fit. The
        column `draws` counts those that could be fitted. Where an interval cannot hold its level,
        its limits are NaN and the column `withheld` says why.
        """
        check_count("draws", draws, least=2, most=MOST_DRAWS)
        check_count("seed", seed, least=0)
        check_level(level)
        refits = []
        for path in self.paths(draws, seed):
            with suppress(InputError):
                refits.append(estimate(path, self.recipe))
        drawn = np.array([[*self._describe(m.stretched(self.delta)).values()] for m in refits])
        models = [self.model.stretched(1 / self.delta), *refits]
        return interval_table(self.parameters, drawn, models, len(self.counts.values), level)

    def forecast(self, horizon: int = 1) -> pd.DataFrame:
        """Each series' distribution `horizon` steps after the last row, given its latest count."""
        check_count("horizon", horizon, most=MOST_STEPS_AHEAD)
        model, columns = self.model, []
        for i, series in enumerate(self.counts.values.T):
            last = np.flatnonzero(np.isfinite(series))[-1]
            acf = model.shapes[i].acf(self.delta * (horizon + len(series) - 1 - last))
            forecaster = Forecaster(model.mean[i], model.dispersion[i], acf, series[last])
            columns.append(pd.Series(forecaster.distribution(int(series[last]))))
        table = pd.concat(columns, axis=1, keys=self.counts.names)
        return table.fillna(0).rename_axis("count")

    def score(self, counts: pd.DataFrame, horizon: int = 1) -> pd.DataFrame:
        """Mean scores by series of forecasts of other counts, such as rows held out of the fit."""
        check_count("horizon", horizon, most=MOST_STEPS_AHEAD)
        new, model, names = make_counts(counts), self.model, self.counts.names
        if absent := [name for name in names if name not in new.names]:
            raise InputError(f"counts lacks the fitted series {listing(absent)}.")
        series = new.values.T[new.names.get_indexer(names)]
        laws = zip(series, model.mean, model.dispersion, self._acf(horizon), strict=True)
        return pd.DataFrame([score_series(y, m, a, acf, horizon) for y, m, a, acf in laws], names)


def fit_trawl(
    counts: pd.DataFrame,
    trawl: str = "exp",
    marginal: str = "negbin",
    dependence: str = "common_plus_own",
    delta: float = 1.0,
    *,
    method: str = "moments",
    lags: int = 10,
    joint: bool = True,
) -> TrawlFit:
    """Fit an integer-valued trawl process to counts that cluster in time and move together.

    Parameters
    ----------
    counts : DataFrame
        One column of whole numbers a series. A missing value or an absent time is a gap.
    trawl : str
        "exp", "double_exp", "sup_ig" or "long_memory".
    marginal : str
        The law of each count: "negbin" or "poisson".
    dependence : str
        "independent", "common" (one factor drives all series) or "common_plus_own".
    delta : float
        The time between rows, in the unit that the parameters should have.
    method : str
        "moments" or "pairwise" (likelihood).
    lags : int
        Either method uses the pairs of counts that are 1 to `lags` steps apart. At most 1,000.
    joint : bool
        Where the two stages miss a correlation, let it help to choose the trawls.

    Returns
    -------
    TrawlFit

    References
    ----------
    Veraart, A. E. D. (2019). Modeling, simulation and inference for multivariate time series of
    counts using trawl processes. Journal of Multivariate Analysis 169, 110-129.

    Examples
    --------
    >>> import numpy as np, pandas as pd, lagnet
    >>> arrivals = pd.Series(np.random.default_rng(0).poisson(2, 2000), name="orders")
    >>> fit = lagnet.fit_trawl(arrivals.rolling(3).sum().dropna(), marginal="poisson")
    >>> fit
    TrawlFit(exp trawl, poisson law, 1 series, 1998 steps)
    >>> print(fit.parameters["orders", "mean"].round())
    6.0
    """
    recipe = Recipe(trawl, marginal, dependence, method, lags, joint)
    if not isinstance(delta, Real) or not 0 < float(delta) < np.inf:
        raise InputError(f"delta must be a positive number, not {delta!r}.")
    checked = make_counts(counts)
    checked.require(lags)
    model = estimate(checked, recipe).stretched(delta)
    return TrawlFit(model, checked, recipe, delta, as_frame(counts, "counts").index.sort_values())


def rank_trawls(counts: pd.DataFrame, **options: Any) -> list[TrawlFit]:
    """A fit of every trawl, best first by `bic`.

    Parameters
    ----------
    counts, **options
        As for `fit_trawl`.

    Returns
    -------
    list of TrawlFit

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from lagnet.trawl.fit import rank_trawls
    >>> arrivals = pd.Series(np.random.default_rng(0).poisson(2, 2000))
    >>> rank_trawls(arrivals.rolling(3).sum().dropna(), marginal="poisson")[0].recipe.trawl
    'exp'
    """
    return sorted((fit_trawl(counts, name, **options) for name in SHAPES), key=lambda fit: fit.bic)

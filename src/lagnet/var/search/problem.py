"""What every candidate has in common: the series to explain, the rows and their moments."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from lagnet.display import Result, Summary
from lagnet.errors import InputError, check_choice, check_count, listing
from lagnet.panel.validation import as_frame
from lagnet.regression.dependence import check_residuals
from lagnet.regression.least_squares import Factor, factorise
from lagnet.regression.moments import Moments, lagged_moments
from lagnet.regression.sample import MOST_LAGS, Sample, make_sample
from lagnet.regression.volatility import shared_weights
from lagnet.var.criteria import CRITERIA, log_determinant, penalty
from lagnet.var.fit import check_regressors, lagged_exog, prediction_errors

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Problem:
    """A structure is a boolean array, target x regressor, of the coefficients that are not zero.

    Every structure explains all the targets on the same rows, each with a constant. Its score is
    the sum over targets of log(residual variance) and the criterion's penalty.
    """

    sample: Sample  # its controls are the lags of `exog`
    sources: pd.Index  # the targets, then the series of `exog`
    criterion: str
    weights: np.ndarray | None
    moments: Moments
    factor: Factor

    @property
    def layout(self) -> np.ndarray:
        """Each regressor's position, lag x source."""
        lags, targets = self.sample.lags, len(self.sample.names)
        own, given = np.split(np.arange(len(self.moments.xx)), [lags * targets])
        return np.hstack([own.reshape(lags, -1), given.reshape(lags, -1)])

    @property
    def penalties(self) -> np.ndarray:
        """An equation's penalty, by its number of regressors."""
        count, n = len(self.moments.xx), self.sample.n
        parameters = np.arange(count + 1) + 1
        if self.criterion == "ebic":  # BIC, and a charge for the number of candidates
            return penalty("bic", parameters, n) + 2 * np.log(count) * (parameters - 1) / n
        return penalty(self.criterion, parameters, n)

    def fit(self, structure: np.ndarray) -> "SearchResult":
        """Least squares for each equation, by QR on the triangle."""
        factor, slopes = self.factor, np.zeros(structure.T.shape)
        if structure.all():
            slopes = solve_triangular(factor.triangle, factor.projected)
        else:
            for target, chosen in enumerate(structure):
                q, r = np.linalg.qr(factor.triangle[:, chosen])
                slopes[chosen, target] = np.linalg.solve(r, factor.projected[:, target] @ q)
        missed = factor.projected - factor.triangle @ slopes
        return SearchResult(
            self, structure, slopes, (factor.rest + missed.T @ missed) / self.sample.n
        )


@dataclass(frozen=True, repr=False)
class SearchResult(Result):
    """A VAR with some coefficients fixed at zero, as `search_var` returns it.

    Attributes
    ----------
    trace : Series
        The best score, by the evaluations spent.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.var.structural.study import tutorial_series
    >>> model = lagnet.search_var(tutorial_series(seed=0), max_lags=2)
    >>> print(model.adjacency.loc["S3", "S1"], model.adjacency.loc["S1", "S2"])
    True False
    """

    problem: Problem
    structure: np.ndarray
    slopes: np.ndarray  # regressor x target
    covariance: np.ndarray  # of the (weighted) residuals, divided by the number of rows
    trace: pd.Series | None = None

    @property
    def score(self) -> float:
        """The criterion, summed over equations. Lower is better."""
        return float(np.log(np.diag(self.covariance)).sum()) + self._penalty()

    @property
    def system_score(self) -> float:
        """The same with the log determinant of the covariance, as in `select_order`."""
        return log_determinant(self.covariance, self.problem.sample.names) + self._penalty()

    @property
    def coefficients(self) -> np.ndarray:
        """Lag x source x target, zero where left out. The series of `exog` are the last sources."""
        return self.slopes[self.problem.layout]

    @property
    def intercept(self) -> np.ndarray:
        return self.problem.moments.y_mean - self.problem.moments.x_mean @ self.slopes

    @property
    def weighted(self) -> bool:
        return self.problem.weights is not None

    @property
    def adjacency(self) -> pd.DataFrame:
        """Links between different series, at any lag, row = source."""
        links = np.count_nonzero(self.coefficients, axis=0) > 0
        np.fill_diagonal(links, False)
        return pd.DataFrame(links, self.problem.sources, self.problem.sample.names)

    @property
    def roles(self) -> pd.Series:
        """Dependent if another series drives it, else independent if it drives one, else unused."""
        links = self.adjacency
        roles = pd.Series(np.where(links.any(axis=1), "independent", "unused"), links.index)
        return roles.mask(links.any().reindex(links.index, fill_value=False), "dependent")

    @property
    def lags(self) -> int:
        """The longest lag in the model, leaving aside those counted by `exog_lags`."""
        return self._longest(~self._independent())

    @property
    def exog_lags(self) -> int:
        """The longest lag at which an independent series drives another."""
        return self._longest(self._independent())

    @property
    def at_limit(self) -> bool:
        """Whether the model uses the longest lag allowed, so that a longer one might be better."""
        return bool(self.coefficients[-1].any())

    def to_frame(self) -> pd.DataFrame:
        """The coefficients that are not zero, one a row."""
        lag, source, target = at = np.nonzero(self.coefficients)
        pairs = {
            "source": self.problem.sources[source],
            "target": self.problem.sample.names[target],
        }
        return pd.DataFrame(pairs | {"lag": lag + 1, "coefficient": self.coefficients[at]})

    def summary(self) -> Summary:
        """The coefficients that were kept, with the score and the roles."""
        roles = ", ".join(f"{count} {role}" for role, count in self.roles.value_counts().items())
        title = (
            f"VAR with {self.structure.sum():,} of {self.structure.size:,} coefficients, "
            f"chosen by {self.problem.criterion.upper()}"
        )
        notes = [
            f"Score: {self.score:.4f}. Observations: {self.problem.sample.n:,}, "
            f"{'weighted by past volatility' if self.weighted else 'unweighted'}. Series: {roles}.",
            "A criterion keeps some coefficients by chance, so these are not tested links.",
        ]
        return Summary(self.to_frame(), title, notes + self._cautions())

    def plot(self) -> "Figure":
        """Draw the selected coefficients by sign, and the score as the search went on."""
        from lagnet.report.plots.search import draw_search
        from lagnet.report.style import styled

        return styled(draw_search, self)

    def rescore(self, coefficients: np.ndarray) -> "SearchResult":
        """The model with the zeros of `coefficients`, on the same rows with the same weights."""
        layout, structure = self.problem.layout, np.zeros_like(self.structure)
        if np.shape(coefficients) != (shape := (*layout.shape, len(structure))):
            raise InputError(f"coefficients must be lag x source x target, of shape {shape}.")
        structure.T[layout] = np.asarray(coefficients) != 0
        return self.problem.fit(structure)

    def __repr__(self) -> str:
        return (
            f"SearchResult({self.structure.sum()} of {self.structure.size} coefficients, "
            f"{self.problem.criterion} {self.score:.4f}, lags {self.lags}, exog_lags "
            f"{self.exog_lags}, {'weighted' if self.weighted else 'unweighted'}"
            f"{'; uses the largest lag allowed' if self.at_limit else ''})"
        )

    def _cautions(self) -> list[str]:
        if not self.at_limit:
            return []
        return [
            f"The selected model uses lag {self.problem.sample.lags}, the largest allowed. A "
            "larger max_lags may give a better one."
        ]

    def _penalty(self) -> float:
        return float(self.problem.penalties[self.structure.sum(axis=1)].sum())

    def _independent(self) -> np.ndarray:
        return self.adjacency.to_numpy() & (self.roles == "independent").to_numpy()[:, None]

    def _longest(self, pairs: np.ndarray) -> int:
        return int(np.flatnonzero(self.coefficients[:, pairs].any(axis=1)).max(initial=-1)) + 1


def make_problem(
    data: pd.DataFrame, max_lags: int, criterion: str = "bic", exog: pd.DataFrame | None = None
) -> Problem:
    check_count("max_lags", max_lags, most=MOST_LAGS)
    if exog is None:
        return sample_problem(make_sample(data, max_lags), criterion)
    sample = make_sample(data, max_lags, lagged_exog(exog, max_lags))
    given = as_frame(exog, "exog").columns
    if len(both := sample.names.intersection(given)):
        raise InputError(f"{listing(both)} cannot be in both data and exog.")
    return replace(sample_problem(sample, criterion), sources=sample.names.append(given))


def sample_problem(sample: Sample, criterion: str) -> Problem:
    """Refuses data whose full model cannot be fitted, so that every candidate can be."""
    check_choice("criterion", criterion, (*CRITERIA, "ebic"))
    model = f"The full model of {len(sample.names)} series with max_lags {sample.lags}"
    sample.require(len(sample.regressors) + 1, model)
    check_regressors(sample)
    moments = lagged_moments(sample)
    factor = factorise(sample, moments)
    check_residuals(np.diag(factor.rest), np.diag(moments.yy), list(sample.names))
    return Problem(sample, sample.names, criterion, None, moments, factor)


def with_weights(problem: Problem) -> Problem:
    """Weight the rows of an unweighted problem by past volatility, if its data ask for that."""
    sample, factor = problem.sample, problem.factor
    slopes = solve_triangular(factor.triangle, factor.projected)
    weights = shared_weights(prediction_errors(sample, problem.moments, slopes))
    if weights is None:
        return problem
    moments = lagged_moments(sample, weights)
    factor = factorise(sample, moments, weights)
    return replace(problem, weights=weights, moments=moments, factor=factor)

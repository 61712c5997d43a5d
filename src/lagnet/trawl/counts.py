"""A table of counts, checked and laid on its time grid, and its sample moments."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.panel.grid import steps
from lagnet.panel.validation import as_panel

MOST_STEPS_A_ROW = 100
NEGATIVE = -3  # standard errors. A correlation between this and zero is taken as chance


@dataclass(frozen=True)
class Counts:
    values: np.ndarray  # step x series, NaN where missing
    names: pd.Index

    @cached_property
    def present(self) -> np.ndarray:
        return np.isfinite(self.values).astype(float)

    @cached_property
    def mean(self) -> np.ndarray:
        return np.array([np.nanmean(series) for series in self.values.T])

    @cached_property
    def variance(self) -> np.ndarray:
        return np.array([np.nanvar(series, ddof=1) for series in self.values.T])

    @cached_property
    def _standardised(self) -> np.ndarray:
        centred = np.nan_to_num(self.values - self.mean)
        return centred / np.sqrt((centred**2).sum(axis=0) / self.present.sum(axis=0))

    def _products(self, values: np.ndarray, lag: int) -> np.ndarray:
        return values[: max(len(values) - lag, 0)].T @ values[lag:]

    def pairs(self, lag: int) -> np.ndarray:
        """How often series i is observed with series j `lag` steps later."""
        return self._products(self.present, lag)

    def correlation(self, lag: int = 0) -> np.ndarray:
        """Series i with series j `lag` steps later. As in R, the divisor is pairs plus lag."""
        if lag < 0:
            return self.correlation(-lag).T
        pairs = self.pairs(lag)
        return self._products(self._standardised, lag) / np.where(pairs, pairs + lag, np.nan)

    def acf(self, lags: int) -> np.ndarray:
        """Series x lag, from lag 1."""
        return np.array([self.correlation(lag).diagonal() for lag in range(1, lags + 1)]).T

    def refuse(self, faulty: np.ndarray | np.bool_, message: str) -> None:
        if faulty.any():
            raise InputError(message.format(listing(self.names[faulty])))

    def require(self, lags: int) -> None:
        """Refuse series with too few pairs of observations at some lag."""
        for lag in range(lags, 0, -1):
            self.refuse(
                self.pairs(lag).diagonal() < 20,
                f"Too few counts in {{}}: a fit to {lags} lags needs 20 pairs of observations at "
                f"each, and lag {lag} has fewer. Use a longer period or fewer lags.",
            )

    def check_fits(self, marginal: str, dependence: str, acf: np.ndarray) -> None:
        """Refuse what no trawl process of this kind could have produced."""
        if marginal == "negbin":
            self.refuse(
                self.variance <= self.mean * (1 + 1e-9),
                "The counts of {} are under-dispersed: their variance is not above their mean, "
                "as a negative binomial law's must be. Try the marginal poisson.",
            )
        pairs = self.pairs(0)
        self.refuse(
            acf[:, 0] * np.sqrt(pairs.diagonal()) < NEGATIVE,
            "The counts of {} have negative autocorrelation. Neighbouring counts of a trawl "
            "process share events, so theirs is never negative.",
        )
        if dependence == "independent":
            return
        self.refuse(
            (pairs < 20).any(axis=0),
            "The series {} share fewer than 20 times, too few to fit their dependence.",
        )
        correlation = self.correlation()
        scores = correlation * np.sqrt(pairs / (1 + 2 * acf @ acf.T).clip(1))  # Bartlett's error
        i, j = sorted(np.unravel_index(scores.argmin(), scores.shape))
        if scores[i, j] < NEGATIVE:
            raise InputError(
                f"The counts of {self.names[i]} and {self.names[j]} have negative dependence "
                f"(correlation {correlation[i, j]:.2f}). Series of a trawl process share events, "
                "so their correlation is never negative. Try the dependence independent."
            )


def make_counts(table: pd.DataFrame) -> Counts:
    """Check a table of counts. A missing value or an absent time is a gap."""
    table = as_panel(table, "counts")
    places = steps(table.index)
    if places[-1] > MOST_STEPS_A_ROW * len(table):
        raise InputError(
            f"The times of counts are too uneven: {len(table):,} rows span {places[-1]:,} of "
            "their shortest step. Count over intervals of one length."
        )
    values = np.full((places[-1] + 1, table.shape[1]), np.nan, order="F")
    values[places] = table.to_numpy()
    counts = Counts(values, table.columns)
    whole = "A trawl process counts events, so it takes only the values 0, 1, 2 and so on."
    for kind, faulty in {
        "infinite": np.isinf(values),
        "negative": values < 0,
        "fractional": np.floor(values) < values,
    }.items():
        counts.refuse(faulty.any(axis=0), f"There are {kind} values in {{}}. {whole}")
    return counts

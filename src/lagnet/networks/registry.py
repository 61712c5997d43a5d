"""The one list of estimators. A new one is a module under `estimators/` and a line here.

A module is imported on first use, so that reading a study's settings does not load NumPy.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from lagnet.inference.wald import Estimate
    from lagnet.regression.sample import Sample

ESTIMATORS = "lagnet.networks.estimators"


@dataclass(frozen=True)
class Method:
    """Functions are named as `module:function`, within the folder of estimators."""

    title: str
    function: str  # from a `Sample` and a kind of errors to an `Estimate`
    errors: tuple[str, ...] = ("robust", "classical")
    null_function: str | None = None  # where the wild bootstrap of the returns does not serve
    in_ranks: bool = False  # whether effects are between ranks, and not in the data's units
    # The fewest series that make a row of a ragged sample useful. None asks for complete rows.
    together: int | None = None

    def sample(
        self, returns: "pd.DataFrame", lags: int = 1, exog: "pd.DataFrame | None" = None
    ) -> "Sample":
        """The rows that this method can use. One that needs complete rows may leave series out."""
        from lagnet.regression.ragged import ragged_sample
        from lagnet.regression.sample import make_sample, with_complete_rows

        if self.together:
            return ragged_sample(returns, lags, exog)
        return make_sample(with_complete_rows(returns, self.title), lags, exog)

    def estimate(self, sample: "Sample", errors: str) -> "Estimate":
        used, widen = self._testable(sample)
        return widen(resolve_name(f"{ESTIMATORS}.{self.function}")(used, errors))

    def null(
        self, sample: "Sample", errors: str, seed: int, replicates: range
    ) -> Iterator["Estimate"]:
        """The estimates in markets like this one that have nothing to find."""
        from lagnet.inference.bootstrap import wild_bootstrap

        if self.null_function and len(sample.names) > 1:
            used, widen = self._testable(sample)
            null = resolve_name(f"{ESTIMATORS}.{self.null_function}")
            return map(widen, null(used, errors, seed, replicates))
        return (self.estimate(draw, errors) for draw in wild_bootstrap(sample, seed, replicates))

    def _testable(self, sample: "Sample") -> tuple["Sample", Callable[["Estimate"], "Estimate"]]:
        """The series that are long enough, and what gives an estimate the others' empty rows."""
        from lagnet.regression.ragged import Overlaps, testable

        used = sample if sample.present is None else testable(sample, self.together or 1)
        if len(used.names) == len(sample.names):
            return used, lambda estimate: estimate
        kept, counts = (
            sample.names.isin(used.names),
            Overlaps(sample.sources, sample.targets).counts,
        )
        return used, lambda estimate: estimate.among(kept, used.n, counts)


WITH_HC2 = ("robust", "classical", "hc2")
METHODS = {
    "var": Method("VAR", "var:var", WITH_HC2),
    "correlation": Method("Correlation", "pairwise:correlation", WITH_HC2, together=1),
    "transfer_entropy": Method(
        "Transfer entropy", "pairwise:transfer_entropy", WITH_HC2, together=1
    ),
    "weighted_var": Method(
        "Weighted VAR",
        "weighted_var:weighted_var",
        null_function="weighted_var:weighted_null",
        together=2,
    ),
    "rank_var": Method("Rank VAR", "ranks:rank_var", WITH_HC2, in_ranks=True),
    "causation_entropy": Method("Causation entropy", "causation_entropy:causation_entropy"),
    "volatility": Method(
        "Volatility", "ranks:volatility", WITH_HC2, "ranks:volatility_null", in_ranks=True
    ),
}
PAPER_METHODS = ["var", "correlation", "transfer_entropy"]  # those of the original paper
TITLES = {name: method.title for name, method in METHODS.items()}

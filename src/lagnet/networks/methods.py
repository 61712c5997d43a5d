"""The estimators by name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lagnet.networks.full import var
from lagnet.networks.null import wild_bootstrap
from lagnet.networks.pairwise import correlation, transfer_entropy
from lagnet.networks.ranks import rank_var, volatility, volatility_null
from lagnet.networks.result import Estimate
from lagnet.networks.selection import causation_entropy
from lagnet.networks.weighted import weighted_null, weighted_var
from lagnet.var.sample import Sample

Markets = Callable[[Sample, int, range], Iterator[Sample]]


@dataclass(frozen=True)
class Method:
    estimate: Callable[[Sample, str], Estimate]  # given a sample and a kind of errors
    markets: Markets = wild_bootstrap  # with no effect of the kind that it measures
    quick_null: Callable[[Sample, str, int, range], Iterator[Estimate]] | None = None
    errors: tuple[str, ...] = ("robust", "classical", "hc2")

    def null(self, sample: Sample, errors: str, seed: int, replicates: range) -> Iterator[Estimate]:
        """The estimates in markets like this one that have nothing to find."""
        if self.quick_null and len(sample.names) > 1:
            return self.quick_null(sample, errors, seed, replicates)
        return (self.estimate(draw, errors) for draw in self.markets(sample, seed, replicates))


METHODS = {
    "var": Method(var),
    "correlation": Method(correlation),
    "transfer_entropy": Method(transfer_entropy),
    "weighted_var": Method(weighted_var, quick_null=weighted_null, errors=("robust", "classical")),
    "rank_var": Method(rank_var),
    "causation_entropy": Method(causation_entropy, errors=("robust", "classical")),
    "volatility": Method(volatility, volatility_null),
}

"""The estimators by name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lagnet.networks.full import var
from lagnet.networks.null import wild_bootstrap
from lagnet.networks.pairwise import correlation, transfer_entropy
from lagnet.networks.ranks import rank_var, volatility, volatility_null
from lagnet.networks.result import Estimate
from lagnet.networks.selection import causation_entropy
from lagnet.networks.weighted import weighted_var
from lagnet.var.sample import Sample


@dataclass(frozen=True)
class Method:
    estimate: Callable[[Sample, bool], Estimate]  # given a sample, and whether errors are robust
    null: Callable[[Sample, int, range], Iterator[Sample]] = wild_bootstrap


METHODS = {
    "var": Method(var),
    "correlation": Method(correlation),
    "transfer_entropy": Method(transfer_entropy),
    "weighted_var": Method(weighted_var),
    "rank_var": Method(rank_var),
    "causation_entropy": Method(causation_entropy),
    "volatility": Method(volatility, volatility_null),
}

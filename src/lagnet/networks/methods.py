"""The estimators by name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lagnet.networks.full import var
from lagnet.networks.null import wild_bootstrap
from lagnet.networks.pairwise import correlation, transfer_entropy
from lagnet.networks.result import Estimate
from lagnet.var.sample import Sample


@dataclass(frozen=True)
class Method:
    estimate: Callable[[Sample, bool], Estimate]  # given a sample, and whether errors are robust
    null: Callable[[Sample, int, range], Iterator[Sample]] = wild_bootstrap


METHODS = {
    "var": Method(var),
    "correlation": Method(correlation),
    "transfer_entropy": Method(transfer_entropy),
}

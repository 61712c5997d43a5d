"""The estimators' networks under each kind of errors, and their edges at the fixed threshold."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from lagnet.analyses.networks.settings import MOST_EDGES, NetworkSettings
from lagnet.inference.wald import Estimate
from lagnet.market.read import read_panel
from lagnet.networks.estimators.pairwise import correlation, transfer_entropy
from lagnet.networks.estimators.var import var
from lagnet.networks.registry import METHODS
from lagnet.networks.result import THRESHOLD, Network
from lagnet.panel.blocks import complete_rows
from lagnet.regression.controls import check_controls
from lagnet.regression.moments import lagged_moments
from lagnet.regression.sample import Sample, make_sample

PAPER_ESTIMATORS = {"var": var, "correlation": correlation, "transfer_entropy": transfer_entropy}
TESTS = "std_errors", "t_values"


@dataclass(frozen=True)
class Estimates:
    by_errors: dict[str, Network]


@dataclass(frozen=True)
class Adjacencies:
    """The edges above the threshold, self-loops included, with row = source."""

    names: pd.Index
    networks: dict[str, dict[str, np.ndarray]]  # by method, then by kind of errors
    observations: int | None = None  # unknown for networks that were published without their data
    lags: int = 1


def run(
    returns: pd.DataFrame, methods: list[str], lags: int = 1, controls: pd.DataFrame | None = None
) -> Iterator[Estimates]:
    """Each method in turn, on the same complete rows. The paper's get its classical test too."""
    sample = make_sample(complete_rows(returns), lags, controls)
    check_controls(sample)
    moments = cache(lambda: lagged_moments(sample) if sample.n else None)  # one pass for them all
    for method in methods:
        if fit := PAPER_ESTIMATORS.get(method):
            found = {errors: fit(sample, errors, moments()) for errors in ("classical", "robust")}
        else:
            found = {"robust": METHODS[method].estimate(sample, "robust")}
        yield Estimates(
            {errors: _network(method, errors, sample, found[errors]) for errors in found}
        )


def _network(method: str, errors: str, sample: Sample, estimate: Estimate) -> Network:
    edges = np.abs(estimate.t_values) > THRESHOLD
    return Network(method, errors, sample.n, sample.names, estimate, edges)


def in_single_precision(estimates: Estimates) -> Estimates:
    """The same in under half the space. All kinds of errors share one table of effects."""
    effects = estimates.by_errors["robust"].estimate.effects.astype(np.float32)
    smaller = {}
    for errors, net in estimates.by_errors.items():
        tests = {key: getattr(net.estimate, key).astype(np.float32) for key in TESTS}
        smaller[errors] = replace(net, estimate=replace(net.estimate, effects=effects, **tests))
    return Estimates(smaller)


def strongest(net: Network) -> Network:
    """The network with no more edges than an abridged list holds, and a warning if it had more."""
    size = np.abs(net.estimate.t_values)
    if (count := net.selected.sum()) <= MOST_EDGES:
        return net
    logging.getLogger(__name__).warning(
        "The files of %s/%s have its %s strongest edges of %s. Set networks.full_files for all.",
        *(net.method, net.errors, f"{MOST_EDGES:,}", f"{count:,}"),
    )
    return replace(
        net, selected=size > np.partition(size[net.selected], -MOST_EDGES - 1)[-MOST_EDGES - 1]
    )


def adjacencies(networks: Iterable[Network]) -> Adjacencies:
    selected: dict[str, dict[str, np.ndarray]] = {}
    for net in networks:
        selected.setdefault(net.method, {})[net.errors] = net.selected
    return Adjacencies(net.names, selected, net.nobs, net.lags)


def read_controls(settings: NetworkSettings) -> pd.DataFrame | None:
    return read_panel(settings.controls) if settings.controls else None

"""An estimator's networks under each kind of errors, and their edges at the fixed threshold."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lagnet.analyses.networks.settings import MOST_EDGES, NetworkSettings
from lagnet.market.read import read_panel
from lagnet.networks.estimate import network
from lagnet.networks.registry import PAPER_METHODS
from lagnet.networks.result import Network
from lagnet.panel.blocks import complete_rows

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
    returns: pd.DataFrame, method: str, lags: int = 1, controls: pd.DataFrame | None = None
) -> Estimates:
    """The original paper's methods get its classical test too. All use the same, complete rows."""
    returns = complete_rows(returns)
    kinds = ["classical", "robust"] if method in PAPER_METHODS else ["robust"]
    options = {"lags": lags, "exog": controls, "control": "threshold", "check_kind": False}
    return Estimates({errors: network(returns, method, errors, **options) for errors in kinds})  # type: ignore[arg-type]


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

"""The audited network, and the observed networks' statistics against those of null markets."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from lagnet.analyses.audit.null import NullMarkets
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.analyses.audit.stability import Stability
from lagnet.analyses.statistics.headline import Headline, headline
from lagnet.inference.multiple_testing import exceedance, p_values
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.registry import METHODS, PAPER_METHODS
from lagnet.networks.result import Network


@dataclass(frozen=True)
class Audit:
    network: Network  # the audited one
    familywise_p: np.ndarray  # source x target
    threshold: float
    observed: Headline
    null: NullMarkets
    bands: pd.DataFrame  # by statistic: see `against_null`
    hubs: pd.Series  # the out-degrees that exceed the null's largest, highest first
    counts: pd.DataFrame  # by method and errors: edges at the threshold, and discoveries
    detectable: float  # standardised effects that are found 80% of the time, at the threshold
    detectable_alone: float  # and as the only edge, under control of false discoveries
    stability: Stability

    @property
    def edges(self) -> pd.DataFrame:
        """The audited edges between different coins, with their family-wise p-values."""
        edges = self.network.edges()
        places = tuple(map(self.network.names.get_indexer, (edges.source, edges.target)))
        return edges.assign(familywise_p=self.familywise_p[places])

    @property
    def nominal_rate(self) -> float:
        """The share of unrelated pairs that a calibrated test flags at the threshold."""
        return float(p_values(np.array(self.threshold)))


def run(
    networks: list[Network],
    null: NullMarkets,
    stability: Stability,
    returns: pd.DataFrame,
    capitalisation: np.ndarray,
    settings: AuditSettings,
    threshold: float,
) -> Audit:
    """`networks` holds the paper's three classical ones and the audited method's robust one."""
    by_kind = {(net.method, net.errors): net.at_threshold(threshold) for net in networks}
    robust, level = by_kind[settings.method, "robust"], settings.level
    tested = {method: by_kind[method, "classical"].selected for method in PAPER_METHODS}
    observed = headline(tested | {"robust": robust.selected}, capitalisation)
    familywise_p = exceedance(null.largest_t, np.abs(robust.estimate.t_values))
    chosen = (
        robust.estimate.discoveries(level) if settings.control == "fdr" else familywise_p <= level
    )
    coins = len(robust.names)
    scale = np.ones(coins) if METHODS[robust.method].in_ranks else returns.std().to_numpy()
    errors, nominal = robust.estimate.std_errors, float(p_values(np.array(threshold)))
    return Audit(
        replace(robust, selected=chosen, control=settings.control, level=level),
        familywise_p,
        threshold,
        observed,
        null,
        against_null(observed.numbers, null.numbers),
        hubs(robust, null.numbers["robust_cross_max"].to_numpy(), level),
        pd.DataFrame([_counts(net, level) for net in by_kind.values()]),
        detectable_effect(errors, scale, nominal),
        detectable_effect(errors, scale, level / (coins * (coins - 1))),
        stability,
    )


def hubs(network: Network, null_largest: np.ndarray, level: float) -> pd.Series:
    """The coins with significantly more targets than the largest hub of a null market has."""
    degrees = pd.Series(cross(network.selected).sum(axis=1), network.names)
    exceed = exceedance(null_largest, degrees.to_numpy()) <= level
    return degrees[exceed].sort_values(ascending=False, kind="stable")


def against_null(observed: dict[str, float], null: pd.DataFrame) -> pd.DataFrame:
    """Each statistic with the null's mean, its central 95% band, and the upper-tail p-value."""
    table = null.quantile([0.025, 0.975]).set_axis(["low", "high"]).T
    p = [float(exceedance(null[key].to_numpy(dtype=float), observed[key])) for key in null]
    return table.assign(observed=pd.Series(observed), mean=null.mean(), p=p)


def detectable_effect(std_errors: np.ndarray, scale: np.ndarray, level: float) -> float:
    """The standardised effect that a two-sided test at `level` finds 80% of the time.

    It is for the median cross-coin pair. `scale` is each coin's standard deviation.
    """
    errors = cross(std_errors * scale[:, None] / scale)
    typical = np.median(errors[errors > 0]) if (errors > 0).any() else np.nan
    return float((special.ndtri(1 - level / 2) + special.ndtri(0.8)) * typical)


def _counts(net: Network, level: float) -> dict[str, object]:
    found = net.estimate.discoveries(level)
    return {
        "method": net.method,
        "errors": net.errors,
        "edges": cross(net.selected).sum(),
        "discoveries": cross(found).sum(),
        "own_discoveries": found.trace(),
    }

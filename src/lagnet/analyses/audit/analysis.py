"""The audited network, and the observed networks' statistics against those of null markets."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lagnet.analyses.audit.audited import Audited
from lagnet.analyses.audit.null import NullMarkets, robust_headline
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.analyses.audit.stability import Stability
from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.statistics.headline import Headline, headline
from lagnet.inference.multiple_testing import exceedance, p_values
from lagnet.inference.wald import detectable
from lagnet.leaders.bounce import BounceNull
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.registry import PAPER_METHODS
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
    bounce: BounceNull | None
    complete: pd.Index  # the series of the classical networks and of `stability`

    @property
    def edges(self) -> pd.DataFrame:
        """The audited edges between different coins, with their family-wise p-values.

        `bounce` marks those that noise in the prices could explain.
        """
        edges = self.network.edges()
        places = tuple(map(self.network.names.get_indexer, (edges.source, edges.target)))
        edges["familywise_p"] = self.familywise_p[places]
        return edges.assign(bounce=self.bounce.explained[places]) if self.bounce else edges

    @property
    def nominal_rate(self) -> float:
        """The share of unrelated pairs that a calibrated test flags at the threshold."""
        return float(p_values(np.array(self.threshold)))


def run(
    networks: list[Network],
    audited: Audited,
    null: NullMarkets,
    stability: Stability,
    capitalisations: Capitalisations,
    settings: AuditSettings,
    threshold: float,
) -> Audit:
    """`networks` holds those of the complete sample, the paper's three classical ones included."""
    by_kind = {(net.method, net.errors): net.at_threshold(threshold) for net in networks}
    robust = by_kind[settings.method, "robust"] = audited.network.at_threshold(threshold)
    level, t_values, complete = settings.level, robust.estimate.t_values, networks[0].names
    classical = {method: by_kind[method, "classical"].selected for method in PAPER_METHODS}
    observed = headline(classical, capitalisations.of(complete))
    observed.numbers.update(robust_headline(t_values, threshold, capitalisations.of(robust.names)))
    familywise_p = exceedance(null.largest_t, np.abs(t_values))
    chosen = audited.network.selected if settings.control == "fdr" else familywise_p <= level
    net = replace(robust, selected=chosen, control=settings.control, level=level)
    errors, nominal = robust.estimate.std_errors, float(p_values(np.array(threshold)))
    standardised = cross(errors * audited.scale[:, None] / audited.scale)
    return Audit(
        net,
        familywise_p,
        threshold,
        observed,
        null,
        against_null(observed.numbers, null.numbers),
        hubs(robust, null.numbers["robust_cross_max"].to_numpy(), level),
        pd.DataFrame([_counts(each, level) for each in by_kind.values()]),
        detectable(standardised, nominal, alone=False),
        detectable(standardised, level),
        stability,
        replace(audited.bounce, network=net) if audited.bounce else None,
        complete,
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


def _counts(net: Network, level: float) -> dict[str, object]:
    found = net.estimate.discoveries(level)
    return {
        "method": net.method,
        "errors": net.errors,
        "pairs": cross(net.tested.to_numpy()).sum(),
        "edges": cross(net.selected).sum(),
        "discoveries": cross(found).sum(),
        "own_discoveries": found.trace(),
    }

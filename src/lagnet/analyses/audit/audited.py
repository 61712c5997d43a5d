"""The audited network's estimate, from every coin, and its test against bid-ask bounce."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lagnet.analyses.audit.settings import AuditSettings
from lagnet.errors import LeftOut
from lagnet.leaders.bounce import BounceNull, bounce_null
from lagnet.networks.estimate import network
from lagnet.networks.registry import METHODS
from lagnet.networks.result import Network


@dataclass(frozen=True)
class Audited:
    network: Network  # its edges hold the false discovery rate, whatever the audit's control
    scale: np.ndarray  # each series' standard deviation, in the units of the effects
    bounce: BounceNull | None  # None if the method or the data allow no noisy null


def audited(
    returns: pd.DataFrame,
    settings: AuditSettings,
    lags: int = 1,
    controls: pd.DataFrame | None = None,
    seed: int = 0,
) -> Audited:
    method, bounce = settings.method, None
    net = network(returns, method, lags=lags, exog=controls, level=settings.level, check_kind=False)
    with suppress(LeftOut), settings.optional("bounce_replicates"):
        ruled = replace(net, control=settings.control)
        bounce = bounce_null(ruled, returns, settings.bounce_replicates, seed, controls)
    scale = np.ones(len(net.names)) if METHODS[method].in_ranks else returns.std().to_numpy()
    return Audited(net, scale, bounce)

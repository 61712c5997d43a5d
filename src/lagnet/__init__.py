"""Lead-lag networks of market returns. Names load on first use, which keeps start-up short."""

from importlib import import_module
from typing import Any

_HOMES = {
    "InputError": "lagnet.errors",
    "read_prices": "lagnet.market.read",
    "log_returns": "lagnet.market.returns",
    "screen": "lagnet.market.screen",
    "residualise": "lagnet.market.residuals",
    "network": "lagnet.networks.estimate",
    "fit_var": "lagnet.var.fit",
    "select_order": "lagnet.var.order",
    "search_var": "lagnet.var.search.api",
    "fit_svar": "lagnet.var.structural.fit",
    "fit_trawl": "lagnet.trawl.fit",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lagnet' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__

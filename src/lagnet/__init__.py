"""Lead-lag networks of market returns. Names load on first use, which keeps start-up short."""

from importlib import import_module
from typing import TYPE_CHECKING

from lagnet.errors import InputError

__version__ = "0.2.0"

if TYPE_CHECKING:
    from lagnet.leaders.delay import MarketDelay, market_delay
    from lagnet.leaders.forecast import Forecaster, fit_forecast
    from lagnet.leaders.horizons import Horizons, horizons
    from lagnet.leaders.replication import Replication
    from lagnet.market.read import read_prices
    from lagnet.market.residuals import Residuals, residualise
    from lagnet.market.returns import log_returns
    from lagnet.market.screen import Screening, screen
    from lagnet.networks.estimate import network
    from lagnet.networks.result import Network
    from lagnet.spillovers.estimate import connectedness
    from lagnet.spillovers.result import Connectedness
    from lagnet.spillovers.volatility import log_volatility
    from lagnet.trawl.fit import TrawlFit, fit_trawl
    from lagnet.var.fit import VarFit, fit_var
    from lagnet.var.order import OrderSelection, select_order
    from lagnet.var.search.api import search_var
    from lagnet.var.search.problem import SearchResult
    from lagnet.var.structural.fit import Paths, SvarFit, fit_svar
else:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"lagnet.{module}"), name)
        raise AttributeError(f"module 'lagnet' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


_HOMES = {
    "leaders.delay": "MarketDelay market_delay",
    "leaders.forecast": "Forecaster fit_forecast",
    "leaders.horizons": "Horizons horizons",
    "leaders.replication": "Replication",
    "market.read": "read_prices",
    "market.residuals": "Residuals residualise",
    "market.returns": "log_returns",
    "market.screen": "Screening screen",
    "networks.estimate": "network",
    "networks.result": "Network",
    "spillovers.estimate": "connectedness",
    "spillovers.result": "Connectedness",
    "spillovers.volatility": "log_volatility",
    "trawl.fit": "TrawlFit fit_trawl",
    "var.fit": "VarFit fit_var",
    "var.order": "OrderSelection select_order",
    "var.search.api": "search_var",
    "var.search.problem": "SearchResult",
    "var.structural.fit": "Paths SvarFit fit_svar",
}
__all__ = [
    "Connectedness",
    "Forecaster",
    "Horizons",
    "InputError",
    "MarketDelay",
    "Network",
    "OrderSelection",
    "Paths",
    "Replication",
    "Residuals",
    "Screening",
    "SearchResult",
    "SvarFit",
    "TrawlFit",
    "VarFit",
    "__version__",
    "connectedness",
    "fit_forecast",
    "fit_svar",
    "fit_trawl",
    "fit_var",
    "horizons",
    "log_returns",
    "log_volatility",
    "market_delay",
    "network",
    "read_prices",
    "residualise",
    "screen",
    "search_var",
    "select_order",
]

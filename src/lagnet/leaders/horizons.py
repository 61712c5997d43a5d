"""How edges and delays fade as bars get longer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lagnet.display import Result, Summary
from lagnet.errors import InputError, check_count, check_level
from lagnet.inference.wald import POWER, detectable
from lagnet.leaders.delay import MarketDelay, market_delay
from lagnet.leaders.market import checked_returns, long_enough, require_series
from lagnet.market.screen import screen
from lagnet.market.screening.bars import INTERVAL, resample
from lagnet.networks.estimate import network
from lagnet.networks.result import Network
from lagnet.panel.grid import bar_length, spacing, step_name
from lagnet.progress import Progress

if TYPE_CHECKING:
    from matplotlib.figure import Figure

USUAL_BARS = [
    "1s",
    "5s",
    "15s",
    "1m",
    "5m",
    "15m",
    "30m",
    "1h",
    "2h",
    "4h",
    "12h",
    "1d",
    "1w",
    "1mo",
]
DEFAULT_BARS, MOST_BARS = 5, 20


@dataclass(frozen=True, repr=False)
class Horizons(Result):
    """The audited network and the delays at each bar length, shortest first."""

    table: pd.DataFrame  # by bar; the columns of edges are NaN where there is no network
    networks: dict[str, Network]
    delays: dict[str, MarketDelay]
    left_out: dict[str, str]  # by bar: why it has no network, or no row
    level: float

    def summary(self) -> Summary:
        """Counts by bar length, each beside the effect that could be detected."""
        note = (
            f"A detectable effect is found {POWER:.0%} of the time if it is the only one, for the "
            "median pair or series. That of an edge is in standard deviations of the target for "
            "one of the source. A count may fall only because longer bars are fewer."
        )
        title = (
            f"Edges and delays by bar length, at a false discovery rate of {100 * self.level:g}%"
        )
        return Summary(self.table, title, [note, *self.left_out.values()])

    def plot(self) -> "Figure":
        """Draw how the counts fade, beside the effects that could be detected."""
        from lagnet.report.plots.horizons import draw_horizons
        from lagnet.report.style import styled

        return styled(draw_horizons, self)

    def __repr__(self) -> str:
        counts = ", ".join(f"{len(net.edges())} at {bar}" for bar, net in self.networks.items())
        return f"Horizons({len(self.table)} bar lengths; edges: {counts or 'not estimated'})"


def horizons(
    prices: pd.DataFrame,
    bars: Sequence[str] | None = None,
    capitalisation: pd.Series | None = None,
    traded: pd.Series | None = None,
    *,
    level: float = 0.05,
) -> Horizons:
    """Estimate the audited network and the market's delay at several bar lengths.

    The prices are screened once, as `lagnet.screen` does by default. For another screen, pass its
    sample to `horizons_of_returns`.

    Parameters
    ----------
    prices
        Prices by time and series, at the finest bars at hand.
    bars
        Bar lengths such as "5m", "1h" or "1d". By default the data's own and the next four usual
        ones, as far as the sample is long enough for them.
    capitalisation, traded
        Capitalisations and traded values by series, to relate the delays to.
    level
        The false discovery rate of edges and of delays.

    Returns
    -------
    Horizons
        `table` has a row for each bar length. `networks` and `delays` have the results behind it.
        Two series have no delays.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.market.simulate import simulate_market
    >>> list(lagnet.horizons(simulate_market(6, 1000).prices, ["1h", "4h"]).table.index)
    ['1h', '4h']
    """
    return horizons_of_returns(screen(prices).sample, bars, capitalisation, traded, level=level)


def horizons_of_returns(
    returns: pd.DataFrame,
    bars: Sequence[str] | None = None,
    capitalisation: pd.Series | None = None,
    traded: pd.Series | None = None,
    *,
    level: float = 0.05,
) -> Horizons:
    """`horizons` from screened log returns. A longer bar is a sum, and is missing if a part is."""
    check_level(level)
    returns = checked_returns(returns, "returns", check_kind=False)
    rows, networks, delays, left_out = {}, {}, {}, {}
    for bar, is_own in Progress(_bars(returns.index, bars).items(), "Bar lengths"):
        longer = returns if is_own else resample(returns, bar, prices=False)
        try:
            if returns.shape[1] > 2:  # a pair has edges, but no market
                delays[bar] = market_delay(
                    longer, capitalisation, traded, level=level, check_kind=False
                )
                rows[bar] = _delay_counts(delays[bar])
            require_series(len(usable := long_enough(longer)), 2, longer, "A network")
            networks[bar] = network(longer[usable], level=level, check_kind=False)
            edges = _edge_counts(networks[bar], longer[usable].std().to_numpy())
            rows[bar] = edges | rows.get(bar, {})
        except InputError as reason:
            left_out[bar] = f"With bars of {bar}: {reason}"
            if bars is not None or not rows:
                raise InputError(left_out[bar]) from reason
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("bar")
    first = ["observations", "edges", "detectable_edge"]
    table = table.reindex(columns=[*first, *table.columns.difference(first, sort=False)])
    return Horizons(table, networks, delays, left_out, level)


def _delay_counts(delay: MarketDelay) -> dict[str, float]:
    return {
        "observations": delay.table.observations.max(),
        "late": len(delay.late),
        "early": len(delay.early),
        "detectable_delay": detectable(delay.table.std_error.to_numpy(), delay.level),
        **{f"{size}_rho": rho for size, rho in delay.ties.rho.items()},
    }


def _edge_counts(found: Network, scale: np.ndarray) -> dict[str, float]:
    errors = (found.estimate.std_errors * scale[:, None] / scale)[~np.eye(len(scale), dtype=bool)]
    return {
        "observations": found.nobs,
        "edges": len(found.edges()),
        "detectable_edge": detectable(errors, found.level),
    }


def _bars(index: pd.Index, bars: Sequence[str] | None) -> dict[str, bool]:
    """The bar lengths in order, each with whether it is the data's own."""
    if not isinstance(index, pd.DatetimeIndex) or len(index) < 2:
        raise InputError("Longer bars need data with a column of times.")
    own = spacing(index)

    def times_own(bar: str) -> float:
        return bar_length(bar).total_seconds() / own

    def fits(bar: str) -> bool:
        count = times_own(bar)
        return abs(count - round(count)) < 0.02 * count or (bar.endswith("mo") and count > 0.8)

    if bars is None:
        name = next((bar for bar in USUAL_BARS if abs(times_own(bar) - 1) < 0.1), step_name(index))
        longer = [bar for bar in USUAL_BARS if times_own(bar) > 1.9 and fits(bar)]
        return {name: True} | dict.fromkeys(longer[: DEFAULT_BARS - 1], False)
    bars = [bars] if isinstance(bars, str) else [*bars]
    check_count("The number of bars", len(bars), most=MOST_BARS)
    for bar in bars:
        if not (isinstance(bar, str) and re.fullmatch(INTERVAL, bar)):
            raise InputError(f"bars must be like 5m, 4h, 1d, 1w or 1mo, not {bar!r}.")
        if not fits(bar):
            raise InputError(
                f"bars has {bar}, which is no whole number of the data's bars ({step_name(index)})."
            )
    return {bar: times_own(bar) < 1.2 for bar in sorted(bars, key=times_own)}

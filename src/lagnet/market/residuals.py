"""Returns net of the market: R - beta M, with rolling betas. Windows count time, not rows."""

from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lagnet.display import Result, Summary
from lagnet.errors import InputError, check_count
from lagnet.market.screening.kinds import check_returns
from lagnet.market.weights import Weights, market_weights
from lagnet.panel.grid import steps
from lagnet.panel.validation import as_panel
from lagnet.panel.windows import Window

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEAST_COVER = 0.1  # the share of a window's steps that a beta needs
PIECE = 24_576  # rows worked at once, so that they stay in the processor's cache


@dataclass(frozen=True, repr=False)
class Residuals(Result):
    """Returns net of the market, as `residualise` returns them.

    Attributes
    ----------
    residuals, betas : DataFrame
        By time and asset, like the returns.
    market : Series
        The market's return at each time.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.market.simulate import simulate_market
    >>> returns = lagnet.log_returns(simulate_market(coins=5, hours=1000).prices)
    >>> list(lagnet.residualise(returns, None, window=200).summary())
    ['observations', 'mean_beta', 'last_beta', 'residual_std', 'market_share']
    """

    residuals: pd.DataFrame
    betas: pd.DataFrame
    market: pd.Series

    def summary(self) -> Summary:
        """By asset: its betas, and how much of its variance the market took."""
        returns = self.residuals + self.betas.mul(self.market, axis=0)
        table = {
            "observations": self.residuals.count(),
            "mean_beta": self.betas.mean(),
            "last_beta": self.betas.ffill().iloc[-1],
            "residual_std": self.residuals.std(),
            "market_share": 1 - self.residuals.var() / returns.var(),
        }
        note = (
            "market_share is the share of an asset's variance that taking out the market removes. "
            "An asset has no residual until a whole window has passed since its first return."
        )
        title = f"Returns of {self.betas.shape[1]:,} series, net of the market"
        return Summary(pd.DataFrame(table), title, [note])

    def plot(self) -> "Figure":
        """Draw the betas of the first eight assets through time."""
        from lagnet.report.plots.residuals import draw_betas
        from lagnet.report.style import styled

        return styled(draw_betas, self.betas)

    def __repr__(self) -> str:
        times = self.residuals.notna().any(axis=1).sum()
        return f"Residuals({self.betas.shape[1]} series, at {times} of {len(self.betas)} times)"


def residualise(
    returns: pd.DataFrame, weights: Weights, window: int = 3750, *, check_kind: bool = True
) -> Residuals:
    """Take the market out of each asset's returns.

    The market M is the weighted mean of the assets present. Beta is mean(R M) / mean(M M) over the
    `window` steps that end at and include each time, where the asset is present. It is NaN at a
    missing return, until a whole window has passed since the asset's first return, and where
    under a tenth of the window is present.

    Parameters
    ----------
    returns : DataFrame
        One column an asset and one row a time.
    weights : Series, mapping, sequence or None
        The assets' weights in the market, by name or by position. None gives equal weights.
    window : int
        The steps behind each beta. It cannot be longer than the returns.
    check_kind : bool
        Refuse a table that looks like prices.

    Returns
    -------
    Residuals

    References
    ----------
    G-Research (2021). G-Research Crypto Forecasting. Kaggle competition, whose target this is.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.market.simulate import simulate_market
    >>> returns = lagnet.log_returns(simulate_market(coins=5, hours=1000).prices)
    >>> found = lagnet.residualise(returns, weights=None, window=200)
    >>> print(found.betas.iloc[-1].mean().round(6))  # the market's own beta
    1.0
    """
    returns = as_panel(returns, "returns")
    if check_kind:
        check_returns(returns)
    residuals, betas, market = net_of_market(
        by_asset(returns), steps(returns.index), market_weights(weights, returns.columns), window
    )
    return Residuals(
        like(returns, residuals), like(returns, betas), pd.Series(market, returns.index)
    )


def net_of_market(
    values: np.ndarray, position: np.ndarray, shares: pd.Series, window: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The residuals, betas and market of asset x time returns whose rows lie at `position`."""
    check_count("window", window)
    market, missing = _market(values, shares)
    observed = position[~np.isnan(market)]
    span = observed[-1] - observed[0] + 1 if len(observed) else 0
    if window > span:
        raise InputError(
            f"The window of {window} steps is longer than the returns, which span {span}. "
            "Choose a shorter window or a longer period."
        )
    betas, residuals = np.empty(values.shape), np.empty(values.shape)
    size = max(PIECE, 4 * window)
    for start in range(0, len(position), size):
        first, stop = np.searchsorted(position, position[start] - window + 1), start + size
        rolling, pattern = Window(position[first:stop], window, start - first), None
        around, within = market[first:stop], market[start:stop]
        for k, rows in enumerate(missing):
            gaps = rows[rows.searchsorted(first) : rows.searchsorted(stop)] - first
            if gaps.tobytes() != pattern:  # assets often share their gaps
                pattern, squares = gaps.tobytes(), _squares(rolling, around, gaps, window)
            products = values[k, first:stop] * around
            products[gaps] = 0
            beta = np.divide(rolling.sums(products), squares, out=betas[k, start:stop])
            np.subtract(values[k, start:stop], beta * within, out=residuals[k, start:stop])
    for beta, residual, rows in zip(betas, residuals, missing, strict=True):
        listed = position.take(np.count_nonzero(rows == np.arange(len(rows))), mode="clip")
        ready = np.searchsorted(position, listed + window - 1)
        beta[:ready] = residual[:ready] = np.nan
    return residuals, betas, market


def _squares(rolling: Window, market: np.ndarray, gaps: np.ndarray, window: int) -> np.ndarray:
    """The windows' sums of M M for an asset with these gaps, NaN where it can have no beta."""
    present, squares = np.ones(len(market)), market * market
    present[gaps] = squares[gaps] = 0
    sums = rolling.sums(squares)
    usable = (present[-len(sums) :] > 0) & (sums > 0)
    return np.where(usable & (rolling.sums(present) >= ceil(LEAST_COVER * window)), sums, np.nan)


def by_asset(table: pd.DataFrame) -> np.ndarray:
    """The values as asset x time, each asset's together in memory."""
    return np.ascontiguousarray(table.to_numpy(dtype=float).T)


def like(table: pd.DataFrame, values: np.ndarray) -> pd.DataFrame:
    """Asset x time values under a table's labels, without a copy."""
    return pd.DataFrame(values.T, table.index, table.columns, copy=False)


def _market(values: np.ndarray, shares: pd.Series) -> tuple[np.ndarray, list[np.ndarray]]:
    """The weighted mean of the assets present, and the rows that each asset misses."""
    with np.errstate(invalid="ignore"):
        market = shares.to_numpy() @ values
    rows = np.flatnonzero(~np.isfinite(market))
    total, weight, missing = np.zeros(len(rows)), np.zeros(len(rows)), []
    for row, (name, share) in zip(values, shares.items(), strict=True):
        part = row[rows]
        if np.isinf(part).any():
            raise InputError(f"{name} has infinite returns: mark them missing with NaN.")
        absent = np.isnan(part)
        total += share * np.where(absent, 0, part)
        weight += share * ~absent
        missing.append(rows[absent])
    market[rows] = total / np.where(weight > 0, weight, np.nan)
    return market, missing

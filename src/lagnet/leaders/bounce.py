"""Null markets whose prices are noisy but never late, and the edges that they could explain.

Noise in a price, such as bid-ask bounce, makes its return reverse. Another series' past then helps
to tell noise from news, which gives a true regression coefficient where nothing leads anything.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lagnet.display import Result, Summary
from lagnet.errors import MOST_DRAWS, InputError, LeftOut, check_count, listing
from lagnet.inference.multiple_testing import p_values
from lagnet.leaders.market import (
    FEWEST_RETURNS,
    Market,
    checked_returns,
    inverse_of,
    mean_of,
    or_zero,
    quiet_weights,
    ratio,
    slopes_on,
)
from lagnet.networks.estimate import network as estimate_network
from lagnet.networks.metrics.degrees import cross
from lagnet.networks.result import Network
from lagnet.progress import Progress

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LARGEST_RESIDUAL = 4.0  # in forecast mean sizes, which is about three standard deviations
CLEAR_SHIFT = 2.0  # standard errors by which the null markets must move a pair's t-value


@dataclass(frozen=True, repr=False)
class BounceNull(Result):
    """A network against noisy null markets. Arrays are source x target."""

    network: Network
    counts: np.ndarray  # of edges between different series, in each null market
    shifts: np.ndarray  # how far noise moves each t-value, on average
    explained: np.ndarray  # the pairs that bounce could explain, whether or not they are edges
    noise: pd.Series  # by series: the share of its own variance that is noise

    @property
    def count(self) -> float:
        """The mean number of edges in a null market."""
        return float(self.counts.mean())

    def edges(self) -> pd.DataFrame:
        """The network's edges, with their shifts and whether bounce could explain each."""
        edges = self.network.edges()
        places = tuple(map(self.network.names.get_indexer, (edges.source, edges.target)))
        return edges.assign(shift=self.shifts[places], bounce=self.explained[places])

    def summary(self) -> Summary:
        note = (
            "`shift` is what noise alone adds to the t-value. An edge is marked `bounce` if that "
            "is clearly in its direction, and it would be no edge without it."
        )
        return Summary(self.edges(), repr(self), [note])

    def plot(self) -> "Figure":
        """Draw each edge's t-value against what noise alone gives."""
        from lagnet.report.plots.bounce import draw_bounce
        from lagnet.report.style import styled

        return styled(draw_bounce, self)

    def __repr__(self) -> str:
        edges = cross(self.network.selected)
        return (
            f"BounceNull({edges.sum()} edges, of which bounce could explain "
            f"{(edges & self.explained).sum()}; {self.count:.1f} in a noisy null market)"
        )


class NoisyMarkets:
    """Makes markets with the volatility, correlations, gaps and own reversals of the returns.

    Each step's returns take one random sign, which removes every lagged effect. Part of each
    series' own variance is then replaced by independent noise in its log price. The noise follows
    the series' volatility, and its size matches the reversal that the market does not explain.
    With `weighted`, that is measured as the weighted VAR does: quiet steps count for more,
    and the largest moves are clipped.
    """

    def __init__(self, returns: pd.DataFrame, weighted: bool) -> None:
        market = Market(returns)
        self.returns, self.shares = returns, np.zeros(len(market.values))
        betas = market.betas()
        usual = market.residuals(betas)
        self.sizes = quiet_weights(usual, skip=1)
        cleaned = market.values - usual
        if weighted:
            limits = LARGEST_RESIDUAL / np.sqrt(self.sizes)
            usual.clip(-limits, limits, out=usual)
        cleaned += usual
        self.news = _unshared(market, betas, cleaned, weighted)
        for series, own in enumerate(market.values):
            variance, unshared = 1 / self.sizes[series], self.news[series]
            weights = market.present[series] / (variance if weighted else 1)
            share, squares = _reversal(market, series, cleaned[series], weights)
            replaced = min(ratio(2 * share * squares, weights @ unshared**2), 1)
            self.shares[series] = 2 * share
            self.news[series] = own - (1 - np.sqrt(1 - replaced)) * unshared
            self.sizes[series] = np.sqrt(share * variance * ratio(squares, weights @ variance))

    def draw(self, seed: int, replicate: int, noisy: bool = True) -> pd.DataFrame:
        """One market. Without `noisy` it has the same signs, and no reversal."""
        rng = np.random.default_rng([seed, replicate, 1])  # not the wild bootstrap's signs
        signs = rng.choice([-1.0, 1.0], len(self.returns))
        if not noisy:
            return self.returns.mul(signs, axis=0)
        values = self.news * signs
        for own, size in zip(values, self.sizes, strict=True):
            own += np.diff(size * rng.standard_normal(len(own)), prepend=0)
        return pd.DataFrame(values.T, self.returns.index, self.returns.columns, copy=False)


def _unshared(market: Market, betas: np.ndarray, values: np.ndarray, weighted: bool) -> np.ndarray:
    """The part of each return that all the other series do not explain, which holds its noise.

    Shrinking only this part keeps the covariances. An absent series moves with the market, and a
    ridge allows for more series than rows.
    """
    whole = mean_of(market.values, axis=0)
    common = betas[:, None] * or_zero(whole)
    weights = quiet_weights(whole[None])[0] if weighted else np.ones(len(whole))
    ridge = or_zero(values - common) ** 2 @ weights * len(values) / len(whole)
    filled = np.where(market.present, values, common)
    precision = inverse_of(filled * weights @ filled.T + np.diag(ridge))
    return precision / np.where(ridge > 0, np.diag(precision), np.inf)[:, None] @ filled


def _reversal(
    market: Market, series: int, own: np.ndarray, weights: np.ndarray
) -> tuple[float, float]:
    """The variance of a price's noise over its residuals', and their weighted sum of squares."""
    others, past = or_zero(market.without(series)), market.before(own)
    rows = ~np.isnan(own + past)
    if rows.sum() < FEWEST_RETURNS:
        return 0.0, 0.0
    regressors = np.array([np.ones(len(own)), others, or_zero(market.before(others))])[:, rows]
    own, weights = own[rows], weights[rows]
    residuals = own - slopes_on(regressors, weights, own)[0] @ regressors
    squares = weights @ residuals**2
    return min(max(ratio(-(weights * residuals) @ past[rows], squares), 0), 0.5), squares


def bounce_null(
    network: Network,
    returns: pd.DataFrame,
    replicates: int = 19,
    seed: int = 0,
    exog: pd.DataFrame | None = None,
) -> BounceNull:
    """Estimate a network again in markets whose prices are as noisy as these, but never late.

    Parameters
    ----------
    network
        A network of `returns`. Its estimator and its rule for edges are used in each null market.
        Family-wise control is by Bonferroni's bound there.
    returns
        Log returns, with NaN where a series is absent.
    replicates, seed
        How many null markets there are, and their seed. Each costs one estimate of the network.
    exog
        The network's controls, if it has any.

    Returns
    -------
    BounceNull
        `counts` has the edges of each null market. `explained` marks the pairs whose t-value the
        noise clearly moves in its own direction, and that are no edge once that is taken off.

    References
    ----------
    Roll, R. (1984). A simple implicit measure of the effective bid-ask spread in an efficient
    market. Journal of Finance, 39(4), 1127-1139.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.market.simulate import simulate_market
    >>> returns = lagnet.log_returns(simulate_market(5, 500).prices)
    >>> bounce_null(lagnet.network(returns), returns, replicates=3).explained.shape
    (5, 5)
    """
    check_count("replicates", replicates, most=MOST_DRAWS)
    check_count("seed", seed, least=0)
    if network.method == "volatility":
        raise LeftOut("Bounce is a reversal of returns, so it has no null for their volatility.")
    returns = checked_returns(returns, "returns", check_kind=False)
    if len(absent := network.names.difference(returns.columns)):
        raise InputError(f"returns lacks series of the network: {listing(absent)}.")
    markets = NoisyMarkets(returns[network.names], weighted=network.method == "weighted_var")
    counts, shifts = [], np.zeros(network.selected.shape)
    for replicate in Progress(range(replicates), "Noisy null markets"):
        t_values = estimate_like(network, markets.draw(seed, replicate), exog).estimate.t_values
        counts.append(cross(_chosen(network, t_values)).sum())
        shifts += or_zero(t_values) / replicates
    observed = network.estimate.t_values
    if network.lags > 1:  # a joint test's score has no sign, and this is its mean by chance
        shifts = np.maximum(shifts - np.sqrt(2 / np.pi), 0)
    along = shifts * np.sign(observed)
    rest = np.sign(observed) * np.maximum(np.abs(observed) - np.maximum(along, 0), 0)
    explained = cross((along * np.sqrt(replicates) > CLEAR_SHIFT) & ~_chosen(network, rest))
    noise = pd.Series(markets.shares, network.names)
    return BounceNull(network, np.array(counts), shifts, explained, noise)


def estimate_like(
    network: Network, returns: pd.DataFrame, exog: pd.DataFrame | None = None
) -> Network:
    """The same estimator on other returns."""
    model = network.method, network.errors, network.lags, network.threshold
    return estimate_network(returns, *model, exog, check_kind=False)


def _chosen(network: Network, t_values: np.ndarray) -> np.ndarray:
    """The edges that the network's rule takes from other t-values."""
    if network.control == "threshold":
        return np.abs(t_values) > network.threshold
    if network.control == "fdr":
        return replace(network.estimate, t_values=t_values).discoveries(network.level)
    pairs = cross(~np.isnan(t_values)).sum()
    return p_values(t_values, network.estimate.df) * pairs <= network.level

"""A forecast of the next returns from each series' own past, the market's past and the edges.

A return is split into the market's move and a residual. The residual has a small regression for
each series, drawn towards the others' as far as its errors warrant. The market has one for all.
Bounce and delay are a smaller part of a wild bar, so forecasts are damped when volatility is high.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lagnet.display import Result, Summary
from lagnet.errors import InputError, listing
from lagnet.leaders.market import (
    FEWEST_RETURNS,
    Market,
    calm,
    checked_returns,
    inverse_of,
    long_enough,
    mean_of,
    or_zero,
    require_series,
    soft_clip,
)
from lagnet.leaders.scores import score_forecasts
from lagnet.networks.estimate import network as estimate_network
from lagnet.networks.result import Network
from lagnet.panel.grid import check_same_bars, step_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TERMS = ["own", "market", "own_2_to_4", "market_2_to_4", "own_5_to_24"]  # by the lags they sum
MARKET_TERMS = ["market", "market_2_to_4", "residuals"]
LARGEST_MOVE = 20.0  # mean sizes at which moves are softly clipped, so that no crash decides a fit
DAMPINGS = np.linspace(0, 1, 5)
CLEAR_T = 2.0  # below this, an edge or a term of the market's own regression is not used
POOLING_STEPS = 50
TRUST = 100.0  # the fitted scale's prior precision, so about a tenth is its standard error


@dataclass(frozen=True, repr=False)
class Forecaster(Result):
    """A fitted forecast. It holds no data, so `predict` uses only the rows that it is given."""

    series: pd.DataFrame  # beta, the mean sizes of residual and market, and the `TERMS`
    typical: pd.Series  # the same for a series that the fit did not see
    edges: pd.DataFrame  # source, target and coefficient
    market: pd.Series  # the coefficients of `MARKET_TERMS`
    damping: float  # forecasts are divided by relative volatility to this power
    step: str

    def predict(self, later_returns: pd.DataFrame) -> pd.DataFrame:
        """Forecast each row from the rows before it, in a table like `later_returns`.

        A missing return counts as no move, so the first row is zero, and every cell has a value.
        A series that the fit did not see gets the typical coefficients. Predictability drifts, so
        the residuals' forecasts are rescaled by how well they have done in the earlier rows.
        """
        returns = checked_returns(later_returns, "later_returns", check_kind=False)
        if not returns.columns.isin(self.series.index).any():
            raise InputError(
                f"later_returns has none of the fitted series, {listing(self.series.index)}."
            )
        if len(returns) > FEWEST_RETURNS:
            check_same_bars(self.step, returns.index)
        series = self.series.reindex(returns.columns).fillna(self.typical)
        terms = _Terms(Market(returns), series, self.edges)
        terms.damping = self.damping
        forecasts = terms.residual_forecasts(series[TERMS].to_numpy())
        market = self.market.to_numpy() @ terms.of_market(forecasts)
        forecasts *= terms.scale_so_far(forecasts)
        forecasts += series.beta.to_numpy()[:, None] * market
        return pd.DataFrame(forecasts.T, returns.index, returns.columns, copy=False)

    def score(self, later_returns: pd.DataFrame) -> pd.Series:
        """Three scores and two break-even fees: see `lagnet.leaders.scores.score_forecasts`."""
        return score_forecasts(later_returns, self.predict(later_returns))

    def summary(self) -> Summary:
        """Each series' coefficients."""
        market = ", ".join(f"{name} {value:.3g}" for name, value in self.market.items())
        notes = [
            "A forecast is beta times the market's, plus the residual's. The other columns predict "
            "the residual from the past residuals (own) and the market's past, at lag 1 or summed "
            "over the lags named.",
            f"Edges used: {len(self.edges):,}. The market's coefficients: {market}.",
        ]
        title = f"Forecast of {len(self.series):,} series, one bar ahead"
        return Summary(self.series[["beta", *TERMS]], title, notes)

    def plot(self, later_returns: pd.DataFrame | None = None) -> "Figure":
        """Draw the coefficients and, with later returns, what trading the forecast gains."""
        from lagnet.leaders.scores import gains
        from lagnet.report.plots.forecast import draw_forecast
        from lagnet.report.style import styled

        if later_returns is None:
            return styled(draw_forecast, self)
        return styled(draw_forecast, self, gains(later_returns, self.predict(later_returns)))

    def __repr__(self) -> str:
        return f"Forecaster({len(self.series)} series, {len(self.edges)} edges)"


class _Terms:
    """The regressors. Each is known a bar before its row, and softly clipped."""

    def __init__(self, market: Market, series: pd.DataFrame, edges: pd.DataFrame) -> None:
        self.market, self.residuals = market, market.residuals(series.beta.to_numpy())
        self.limits = LARGEST_MOVE * series[["size", "market_size"]].to_numpy()
        self.whole, self.damping = mean_of(market.values, axis=0), 0.0
        self.calm = calm(self.residuals, series["size"].to_numpy())
        self.market_calm = calm(self.whole[None], series.market_size.to_numpy()[:1])[0]
        self.since = [np.searchsorted(market.position, market.position - k) for k in (1, 4, 24)]
        self.own, self.others = np.empty((2, len(series), len(self.whole) + 1))
        for k, (limit, market_limit) in enumerate(self.limits):
            self.own[k] = _running_total(self.residuals[k], limit)
            self.others[k] = _running_total(market.without(k), market_limit)
        self.sources: dict[int, list[tuple[int, float]]] = {}
        places = (series.index.get_indexer(edges[end]) for end in ("source", "target"))
        for source, target, coefficient in zip(*places, edges.coefficient, strict=True):
            if min(source, target) >= 0:
                self.sources.setdefault(target, []).append((source, coefficient))

    def _sums(self, total: np.ndarray, count: int) -> list[np.ndarray]:
        """From a running total: the first `count` of the sums over lag 1, 2 to 4 and 5 to 24."""
        ends = [total[:-1], *map(total.take, self.since[:count])]
        return [late - early for late, early in pairwise(ends)]

    def of(self, series: int) -> tuple[np.ndarray, np.ndarray]:
        """A series' `TERMS`, and what its edges add to its forecast."""
        own, market = self._sums(self.own[series], 3), self._sums(self.others[series], 2)
        led = np.zeros(self.own.shape[1])
        for source, coefficient in self.sources.get(series, []):
            led += coefficient * self.own[source]
        terms = np.array([own[0], market[0], own[1], market[1], own[2], *self._sums(led, 1)])
        terms *= self.calm[series] ** self.damping
        return terms[:-1], terms[-1]

    def fitted(self) -> tuple[np.ndarray, np.ndarray]:
        """Each series' slopes, and their centre."""
        fits = []
        for k, residuals in enumerate(self.residuals):
            terms, from_edges = self.of(k)
            fits.append(_regression(terms, residuals - from_edges, self.calm[k] ** 2))
        return _posterior(*map(np.array, zip(*fits, strict=True)))

    def best_damping(self, slopes: np.ndarray) -> float:
        """The one of `DAMPINGS` under which these slopes' forecasts fit best, up to a factor."""
        sums = np.zeros((2, len(DAMPINGS)))
        for k, made in enumerate(self.residual_forecasts(slopes)):
            weight = self.market.present[k] * self.calm[k] / self.limits[k, 0]
            damped = made * weight * self.calm[k] ** DAMPINGS[:, None]
            sums += damped @ (weight * or_zero(self.residuals[k])), np.vecdot(damped, damped)
        return float(DAMPINGS[np.argmax(sums[0] / np.sqrt(sums[1] + 1e-100))])

    def residual_forecasts(self, coefficients: np.ndarray) -> np.ndarray:
        forecasts = np.empty(self.residuals.shape)
        for series, slopes in enumerate(coefficients):
            terms, from_edges = self.of(series)
            forecasts[series] = slopes @ terms + from_edges
        return forecasts

    def scale_so_far(self, forecasts: np.ndarray) -> np.ndarray:
        """By row: the slope of the earlier rows' residuals on their forecasts, starting from 1."""
        sums = np.zeros((2, forecasts.shape[1]))
        for k, made in enumerate(forecasts):
            weight = self.market.present[k] * self.calm[k] * LARGEST_MOVE / self.limits[k, 0]
            actual = soft_clip(weight * or_zero(self.residuals[k]), LARGEST_MOVE)
            sums += weight * made * np.array([actual, weight * made])
        products, squares = TRUST + np.pad(sums, ((0, 0), (1, 0))).cumsum(axis=1)[:, :-1]
        return np.maximum(products / squares, 0)

    def of_market(self, forecasts: np.ndarray) -> np.ndarray:
        """The market's past, and the mean forecast residual of the series that were just there."""
        total = _running_total(self.whole, self.limits[0, 1])
        past = np.array(self._sums(total, 2)) * self.market_calm**self.damping
        there = np.roll(self.market.present, 1, axis=1)
        return np.array([*past, forecasts.sum(axis=0, where=there) / there.sum(axis=0).clip(1)])


def _running_total(values: np.ndarray, limit: float) -> np.ndarray:
    """The sum of the softly clipped values before each row, and after the last."""
    return np.concatenate([[0], soft_clip(or_zero(values), limit).cumsum()])


def fit_forecast(
    returns: pd.DataFrame, network: Network | None = None, *, check_kind: bool = True
) -> Forecaster:
    """Fit a forecast of the next returns from own lags, the market and the audited edges.

    There is nothing to tune.

    Parameters
    ----------
    returns
        Log returns of at least two series, with NaN where a series is absent.
    network
        A network of the same returns, whose edges are used. By default the audited one, if the
        sample is long enough for it.
    check_kind
        Whether price levels given as returns are refused.

    Returns
    -------
    Forecaster
        Its `predict` forecasts later returns, and `score` says how well.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.market.simulate import simulate_market
    >>> returns = lagnet.log_returns(simulate_market(8, 4000).prices)
    >>> bool(lagnet.fit_forecast(returns[:2000]).score(returns[2000:]).correlation > 0)
    True
    """
    returns = checked_returns(returns, "returns", check_kind)
    require_series(len(usable := long_enough(returns)), 2, returns, "A forecast")
    market, edges = Market(returns[usable]), _edges(returns[usable], network)
    whole, betas = mean_of(market.values, axis=0), market.betas()
    series = pd.DataFrame({"beta": betas, "market_size": np.nanmean(abs(whole))}, usable)
    series["size"] = mean_of(np.abs(market.residuals(betas)), axis=1)
    if not (series[["size", "market_size"]] > 1e-9 * returns.std().min()).all(axis=None):
        raise InputError(
            "The series copy or cancel each other, so they have no market to forecast."
        )
    terms = _Terms(market, series, edges)
    terms.damping = terms.best_damping(terms.fitted()[0])
    slopes, centre = terms.fitted()
    typical = pd.concat([series.median(), pd.Series(centre, TERMS)])
    series[TERMS] = slopes
    regressors = terms.of_market(terms.residual_forecasts(slopes))
    slopes, covariance = _regression(regressors, whole, terms.market_calm**2)
    slopes = _shrunk(slopes, np.sqrt(np.diag(covariance)))
    return Forecaster(
        series,
        typical,
        edges,
        pd.Series(slopes, MARKET_TERMS),
        terms.damping,
        step_name(returns.index),
    )


def _edges(returns: pd.DataFrame, network: Network | None) -> pd.DataFrame:
    if network is None:
        try:
            network = estimate_network(returns, check_kind=False)
        except InputError:  # too short a sample for a VAR, which the other terms do not need
            return pd.DataFrame({"source": [], "target": [], "coefficient": []})
    if network.lags > 1 or network.method not in ("weighted_var", "var"):
        raise InputError("network must be a VAR or a weighted VAR of one lag.")
    edges = network.edges()
    coefficients = _shrunk(edges.coefficient.to_numpy(), edges.std_error.to_numpy())
    return edges[["source", "target"]].assign(coefficient=coefficients)


def _shrunk(slopes: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Zero unless the slope is clear, and nearly all of it if it is very clear."""
    return slopes * np.maximum(1 - (CLEAR_T * errors) ** 2 / np.maximum(slopes**2, 1e-100), 0)


def _regression(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weighted slopes through the origin, and their covariance under changing volatility."""
    weighted, y = x * (weights * ~np.isnan(y)), or_zero(y)
    influence = inverse_of(weighted @ x.T) @ weighted
    slopes = influence @ y
    influence *= y  # not the residuals, which understate the errors of a short series
    return slopes, influence @ influence.T


def _posterior(slopes: np.ndarray, covariances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each series' posterior slopes and their prior mean, under a normal prior fitted by EM."""
    unknown = np.einsum("kii->ki", covariances) <= 0  # a term that was always zero
    covariances = covariances + (unknown + 1e-12)[:, :, None] * np.eye(slopes.shape[1])
    centre, spread = np.median(slopes, axis=0), np.median(covariances, axis=0) * np.eye(len(TERMS))
    for _ in range(POOLING_STEPS):
        precisions = np.linalg.inv(spread + covariances)
        centre = np.linalg.solve(precisions.sum(axis=0), np.matvec(precisions, slopes).sum(axis=0))
        gains = spread @ precisions
        own = np.matvec(gains, slopes - centre)
        spread = own.T @ own / len(own) + spread - gains.mean(axis=0) @ spread
    return centre + own, centre

"""Which series take up the market's move late, which early, and how long the late ones take."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import scipy  # whose `stats` is slow to load, and loads on first use
from scipy import special

from lagnet.display import Result, Summary
from lagnet.errors import InputError, check_count, check_level, listing
from lagnet.inference.multiple_testing import p_values
from lagnet.inference.rank_correlation import spearman
from lagnet.leaders.market import (
    FEWEST_RETURNS,
    Market,
    checked_returns,
    inverse_of,
    long_enough,
    mean_of,
    or_zero,
    quiet_weights,
    require_series,
    slopes_on,
    soft_clip,
)
from lagnet.panel.grid import step_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LARGEST_MOVE = 3.0  # the market's past move counts as at most so many times its forecast size
CAUGHT_UP = 0.9  # of the part of a move that is taken up late
MOST_BARS = 200  # over which the catching up is followed
SIZES = {"capitalisation": "capitalisation", "traded": "traded value"}


@dataclass(frozen=True, repr=False)
class MarketDelay(Result):
    """Each series' delay. It is relative to the market: late is positive, and early negative."""

    table: pd.DataFrame  # by series; NaN for one that is too short to test
    profile: pd.DataFrame  # by lag: the late series' `response` to the rest, and its `std_error`
    sizes: pd.DataFrame  # by series: those of `SIZES` that are known
    level: float
    step: str

    @property
    def late(self) -> pd.Index:
        """The series that are significantly late, the clearest first."""
        found = self.table.t_value[self.table.q_value <= self.level]
        return found[found > 0].sort_values(ascending=False).index

    @property
    def early(self) -> pd.Index:
        """The series that are significantly early, the clearest first."""
        found = self.table.t_value[self.table.q_value <= self.level]
        return found[found < 0].sort_values().index

    @property
    def taken_up(self) -> pd.Series:
        """By lag: the share of a move that the late series have taken up so far.

        The move is complete before the first lag after 1 whose response is not significantly
        positive. It is empty if no series is late.
        """
        response = self.profile.response
        clear = response > special.ndtri(1 - self.level / 2) * self.profile.std_error
        total = response.iloc[: 2 + clear.iloc[2:].cummin().sum()].cumsum()
        return total / total.iloc[-1] if len(total) and total.iloc[-1] > 0 else total.iloc[:0]

    @property
    def catch_up(self) -> int | None:
        """The bars after which the late series have made up 90% of what they first missed."""
        if (shares := self.taken_up).empty:
            return None
        return max(1, int((1 - shares <= (1 - CAUGHT_UP) * (1 - shares.iloc[0])).idxmax()))

    @property
    def ties(self) -> pd.DataFrame:
        """The rank correlation of delay with each measure of size, over the series with both."""
        delay, rows = self.table.delay, {}
        for name, size in self.sizes.items():
            rho, p = spearman(delay.to_numpy(), size.to_numpy())
            if np.isfinite(rho):
                rows[name] = rho, p, (delay + size).count()
        return pd.DataFrame.from_dict(rows, "index", columns=["rho", "p_value", "series"])

    def summary(self) -> Summary:
        """The series from latest to earliest."""
        notes = [
            f"At a false discovery rate of {100 * self.level:g}%, {len(self.late)} series are late "
            f"and {len(self.early)} early. A delay is the coefficient on the market's previous "
            "return, given its present one. It is relative, so late series make the others early."
        ]
        if self.catch_up:
            notes.append(
                f"The late series take up {self.taken_up.iloc[0]:.0%} of a move at once. Bars "
                f"until they have made up {CAUGHT_UP:.0%} of the rest: {self.catch_up}."
            )
        notes += [
            f"Rank correlation with {SIZES[name]}: {rho:.2f} (p = {p:.2g}, {count} series)."
            for name, rho, p, count in self.ties.itertuples()
        ]
        title = f"Delay behind the market, one bar being: {self.step}"
        return Summary(self.table.sort_values("delay", ascending=False), title, notes)

    def plot(self) -> "Figure":
        """Draw the delays, their ties to size, and how the late series catch up."""
        from lagnet.report.plots.delay import draw_delay
        from lagnet.report.style import styled

        return styled(draw_delay, self)

    def __repr__(self) -> str:
        return (
            f"MarketDelay({self.table.delay.count()} series, {len(self.late)} late and "
            f"{len(self.early)} early at a false discovery rate of {100 * self.level:g}%)"
        )


def market_delay(
    returns: pd.DataFrame,
    capitalisation: pd.Series | None = None,
    traded: pd.Series | None = None,
    *,
    horizon: int = 12,
    level: float = 0.05,
    check_kind: bool = True,
) -> MarketDelay:
    """Test which series take up the market's move late, and which early.

    A series' delay is its coefficient on the market's previous return, given the market's present
    one. The market is the mean of the other series that are present. The series' own past does not
    enter, so bid-ask bounce does not pass for delay.

    Parameters
    ----------
    returns
        Log returns of at least three series, with NaN where a series is absent.
    capitalisation, traded
        Capitalisations and traded values by series, to relate the delays to.
    horizon
        The bars over which the late series' catching up is followed.
    level
        The false discovery rate at which a series is called late or early.
    check_kind
        Whether price levels given as returns are refused.

    Returns
    -------
    MarketDelay
        `table` has the columns delay, std_error, t_value, p_value, q_value and observations.
        See also `late`, `early`, `catch_up` and `ties`.

    References
    ----------
    Hou, K. and Moskowitz, T. J. (2005). Market frictions, price delay, and the cross-section of
    expected returns. Review of Financial Studies, 18(3), 981-1020.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> import lagnet
    >>> rng = np.random.default_rng(0)
    >>> market = rng.normal(0, 0.01, (2001, 1))
    >>> returns = pd.DataFrame(market[1:] + rng.normal(0, 0.01, (2000, 6)), columns=[*"ABCDEF"])
    >>> returns["F"] += 0.3 * (market[:-1, 0] - market[1:, 0])
    >>> list(lagnet.market_delay(returns).late)
    ['F']
    """
    check_count("horizon", horizon, most=MOST_BARS)
    check_level(level)
    returns = checked_returns(returns, "returns", check_kind)
    usable = long_enough(returns)
    require_series(len(usable), 3, returns, "The market's delay")
    market = Market(returns[usable])
    table = pd.DataFrame(_delays(market), usable, ["delay", "std_error", "observations"])
    tested = table.delay.notna()
    require_series(tested.sum(), 3, returns, "The market's delay")
    table.insert(2, "t_value", table.delay / table.std_error)
    table.insert(3, "p_value", p_values(table.t_value.to_numpy()))
    q_values = scipy.stats.false_discovery_control(table.p_value[tested])
    table.insert(4, "q_value", pd.Series(q_values, usable[tested]))
    late = ((table.q_value <= level) & (table.delay > 0)).to_numpy()
    table = table.reindex(returns.columns).fillna({"observations": 0})
    return MarketDelay(
        table.astype({"observations": int}).rename_axis("series"),
        _profile(market, late, horizon),
        _sizes({"capitalisation": capitalisation, "traded": traded}, returns.columns),
        level,
        step_name(returns.index),
    )


def _delays(market: Market) -> np.ndarray:
    """Each series' delay, its standard error under the null, and its observations.

    The market of few series is noisy too, and its reversal would make all of them look late. So
    the products of each member's residual with its own past are taken out of the score.
    """
    residuals = market.residuals(market.betas())
    weights = quiet_weights(residuals, skip=1)
    residuals -= or_zero(mean_of(residuals, axis=1))[:, None]
    for own, products in zip(market.values, residuals, strict=True):
        products[:] = or_zero(products * market.before(own))
    reversals, whole = residuals.sum(axis=0), mean_of(market.values, axis=0)
    limits = LARGEST_MOVE / np.sqrt(quiet_weights(whole[None], skip=1)[0])
    found = np.full((len(weights), 3), np.nan)
    for series, own in enumerate(market.values):
        now, count = market.without(series), market.others(series)
        past = market.before(now)
        rows = ~np.isnan(own + now + past)
        found[series, 2] = rows.sum()
        if rows.sum() < FEWEST_RETURNS:
            continue
        reversal = ((reversals - residuals[series]) / (count * market.before(count)))[rows]
        own, past, weight, limit = own[rows], past[rows], weights[series, rows], limits[rows]
        regressors, clipped = np.array([np.ones(len(own)), now[rows]]), soft_clip(past, limit)
        slopes = slopes_on(regressors, weight, own, clipped)
        errors, instrument = np.array([own, clipped]) - slopes @ regressors
        passed = np.average((1 + (past / limit) ** 2) ** -1.5, weights=weight)  # the clip's slope
        scores = weight * (instrument * errors + slopes[0, 1] * passed * reversal)
        slope = weight * instrument @ past
        variance = scores @ scores + 2 * max(scores[1:] @ scores[:-1], 0)  # noise lasts two steps
        if slope > 0 and errors @ errors > 1e-16 * (own @ own):
            found[series, :2] = scores.sum() / slope, np.sqrt(variance) / slope
    return found


def _profile(market: Market, late: np.ndarray, horizon: int) -> pd.DataFrame:
    """The regression of the late series' mean return on the others', now and at each lag."""
    slow, rest = (mean_of(market.values[group], axis=0) for group in (late, ~late))
    rows = ~np.isnan(slow + rest)
    lagged = [rest]
    for _ in range(min(horizon, max(1, rows.sum() // FEWEST_RETURNS))):
        lagged.append(market.before(lagged[-1]))
    if not rows.any():
        return pd.DataFrame(columns=["response", "std_error"], dtype=float).rename_axis("lag")
    regressors = or_zero(np.array([*lagged, np.ones(len(rest))])[:, rows])
    weighted = regressors * quiet_weights(rest[None])[0, rows]
    influence = inverse_of(weighted @ regressors.T) @ weighted
    response = influence @ slow[rows]
    errors = np.linalg.norm(influence * (slow[rows] - response @ regressors), axis=1)
    return pd.DataFrame({"response": response[:-1], "std_error": errors[:-1]}).rename_axis("lag")


def _sizes(given: dict[str, pd.Series | None], names: pd.Index) -> pd.DataFrame:
    sizes = pd.DataFrame(index=names)
    for name, values in given.items():
        if values is None:
            continue
        if np.ndim(values) > 1 or not (size := pd.Series(values)).index.is_unique:
            raise InputError(f"{name} must be a Series with one number for each series.")
        if size.dtype.kind not in "fiu" or not size.index.isin(names).any():
            raise InputError(f"{name} must hold numbers for some of the series {listing(names)}.")
        sizes[name] = size[size > 0].astype(float)
    return sizes.dropna(axis=1, how="all")

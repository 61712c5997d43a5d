"""Whether a table holds the kind of numbers that it is given as: prices, or log returns.

Each check judges a few evenly spaced series by their median, so its cost does not grow with the
table's width, and one odd series does not decide it.
"""

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.panel.grid import UNITS, spacing
from lagnet.panel.validation import as_frame

MOST_SERIES = 15
LONG = 30  # values from which a series' persistence can be measured
INSIST = "pass check_kind=False, or set screen.check_kind to false"


def check_prices(table: pd.DataFrame) -> None:
    """Refuse returns, also gross ones, that are given as prices."""
    names, series = _sample(table)
    below, above = (sum(np.count_nonzero(sign * x > 0) for x in series) for sign in (-1, 1))
    if below > above / 2:
        what, advice = "returns or log prices: a third or more are negative", "Give log returns"
    elif _are_gross_returns(series):
        what, advice = "gross returns: they scatter around 1", "Give their logarithms"
    else:
        return
    raise InputError(
        f"The prices of {listing(names, 3)} look like {what}. {advice} with --returns, or straight "
        f"to lagnet.network. If they are prices, {INSIST}."
    )


def check_returns(table: pd.DataFrame) -> None:
    """Refuse prices or log prices that are given as returns. Any unit, and other levels, pass."""
    table = as_frame(table, "returns")
    names, series = _sample(table)
    if _persistence(series) > 0.3 and _are_prices(series, table[names]):
        raise InputError(
            f"The returns of {listing(names, 3)} look like price levels: they wander, with no mean "
            "to come back to, which gives false edges. Give prices with --prices, or take "
            f"lagnet.screen(prices).sample. If levels are meant, {INSIST}."
        )


def check_unit(table: pd.DataFrame) -> None:
    """Refuse returns that are gross or in per cent, for uses that take 0.01 to be one per cent."""
    names, series = _sample(table)
    if _are_gross_returns(series):
        raise InputError(
            f"The returns of {listing(names, 3)} look like gross returns: they scatter around 1. "
            f"Give their logarithms. If they are meant, {INSIST}."
        )
    if not series or not isinstance(table.index, pd.DatetimeIndex) or holds_levels(table):
        return
    spread = np.median([x.std() for x in series])
    yearly = spread * np.sqrt(UNITS["year"] / spacing(table.index))
    if spread > 0.08 and yearly > 6:
        raise InputError(
            f"The returns of {listing(names, 3)} look like per cent: as fractions, their "
            f"volatility would be {yearly:,.0%} a year. Set screen.percent (percent= in Python) to "
            "true to divide them by 100, or to false if they are fractions."
        )


def holds_levels(table: pd.DataFrame) -> bool:
    """Whether the series are levels, such as log variances: persistent, or far from zero."""
    series = _sample(table)[1]
    return _persistence(series) > 0.5 or 2 * sum(
        x.min() >= 0 or abs(x.mean()) > x.std() for x in series
    ) > len(series)


def _sample(table: pd.DataFrame) -> tuple[list[object], list[np.ndarray]]:
    """The names and known values, in time order, of some series that vary."""
    part = table.iloc[:, :: 1 + (table.shape[1] - 1) // MOST_SERIES or 1]
    if any(dtype.kind not in "fiu" for dtype in part.dtypes) or not part.columns.is_unique:
        return [], []  # the caller refuses such a table for a better reason
    part = part if part.index.is_monotonic_increasing else part.sort_index()
    known = [x[np.isfinite(x)] for x in part.to_numpy(float, na_value=np.nan).T]
    varying = [k for k, x in enumerate(known) if len(x) > 2 and x.min() < x.max()]
    return [*part.columns[varying]], [known[k] for k in varying]


def _autocorrelation(x: np.ndarray) -> float:
    """The least-squares coefficient of a series on its last value."""
    past = x[:-1] - x[:-1].mean()
    return past @ (x[1:] - x[0]) / (past @ past or 1)


def _persistence(series: list[np.ndarray]) -> float:
    return float(np.median([*map(_autocorrelation, series)] or [0]))


def _are_gross_returns(series: list[np.ndarray]) -> bool:
    """Unlike a stablecoin's price, they have no memory and stray by more than 0.05%."""
    around_one = [
        len(x) >= LONG and x.min() >= 0 and abs(x.mean() - 1) < x.std() / 2 and 5e-4 < x.std() < 0.4
        for x in series
    ]
    return 4 * sum(around_one) > 3 * len(series) and _persistence(series) < 0.2


def _are_prices(series: list[np.ndarray], table: pd.DataFrame) -> bool:
    """Whether persistent series are random walks, and not variances or other levels that revert."""
    positive, negative = (all((sign * x).min() >= 0 for x in series) for sign in (1, -1))
    far_from_zero = positive or np.median([abs(x.mean()) / x.std() for x in series]) > 5
    series = [np.log(x[x > 0]) for x in series] if positive else series
    if not (series := [x for x in series if len(x) > 2]):
        return False
    changes = [np.diff(x) for x in series]
    step = np.median([np.median(np.abs(d)) for d in changes])
    length = float(np.median([*map(len, series)]))
    if length < LONG:
        return bool(far_from_zero and step < 0.07)
    # Dickey and Fuller's statistic. For a random walk its median is 4.4, and 1% lie above 20.
    reversion = np.median([len(x) * (1 - _autocorrelation(x)) for x in series])
    if positive and step < 0.25 and np.ptp([x.mean() for x in series]) > np.log(1000):
        return bool(reversion < min(60, length / 2))  # variances do not differ a thousandfold
    shared = table.diff().corr().pow(2).sum(axis=None)
    independent = len(series) ** 2 / max(shared, len(series))
    creeping = (
        far_from_zero and step < 0.02
    )  # as intraday prices are, also when they keep to a range
    if reversion > min(40 if creeping else 4.4 + 16 / np.sqrt(independent), length / 3):
        return False
    too_lively = (positive and step > 0.1) or (negative and step > 0.07)
    return not (too_lively or _decay(changes, length) or _roll_off(changes))


def _decay(changes: list[np.ndarray], length: float) -> bool:
    """Whether series fall on most bars, as a GARCH or an exponentially weighted variance does."""
    falls = np.median([np.mean(d[d != 0] < 0) if d.any() else 0 for d in changes])
    return bool(falls > max(0.62, 0.5 + 2 / np.sqrt(length)))


def _roll_off(changes: list[np.ndarray]) -> bool:
    """Whether each change is undone a fixed time later, as in a statistic of a rolling window."""
    length = max(map(len, changes))
    power = [np.abs(np.fft.rfft(d - d.mean(), 2 * length)) ** 2 for d in changes]
    echoes = np.fft.irfft(np.mean([p / (p.mean() or 1) for p in power], axis=0))[2 : length // 2]
    return bool(echoes.min() < -max(0.25, 3.5 / length**0.5))

"""From prices or returns to the returns that a study uses, with every exclusion's reason."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.tickers import find_series
from lagnet.market.screening import bars, copies, faults, kinds
from lagnet.market.screening.calendars import on_shared_days
from lagnet.market.screening.clocks import stamped_off
from lagnet.market.screening.handovers import find_handovers, split
from lagnet.market.screening.result import Screening
from lagnet.market.screening.tokens import followers
from lagnet.panel.blocks import costly_series
from lagnet.panel.validation import as_frame, as_panel

__all__ = ["COVERAGE", "Screening", "screen"]
COVERAGE = "too little coverage"


def screen(
    table: pd.DataFrame,
    prices: bool = True,
    min_coverage: float | None = None,
    exclude: Sequence[str] = (),
    keep: Sequence[str] = (),
    drop_faults: bool = True,
    *,
    start: str | None = None,
    end: str | None = None,
    resample: str | None = None,
    drop_moves: faults.Chosen | None = None,
    handovers: faults.Chosen | None = None,
    keep_copies: bool | None = None,
    percent: bool | None = None,
    check_kind: bool = True,
    opens: pd.DataFrame | None = None,
    volumes: pd.DataFrame | None = None,
) -> Screening:
    """Turn prices into the log returns that a study uses, as the workflow does.

    Pegged, leveraged, constant and copied series are left out, and faults become gaps. No series
    is left out for its gaps, and nothing is filled. Daily series with different calendars, such
    as coins and shares, are studied on the days that they share.

    Parameters
    ----------
    table : DataFrame
        One row a time and one column a series.
    prices : bool
        False if `table` holds log returns.
    min_coverage : float, optional
        The share of bars for which a series must have a return.
    exclude : sequence of str
        Series to leave out. In every setting, BTC also names BTC/USD or BTCUSDT.
    keep : sequence of str
        Series to keep, in `complete` too, even if they are pegged, leveraged, gappy or copies.
    drop_faults : bool
        Whether frozen stretches, and large moves with evidence against them, become gaps.
    start, end : str, optional
        The first and the last day or time to use.
    resample : str, optional
        Longer bars to make, such as "5m", "4h", "1d", "1w", "1mo" or "3mo". Faults are judged
        before that, at the data's own bars.
    drop_moves : dict, optional
        By series, the times of moves to remove, such as ``{"ABC": ["2021-03-01"]}`` for a split.
    handovers : dict, optional
        By ticker, the times from which it belongs to another coin. An empty list keeps a ticker
        one series. For other tickers such times are found from the prices.
    keep_copies : bool, optional
        Whether series that copy another stay. By default they do if most series have a twin.
    percent : bool, optional
        Whether returns are in per cent. By default they are refused if they look so.
    check_kind : bool
        Whether prices given as returns, and returns given as prices, are refused.
    opens, volumes : DataFrame, optional
        Tables like the prices, which help to judge large moves. Volumes are in units of the coin.

    Returns
    -------
    Screening
        Its `sample` holds the returns to use, and its `reasons` say why any series is left out.

    Examples
    --------
    >>> import lagnet
    >>> from lagnet.market.simulate import simulate_market
    >>> prices = simulate_market(coins=5, hours=500).prices.assign(FLAT=2.0)
    >>> prices.iloc[:300, 0] = float("nan")  # a late listing
    >>> found = lagnet.screen(prices)
    >>> found.reasons, found.sample.shape, found.complete.shape
    ({'FLAT': 'constant'}, (500, 5), (500, 4))
    """
    if min_coverage is not None and not (isinstance(min_coverage, Real) and 0 <= min_coverage <= 1):
        raise InputError(f"screen.min_coverage must lie from 0 to 1, not {min_coverage!r}.")
    table = as_frame(table, "The data")
    if isinstance(table.index, pd.PeriodIndex) and (start or end or resample):
        table = table.to_timestamp()
    table = as_panel(bars.last_ticks(table) if prices and resample else table, "The data")
    whole = _of_right_kind(table, prices, percent, check_kind)
    passed = find_handovers(bars.within(whole, start, end), prices, handovers)
    whole = split(whole, passed)
    period = bars.within(whole, start, end)
    warnings = bars.check_length(period, resample)
    opens, volumes = (
        None if evidence is None else split(as_panel(evidence, name), passed)
        for name, evidence in {"opens": opens, "volumes": volumes}.items()
    )
    traded = bars.traded_value(period, volumes if prices else None)
    chosen = faults.chosen_cells(whole, drop_moves)
    kept = find_series(keep, whole.columns, "screen.keep")
    excluded = find_series(exclude, whole.columns, "screen.exclude")
    excluded += [handover.series for handover in passed if handover.ticker in excluded]

    def without(excluded: dict[str, str]) -> Screening:
        source, days = on_shared_days(period, prices, excluded)
        cells = chosen.reindex(source.index).to_numpy()
        if prices:
            cleaned = faults.clean_prices(source, drop_faults, cells, opens, volumes)
            returns, more_days = _price_returns(cleaned, resample, excluded)
        else:
            cleaned = faults.clean_returns(source, drop_faults, cells)
            longer = bars.resample(cleaned.values, resample, False)
            returns, more_days = on_shared_days(longer, False, excluded)
        reasons = _unfit(returns, source if prices else None, kept) | excluded
        doubtful = cleaned.doubtful if resample else faults.carried(cleaned.doubtful, returns)
        found = Screening(
            returns, reasons, source, cleaned.faults, doubtful, traded, passed, days + more_days
        )
        coverage = found.coverage.drop(kept)
        gappy = dict.fromkeys(coverage.index[coverage < (min_coverage or 0)], COVERAGE)
        if not keep_copies and (prices or not kinds.holds_levels(source)):
            logs = cleaned.values if prices else cleaned.values.cumsum()
            found = _without_copies(found, logs, keep_copies is None, [*gappy], kept)
        return replace(found, reasons=gappy | found.reasons)

    found = without(by_settings := dict.fromkeys(excluded, "excluded by the settings"))
    if found.days_given_up and found.reasons != by_settings:
        found = without(found.reasons)  # no day is given up for a series that is left out
    found = _with_complete_panel(found, kept, choose=min_coverage is None)
    found = replace(
        found,
        doubtful=found.doubtful[~found.doubtful.coin.isin(found.reasons)].reset_index(drop=True),
        stamped_off=stamped_off(found.returns),
    )
    for line in warnings + found.warnings():
        logging.getLogger(__name__).warning(line)
    faults.warn_of(found.doubtful)
    return found


def _of_right_kind(
    table: pd.DataFrame, prices: bool, percent: bool | None, check_kind: bool
) -> pd.DataFrame:
    """Prices, or returns as fractions."""
    if prices and percent:
        raise InputError("screen.percent is for returns, but the data is given as prices.")
    if check_kind:
        (kinds.check_prices if prices else kinds.check_returns)(table)
    if check_kind and not prices and percent is None:
        kinds.check_unit(table)
    return table / 100 if percent else table


def _price_returns(
    cleaned: faults.Cleaned, interval: str | None, excluded: Collection[str]
) -> tuple[pd.DataFrame, int]:
    """The returns at a study's bars, and the days given up for them.

    A longer bar that holds a change of unit has no return.
    """
    if not interval:
        return faults.differences(cleaned.values, cleaned.breaks), 0
    starts = bars.starts(cleaned.values, interval)
    logs = cleaned.values.groupby(starts).last()
    shared, days = on_shared_days(logs.pipe(np.exp), True, excluded)
    logs = logs.loc[shared.index]
    rows, columns = np.nonzero(cleaned.breaks)
    breaks = np.zeros((len(logs) + 1, logs.shape[1]), bool)
    breaks[logs.index.searchsorted(starts[rows]), columns] = True
    return faults.differences(logs, breaks[:-1]), days


def _unfit(returns: pd.DataFrame, prices: pd.DataFrame | None, kept: list[str]) -> dict[str, str]:
    """The series that have no moves of their own, each with its reason."""
    return {
        **dict.fromkeys(returns.columns[returns.count() == 0], "no returns"),
        **dict.fromkeys(_constant(returns), "constant"),
        **{coin: kind for coin, kind in followers(returns, prices).items() if coin not in kept},
    }


def _without_copies(
    found: Screening, logs: pd.DataFrame, unless_studied: bool, gappy: list[str], kept: list[str]
) -> Screening:
    """Of each group of copies the original stays, or if that is far shorter, the next best."""
    logs = logs.drop(columns=[*found.reasons])
    if not (groups := copies.copy_groups(logs)):
        return found
    if unless_studied and copies.is_about_copies(groups, logs.shape[1]):
        return replace(found, kept_copies=groups)
    reasons = dict(found.reasons)
    for group in groups:
        lengths = logs[group].count()
        able = (c for c in group if c not in gappy and 2 * lengths[c] >= lengths.max())
        original = next(able, group[0])
        rest = (coin for coin in group if coin != original and coin not in kept)
        reasons |= {coin: copies.relation(logs, coin, original) for coin in rest}
    return replace(found, reasons=reasons)


def _with_complete_panel(found: Screening, kept: list[str], choose: bool) -> Screening:
    """Choose its series, unless a stated coverage has chosen them and left enough rows."""
    returns, incomplete = found.returns, []
    present = returns.notna()
    if choose or present.all(axis=1).sum() < present.shape[1] + 3:
        incomplete = costly_series(present, kept)
    complete = returns.drop(columns=incomplete).dropna()
    reasons = dict(found.reasons)
    if len(complete) > 2 and complete.shape[1]:
        reasons |= copies.duplicates(complete) | dict.fromkeys(_constant(complete), "constant")
    if incomplete:
        reasons |= copies.duplicates(returns[incomplete].fillna(0))
    incomplete = [*returns.columns.intersection(incomplete).drop([*reasons], errors="ignore")]
    found = replace(found, reasons=reasons, incomplete=incomplete)
    _check_enough(found, len(complete))
    return found


def _constant(returns: pd.DataFrame) -> pd.Index:
    return returns.columns[(returns.max() - returns.min() < 1e-13) & (returns.count() > 1)]


def _check_enough(found: Screening, complete: int) -> None:
    coins = found.listed.columns.drop([*found.reasons, *found.incomplete])
    if len(coins) >= 2 and complete >= 3:
        return
    hint = " If the coins' bars have different or irregular times, set screen.resample."
    if len(coins) < 2:
        left = f"{coins[0]} is all there is" if len(coins) else "none is left"
        raise InputError(
            " ".join([f"A network needs at least two coins, but {left}.", *found.left_out()])
            + (hint if "no returns" in found.reasons.values() else "")
        )
    gappiest = found.coverage[coins].nsmallest(5).index
    raise InputError(
        f"Only {complete} bars have a return for every coin, and a VAR of {len(coins)} coins needs "
        f"at least {len(coins) + 3}. The gappiest are {listing(gappiest)}.{hint}"
    )

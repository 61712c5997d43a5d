"""Capitalisations: reading them, matching them to coins and choosing a date."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.options import ReadOptions
from lagnet.io.tables import read_fields
from lagnet.io.tickers import base
from lagnet.market.read import warned

UNDATED = "an unstated date"
MOST_DATES = 8
CONFLICTS = "conflicts"


class _Options(ReadOptions):
    key = "read_capitalisation"


def read_capitalisation(path: str | Path, **settings: Any) -> pd.DataFrame:
    """Capitalisations with one row per coin and one column per date (YYYY-MM-DD, or `UNDATED`).

    The settings are those of `read_prices`. Zero stands for an unknown value in many sources, so
    it becomes NaN. So do two values for one coin and date, which `attrs[CONFLICTS]` then lists.
    """
    reading = read_fields(path, ["capitalisation"], _Options.of(settings))
    return by_date(warned(reading)["capitalisation"], path)


def by_date(table: pd.DataFrame, path: str | Path) -> pd.DataFrame:
    """From a table as it was read, in which a conflict is infinite, to `read_capitalisation`'s."""
    table = table.where(table > 0)
    if isinstance(table.index, pd.DatetimeIndex):
        table = table.groupby(table.index.strftime("%Y-%m-%d")).first().T.rename_axis(columns=None)
    elif len(table) > 1:
        raise InputError(f"{path} needs the headings symbol and market_cap, and may have date.")
    else:
        table = table.set_axis([UNDATED]).T
    conflicts = [(table.index[i], table.columns[k]) for i, k in np.argwhere(np.isinf(table))]
    table = table.replace(np.inf, np.nan)
    if conflicts:
        table.attrs[CONFLICTS] = conflicts
    return table


def match_coins(table: pd.DataFrame, coins: pd.Index) -> pd.DataFrame:
    """The rows of `coins`: by their own name, else whatever the letter case or dollar quote.

    Where a coin has several values for a date, the result is infinite.
    """
    conflicts, table = table.attrs.get(CONFLICTS, []), table.astype(float)
    table.attrs = {}
    for coin, date in conflicts:
        if coin in table.index and date in table:
            table.loc[coin, date] = np.inf
    rows: dict[str, list[int]] = {}
    for k, name in enumerate(table.index):
        rows.setdefault(base(name), []).append(k)
    matched = pd.DataFrame(np.nan, coins, table.columns)
    for coin in coins:
        near = rows.get(base(coin)) or rows.get(base(coin).removesuffix("USD"), [])
        found = table.iloc[[k for k in near if table.index[k] == coin] or near].to_numpy()
        if len(found):
            least, most = np.fmin.reduce(found), np.fmax.reduce(found)
            matched.loc[coin] = np.where(least < most, np.inf, most)
    return matched.dropna(axis=1, how="all")


def choose_dates(
    dates: list[str], start: str, end: str, wanted: str | None
) -> tuple[str | None, list[str]]:
    """The date to use, and those to report. Of a long history, a few within the sample.

    The default is the last date at or before `start`, which has no look-ahead, else the earliest.
    """
    dates = sorted(dates)
    if wanted and wanted not in dates:
        raise InputError(
            f"market_cap.date is {wanted}, but the coins have capitalisations for "
            f"{listing(dates) or 'no date'}."
        )
    if not dates:
        return None, []
    chosen = wanted or max((date for date in dates if date <= start), default=dates[0])
    if len(dates) > MOST_DATES:
        within = [date for date in dates if start < date <= end]
        dates = within[:: -max(1, -(-len(within) // (MOST_DATES - 1)))]
    return chosen, sorted({chosen, *dates})


def choose_capitalisation(
    coins: pd.Index,
    provided: pd.DataFrame | None,
    own: pd.DataFrame | None,
    period: tuple[str, str],
    wanted: str | None = None,
) -> tuple[pd.DataFrame, str | None]:
    """The coins' capitalisations at the dates to report, and the date to use.

    The user's `own` fill the gaps of a provider's, and win where both have a value. If they are of
    one date, they count for the date in use.
    """
    if provided is not None and wanted in provided and provided[wanted].isna().all():
        provided = None  # the date lies before the provider's history
        wanted = wanted if own is not None and wanted in own else None
    table = pd.DataFrame(index=coins) if provided is None else match_coins(provided, coins)
    if own is not None:
        matched = match_coins(own, coins)
        if matched.empty and table.empty:
            raise InputError(
                f"The capitalisations are of {listing(own.index, 5)}, and none is of the coins "
                f"{listing(coins, 5)}. Use the same tickers in both."
            )
        if matched.shape[1] == 1 and not table.empty and wanted not in matched:
            matched.columns = [choose_dates([*table], *period, wanted)[0]]
        table = matched.combine_first(table).reindex(coins)
    date, dates = choose_dates([*table], *period, wanted)
    if date and len(torn := table.index[np.isinf(table[date])]):
        raise InputError(
            f"{listing(torn)} has two values of capitalisation at {date}. Keep one of them."
        )
    return table[dates].replace(np.inf, np.nan), date


def largest_first(returns: pd.DataFrame, capitalisation: pd.Series) -> pd.Index:
    """The coins by capitalisation, then those without one by correlation with the mean return."""
    known = capitalisation.reindex(returns.columns)
    unknown = returns.loc[:, known.isna()]
    closeness = unknown.corrwith(returns.mean(axis=1)).round(10) if len(unknown.T) else known[:0]
    parts = known.dropna(), closeness
    sized, rest = (part.sort_values(ascending=False, kind="stable").index for part in parts)
    return sized.append(rest)

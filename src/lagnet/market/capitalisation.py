"""Capitalisations: reading them, matching them to coins and choosing a date."""

from pathlib import Path

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.formats import open_sheet, reading
from lagnet.io.parsing import is_time, to_times
from lagnet.io.tables import read_fields
from lagnet.io.tickers import base

UNDATED = "an unstated date"
MOST_DATES = 8


def read_capitalisation(path: str | Path) -> pd.DataFrame:
    """Capitalisations with one row per coin and one column per date (YYYY-MM-DD, or `UNDATED`).

    Zero stands for an unknown value in many sources, so it becomes NaN.
    """
    table = _with_dates_as_headings(Path(path))
    if table is None:
        table = read_fields(path, ["capitalisation"])["capitalisation"]
    table = table.where(table > 0)
    if isinstance(table.index, pd.DatetimeIndex):
        return table.groupby(table.index.strftime("%Y-%m-%d")).first().T.rename_axis(columns=None)
    if len(table) > 1:
        raise InputError(f"{path} needs the headings symbol and market_cap, and may have date.")
    return table.set_axis([UNDATED]).T


def _with_dates_as_headings(path: Path) -> pd.DataFrame | None:
    if not path.is_file():
        return None
    with reading(path):
        sheet = open_sheet(path)
        dated = [k for k, name in enumerate(sheet.names) if k and is_time(name)]
        if not dated:
            return None
        (coins,), values = sheet.read([0], dated)
        times = to_times(pd.Index([sheet.names[k] for k in dated]))
    return pd.DataFrame(np.stack(values), times, coins.str.strip()).loc[:, coins.notna().to_numpy()]


def match_coins(table: pd.DataFrame, coins: pd.Index) -> pd.DataFrame:
    """The rows of `coins`: by their own name, else whatever the letter case or dollar quote."""
    table = table[~table.reset_index().duplicated().to_numpy()]
    rows: dict[str, list[int]] = {}
    for k, name in enumerate(table.index):
        rows.setdefault(base(name), []).append(k)
    matched = pd.DataFrame(np.nan, coins, table.columns)
    for coin in coins:
        near = rows.get(base(coin)) or rows.get(base(coin).removesuffix("USD"), [])
        found = table.iloc[[k for k in near if table.index[k] == coin] or near]
        if len(found) > 1 and (found.nunique() > 1).any():
            raise InputError(
                f"{coin} has several capitalisations, as {listing(found.index)}. Keep one."
            )
        if len(found):
            matched.loc[coin] = found.to_numpy()[0] if len(found) == 1 else found.max()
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
    return table[dates], date


def largest_first(returns: pd.DataFrame, capitalisation: pd.Series) -> pd.Index:
    """The coins by capitalisation, then those without one by correlation with the mean return."""
    known = capitalisation.reindex(returns.columns)
    unknown = returns.loc[:, known.isna()]
    closeness = unknown.corrwith(returns.mean(axis=1)).round(10) if len(unknown.T) else known[:0]
    parts = known.dropna(), closeness
    sized, rest = (part.sort_values(ascending=False, kind="stable").index for part in parts)
    return sized.append(rest)

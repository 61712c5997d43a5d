"""The date of each daily or longer bar, and the time in UTC of each shorter one.

Two markets' bars of one day must share a row. Otherwise the earlier clock seems to lead.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.assemble import Block
from lagnet.io.options import Account, ReadOptions

HOUR = 3_600_000_000  # in microseconds
DAY = 24 * HOUR


def place_in_time(blocks: list[Block], options: ReadOptions, account: Account) -> list[Block]:
    """Stamp daily and longer bars at midnight UTC of their date, and shorter bars in UTC."""
    if any(block.times.dtype.kind != "M" for block in blocks):
        return blocks
    if not any((b.times.asi8 % DAY).any() or np.nan_to_num(b.offsets).any() for b in blocks):
        return [_at_day_end(block, options, account) for block in blocks]
    if series := _daily_series(blocks):
        return [_at_day_end(block, options, account) for block in _dated(series, options, account)]
    if options.day_start:
        raise InputError(f"{options.key}.day_start is for daily bars, but these are shorter.")
    return [_in_utc(block, options, account) for block in blocks]


def _daily_series(blocks: list[Block]) -> list[Block]:
    """A block for each series, if none has two bars in a day, apart from an unfinished last one."""
    series = []
    for block in blocks:
        times = block.times.asi8
        if len(times) and len(times) > 12 * (2 + np.ptp(times) // DAY):
            return []
        for one in block.series():
            spans = np.diff(np.unique(one.times.asi8))
            if (spans[: -1 if len(spans) > 2 else None] < 0.8 * DAY).any():
                return []
            series.append(one)
    return series if any(len(one.times) > 1 for one in series) else []


def _dated(series: list[Block], options: ReadOptions, account: Account) -> list[Block]:
    dated, unclear, clocks = [], [], dict[int, list[str]]()
    for one in series:
        times = one.times.asi8
        days, clock = np.divmod(times + (np.nan_to_num(one.offsets) * 1e6).astype(int), DAY)
        if options.zone:
            local = one.times.tz_convert(options.zone).tz_localize(None).asi8 // DAY
            days = np.where((one.offsets == 0) & (clock > 0), local, days)
        elif (late := _may_be_midnight(clock, one.offsets)).any():
            verdict = _is_midnight(days, clock, late)
            if verdict:
                days = days + late
                account.add(
                    "warning",
                    "Daily bars that are stamped late in the UTC day are taken for local midnights "
                    f"of the next date. To keep their dates, {options.advice(zone='UTC')}.",
                )
            elif verdict is None and (one.offsets[late] == 0).any():
                unclear.append((one.coins[0], one.times[late][0]))
        if len(times) and (clock.any() or np.isfinite(one.offsets).any()):
            clocks.setdefault(np.sort(times % DAY)[len(times) // 2], []).append(one.coins[0])
        unfinished = (times == times.max(initial=0)) & np.isin(
            days, days[times < times.max(initial=0)]
        )
        if unfinished.any():
            account.add("ignored", "the unfinished last day")
        dated.append(
            replace(one, times=_index(days * DAY), rows=np.where(unfinished, -1, one.rows))
        )
    if unclear:
        _doubt(*unclear[0], series, options, account)
    _warn_of_zones(clocks, account)
    return dated


def _may_be_midnight(clock: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Where a time of day is what midnight east of Greenwich becomes in UTC."""
    return (clock >= 11 * HOUR) & (clock % (HOUR // 4) == 0) & (np.nan_to_num(offsets) == 0)


def _is_midnight(days: np.ndarray, clock: np.ndarray, late: np.ndarray) -> bool | None:
    """True if only the next dates avoid weekends, False if only the written ones do."""
    written, moved = (((days[late] + shift + 3) % 7 >= 5).sum() for shift in (0, 1))
    if 10 * min(written, moved) < max(written, moved):
        return bool(moved < written)
    return True if {*clock[:-1]} == {0, 23 * HOUR} else None  # London, with its summer time


def _doubt(
    name: str, time: pd.Timestamp, series: list[Block], options: ReadOptions, account: Account
) -> None:
    """A date that may be a day off stops the reading, unless every series would be off alike."""
    doubt = (
        f"The daily bars of {name} are stamped like {time:%F %H:%M} UTC, which may be a close or "
        "the next day's local midnight. To give the zone of the market furthest east, or UTC for "
        f"the dates as written, {options.advice(zone='Europe/Paris')}."
    )
    if len({clock for one in series for clock in np.unique(one.times.asi8 % DAY)}) > 1:
        raise InputError(doubt)
    account.add("warning", doubt)


def _warn_of_zones(clocks: dict[int, list[str]], account: Account) -> None:
    """Summer time alone can put an hour between two series of one zone."""
    times = np.sort([*clocks])
    if len(times) and DAY - np.diff(times, append=times[0] + DAY).max() > HOUR:
        groups = (
            f"{listing(sorted({*clocks[t]}), 3)} at {pd.Timestamp(t, unit='us'):%H:%M}"
            for t in times[:6]
        )
        account.add(
            "warning",
            f"The daily closes come from different time zones ({'; '.join(groups)} UTC). A "
            "market that closes later will seem to lead those that close earlier, by the clock "
            "alone. Use prices of one time of day, or weekly bars (screen.resample: 1w).",
        )


def _at_day_end(block: Block, options: ReadOptions, account: Account) -> Block:
    if not (block.day_start if options.day_start is None else options.day_start):
        return block
    account.add("warning", "A value at a day's start is dated as the close of the day before.")
    return replace(block, times=block.times - pd.Timedelta(days=1))


def _in_utc(block: Block, options: ReadOptions, account: Account) -> Block:
    """Shorter bars. A file of local midnights among them is still one of dates."""
    written = block.times.asi8 + (np.nan_to_num(block.offsets) * 1e6).astype(int)
    if len(written) > 1 and not (written % DAY).any():
        return _at_day_end(replace(block, times=_index(written)), options, account)
    unzoned = np.isnan(block.offsets)
    if not options.zone or not unzoned.any():
        return block
    local = block.times.tz_localize(None).tz_localize(options.zone, "NaT", "NaT")
    if (lost := local.isna() & unzoned).any():
        account.add(
            "warning",
            f"Times such as {block.times[lost][0]:%F %H:%M} are left out, since the clocks changed "
            f"then in {options.zone}.",
        )
    return replace(block, times=_index(np.where(unzoned, local.asi8, block.times.asi8))).without(
        lost
    )


def _index(microseconds: np.ndarray) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(microseconds.astype("M8[us]"), tz="UTC")

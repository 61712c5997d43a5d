"""Counts from a panel of returns or from an order book's messages."""

from pathlib import Path

import numpy as np
import pandas as pd

from lagnet.errors import InputError, check_count

_MESSAGES = {"submissions": 1, "deletions": 3}  # LOBSTER's types: new, and deleted in full


def count_extremes(returns: pd.DataFrame, quantile: float = 0.95) -> pd.DataFrame:
    """How many coins at each time move up, and down, by more than their usual size.

    Moves are net of the equal-weight market, and a coin's usual size is this quantile of its
    absolute moves. A row with any return missing is a gap.
    """
    values = returns.to_numpy(dtype=float)
    market = values.mean(axis=1)
    complete = np.isfinite(market)
    if not complete.any():
        raise InputError("No time has a return for every coin, so extremes cannot be counted.")
    counts = np.zeros((2, complete.sum()))
    for coin in values.T:
        moves = (coin - market)[complete]
        usual = np.quantile(np.abs(moves), quantile)
        counts += [moves > usual, moves < -usual]
    return pd.DataFrame(counts.T, returns.index[complete], ["extreme rises", "extreme falls"])


def count_messages(
    path: str | Path, start: str = "11:00", end: str = "12:00", seconds: int = 5
) -> pd.DataFrame:
    """Submissions and deletions in a LOBSTER message file, in bins between two times of day.

    The index is each bin's start in seconds after midnight. Bins beyond the file's first and last
    message are left out, since nothing is known of them.
    """
    check_count("seconds", seconds, most=86_400)
    try:
        fields = pd.read_csv(path, header=None, usecols=[0, 1], dtype=str)
    except ValueError as error:
        raise InputError(f"{path} is not a LOBSTER message file: {error}") from None
    fields = fields.apply(pd.to_numeric, errors="coerce")
    time, kind = fields.iloc[int(fields.iloc[0].isna().all()) :].to_numpy().T  # any header goes
    if not len(time) or not ((time >= 0) & (time <= 86_400) & np.isin(kind, range(1, 8))).all():
        raise InputError(
            f"{path} is not a LOBSTER message file: each row must start with seconds after "
            "midnight and a type of event from 1 to 7."
        )
    first, last = (int(pd.Timedelta(f"{clock}:00").total_seconds()) for clock in (start, end))
    starts = np.arange(first, last - seconds + 1, seconds)
    starts = starts[(starts + seconds > time.min()) & (starts <= time.max())]
    if not len(starts):
        raise InputError(f"{path} has no bin of {seconds} seconds from start {start} to end {end}.")
    edges = np.append(starts, starts[-1] + seconds)
    counts = {
        name: np.diff(np.sort(time[kind == code]).searchsorted(edges))
        for name, code in _MESSAGES.items()
    }
    return pd.DataFrame(counts, pd.Index(starts, name="seconds"))

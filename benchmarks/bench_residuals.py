"""Features and residual targets, beside pandas; and the forecast test, beside statsmodels."""

import sys
import time
from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Row, floor, megabytes, panel, seconds
from statsmodels.tsa.api import VAR

from lagnet.market.features import features_and_targets
from lagnet.networks.residual import residual_networks
from lagnet.var.forecast import walk_forward

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import plain_targets


def walks(assets, minutes):
    """Bars that are quick to make. The work does not depend on their values."""
    rng = np.random.default_rng(0)
    times = pd.date_range("2018-01-01", periods=minutes, freq="min", tz="UTC")
    close = pd.DataFrame(np.exp(rng.normal(0, 1e-3, (assets, minutes)).cumsum(axis=1)).T, times)
    factors = {"close": 1, "high": 1.001, "low": 0.999, "volume": 50, "count": 9}
    return {field: close * factor for field, factor in factors.items()}


def calendar_by_row(times):
    """The notebook's way: a Python call a row, with the C library's clock for each boundary."""

    def clock(*date):
        return time.mktime(datetime(*date).timetuple())

    def fractions(t):
        now, year, month = (
            time.mktime(t.timetuple()),
            clock(t.year, 1, 1),
            clock(t.year, t.month, 1),
        )
        day = (now - clock(t.year, t.month, t.day)) / 86400
        of_month = (now - month) / (clock(t.year + t.month // 12, t.month % 12 + 1, 1) - month)
        return (
            day,
            (t.day_of_week + day) / 7,
            of_month,
            (now - year) / (clock(t.year + 1, 1, 1) - year),
        )

    return pd.DataFrame(list(map(fractions, times.tz_localize(None))), times)


def statsmodels_forecasts(returns):
    """The VAR's five refits alone, with no other model."""
    values, block = returns.to_numpy(), len(returns) // 10
    for start in range(5 * block, 10 * block, block):
        fit = VAR(values[:start]).fit(1)
        values[start : start + block] @ fit.params[1:] + fit.params[0]


def rows():
    for minutes, large in (60_000, False), (2_000_000, True):
        bars, weights = walks(14, minutes), pd.Series(np.arange(1.0, 15))
        work, task = (
            partial(features_and_targets, bars, weights),
            f"Features and targets, 14 x {minutes:,}",
        )
        plain = partial(plain_targets.features_and_targets, bars, weights)
        ours = seconds(work)
        memory = megabytes(work) + sum(table.size for table in bars.values()) * 8e-6
        target = "2, under 3,000 MB with the bars" if large else ""
        yield Row(task, ours, "vectorised pandas", seconds(plain), target, megabytes=memory)
        by_row = seconds(partial(plain, calendar=calendar_by_row), 1)
        yield Row(task, ours, "pandas with a per-row calendar", by_row, "10" if large else "")
    returns = panel()
    task = "Walk-forward forecasts of four models, 261 x 8,760"
    peer = seconds(partial(statsmodels_forecasts, returns))
    yield Row(task, seconds(partial(walk_forward, returns)), "statsmodels, the VAR alone", peer)
    ours = seconds(partial(residual_networks, returns, None, 720))
    yield Row(
        "Twelve raw and residual networks, 261 x 8,760",
        ours,
        "12 floors",
        12 * floor(returns),
        floor=True,
    )

"""From prices or returns to the returns that a study uses, with every exclusion's reason."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.market.layouts import base
from lagnet.market.returns import frozen, jumps, log_returns
from lagnet.market.tokens import followers

COVERAGE = "too little coverage"
SPARE = 0.005  # the share of complete bars that further coins may cost in any case


@dataclass(frozen=True)
class Screening:
    listed: pd.DataFrame  # every coin's returns
    reasons: dict[str, str]  # why each excluded coin is
    faults: dict[str, np.ndarray]  # by kind, the cells of `listed` whose price was not believed

    @property
    def returns(self) -> pd.DataFrame:
        return self.listed.drop(columns=[*self.reasons])

    @property
    def sample(self) -> pd.DataFrame:
        """The returns from the bar before the first complete one, to the last complete one."""
        complete = np.flatnonzero(self.returns.notna().all(axis=1))
        return self.returns.iloc[max(complete[0] - 1, 0) : complete[-1] + 1]

    @property
    def coverage(self) -> pd.Series:
        """Each coin's share of the bars at which any coin has a return."""
        return self.listed.count() / max(1, self.listed.notna().any(axis=1).sum())


def screen(
    table: pd.DataFrame,
    prices: bool = True,
    min_coverage: float | None = None,
    exclude: Sequence[str] = (),
    keep: Sequence[str] = (),
    drop_faults: bool = True,
) -> Screening:
    """Screen prices, or log returns if not `prices`. The rest are a study's `screen` settings."""
    _check_kind(table, prices)
    returns = log_returns(table, drop_faults=False) if prices else table
    faults = {"zero or negative price": table.to_numpy() <= 0} if prices else {}
    if drop_faults:
        faults["frozen price"] = dropped = frozen(returns)
        if prices:
            faults["redenomination, split or bad tick"] = changed = jumps(returns)
            dropped = dropped | changed
        returns = returns.mask(dropped)
    kept = _named(keep, table.columns, "keep")
    found = {
        **dict.fromkeys(returns.columns[returns.count() == 0], "no returns"),
        **dict.fromkeys(_constant(returns), "constant"),
        **{
            c: kind
            for c, kind in followers(returns, table if prices else None).items()
            if c not in kept
        },
        **dict.fromkeys(_named(exclude, table.columns, "exclude"), "excluded by the settings"),
    }
    screening = Screening(returns, found, faults)
    if min_coverage is None:
        gappy = _costly(screening.returns.notna(), kept)
    else:
        gappy = [
            c
            for c in screening.returns.columns[screening.coverage.drop([*found]) < min_coverage]
            if c not in kept
        ]
    found |= dict.fromkeys(gappy, COVERAGE)
    complete = screening.returns.dropna()
    if len(complete) > 2:
        found |= _copies(complete) | dict.fromkeys(_constant(complete), "constant")
    _check_enough(screening, len(complete))
    return screening


def by_reason(reasons: dict[str, str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for coin, reason in sorted(reasons.items()):
        groups.setdefault(reason, []).append(coin)
    return dict(sorted(groups.items()))


def _check_kind(table: pd.DataFrame, prices: bool) -> None:
    values = table.to_numpy()
    below, above = np.count_nonzero(values < 0), np.count_nonzero(values > 0)
    if prices and below > above / 2:
        raise InputError("A third or more of the prices are negative. Give returns with --returns.")
    if not prices and not below and above > 10:
        raise InputError("None of the returns is negative. Give prices with --prices.")


def _named(names: Sequence[str], coins: pd.Index, setting: str) -> list[str]:
    tickers = coins.map(base)
    if unknown := [name for name in names if base(name) not in tickers]:
        raise InputError(
            f"screen.{setting} names {listing(unknown)}, which the data does not hold."
        )
    return [
        c for name in names for c in ([name] if name in coins else coins[tickers == base(name)])
    ]


def _constant(returns: pd.DataFrame) -> pd.Index:
    return returns.columns[(returns.max() - returns.min() < 1e-13) & (returns.count() > 1)]


def _copies(complete: pd.DataFrame) -> dict[str, str]:
    """Coins whose returns repeat an earlier coin's, found by sorting one projection of each."""
    values = complete.to_numpy()
    marks = np.cos(np.arange(len(values)) ** 1.5) @ values
    order = np.argsort(marks, kind="stable")
    breaks = np.flatnonzero(np.diff(marks[order]) > 1e-9 * np.abs(marks).max()) + 1
    return {
        complete.columns[k]: f"duplicate of {complete.columns[group.min()]}"
        for group in np.split(order, breaks)
        for k in np.sort(group)[1:]
        if np.allclose(values[:, k], values[:, group.min()], rtol=1e-7, atol=1e-12)
    }


def _costly(present: pd.DataFrame, keep: list[str]) -> list[str]:
    """The gappiest coins, as many as leave the most complete data, counted as coins times bars."""
    order = present.columns[np.lexsort([-present.sum(), ~present.columns.isin(keep)])]
    least = max(2, order.isin(keep).sum())
    if len(order) <= least:
        return []
    bars = np.logical_and.accumulate(present[order].to_numpy().T).sum(axis=1)
    best = least - 1 + (np.arange(1, len(bars) + 1) * bars)[least - 1 :].argmax()
    return [*order[bars < (1 - SPARE) * bars[best]]]


def _check_enough(screening: Screening, complete: int) -> None:
    coins = screening.listed.columns.drop([*screening.reasons])
    if len(coins) >= 2 and complete >= 3:
        return
    left_out = "".join(
        f" Left out as {reason}: {listing(names)}."
        for reason, names in by_reason(screening.reasons).items()
    )
    hint = " If the coins' bars have different or irregular times, set screen.resample."
    if len(coins) < 2:
        raise InputError(
            f"A network needs at least two coins, but {listing(coins) or 'none'} is all there is."
            f"{left_out}{hint if 'no returns' in screening.reasons.values() else ''}"
        )
    gappiest = screening.coverage[coins].nsmallest(5).index
    raise InputError(
        f"Only {complete} bars have a return for every coin, and a VAR of {len(coins)} coins needs "
        f"at least {len(coins) + 3}. The gappiest are {listing(gappiest)}.{hint}"
    )

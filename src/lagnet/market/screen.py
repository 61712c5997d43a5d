"""From prices or returns to the returns that a study uses, with every exclusion's reason."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
import pandas as pd

from lagnet.errors import InputError, listing
from lagnet.io.tickers import base
from lagnet.market.screening import bars, copies, faults, kinds
from lagnet.market.screening.tokens import followers
from lagnet.panel.blocks import costly_series
from lagnet.panel.validation import as_panel

COVERAGE = "too little coverage"


@dataclass(frozen=True, repr=False)
class Screening:
    listed: pd.DataFrame  # every coin's returns
    reasons: dict[str, str]  # why each excluded coin is
    source: pd.DataFrame  # the prices or returns of the period, at their own bars
    faults: dict[str, np.ndarray]  # by kind, the cells of `source` that were not believed
    doubtful: pd.DataFrame  # the kept coins' moves that stay in doubt: coin, time and log_return
    kept_copies: list[list[str]]  # the groups of copies that stay, since they are the study's point

    def __repr__(self) -> str:
        listed = self.listed.shape[1]
        return f"<Screening: {listed - len(self.reasons)} of {listed} series kept>"

    @property
    def returns(self) -> pd.DataFrame:
        return self.listed.drop(columns=[*self.reasons])

    @property
    def sample(self) -> pd.DataFrame:
        """The returns from the bar before the first complete one, to the last complete one."""
        complete = np.flatnonzero(self.returns.notna().all(axis=1))
        return self.returns.iloc[max(complete[0] - 1, 0) : complete[-1] + 1]

    @property
    def complete(self) -> pd.DataFrame:
        """The returns for analyses that need every coin in each row that they use."""
        return self.sample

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
    *,
    start: str | None = None,
    end: str | None = None,
    resample: str | None = None,
    drop_moves: faults.Chosen | None = None,
    keep_copies: bool | None = None,
    percent: bool | None = None,
    check_kind: bool = True,
    opens: pd.DataFrame | None = None,
    volumes: pd.DataFrame | None = None,
) -> Screening:
    """Screen prices, or log returns if not `prices`, as the workflow does. Use its `sample`.

    Faults are judged at the data's own bars, with their `opens` and `volumes` if given, and longer
    bars are made afterwards. The other arguments are a study's `screen` settings.
    """
    if min_coverage is not None and not (isinstance(min_coverage, Real) and 0 <= min_coverage <= 1):
        raise InputError(f"screen.min_coverage must lie from 0 to 1, not {min_coverage!r}.")
    whole = _of_right_kind(as_panel(table, "The data"), prices, percent, check_kind)
    source = bars.trading_days(bars.within(whole, start, end), prices)
    chosen = faults.chosen_cells(whole, drop_moves).reindex(source.index).to_numpy()
    if prices:
        cleaned = faults.clean_prices(source, drop_faults, chosen, opens, volumes)
        returns = _price_returns(cleaned, resample)
    else:
        cleaned = faults.clean_returns(source, drop_faults, chosen)
        returns = bars.trading_days(bars.resample(cleaned.values, resample, False), False)

    kept = _named(keep, source.columns, "keep")
    pegged = followers(returns, source if prices else None)
    reasons = {
        **dict.fromkeys(returns.columns[returns.count() == 0], "no returns"),
        **dict.fromkeys(_constant(returns), "constant"),
        **{coin: kind for coin, kind in pegged.items() if coin not in kept},
        **dict.fromkeys(_named(exclude, source.columns, "exclude"), "excluded by the settings"),
    }
    screening = Screening(returns, reasons, source, cleaned.faults, cleaned.doubtful, [])
    if not keep_copies and (prices or not kinds.holds_levels(source)):
        logs = cleaned.values if prices else cleaned.values.cumsum()
        screening = _without_copies(screening, logs, keep_copies is None, min_coverage, kept)
    screening = _excluding(
        screening, dict.fromkeys(_gappy(screening, min_coverage, kept), COVERAGE)
    )
    complete = screening.returns.dropna()
    if len(complete) > 2 and complete.shape[1]:
        constant = dict.fromkeys(_constant(complete), "constant")
        screening = _excluding(screening, copies.duplicates(complete) | constant)
    _check_enough(screening, len(complete))

    doubtful = cleaned.doubtful if resample else faults.carried(cleaned.doubtful, returns)
    doubtful = doubtful[~doubtful.coin.isin(screening.reasons)].reset_index(drop=True)
    faults.warn_of(doubtful)
    return replace(screening, doubtful=doubtful)


def by_reason(reasons: dict[str, str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for coin, reason in sorted(reasons.items()):
        groups.setdefault(reason, []).append(coin)
    return dict(sorted(groups.items()))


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


def _price_returns(cleaned: faults.Cleaned, interval: str | None) -> pd.DataFrame:
    """The returns at a study's bars. A longer bar that holds a change of unit has none."""
    if not interval:
        return faults.differences(cleaned.values, cleaned.breaks)
    starts = bars.starts(cleaned.values, interval)
    logs = bars.trading_days(cleaned.values.groupby(starts).last(), True)
    rows, columns = np.nonzero(cleaned.breaks)
    breaks = np.zeros((len(logs) + 1, logs.shape[1]), bool)
    breaks[logs.index.searchsorted(starts[rows]), columns] = True
    return faults.differences(logs, breaks[:-1])


def _excluding(screening: Screening, reasons: dict[str, str]) -> Screening:
    return replace(screening, reasons=screening.reasons | reasons)


def _without_copies(
    screening: Screening,
    logs: pd.DataFrame,
    unless_studied: bool,
    min_coverage: float | None,
    kept: list[str],
) -> Screening:
    """Of each group of copies the original stays, or if that is too gappy, the next best."""
    logs = logs.drop(columns=[*screening.reasons])
    if not (groups := copies.copy_groups(logs)):
        return screening
    if unless_studied and copies.is_about_copies(groups, logs.shape[1]):
        return replace(screening, kept_copies=groups)
    gappy = {*_gappy(screening, min_coverage, kept)}
    reasons: dict[str, str] = {}
    for group in groups:
        original, *rest = group[next((k for k, c in enumerate(group) if c not in gappy), 0) :]
        reasons |= {c: copies.relation(logs, c, original) for c in rest if c not in kept}
    return _excluding(screening, reasons)


def _gappy(screening: Screening, min_coverage: float | None, kept: list[str]) -> list[str]:
    if min_coverage is None:
        return costly_series(screening.listed.notna().drop(columns=[*screening.reasons]), kept)
    coverage = screening.coverage.drop([*screening.reasons])
    return [coin for coin in coverage.index[coverage < min_coverage] if coin not in kept]


def _named(names: Sequence[str], coins: pd.Index, setting: str) -> list[str]:
    names = [names] if isinstance(names, str) else names
    tickers = coins.map(str).map(base)
    if unknown := [name for name in names if base(str(name)) not in tickers]:
        raise InputError(
            f"screen.{setting} names {listing(unknown)}, which the data does not hold."
        )
    return [
        c
        for name in names
        for c in ([name] if name in coins else coins[tickers == base(str(name))])
    ]


def _constant(returns: pd.DataFrame) -> pd.Index:
    return returns.columns[(returns.max() - returns.min() < 1e-13) & (returns.count() > 1)]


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

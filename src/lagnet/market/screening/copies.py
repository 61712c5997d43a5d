"""Series that copy another: wrapped and staked tokens, other venues' prices, duplicates.

A copy is stale and noisy from bar to bar, so it may correlate with its original less than other
coins do. But the gap between the two log prices stays put, or drifts slowly, while the gap between
merely related coins wanders almost as the coins do. So they are compared over long spans.
"""

from functools import cmp_to_key, partial

import numpy as np
import pandas as pd

from lagnet.io.tickers import base

SPANS = 20  # the spans that a pair's common history is cut into
LEAST_BARS = 30  # of common history
CERTAIN, CLOSE, LOOSE = 0.05, 0.25, 0.35  # the gap's change over a span, as a share of the coins'
MARKET = 40  # the most series that stand for the market
NEAREST = 3  # the candidates that are examined for a series, at each of two span lengths


def copy_groups(logs: pd.DataFrame) -> list[list[str]]:
    """The groups of log prices that copy one another, each ordered from its original."""
    values = logs.to_numpy()
    group = np.arange(values.shape[1])
    for a, b in _candidates(values):
        one, other = logs.columns[a], logs.columns[b]
        named_alike = _wraps(one, other) or _wraps(other, one)
        if group[a] != group[b] and _tracks(values, a, b, named_alike):
            group[group == group[b]] = group[a]
    members = [logs.columns[group == g] for g in np.flatnonzero(np.bincount(group) > 1)]
    return [sorted(names, key=cmp_to_key(partial(_staleness, logs))) for names in members]


def is_about_copies(groups: list[list[str]], series: int) -> bool:
    """Whether a panel of so many series plainly compares venues, or spot with futures.

    All of its series have a twin, or three quarters do without counting named wrapped tokens.
    """
    twins = [[name for name in group if not _wraps(name, group[0])] for group in groups]
    unwrapped = sum(len(names) for names in twins if len(names) > 1)
    return sum(map(len, groups)) == series or 4 * unwrapped >= 3 * series


def relation(logs: pd.DataFrame, copy: str, original: str) -> str:
    """The reason for leaving a copy out."""
    gap = logs[copy] - logs[original]
    return f"{'duplicate' if gap.max() - gap.min() < 1e-9 else 'copy'} of {original}"


def duplicates(complete: pd.DataFrame) -> dict[str, str]:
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


def _candidates(logs: np.ndarray) -> list[tuple[int, int]]:
    """Each series with its nearest others, over long spans and, for late coins, short ones."""
    if len(logs) < LEAST_BARS or logs.shape[1] < 2:
        return []
    pairs: set[tuple[int, int]] = set()
    for span in {max(1, len(logs) // count) for count in (60, 600)}:
        changes = np.diff(_last_of_spans(logs, span), axis=0).astype(np.float32)
        known = np.isfinite(changes).astype(np.float32)
        changes[known == 0] = 0
        own = (changes * changes).T @ known  # a row's sum of squares, where the column is known
        own += own.T.copy()
        closeness = changes.T @ changes / np.maximum(own, 1e-30)  # a half, for equal changes
        closeness[known.T @ known < 6] = 0
        np.fill_diagonal(closeness, 0)
        each = np.arange(len(closeness))
        for _ in range(NEAREST):
            nearest = closeness.argmax(axis=1)
            near = np.flatnonzero(closeness[each, nearest] > 0.4)
            pairs.update(map(tuple, np.sort([near, nearest[near]], axis=0).T.tolist()))
            closeness[each, nearest] = 0
    return sorted(pairs)


def _last_of_spans(logs: np.ndarray, span: int) -> np.ndarray:
    """Every so many rows. A missing value is taken from the last tenth of its span."""
    rows = np.arange(span - 1, len(logs), span)
    picked = logs[rows]
    for back in range(1, min(span // 10, 10) + 1):
        at, column = np.nonzero(np.isnan(picked))
        picked[at, column] = logs[rows[at] - back, column]
    return picked


def _tracks(logs: np.ndarray, a: int, b: int, named_alike: bool) -> bool:
    """Whether the gap between two columns changes far less than they do."""
    rows = np.flatnonzero(~np.isnan(logs[:, a] + logs[:, b]))
    if len(rows) < LEAST_BARS:
        return False
    span = len(rows) // SPANS
    pair = _changes(logs, [a, b], rows, span)
    gap, own = _size(pair[0] - pair[1]), _size(pair).min()
    if own < 1e-12 or gap >= LOOSE * own:
        return False
    if gap < CERTAIN * own:
        return True
    # A gap that is wide from bar to bar must be noise, which does not build up over a span.
    bar = _changes(logs, [a, b], rows, 1)
    bar_gap = _size(bar[0] - bar[1])
    if bar_gap > 0.15 * _size(bar).min() and gap > 0.6 * span**0.5 * bar_gap:
        return False
    if named_alike:
        return True
    # In a crash all coins move as one, so the gap must also be small beside their own news.
    others = _changes(logs, [*range(0, logs.shape[1], 1 + logs.shape[1] // MARKET)], rows, span)
    others = others[~np.isnan(others).any(axis=1)]
    if len(others) < MARKET / 3:  # among so few, the pair and its copies would be the market
        others = others[_size(others - pair[0]) > max(CLOSE * own, 1.01 * gap)]
    market = np.median(others, axis=0) if len(others) else np.zeros(pair.shape[1])
    market -= market.mean()
    news = pair - np.outer(pair @ market / (market @ market or 1), market)
    only_noise = span >= 16 and gap < 1.5 * bar_gap
    return bool(gap < (0.3 if only_noise else CLOSE) * _size(news).min())


def _changes(logs: np.ndarray, columns: list[int], rows: np.ndarray, span: int) -> np.ndarray:
    """Some hundreds of changes over overlapping spans of `rows`, as column x span."""
    starts = np.arange(0, len(rows) - span, 1 + len(rows) // 400)
    return (logs[rows[starts + span, None], columns] - logs[rows[starts, None], columns]).T


def _size(changes: np.ndarray) -> np.ndarray:
    """The mean distance from the median along the last axis, without the largest tenth."""
    ordered, count = np.sort(changes), changes.shape[-1]
    distances = np.sort(np.abs(ordered - ordered[..., count // 2, None]))
    return distances[..., : int(0.9 * count)].mean(axis=-1)


def _staleness(logs: pd.DataFrame, one: str, other: str) -> int:
    """1 if `one` is the copy of `other`, and -1 if the reverse. The first telling sign decides."""
    a, b = np.diff(logs[[one, other]].dropna().to_numpy().T)
    # When the gap opens, it is the copy that closes it.
    follows = (b - a)[:-1] * (a + b)[1:] if np.abs(a - b).max(initial=0) > 1e-9 else np.zeros(1)
    t_value = follows.sum() / (np.linalg.norm(follows) or 1)
    history = np.log(logs[other].count() / logs[one].count())
    signs = (
        t_value * (abs(t_value) > 3),
        _wraps(one, other) - _wraps(other, one),
        history * (abs(history) > 0.02),
        np.count_nonzero(a == 0) - np.count_nonzero(b == 0),
        t_value,
    )
    return next((int(np.sign(sign)) for sign in signs if sign), 0)


def _wraps(copy: str, original: str) -> bool:
    """Whether a ticker is another with a few letters before it, as WBETH and stETH are."""
    long, short = base(str(copy)), base(str(original))
    prefix = long.removesuffix(short)
    return len(short) > 2 and prefix != long and prefix.isalpha() and len(prefix) < 5

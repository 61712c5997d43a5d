"""The pairwise regressions when series come and go, each on exactly the rows that its pair shares.

A pair's variables are the terms that are held fixed, the source's lags, and the response. Their
cross-products are matrix products of arrays (series x row) that are zero where a series is absent.
"""

from itertools import combinations_with_replacement, product

import numpy as np

from lagnet.inference.wald import Estimate, score_test, wald_test
from lagnet.regression.dependence import DEPENDENT, check_distinct, check_residuals, check_varies
from lagnet.regression.ragged import (
    Overlaps,
    centred,
    least_overlap,
    own_regressions,
    own_terms,
    sweep,
)
from lagnet.regression.robust import leverage_weights, moderated
from lagnet.regression.sample import Sample

SUMS_AT_ONCE = 16_000_000


def ragged_pairs(sample: Sample, errors: str, conditional: bool) -> Estimate:
    """Regress each target on each source's lags, and on its own too if `conditional`."""
    assert sample.present is not None
    lags, coins, (values, _) = sample.lags, len(sample.names), centred(sample)
    check_varies(np.vecdot(values, values), list(sample.names))
    sketch = values @ np.sin(np.outer(np.arange(values.shape[1]), np.arange(1, 9)))
    check_distinct(sketch @ sketch.T, sample.names)  # copies stay copies in a few weighted sums
    past = [sample.at(values, lag) for lag in range(1, lags + 1)]
    for lagged in past:
        lagged[~sample.sources] = 0
    mask = sample.targets if conditional else sample.at(sample.present)
    base, own = 1 + len(sample.exog_names), lags * conditional
    held, least = base + own, least_overlap(sample)
    effects, covariance = np.empty((lags, coins, coins)), np.empty((lags, lags, coins, coins))
    counts, tested = np.empty((coins, coins), int), np.empty((coins, coins), bool)
    together = max(1, SUMS_AT_ONCE // (coins * (held + lags + 1) ** 2))
    for start in range(0, coins, together):
        part = slice(start, start + together)
        terms, now = own_terms(sample, values[part], mask[part], own)
        overlaps = Overlaps(sample.sources, mask[part])
        table, n = _cross_products(overlaps, terms, past, now), overlaps.counts
        same = np.arange(coins)[:, None] == np.arange(coins)[part]
        table[base:held, :, same] = table[:, base:held, same] = 0  # own lags enter only once
        squares = np.einsum("aaij->aij", table[held:, held:]).copy()
        sweep(table, held)
        net = table[held:, held:].copy()
        sweep(net, lags)
        inverse, slopes, rss = -net[:-1, :-1], net[:-1, -1], net[-1, -1]
        most = (2 * n > n.max(axis=0)) & (squares[-1] > 0)  # a few rows may fit exactly by chance
        left = np.divide(rss, squares[-1], out=np.ones_like(rss), where=most & (n >= least))
        check_residuals(left.min(axis=0), np.ones(len(now)), sample.names[part])
        variances = np.einsum("aaij->aij", inverse)
        fit = (variances > 0) & (DEPENDENT * variances * squares[:-1] < 1)
        good = fit.all(axis=0) & (rss > DEPENDENT * squares[-1]) & (n >= least)
        df, identity = np.maximum(n - held - lags, 1), np.eye(lags)[..., None, None]
        if errors == "classical":
            found = inverse * rss / (df + own * same)
        elif errors == "hc2":
            meat = _textbook_meat(sample.sources, terms, past, now, table, net)
            found = np.einsum("acij,cdij,bdij->abij", inverse, meat, inverse)
        else:
            on_held = table[:held, held:-1]
            meat = _robust_meat(overlaps, terms, past, now, on_held)
            if conditional:
                meat[..., same] = _own_meat(terms[:base], terms[base:], now)
            found = np.einsum("acij,cdij,bdij->abij", inverse, meat, inverse)
            classical = variances * table[-1, -1] / (df + lags)
            found = moderated(np.where(good, found, identity), classical, n)
        effects[..., part], covariance[..., part] = slopes * good, np.where(good, found, identity)
        counts[:, part], tested[:, part] = n, good
    test = score_test if errors == "robust" else wald_test
    return test(effects, covariance, np.maximum(counts - held - lags, 1)).only(tested, counts)


def _cross_products(
    overlaps: Overlaps, terms: list[np.ndarray], past: list[np.ndarray], now: np.ndarray
) -> np.ndarray:
    """Variable x variable x source x target. The first term is the target's mask."""
    variables = [*terms, *past, now]
    of_source = [False] * len(terms) + [True] * len(past) + [False]
    table = np.empty((len(variables), len(variables), *overlaps.counts.shape))
    table[0, 0] = overlaps.counts
    for a, b in [*combinations_with_replacement(range(len(variables)), 2)][1:]:
        if a == 0 or of_source[a] == of_source[b]:
            total = overlaps.of_sources if of_source[b] else overlaps.of_targets
            table[a, b] = total(variables[b], variables[a] if a else None)
        else:
            source, target = (a, b) if of_source[a] else (b, a)
            table[a, b] = variables[source] @ variables[target].T
        table[b, a] = table[a, b]
    return table


def _null_squares(terms: list[np.ndarray], now: np.ndarray) -> np.ndarray:
    """The squared errors of each target's fit without any source, corrected for leverage."""
    squares, _, inverse = own_regressions(terms, now)
    leverage = inverse[0, 0, :, None]
    for a in range(1, len(terms)):  # the first term is 1 wherever there is an error
        row = inverse[a, a, :, None] * terms[a]
        row += 2 * inverse[a, 0, :, None]
        for b in range(1, a):
            row += 2 * inverse[a, b, :, None] * terms[b]
        row *= terms[a]
        leverage = np.add(row, leverage, out=row)
    squares *= squares
    squares *= leverage_weights(leverage)
    return squares


def _robust_meat(
    overlaps: Overlaps,
    terms: list[np.ndarray],
    past: list[np.ndarray],
    now: np.ndarray,
    on_held: np.ndarray,
) -> np.ndarray:
    """Sums of (lag a)(lag b)(error squared), each lag net of the held terms, multiplied out."""
    squares = _null_squares(terms, now)
    weighted = [squares, *(term * squares for term in terms[1:])]
    meat = np.empty((len(past), len(past), *overlaps.counts.shape))
    for a, b in combinations_with_replacement(range(len(past)), 2):
        meat[a, b] = meat[b, a] = (past[a] * past[b]) @ squares.T
    mixed = -np.array([[lagged @ each.T for lagged in past] for each in weighted])
    for c, d in product(range(len(terms)), repeat=2):
        both = (weighted[c], terms[d]) if c and d else (weighted[c + d],)
        mixed[c] += overlaps.of_targets(*both) * on_held[d] / 2
    outer = np.einsum("caij,cbij->abij", mixed, on_held)
    return meat + outer + outer.swapaxes(0, 1)


def _own_meat(terms: list[np.ndarray], lags: list[np.ndarray], now: np.ndarray) -> np.ndarray:
    """The same for each target's own lags, which the errors then leave in."""
    squares = _null_squares(terms, now)
    net = [own_regressions(terms, lagged)[0] for lagged in lags]
    return np.array([[np.vecdot(a * squares, b) for b in net] for a in net])


def _textbook_meat(
    sources: np.ndarray,
    terms: list[np.ndarray],
    past: list[np.ndarray],
    now: np.ndarray,
    table: np.ndarray,
    net: np.ndarray,
) -> np.ndarray:
    """The same for HC2, from the swept tables. It goes target by target, so it is slow."""
    meat, held = np.empty_like(net[:-1, :-1]), len(terms)
    for target, response in enumerate(now):
        mine, pair = np.array([term[target] for term in terms]), table[..., target]
        rest = np.array([*past, sources * response]) - pair[:held, held:].transpose(1, 2, 0) @ mine
        x, y = rest[:-1], rest[-1] - np.einsum("ai,ait->it", net[:-1, -1, :, target], rest[:-1])
        leverage = -np.tensordot(pair[:held, :held], mine * mine[:, None], ([0, 1], [0, 1]))
        leverage -= np.einsum("abi,ait,bit->it", net[:-1, :-1, :, target], x, x)
        squares = y**2 * leverage_weights(leverage) * (sources & (mine[0] > 0))
        meat[..., target] = np.einsum("ait,bit->abi", x * squares, x)
    return meat

"""The correlation and transfer entropy networks: one regression a pair, with no loop over pairs.

Both regress a target on a source's lags. Transfer entropy also holds the target's own lags fixed.
"""

from collections import defaultdict
from functools import reduce
from itertools import combinations_with_replacement, product
from math import prod

import numpy as np

from lagnet.errors import InputError, listing
from lagnet.networks.full import EXACT, hc2_weights
from lagnet.networks.result import Estimate, solve_pairs, wald_test
from lagnet.var.moments import Moments, lagged_moments
from lagnet.var.own import OwnLags, own_lags
from lagnet.var.sample import Sample
from lagnet.var.solve import DEPENDENT, check_residuals, checked_cholesky

PAIRS_AT_ONCE = 300_000
RESIDUAL = ("residual", 0)

# A series that differs from pair to pair, as a sum of terms. A term is a lag of the "source", a
# lag of the target's "own" past, or the target's residual; its weight is a source x target array.
Mixture = dict[tuple[str, int], np.ndarray | float]


def correlation(sample: Sample, robust: bool, moments: Moments | None = None) -> Estimate:
    """The slope of each target on each lagged source, whose classical t is Pearson's."""
    return _pairwise(sample, robust, moments, conditional=False)


def transfer_entropy(sample: Sample, robust: bool, moments: Moments | None = None) -> Estimate:
    """Gaussian transfer entropy, which is a bivariate Granger test. The diagonal is the own AR."""
    return _pairwise(sample, robust, moments, conditional=True)


def _pairwise(sample: Sample, robust: bool, moments: Moments | None, conditional: bool) -> Estimate:
    lags, coins = sample.lags, len(sample.names)
    parameters = 1 + len(sample.exog_names) + lags * (1 + conditional)
    sample.require(parameters, "A pair's regression")
    own = own_lags(sample, moments or lagged_moments(sample))
    check_distinct(own, sample)
    df = sample.n - parameters
    effects, covariance = np.empty((lags, coins, coins)), np.empty((lags, lags, coins, coins))
    for targets in np.array_split(np.arange(coins), min(coins, 1 + effects.size // PAIRS_AT_ONCE)):
        part = slice(targets[0], targets[-1] + 1)
        gram, score, total = own.gram[..., None], own.xy[..., part], own.yy[part]
        same = np.arange(coins)[:, None] == targets
        on_own = None
        if conditional:  # take the target's past out of the source's, and out of the target
            cross = own.xx[..., part] * ~same
            on_own = np.einsum("acij,cdj->adij", cross, own.inverse[..., part])
            gram = gram - np.einsum("acij,bcij->abij", on_own, cross)
            score = score - np.einsum("acij,cj->aij", cross, own.coefficients[:, part])
            total = np.where(same, total, own.rss[part])
        slopes = effects[..., part] = solve_pairs(gram, score)
        rss = total - (slopes * score).sum(axis=0)
        check_residuals(rss.min(axis=0), own.yy[part], sample.names[part])
        inverse = 1 / gram if lags == 1 else np.linalg.inv(gram.T).T
        if robust:
            meat = _sandwich_meat(sample, own, part, slopes * ~(same & conditional), on_own)
            covariance[..., part] = np.einsum("acij,cdij,bdij->abij", inverse, meat, inverse)
        else:
            covariance[..., part] = inverse * rss / (df + lags * (same & conditional))
    del own  # which is half the memory on a wide panel
    return wald_test(effects, covariance, df)


def check_distinct(own: OwnLags, sample: Sample) -> None:
    gram = own.xx[0, 0]
    squares = np.diag(gram)
    twins = gram**2 / squares > (1 - DEPENDENT) * squares[:, None]
    if twins.sum() > len(gram):
        pair = np.argwhere(np.triu(twins, 1))[0]
        checked_cholesky(gram[np.ix_(pair, pair)], list(sample.names[pair]))


def _sandwich_meat(
    sample: Sample, own: OwnLags, targets: slice, slopes: np.ndarray, on_own: np.ndarray | None
) -> np.ndarray:
    """Sum over time of (source lag a)(source lag b)(error squared), for every pair.

    Multiplied out, each monomial is (a product of source series)'(a product of target series), one
    matrix product. With one lag the errors are the pair's own, scaled by the source's leverage:
    HC2 exactly for correlation. With several they are those of the fit without the source, the
    score form of the test, whose monomials are far fewer.
    """
    lags = sample.lags
    sources: list[Mixture] = [{("source", a): 1.0} for a in range(lags)]
    if on_own is not None:
        for a, c in product(range(lags), repeat=2):
            sources[a]["own", c] = -on_own[a, c]
    error: Mixture = {RESIDUAL: 1.0}
    if lags == 1:
        error |= {term: -slopes[0] * weight for term, weight in sources[0].items()}
    terms = sorted({term for source in sources for term in source})
    needed = defaultdict(set)  # for each product of source terms, the products of target terms
    for first, second in product(*(combinations_with_replacement(t, 2) for t in (terms, error))):
        monomial = sorted(first + second)
        split = sum(term[0] != "source" for term in monomial)  # "source" sorts last
        needed[tuple(monomial[split:])].add(tuple(monomial[:split]))
    sums: dict[tuple, np.ndarray | float] = defaultdict(float)
    for past, present, leverage in own.chunks():
        ones = np.ones((len(present), 1))
        scale = hc2_weights(leverage + past[0] ** 2 / own.gram[0, 0]) if lags == 1 else ones
        if (lone := (scale[leverage[:, 0] < 0.99] > EXACT).any(axis=0)).any():
            raise InputError(
                f"{listing(sample.names[lone])} moves only once, which gives no robust error. "
                "Leave it out."
            )
        residual = present if on_own is None else own.residuals(past, present)
        series = {RESIDUAL: residual[:, targets]}
        for lag, values in enumerate(past):
            series |= {("source", lag): values, ("own", lag): values[:, targets]}
        for left, rights in needed.items():
            weighted = prod(map(series.__getitem__, left), start=scale).T
            for right in rights:
                factor = reduce(np.multiply, map(series.__getitem__, right)) if right else ones
                sums[right + left] = sums[right + left] + weighted @ factor
    meat = np.zeros((lags, lags, *slopes.shape[1:]))
    for a, b in combinations_with_replacement(range(lags), 2):
        for picks in product(*(mix.items() for mix in (sources[a], sources[b], error, error))):
            picked, factors = zip(*picks, strict=True)
            meat[a, b] += prod(factors) * sums[tuple(sorted(picked))]
        meat[b, a] = meat[a, b]
    return meat

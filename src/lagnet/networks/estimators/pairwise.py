"""The correlation and transfer entropy networks: one regression a pair, with no loop over pairs.

Both regress a target on a source's lags. Transfer entropy also holds the target's own lags fixed.
"""

import numpy as np

from lagnet.inference.wald import Estimate, score_test, wald_test
from lagnet.networks.estimators.ragged_pairs import ragged_pairs
from lagnet.regression.dependence import check_distinct, check_residuals
from lagnet.regression.least_squares import solve_pairs
from lagnet.regression.moments import Moments, lagged_moments
from lagnet.regression.own_lags import OwnLags, own_lags
from lagnet.regression.robust import Sandwich, leverage_weights, moderated
from lagnet.regression.sample import Sample

PAIRS_AT_ONCE = 1_000_000


def correlation(sample: Sample, errors: str, moments: Moments | None = None) -> Estimate:
    """The slope of each target on each lagged source, whose classical t is Pearson's."""
    return _pairwise(sample, errors, moments, conditional=False)


def transfer_entropy(sample: Sample, errors: str, moments: Moments | None = None) -> Estimate:
    """Gaussian transfer entropy, which is a bivariate Granger test. The diagonal is the own AR."""
    return _pairwise(sample, errors, moments, conditional=True)


def _pairwise(sample: Sample, errors: str, moments: Moments | None, conditional: bool) -> Estimate:
    if sample.present is not None:
        return ragged_pairs(sample, errors, conditional)
    lags, coins = sample.lags, len(sample.names)
    parameters = 1 + len(sample.exog_names) + lags * (1 + conditional)
    sample.require(parameters, "A pair's regression")
    own = own_lags(sample, moments or lagged_moments(sample))
    check_distinct(own.xx[0, 0], sample.names)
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
        if errors == "classical":
            covariance[..., part] = inverse * rss / (df + lags * (same & conditional))
            continue
        if errors == "hc2":
            meat = _textbook_meat(own, targets, slopes, inverse, on_own)
        else:
            meat = _robust_meat(own, part, on_own)
        sandwich = np.einsum("acij,cdij,bdij->abij", inverse, meat, inverse)
        if errors == "robust":
            classical = np.einsum("aaij->aij", inverse) * total / (df + lags)
            sandwich = moderated(sandwich, classical, sample.n)
        covariance[..., part] = sandwich
    del own  # which is half the memory on a wide panel
    return (score_test if errors == "robust" else wald_test)(effects, covariance, df)


def _robust_meat(own: OwnLags, targets: slice, on_own: np.ndarray | None) -> np.ndarray:
    """The middle of each pair's sandwich. The errors without the source are the target's alone.

    In transfer entropy the source enters net of the target's past, by the slopes `on_own`.
    Multiplied out, that adds products of the source with the target's own terms.
    """
    lags, coins = own.coefficients.shape
    places = np.arange(coins)[targets]
    sandwich = Sandwich(np.zeros((lags, coins, len(places))))
    mixed = np.zeros_like(sandwich.total)  # source's lag x target's lag x source x target
    diagonal = np.zeros((lags, lags, len(places)))
    for past, present, leverage in own.chunks():
        mine, errors = past[:, targets], present[targets] * np.sqrt(leverage_weights(leverage))
        if on_own is not None:
            diagonal += np.einsum("ajt,bjt->abj", mine * errors**2, mine)
            fitted = np.einsum("abj,ajt,bjt->jt", own.inverse[..., targets], mine, mine)
            errors = own.residuals(past, present)[targets]
            errors *= np.sqrt(leverage_weights(leverage + fitted))
            for c, weighted in enumerate(mine * errors**2):
                mixed[:, c] += past @ weighted.T
        sandwich.add(past, errors)
    meat, same = sandwich.total, (..., places, np.arange(len(places)))
    if on_own is not None:
        outer = np.einsum("acij,cdj->adij", on_own, mixed[same]) / 2 - mixed
        outer = np.einsum("adij,bdij->abij", outer, on_own)
        meat += outer + outer.swapaxes(0, 1)
        meat[same] = diagonal
    return meat


def _textbook_meat(
    own: OwnLags,
    targets: np.ndarray,
    slopes: np.ndarray,
    inverse: np.ndarray,
    on_own: np.ndarray | None,
) -> np.ndarray:
    """The same for HC2. Its residuals and leverages differ from pair to pair, so it is slow."""
    meat = np.zeros((len(slopes), *slopes.shape))
    inverse = np.broadcast_to(inverse, meat.shape)
    for past, present, controls in own.chunks():
        for k, target in enumerate(targets):
            x, y, mine, leverage = past, present[target], past[:, target], controls
            if on_own is not None:
                other = (np.arange(past.shape[1]) != target)[:, None]
                x = past - np.einsum("aci,ct->ait", on_own[..., k], mine)
                y = y - other * (own.coefficients[:, target] @ mine)
                leverage = leverage + other * (own.inverse[..., target] @ mine * mine).sum(axis=0)
            leverage = leverage + np.einsum("abi,ait,bit->it", inverse[..., k], x, x)
            squares = (y - np.einsum("ai,ait->it", slopes[..., k], x)) ** 2
            meat[..., k] += np.einsum("ait,bit->abi", x * (squares * leverage_weights(leverage)), x)
    return meat

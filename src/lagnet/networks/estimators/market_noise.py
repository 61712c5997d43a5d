"""The part of a source's estimated effects that is the market's noise, shared by all its targets.

In standard errors, the estimates of one source are z = effect + loading * g + own noise,
where g is standard normal. Targets that the source does not drive reveal g, and subtracting it
sharpens every test. Taking all targets for such would absorb a hub that moves the whole market.
So they are a mixture: undriven ones about loading * g, and driven ones about a centre and with a
spread of their own. The mixture is fitted for each share of driven targets and each sign. A pair's
p-value is the average over these fits, so it is small only if every plausible one makes it small.
"""

import numpy as np
from scipy import special

# Shares of its targets that a source may drive, and their prior weights. The last is large out of
# caution: a weak hub that passes for noise makes the few coins that it leaves alone look driven.
SHARES = {0.03: 0.45, 0.3: 0.1, 0.7: 0.05, 0.95: 0.4}
STRAYS = 0.01  # the share of targets in neither group, whose effects are Cauchy
TYPICAL = 3.0  # the prior size of an effect, in standard errors
STEPS = 6  # of EM, for each fit
SMALLEST = 1e-300
PAIRS_AT_ONCE = 6_000  # which fit the processor's cache


def market_error(
    z: np.ndarray, loading: np.ndarray, cross: np.ndarray, overlap: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The market's noise in each z, judged by the other targets, and the variance that is left.

    A row is a source. `cross` is false for a coin's effect on itself, which says nothing of g.
    `overlap` is the correlation of different targets' own noise. It matters where the undriven
    targets are mostly one sector, whose common noise would pass for the market's.
    """
    found, together = np.empty((3, *z.shape)), max(1, PAIRS_AT_ONCE // z.shape[1])
    for start in range(0, len(z), together):
        rows = slice(start, start + together)
        found[:, rows] = _averaged(z[rows], loading[rows], cross[rows])
    noise, variance, influence = found
    spill = influence @ overlap
    sectors = loading * (loading * _total(spill, influence) - 2 * spill)
    return noise, variance + np.maximum(sectors, 0)


def _averaged(z: np.ndarray, loading: np.ndarray, cross: np.ndarray) -> tuple[np.ndarray, ...]:
    """The noise in each z, the variance of the rest, and each target's weight in g."""
    signal, information = loading * z * cross, loading**2 * cross
    chances, quiet = _mixtures(z * cross, loading * cross, cross)
    precision = 1 + _total(quiet, information)
    variances = 1 / (precision - quiet * information)  # of g, without the target itself
    noises = (_total(quiet, signal) - quiet * signal) * variances * loading
    variances = 1 + variances * loading**2
    noise = (chances * noises).sum(axis=0)
    variance = (chances * (variances + noises**2)).sum(axis=0) - noise**2
    rest = z - noise
    far = rows, targets = np.nonzero(rest**2 > variance)
    apart = (noises[:, rows, targets] - z[far]) * np.sign(rest[far])
    apart /= np.sqrt(variances[:, rows, targets])
    chance = chances[:, rows, 0] + SMALLEST
    tail = np.log((chance * special.ndtr(apart)).sum(axis=0) + SMALLEST)
    if (tiny := tail < np.log(SMALLEST) / 2).any():  # logarithms are slower, but do not underflow
        logs = np.log(chance[:, tiny]) + special.log_ndtr(apart[:, tiny])
        tail[tiny] = special.logsumexp(logs, axis=0)
    score = np.maximum(-special.ndtri_exp(np.minimum(tail, 0)), 1)
    variance[far] = np.maximum(variance[far], (rest[far] / score) ** 2)
    return noise, variance, (chances / precision * quiet).sum(axis=0) * loading


def _mixtures(z: np.ndarray, loading: np.ndarray, cross: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each fit's posterior weight, and its chance that each target is undriven.

    The first axis of both is the fit.
    """
    signal, information = loading * z, loading**2
    slope = _total(signal) / (1 + _total(information))
    order = ((z - loading * slope) * np.sign(loading)).argsort(axis=1).argsort(axis=1)
    position = (order + 0.5) / z.shape[1]
    share, prior = np.repeat([*zip(*SHARES.items(), strict=True)], 2, axis=1)[..., None, None]
    driven = (np.array([position, 1 - position] * len(SHARES)) < share) * 1.0
    quiet = 1 - driven
    stray = STRAYS * np.sqrt(2 / np.pi) * TYPICAL / (TYPICAL**2 + z**2)
    terms = np.stack([np.ones_like(z), z**2, signal, information], axis=1)  # source x 4 x target
    for _ in range(STEPS):
        _, _, moved, held = _sums(terms, quiet)
        g, precision = moved / (1 + held), 1 + held
        count, squares, moved, held = _sums(terms, driven)
        centre = moved / (TYPICAL**-2 + held)
        apart = squares - 2 * centre * moved + centre**2 * held
        spread = np.maximum((TYPICAL**2 + apart) / (1 + count), 1)
        quiet = _density(terms, 1 - share, g, np.ones_like(g))
        driven = _density(terms, share, centre, spread)
        density = quiet + driven + stray
        scale = cross / density
        quiet *= scale
        driven *= scale
    # Each fit's log posterior, by Laplace's approximation in g and the driven centre.
    evidence = _total(np.log(density), cross) - g**2 / 2 + np.log(prior)
    evidence -= np.log(precision * (1 + TYPICAL**2 * _total(driven, information) / spread)) / 2
    return special.softmax(evidence, axis=0), quiet


def _sums(terms: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each term's weighted sum over the targets: term x fit x source x 1."""
    return (terms @ weights.transpose(1, 2, 0)).transpose(1, 2, 0)[..., None]


def _density(
    terms: np.ndarray, share: np.ndarray, centre: np.ndarray, spread: np.ndarray
) -> np.ndarray:
    """A share of the normal density of z about loading * centre, without its constant."""
    level = np.log(share) - np.log(spread) / 2
    factors = np.concatenate([level, -0.5 / spread, centre / spread, -0.5 * centre**2 / spread], -1)
    logs = (factors.swapaxes(0, 1) @ terms).swapaxes(0, 1)
    return np.exp(logs, out=logs)


def _total(values: np.ndarray, times: np.ndarray | None = None) -> np.ndarray:
    """A sum over each source's targets."""
    return (values.sum(axis=-1) if times is None else np.vecdot(values, times))[..., None]

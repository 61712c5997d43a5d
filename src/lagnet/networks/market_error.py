"""The part of a source's estimated effects that is the market's noise, shared by all its targets.

In standard errors, the estimates of one source are z = effect + loading * g + own noise,
where g is standard normal. Targets that the source does not drive reveal g, and subtracting it
sharpens every test. Taking all targets for such would absorb a hub that moves the whole market.
So they are a mixture: undriven ones about loading * g, and driven ones about a centre and with a
spread of their own. The mixture is fitted for each share of driven targets and each sign, and the
fits are averaged by their posterior weights. Where that leaves g in doubt, the errors widen.
"""

from itertools import product

import numpy as np
from scipy import special

# Shares of its targets that a source may drive, and their prior weights. The last is small, since
# only the size of g tells it from the first, and mistaking it makes a whole row of false edges.
SHARES = {0.01: 0.6, 0.1: 0.25, 0.3: 0.08, 0.5: 0.03, 0.7: 0.02, 0.9: 0.01, 0.99: 0.001}
STRAYS = 0.01  # the share of targets in neither group, whose effects are Cauchy
TYPICAL = 3.0  # the prior size of an effect, in standard errors
STEPS = 10  # of EM, for each fit
PAIRS_AT_ONCE = 12_000  # which fit the processor's cache


def market_error(
    z: np.ndarray, loading: np.ndarray, cross: np.ndarray, overlap: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The market's noise in each z, judged by the other targets, and the variance that it adds.

    A row is a source. `cross` is false for a coin's effect on itself, which says nothing of g.
    `overlap` is the correlation of different targets' own noise. It matters where the undriven
    targets are mostly one sector, whose common noise would pass for the market's.
    """
    found, together = np.empty((3, *z.shape)), max(1, PAIRS_AT_ONCE // z.shape[1])
    for start in range(0, len(z), together):
        rows = slice(start, start + together)
        found[:, rows] = _averaged(z[rows] * cross[rows], loading[rows] * cross[rows], cross[rows])
    g, variance, influence = found
    spill = influence @ overlap
    sectors = loading * (loading * _total(spill, influence) - 2 * spill)
    return loading * g, loading**2 * variance + np.maximum(sectors, 0)


def _averaged(z: np.ndarray, loading: np.ndarray, cross: np.ndarray) -> tuple[np.ndarray, ...]:
    """The mean and variance of g without each target, and each target's weight in g."""
    signal, information = loading * z, loading**2
    slope = _total(signal) / (1 + _total(information))
    order = ((z - loading * slope) * np.sign(loading)).argsort(axis=1).argsort(axis=1)
    position = (order + 0.5) / z.shape[1]
    stray = STRAYS * np.sqrt(2 / np.pi) * TYPICAL / (TYPICAL**2 + z**2)
    fits = []
    for (share, prior), start in product(SHARES.items(), (position, 1 - position)):
        driven = (start < share) * 1.0
        quiet = 1 - driven
        for _ in range(STEPS):
            precision = 1 + _total(quiet, information)
            g = _total(quiet, signal) / precision
            support = TYPICAL**-2 + _total(driven, information)
            centre = _total(driven, signal) / support
            apart = (z - loading * centre) ** 2
            spread = np.maximum((TYPICAL**2 + _total(driven, apart)) / (1 + _total(driven)), 1)
            quiet = np.exp(np.log(1 - share) - (z - loading * g) ** 2 / 2)
            driven = np.exp(np.log(share / np.sqrt(spread)) - apart / (2 * spread))
            density = quiet + driven + stray
            scale = cross / density
            quiet *= scale
            driven *= scale
        # The fit's log posterior, by Laplace's approximation in g and the driven centre.
        evidence = _total(np.log(density), cross) - g**2 / 2 + np.log(prior)
        evidence -= np.log(precision * (1 + TYPICAL**2 * _total(driven, information) / spread)) / 2
        fits.append((evidence, quiet))
    weights = special.softmax([evidence for evidence, _ in fits], axis=0)
    mean, square, influence = np.zeros((3, *z.shape))
    for weight, (_, quiet) in zip(weights, fits, strict=True):
        precision = 1 + _total(quiet, information)
        variance = 1 / (precision - quiet * information)
        g = (_total(quiet, signal) - quiet * signal) * variance
        mean += weight * g
        square += weight * (g**2 + variance)
        influence += weight / precision * quiet
    return mean, square - mean**2, influence * loading


def _total(values: np.ndarray, times: np.ndarray | None = None) -> np.ndarray:
    """A sum over each source's targets."""
    return (values.sum(axis=1) if times is None else np.vecdot(values, times))[:, None]

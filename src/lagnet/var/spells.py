"""Whether a VAR's shocks look normal and steady, and how long their spells last if they do not."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.fft import dct

ERRORS = ("auto", "classical", "robust")
CLUSTERED = 4  # a likelihood ratio that constant volatility passes in about 5% of samples
CLEARLY = 8  # and in under 1%
GRID = 20
MOST_PAIRED = 12
FEWEST_BLOCKS = 8
DRIFTING = 1.3  # how far blocks understate errors where correlations drift, as on real returns


class Spells(NamedTuple):
    """How series cluster in time, for each and, in the last place, for all of them together."""

    evidence: np.ndarray  # the likelihood ratio against no clustering
    spells: np.ndarray  # how many independent spells the sample holds
    hidden: np.ndarray  # the factor by which a few long blocks understate a standard error


def whitened(errors: np.ndarray) -> np.ndarray:
    """The Cholesky shocks."""
    return errors @ np.linalg.inv(np.linalg.cholesky(errors.T @ errors / len(errors))).T


def block_edges(nobs: int) -> np.ndarray:
    """Cut a sample into blocks that are few and long, because volatility persists."""
    count = min(nobs, max(FEWEST_BLOCKS, round(nobs ** (1 / 3))))
    return np.arange(count + 1) * nobs // count


def is_calm(errors: np.ndarray) -> bool:
    """Whether residuals show neither heavy tails, jointly (Mardia) or singly, nor clustering."""
    (n, width), shocks = errors.shape, whitened(errors)
    squares, normal = shocks**2, width * (width + 2)
    joint = ((squares.sum(axis=1) ** 2).mean() - normal * (n - 1) / (n + 1)) / np.sqrt(8 * normal)
    single = ((squares**2).mean(axis=0).max() - 3) / np.sqrt(24)
    if max(joint / 2, single / 4) > n**-0.5:  # two standard errors, and four for the worst shock
        return False
    # Clustering makes tails heavier, so it takes more evidence where they are light.
    return bool(volatility_spells(shocks).evidence[-1] < (CLUSTERED if joint > 0 else CLEARLY))


def volatility_spells(shocks: np.ndarray) -> Spells:
    """Spells of high and low volatility. The root keeps single outliers from deciding."""
    return _spells(_power_shares(np.sqrt(np.abs(shocks))), len(shocks))


def correlation_drift(errors: np.ndarray) -> float:
    """The factor by which blocks understate a covariance's error: 1 unless correlations drift.

    They drift if the products of the first few Cholesky shocks cluster in time.
    """
    shocks = whitened(errors[:, :MOST_PAIRED])
    roots = np.sign(shocks) * np.abs(shocks) ** 0.25
    shares = [_power_shares(roots[:, :j] * roots[:, [j]]) for j in range(len(roots.T))]
    pairs = _spells(np.hstack(shares), len(shocks))
    if pairs.evidence[-1] < CLUSTERED:
        return 1.0
    return DRIFTING * max(pairs.hidden[-1], volatility_spells(shocks).hidden[-1])


class _Grid(NamedTuple):
    """The spectra of noise plus an autoregression, for many memories and strengths."""

    starts: np.ndarray  # of the bands of frequency, among the cosine waves
    inverse: np.ndarray  # of each spectrum, by band
    log_determinants: np.ndarray
    logs: np.ndarray  # of each spectrum's `spells` and `hidden`


@lru_cache(maxsize=8)
def _grid(n: int) -> _Grid:
    edges = np.unique(np.geomspace(1, n, 2 * GRID).round().astype(int))
    sizes, waves = np.diff(edges), (edges[:-1] + edges[1:] - 1) / 2
    counts = np.tile(np.geomspace(0.5, max(n / 4, 1), GRID), GRID)
    strength = np.geomspace(0.3, 3000, GRID).repeat(GRID)[:, None]
    memory = np.exp(-2 * counts / n)[:, None]
    gain = (1 - memory) ** 2 / (1 + memory**2 - 2 * memory * np.cos(np.pi * waves / n))
    spectra, blocks = 1 + strength * gain, len(block_edges(n)) - 1
    seen = np.average(spectra, axis=1, weights=sizes * (edges[:-1] < blocks))
    logs = np.log([counts, np.sqrt((1 + strength[:, 0]) / seen)])
    return _Grid(edges[:-1], 1 / spectra, np.log(spectra) @ sizes, logs)


def _power_shares(series: np.ndarray) -> np.ndarray:
    """Band x series: the share of the variance that lies in each band of frequency."""
    power = dct(series, axis=0)[1:] ** 2 + np.finfo(float).tiny
    return np.add.reduceat(power, _grid(len(series)).starts - 1) / power.sum(axis=0)


def _spells(shares: np.ndarray, n: int) -> Spells:
    """Means over the grid, weighted by Whittle's likelihood.

    A memory longer than the sample thus keeps its weight where the sample cannot rule it out.
    """
    grid = _grid(n)
    ratios = -grid.log_determinants[:, None] - (n - 1) * np.log(grid.inverse @ shares)
    ratios = np.column_stack([ratios, ratios.sum(axis=1)])
    weights = np.exp((ratios - ratios.max(axis=0)) / 2)
    return Spells(ratios.max(axis=0), *np.exp(grid.logs @ weights / weights.sum(axis=0)))

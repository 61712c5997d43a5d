"""Whether a VAR's shocks look normal and steady, and how long their spells of volatility last."""

from typing import NamedTuple

import numpy as np
from scipy.fft import dct

ERRORS = ("auto", "classical", "robust")
CLUSTERED = 4  # a likelihood ratio that constant volatility passes in about 4% of samples
GRID = 20
MOST_PAIRED = 12


class Spells(NamedTuple):
    """How series cluster in time, for each and, in the last place, for all of them together."""

    evidence: np.ndarray  # the likelihood ratio against no clustering
    spells: np.ndarray  # how many independent spells the sample holds
    hidden: np.ndarray  # the factor by which a few long blocks understate a standard error


def whitened(errors: np.ndarray) -> np.ndarray:
    """The Cholesky shocks."""
    return errors @ np.linalg.inv(np.linalg.cholesky(errors.T @ errors / len(errors))).T


def is_calm(errors: np.ndarray) -> bool:
    """Whether residuals show neither heavy tails, jointly (Mardia) or singly, nor clustering."""
    (n, width), shocks = errors.shape, whitened(errors)
    squares, normal = shocks**2, width * (width + 2)
    joint = ((squares.sum(axis=1) ** 2).mean() - normal * (n - 1) / (n + 1)) / np.sqrt(8 * normal)
    single = ((squares**2).mean(axis=0).max() - 3) / np.sqrt(24)
    return bool(
        max(joint / 2, single / 4) < n**-0.5 and volatility_spells(shocks).evidence[-1] < CLUSTERED
    )


def volatility_spells(shocks: np.ndarray, blocks: int = 2) -> Spells:
    """Spells of high and low volatility. The root keeps single outliers from deciding."""
    return _spells(np.sqrt(np.abs(shocks)), blocks)


def correlation_spells(errors: np.ndarray, blocks: int) -> Spells:
    """Spells of high and low correlation, for each pair of the first few Cholesky shocks."""
    shocks = whitened(errors[:, :MOST_PAIRED])
    roots, (i, j) = np.sign(shocks) * np.abs(shocks) ** 0.25, np.triu_indices(len(shocks.T), 1)
    return _spells(roots[:, i] * roots[:, j], blocks)


def _spells(series: np.ndarray, blocks: int) -> Spells:
    """Model each series as noise plus an autoregression, by Whittle's likelihood.

    Results are means over a grid of memories and strengths, weighted by the likelihood, so that a
    memory longer than the sample keeps its weight where the sample cannot rule it out.
    """
    n = len(series)
    power = dct(series, axis=0)[1:] ** 2 + np.finfo(float).tiny
    edges = np.unique(np.geomspace(1, n, 2 * GRID).round().astype(int))
    sizes, waves = np.diff(edges), (edges[:-1] + edges[1:] - 1) / 2
    shares = np.add.reduceat(power, edges[:-1] - 1) / power.sum(axis=0)

    counts = np.tile(np.geomspace(0.5, max(n / 4, 1), GRID), GRID)
    strength = np.geomspace(0.3, 3000, GRID).repeat(GRID)[:, None]
    memory = np.exp(-2 * counts / n)[:, None]
    gain = (1 - memory) ** 2 / (1 + memory**2 - 2 * memory * np.cos(np.pi * waves / n))
    spectra = 1 + strength * gain
    ratios = -(np.log(spectra) @ sizes)[:, None] - (n - 1) * np.log((1 / spectra) @ shares)
    ratios = np.column_stack([ratios, ratios.sum(axis=1)])
    weights = np.exp((ratios - ratios.max(axis=0)) / 2)
    weights /= weights.sum(axis=0)

    seen = np.average(spectra, axis=1, weights=sizes * (edges[:-1] < blocks))
    logs = np.log([counts, np.sqrt((1 + strength[:, 0]) / seen)])
    return Spells(ratios.max(axis=0), *np.exp(logs @ weights))

"""Forecast distributions given a series' latest count, and their scores."""

import numpy as np
from scipy.special import logsumexp

from lagnet.errors import InputError
from lagnet.trawl.likelihood import log_mass

MOST_VALUES = 2_000_000  # in one distribution
MOST_CELLS = 5_000_000  # in all the distributions behind a score


class Forecaster:
    """A later count is the survivors of this one plus newcomers. `acf` is at the horizon."""

    def __init__(self, mean: float, dispersion: float, acf: float, largest: float) -> None:
        spread = np.sqrt(mean * (1 + dispersion))
        self.top = int(largest + mean + 8 * spread + 20 * dispersion + 10)
        if self.top > MOST_VALUES:
            raise InputError(
                f"The counts are too large to forecast: a distribution would have {self.top:,} "
                f"values, above the limit of {MOST_VALUES:,}."
            )
        self.shared, self.own = log_mass(self.top, mean * np.array([acf, 1 - acf]), dispersion)

    def _survivors(self, count: int) -> np.ndarray:
        joint = self.shared[: count + 1] + self.own[count::-1]
        return joint - np.logaddexp.reduce(joint)

    def distribution(self, count: int) -> np.ndarray:
        """The probabilities of 0 to `top`."""
        size = 2 ** (self.top + count).bit_length()
        waves = [np.fft.rfft(np.exp(part), size) for part in (self._survivors(count), self.own)]
        return np.fft.irfft(waves[0] * waves[1])[: self.top + 1].clip(0)

    def scores(self, before: np.ndarray, after: np.ndarray) -> tuple[float, float]:
        """The mean log score and ranked probability score. Lower is better for both."""
        log = ranked = 0.0
        for count in np.unique(before).tolist():
            outcomes, repeats = np.unique(after[before == count], return_counts=True)
            new = outcomes[:, None] - np.arange(count + 1)
            splits = np.where(new >= 0, self.own[new] + self._survivors(count), -np.inf)
            log -= repeats @ logsumexp(splits, axis=1)
            below = self.distribution(count).cumsum()
            reached = np.arange(self.top + 1) >= outcomes[:, None]
            ranked += repeats @ ((below - reached) ** 2).sum(axis=1)
        return log / len(before), ranked / len(before)


def score_series(
    series: np.ndarray, mean: float, dispersion: float, acf: float, horizon: int
) -> dict[str, float]:
    """Scores of the model's forecasts, and of its marginal law, which ignores the past.

    Where counts are large, evenly spaced forecasts are scored: at least 20, within `MOST_CELLS`.
    """
    pairs = np.column_stack([series[:-horizon], series[horizon:]])
    pairs = pairs[np.isfinite(pairs).all(axis=1)].astype(int)
    if not len(pairs):
        raise InputError(f"No two counts are {horizon} steps apart, so no forecast can be scored.")
    model, plain = (Forecaster(mean, dispersion, share, pairs.max()) for share in (acf, 0.0))
    before, after = pairs[:: 1 + len(pairs) // max(MOST_CELLS // model.top, 40)].T
    scores = *model.scores(before, after), *plain.scores(0 * before, after)
    names = "log_score", "ranked_score", "marginal_log_score", "marginal_ranked_score"
    return {"forecasts": len(before), **dict(zip(names, scores, strict=True))}

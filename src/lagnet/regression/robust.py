"""Robust errors, for every estimator that has them.

A textbook sandwich measures an effect's error by the residuals that the effect leaves. Two large
moves that coincide are then fitted almost exactly, and pass for a precise estimate. So the errors
here are those of the fit without the tested effect, as in a score test. Whatever the sizes of the
moves, the statistic's tails are then no heavier than the normal's.
"""

from itertools import combinations_with_replacement

import numpy as np

SHORT = 100  # rows at which the sandwich and the classical variance count equally
MOST_PULL = 2.5  # a sandwich is never shrunk by more than this factor
SPARSE = 0.03  # up to this share of pairs, effects are put back pair by pair
VALUES_AT_ONCE = 30_000  # which fit the processor's cache


class Sandwich:
    """Sums over time of (influence at lag a)(influence at lag b)(error squared), for every pair.

    `fitted` holds the tested effects that were taken out of the errors, lag x source x target.
    Each pair's own is put back.
    """

    def __init__(self, fitted: np.ndarray) -> None:
        self.fitted = fitted
        self.total = np.zeros((len(fitted), *fitted.shape))  # lag x lag x source x target
        chosen = fitted.any(axis=0)
        self._pairs = np.nonzero(chosen) if chosen.mean() <= SPARSE else None

    def add(
        self,
        influence: np.ndarray,
        errors: np.ndarray,
        regressors: np.ndarray | None = None,
        weights: np.ndarray | None = None,
    ) -> None:
        """Add a stretch of time.

        `influence` is lag x source x time, and `errors` target x time. Putting an effect back adds
        it, times its entry of `regressors` and the target's of `weights`, to the errors.
        """
        squares = errors**2
        for a, b in combinations_with_replacement(range(len(influence)), 2):
            both = influence[a] * influence[b]
            self.total[a, b] += both @ squares.T
            if regressors is not None:
                put_back = self._put_back_all if self._pairs is None else self._put_back_few
                put_back(self.total[a, b], both, errors, regressors, weights)
            self.total[b, a] = self.total[a, b]

    def _put_back_all(
        self,
        total: np.ndarray,
        both: np.ndarray,
        errors: np.ndarray,
        regressors: np.ndarray,
        weights: np.ndarray | None,
    ) -> None:
        """The square of (error + effects) multiplied out, which makes it matrix products."""
        errors = errors if weights is None else errors * weights
        for c, (effect, regressor) in enumerate(zip(self.fitted, regressors, strict=True)):
            left = both * regressor
            change = 2 * left @ errors.T
            if weights is None:
                change += np.einsum("dij,di->ij", self.fitted, np.vecdot(left, regressors))
            else:
                for d in range(c + 1):
                    change += (1 + (d < c)) * self.fitted[d] * (left * regressors[d] @ weights.T**2)
            total += effect * change

    def _put_back_few(
        self,
        total: np.ndarray,
        both: np.ndarray,
        errors: np.ndarray,
        regressors: np.ndarray,
        weights: np.ndarray | None,
    ) -> None:
        assert self._pairs is not None
        together = max(1, VALUES_AT_ONCE // errors.shape[1])
        for start in range(0, len(self._pairs[0]), together):
            i, j = (side[start : start + together] for side in self._pairs)
            change = np.einsum("cp,cpt->pt", self.fitted[:, i, j], regressors[:, i])
            if weights is not None:
                change *= weights[j]
            total[i, j] += np.vecdot(both[i] * change, 2 * errors[j] + change)


def moderated(robust: np.ndarray, classical: np.ndarray, n: int | np.ndarray) -> np.ndarray:
    """A sandwich from n rows, pulled towards the classical variances (lag x source x target).

    In a short sample the sandwich rests on a few rows, and an effect inflates its own error. A
    geometric mean of the two gives back most of the classical test's power. The classical part
    fades with the square of n, and is capped so that a crash cannot make an edge. A joint
    test of several lags is only ever widened, since its sandwich is also uncertain in shape.
    """
    ratio = classical.sum(axis=0) / np.einsum("aaij->ij", robust)
    least = 1 / MOST_PULL if len(robust) == 1 else 1
    return robust * np.maximum(ratio, least) ** (1 / (1 + (n / SHORT) ** 2))


def leverage_weights(leverage: np.ndarray) -> np.ndarray:
    """HC2's 1 / (1 - leverage), kept finite where a row is fitted exactly."""
    return 1 / np.maximum(1 - leverage, 1e-10)

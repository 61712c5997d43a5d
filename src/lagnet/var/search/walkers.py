"""Candidates that change by one bit a step, with the scores of all their neighbours."""

import numpy as np
from scipy.sparse import csr_array

from lagnet.var.search.spaces import Space, Zeros

MOST_INVERSES = 4_000_000  # values in all the candidates' inverses


def make_walker(space: Space, parts: np.ndarray, bits: np.ndarray) -> "Walker":
    """One that updates its scores where that is accurate and fits in memory."""
    if isinstance(space, Zeros) and space.well_conditioned:
        size = int(np.count_nonzero(bits, axis=1).max()) + 1
        if len(bits) * size**2 <= MOST_INVERSES:
            return UpdatingWalker(space, parts, bits)
    return Walker(space, parts, bits)


class Walker:
    """Scores every step afresh. It changes `bits` in place."""

    def __init__(self, space: Space, parts: np.ndarray, bits: np.ndarray) -> None:
        self.space, self.parts, self.bits = space, parts, bits

    def scan(self) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and those after flipping each bit."""
        return self.space.scan(self.parts, self.bits)

    def keep(self, kept: np.ndarray) -> None:
        """Go on with some of the candidates. Every array has a row for each."""
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                setattr(self, name, value[kept])

    def flip(self, places: np.ndarray) -> "Walker":
        """Flip one bit of each candidate, and return the walker to go on with."""
        self.bits[np.arange(len(places)), places] ^= True
        return self


class UpdatingWalker(Walker):
    """Adding or dropping a regressor changes a regression by a term of rank one.

    A step with k of N regressors then costs k N operations, where a new factor costs k² N. A
    candidate's regressors lie in slots, and an empty slot holds the space's regressor of zeros.
    """

    space: Zeros

    def __init__(self, space: Zeros, parts: np.ndarray, bits: np.ndarray) -> None:
        super().__init__(space, parts, bits)
        self.sizes, self.slots = space.subsets(bits)
        count, size = self.slots.shape
        self.inverse = np.zeros((count, size, size))  # of the chosen regressors' correlations
        self.slopes, self.shares = np.zeros((count, size)), np.empty(count)
        # Of every regressor, net of the chosen ones: its variance, and covariance with the target
        self.novel, self.left = np.empty((2, count, space.length + 1))
        for rows, chosen, root, y, novel, left in space.regressions(parts, bits):
            used = slice(chosen.shape[1])
            root *= (chosen < space.length)[:, None]
            self.inverse[rows, used, used], self.slopes[rows, used] = (
                root.mT @ root,
                (y @ root)[:, 0],
            )
            self.shares[rows] = 1 - (y**2).sum(axis=(1, 2))
            self.novel[rows], self.left[rows] = novel, left
        self.novel[np.arange(count)[:, None], self.slots] = 1  # in place of 0, which cannot divide

    def scan(self) -> tuple[np.ndarray, np.ndarray]:
        empty, penalties = self.space.empty[self.parts], self.space.penalties
        after = self.left**2
        after /= self.novel
        np.log(np.subtract(self.shares[:, None], after, out=after), out=after)
        after += (empty + penalties[self.sizes + 1])[:, None]
        rows, slots = np.nonzero(self.slots < self.space.length)
        dropped = (
            self.shares[rows] + self.slopes[rows, slots] ** 2 / self.inverse[rows, slots, slots]
        )
        charged = empty + penalties[self.sizes - 1]
        after[rows, self.slots[rows, slots]] = np.log(dropped) + charged[rows]
        return empty + np.log(self.shares) + penalties[self.sizes], after[:, :-1]

    def flip(self, places: np.ndarray) -> Walker:
        super().flip(places)
        space, rows = self.space, np.arange(len(places))
        added = self.bits[rows, places]
        sign = np.where(added, 1, -1)
        self.sizes += sign
        if self.sizes.max() > self.slots.shape[1]:
            if self.inverse.size > MOST_INVERSES:
                return Walker(space, self.parts, self.bits)
            self._widen(4)
        slot = (self.slots == np.where(added, space.length, places)[:, None]).argmax(axis=1)
        self.slots[rows, slot] = places

        # `weights` make the part of the flipped regressor that the other chosen ones leave over.
        probe = space.xx[places[:, None], self.slots] * -1.0 * added[:, None]
        probe[rows, slot] = ~added
        weights = (self.inverse @ probe[..., None])[..., 0]
        weights[rows, slot] += added
        pivot = weights[rows, slot]
        weights /= pivot[:, None]
        variance = np.where(added, self.novel[rows, places], 1 / pivot)
        slope = np.where(added, self.left[rows, places] / variance, -self.slopes[rows, slot])
        covariances = self._combine(weights)

        self.shares -= sign * slope**2 * variance
        self.slopes += slope[:, None] * weights
        self.inverse += np.einsum("bi,bj->bij", weights, weights * (sign / variance)[:, None])
        self.left -= slope[:, None] * covariances
        covariances *= covariances
        covariances *= (sign / variance)[:, None]
        self.novel -= covariances
        self.novel[rows, places] = np.where(added, 1, variance)
        emptied, slot = rows[~added], slot[~added]
        self.slots[emptied, slot] = space.length
        self.slopes[emptied, slot] = self.inverse[emptied, slot] = self.inverse[
            emptied, :, slot
        ] = 0
        return self

    def _combine(self, weights: np.ndarray) -> np.ndarray:
        """The covariance of every regressor with each candidate's weighted sum of its own."""
        filled = self.slots < self.space.length
        starts = np.append(0, filled.sum(axis=1).cumsum())
        return (
            csr_array((weights[filled], self.slots[filled], starts), self.left.shape)
            @ self.space.xx
        )

    def _widen(self, more: int) -> None:
        count, size = self.slots.shape
        self.slots = np.hstack([self.slots, np.full((count, more), self.space.length)])
        self.slopes = np.hstack([self.slopes, np.zeros((count, more))])
        inverse, self.inverse = self.inverse, np.zeros((count, size + more, size + more))
        self.inverse[:, :size, :size] = inverse

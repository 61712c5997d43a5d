"""Candidates as strings of bits, scored from the moments at a cost that ignores the rows.

A space has independent parts whose scores add up. Its methods take a batch of candidates, `bits`,
and the part that each is for.
"""

from collections.abc import Iterator

import numpy as np

from lagnet.var.search.problem import Problem

VALUES_AT_ONCE = 200_000
LEAST = 1e-15  # the smallest share of variance that the moments can tell from none
DISTINCT = 0.01  # if every series keeps this share of its variance, updates lose few digits


class Zeros:
    """One part an equation, and one bit a coefficient. Every configuration is such a pattern."""

    scan_cost = 5  # a scan takes about as long as this many scores

    def __init__(self, problem: Problem) -> None:
        moments = problem.moments
        self.length, self.parts = moments.xy.shape
        x, y = np.sqrt(np.diag(moments.xx)), np.sqrt(np.diag(moments.yy))
        # Correlations, and a last regressor of zeros that pads short subsets.
        self.xx = np.pad(moments.xx / np.outer(x, x), (0, 1))
        self.yx = np.pad(moments.xy.T / np.outer(y, x), ((0, 0), (0, 1)))
        self.empty = np.log(y**2 / moments.n)
        self.penalties = np.append(problem.penalties, np.inf)
        factor = problem.factor
        unexplained = np.r_[np.diag(factor.triangle) ** 2 / x**2, np.diag(factor.rest) / y**2]
        self.well_conditioned = unexplained.min() > DISTINCT

    def structure(self, bits: np.ndarray) -> np.ndarray:
        return bits

    def score(self, parts: np.ndarray, bits: np.ndarray) -> np.ndarray:
        """By one Cholesky factor of each subset's moments, bordered by the target's."""
        (sizes, subsets), shares = self.subsets(bits), np.empty(len(bits))
        for rows, chosen in _groups(sizes, subsets, 16):
            gram = self._gram(np.pad(chosen, ((0, 0), (0, 1)), constant_values=self.length))
            gram[:, -1, :-1], gram[:, -1, -1] = self.yx[parts[rows, None], chosen], 2
            shares[rows] = 1 - (np.linalg.cholesky(gram)[:, -1, :-1] ** 2).sum(axis=1)
        return self.empty[parts] + np.log(np.maximum(shares, LEAST)) + self.penalties[sizes]

    def scan(self, parts: np.ndarray, bits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and those after flipping each bit, by rank-one updates of the factor."""
        sizes, shares = np.count_nonzero(bits, axis=1), np.empty(len(bits))
        after = np.empty((len(bits), self.length))
        for rows, chosen, root, y, novel, left in self.regressions(parts, bits):
            shares[rows] = 1 - (y**2).sum(axis=(1, 2))
            change = -(left**2) / np.maximum(novel, LEAST)
            inside = np.arange(len(rows))[:, None], chosen
            change[inside] = (y @ root)[:, 0] ** 2 / (root**2).sum(axis=1)
            scores = np.log(np.maximum(shares[rows, None] + change, LEAST))
            empty, size = self.empty[parts[rows], None], sizes[rows, None]
            dropped = scores[inside] + empty + self.penalties[size - 1]
            scores += empty + self.penalties[size + 1]
            scores[inside] = dropped
            after[rows] = scores[:, :-1]
        return self.empty[parts] + np.log(np.maximum(shares, LEAST)) + self.penalties[sizes], after

    def regressions(self, parts: np.ndarray, bits: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """Fit the candidates in groups.

        Each group gives its rows and subsets, their inverse Cholesky factors, and the target in
        that basis. Last come every regressor's variance and its covariance with the target, both
        net of the subset.
        """
        for rows, chosen in _groups(*self.subsets(bits), self.length):
            root = np.linalg.inv(np.linalg.cholesky(self._gram(chosen)))
            y = self.yx[parts[rows, None], chosen][:, None] @ root.mT
            x = root @ self.xx[chosen]  # every regressor in the subset's orthonormal basis
            novel = 1 - np.einsum("bkn,bkn->bn", x, x)
            yield rows, chosen, root, y, novel, self.yx[parts[rows]] - (y @ x)[:, 0]

    def subsets(self, bits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's number of regressors, and their positions, padded."""
        rows, places = np.divmod(np.flatnonzero(bits), self.length)
        sizes = np.bincount(rows, minlength=len(bits))
        subsets = np.full((len(bits), sizes.max()), self.length)
        subsets[np.arange(subsets.shape[1]) < sizes[:, None]] = places
        return sizes, subsets

    def _gram(self, chosen: np.ndarray) -> np.ndarray:
        gram = self.xx.take(chosen[:, :, None] * len(self.xx) + chosen[:, None])
        np.einsum("bkk->bk", gram)[:] = 1
        return gram


def _groups(
    sizes: np.ndarray, subsets: np.ndarray, width: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Candidates of like size, as many at a time as fit in cache, and their subsets."""
    order = np.argsort(-sizes, kind="stable")
    while len(order):
        size = sizes[order[0]]
        count = 1 + VALUES_AT_ONCE // ((size + 1) * (size + width))
        rows, order = order[:count], order[count:]
        yield rows, subsets[rows, :size]


class Configurations:
    """One part, a VARX with no further zeros: which series are dependent or used, and two orders.

    Each dependent series gets p lags of all dependent series and q lags of the others in use. The
    other targets get their best autoregression, so that they are explained too. The bits are a flag
    `dependent` for each target, `used` for each source, and p - 1 and q - 1 as counts of ones.
    """

    parts = 1

    def __init__(self, problem: Problem) -> None:
        self.zeros, self.layout = Zeros(problem), problem.layout
        (lags, sources), self.targets = self.layout.shape, np.arange(self.zeros.parts)
        self.fields = np.cumsum([len(self.targets), sources, lags - 1])
        self.length = int(self.fields[-1]) + lags - 1
        self.scan_cost = self.length + 1
        own = np.zeros((lags + 1, len(self.targets), self.zeros.length), bool)
        for lag in range(lags):
            own[lag + 1 :, self.targets, self.layout[lag, self.targets]] = True
        scores = np.array([self.zeros.score(self.targets, order) for order in own])
        self.own, self.own_scores = own[scores.argmin(axis=0), self.targets], scores.min(axis=0)

    def structure(self, bits: np.ndarray) -> np.ndarray:
        (dependent,), (regressors,) = self._decode(bits)
        return np.where(dependent[:, None], regressors, self.own)

    def score(self, parts: np.ndarray, bits: np.ndarray) -> np.ndarray:
        zeros, scores = self.zeros, np.full(len(bits), self.own_scores.sum())
        for k, (dependent, regressors) in enumerate(zip(*self._decode(bits), strict=True)):
            chosen = np.flatnonzero(regressors)
            xy = zeros.yx[dependent][:, chosen].T
            shares = 1 - (xy * np.linalg.solve(zeros.xx[chosen][:, chosen], xy)).sum(axis=0)
            changes = (zeros.empty - self.own_scores)[dependent] + zeros.penalties[len(chosen)]
            scores[k] += (changes + np.log(np.maximum(shares, LEAST))).sum()
        return scores

    def scan(self, parts: np.ndarray, bits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        flips = np.eye(self.length + 1, self.length, -1, dtype=bool)
        scores = np.array([self.score(parts, candidate ^ flips) for candidate in bits])
        return scores[:, 0], scores[:, 1:]

    def _decode(self, bits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        dependent, used, p, q = np.split(bits, self.fields, axis=1)
        orders = used * (1 + q.sum(axis=1, keepdims=True))
        np.copyto(orders[:, : len(self.targets)], 1 + p.sum(axis=1)[:, None], where=dependent)
        regressors = np.empty((len(bits), self.zeros.length), bool)
        regressors[:, self.layout] = np.arange(len(self.layout))[:, None] < orders[:, None]
        return dependent, regressors


Space = Zeros | Configurations

"""What the metaheuristics share: the budget, the best so far, and the ways to change candidates.

A population is an array of bits, member x part x bit. Its parts evolve side by side.
"""

from itertools import count

import numpy as np
from tqdm import tqdm

from lagnet.var.search.spaces import Space
from lagnet.var.search.walkers import make_walker

TIE = 1e-10  # scores closer than this are equal, so that rounding decides nothing
TENURE = 4  # steps for which a flipped bit is tabu


class Spent(Exception):
    """The budget has run out."""


class Search:
    """One run. An evaluation is the scoring of one candidate for every part."""

    def __init__(self, space: Space, budget: float, seed: int, progress: tqdm) -> None:
        self.space, self.budget, self.progress = space, budget, progress
        self.rng, self.spent = np.random.default_rng(seed), 0
        self.best = np.zeros((space.parts, space.length), bool)
        self.scores = space.score(np.arange(space.parts), self.best)
        self.trace = {0.0: self.scores.sum()}

    def score(self, bits: np.ndarray) -> np.ndarray:
        parts, flat = self._flatten(bits)
        self._charge(len(flat))
        scores = self.space.score(parts, flat)
        self._record(parts, flat, scores)
        return scores.reshape(bits.shape[:2])

    def walk(
        self, bits: np.ndarray, patience: int = 0, greed: float = 1, tabu: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Flip one bit at a time, and return the best candidates met, with their scores.

        As given this is steepest descent. With `patience` it is tabu search, which takes so many
        steps without improving. With less `greed` it draws among the flips that gain at least that
        share of the best gain. The bits in `tabu` start as if just flipped.
        """
        parts, here = self._flatten(bits.copy())
        best, scores = here.copy(), np.full(len(here), np.inf)
        rows, idle = np.arange(len(here)), np.zeros(len(here), int)
        free_at = np.zeros(here.shape, np.int32)
        if tabu is not None:
            free_at[tabu.reshape(here.shape)] = TENURE
        self._charge(len(rows) * self.space.scan_cost)
        walker = make_walker(self.space, parts, here)
        for step in count():
            now, after = walker.scan()
            self._record(walker.parts, walker.bits, now)
            better = now < scores[rows] - TIE
            best[rows[better]], scores[rows[better]] = walker.bits[better], now[better]
            idle = np.where(better, 0, idle + 1)
            if patience:  # a tabu flip is allowed only if it beats the best so far
                row, place = np.divmod(np.flatnonzero(free_at > step), self.space.length)
                banned = after[row, place] > self.scores[walker.parts[row]] - TIE
                after[row[banned], place[banned]] = np.inf
            lowest = after.min(axis=1)
            go = (lowest < scores[rows] - TIE) | ((idle < patience) & (lowest < np.inf))
            if not go.any():
                break
            slack = (1 - greed) * (now - lowest) if greed < 1 else 0
            eligible = after <= (lowest + slack + TIE)[:, None]
            if not go.all():
                rows, idle, free_at, eligible = rows[go], idle[go], free_at[go], eligible[go]
                walker.keep(go)
            flips = self.pick(eligible)
            tenures = TENURE + self.rng.integers(3, size=len(rows))
            free_at[np.arange(len(rows)), flips] = step + tenures
            self._charge(len(rows) * self.space.scan_cost)
            walker = walker.flip(flips)
        return best.reshape(bits.shape), scores.reshape(bits.shape[:2])

    def pick(self, eligible: np.ndarray) -> np.ndarray:
        """The position of a random true entry in each row."""
        rows, places = np.divmod(np.flatnonzero(eligible), eligible.shape[1])
        counts = np.bincount(rows)
        return places[counts.cumsum() - counts + self.rng.integers(counts)]

    def random(self, members: int) -> np.ndarray:
        """Sparse candidates: up to eight random bits each."""
        bits = np.zeros((members, *self.best.shape), bool)
        places = self.rng.integers(self.space.length, size=(*bits.shape[:2], 8))
        np.put_along_axis(bits, places, self.rng.random(places.shape) < 0.5, axis=2)
        return bits

    def cross(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Take each bit from either parent."""
        return first ^ ((first ^ second) & self.rng.integers(2, size=first.shape, dtype=bool))

    def mutate(self, bits: np.ndarray, strength: int = 1) -> np.ndarray:
        """Flip `strength` random bits, and clear half as many set ones on average."""
        flat = bits.reshape(-1, self.space.length).copy()
        rows, places = np.divmod(np.flatnonzero(flat), self.space.length)
        flat[rows, places] = self.rng.random(len(rows)) * (2 * np.bincount(rows)[rows]) > strength
        flips = self.rng.integers(self.space.length, size=(len(flat), strength))
        flat[np.arange(len(flat))[:, None], flips] ^= True
        return flat.reshape(bits.shape)

    def _flatten(self, bits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.tile(np.arange(self.space.parts), len(bits)), bits.reshape(-1, self.space.length)

    def _charge(self, cost: int) -> None:
        if self.spent + cost > self.budget * self.space.parts:
            raise Spent
        self.spent += cost
        self.progress.update(self.spent // self.space.parts - self.progress.n)

    def _record(self, parts: np.ndarray, bits: np.ndarray, scores: np.ndarray) -> None:
        better = np.flatnonzero(scores < self.scores[parts] - TIE)
        if len(better):
            better = better[np.argsort(scores[better], kind="stable")]
            improved, first = np.unique(parts[better], return_index=True)
            self.best[improved], self.scores[improved] = bits[better[first]], scores[better[first]]
            self.trace[self.spent / self.space.parts] = self.scores.sum()


def survivors(
    groups: list[tuple[np.ndarray, np.ndarray]], best: int, distant: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """For each part, the `best` distinct candidates, and the `distant` ones most unlike those."""
    bits, scores = (np.concatenate(arrays) for arrays in zip(*groups, strict=True))
    parts, order = np.arange(bits.shape[1]), np.argsort(scores, axis=0, kind="stable")
    repeated = np.diff(scores[order, parts], axis=0, prepend=-np.inf) < TIE
    order = order[np.argsort(repeated, axis=0, kind="stable"), parts]
    kept = order[:best]
    for _ in range(distant):
        distances = np.min([(bits ^ bits[k, parts]).sum(axis=2) for k in kept], axis=0)
        kept = np.vstack([kept, distances.argmax(axis=0)])
    return bits[kept, parts], scores[kept, parts]

"""The metaheuristics. Each runs until its budget is spent."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from lagnet.errors import InputError, check_choice, check_count
from lagnet.progress import Progress
from lagnet.var.search.moves import Search, Spent, survivors
from lagnet.var.search.problem import Problem, SearchResult
from lagnet.var.search.spaces import Configurations, Zeros

MOST_EVALUATIONS = 10_000_000
MOST_ENUMERATED = 2**22
SHORT = 48  # bits: up to here a descent from the full model is cheap


def genetic(search: Search, members: int = 20) -> None:
    """Tournaments of two, uniform crossover and mutation. The best distinct candidates survive."""
    bits = search.random(members)
    pool = survivors([(bits, search.score(bits))], members)
    while True:
        first, second = search.rng.integers(members, size=(2, 2, members)).min(axis=0)
        bits = search.mutate(search.cross(pool[0][first], pool[0][second]))
        pool = survivors([pool, (bits, search.score(bits))], members)


def scatter(search: Search) -> None:
    """Combine every pair of a small set of good and unlike candidates, and improve the results."""
    groups = [search.walk(search.random(1)) for _ in range(2)]
    first, second = np.triu_indices(4, 1)
    while True:
        fresh = search.random(4)
        pool = survivors([*groups, (fresh, search.score(fresh))], best=2, distant=2)
        groups = [pool, search.walk(search.cross(pool[0][first], pool[0][second]))]


def grasp(search: Search) -> None:
    """From a few random bits, take randomised greedy steps to a local optimum, and start again."""
    empty = np.zeros_like(search.best[None])
    while True:
        start = search.mutate(empty, strength=int(search.rng.integers(1, 5)))
        search.walk(start, greed=search.rng.uniform(0, 0.8))


def tabu(search: Search) -> None:
    """Take the best flip that is not tabu, uphill too. When that stalls, shake the best."""
    bits = search.random(1)
    while True:
        search.walk(bits, patience=15)
        bits = search.mutate(search.best[None], strength=4)


def hybrid(search: Search) -> None:
    """GRASP fills a scatter search's set, genetic operators breed it, and tabu search improves."""
    empty = np.zeros_like(search.best[None])
    groups = [search.walk(empty, patience=8), search.walk(empty, greed=0.3)]
    short = search.space.length <= SHORT
    groups.append(search.walk(~empty if short else search.random(1)))
    while True:
        pool = survivors(groups, best=2, distant=1)
        first, second = search.rng.integers(3, size=(2, 9 if short else 2))
        crossed = search.cross(pool[0][first], pool[0][second])
        bits = search.mutate(crossed, strength=int(search.rng.integers(2, 7)))
        if short:  # lags of levels often help only together, which pruning a dense model finds
            bits[:3] |= search.rng.random(bits[:3].shape) < 0.6
        groups = [pool, search.walk(bits, patience=2, tabu=bits ^ crossed)]


def exhaustive(search: Search) -> None:
    """Score every candidate of every part."""
    parts, length = search.best.shape
    for numbers in np.array_split(np.arange(2**length), 1 + parts * 2**length // 2**15):
        bits = (numbers[:, None, None] >> np.arange(length)) % 2 == 1
        search.score(bits.repeat(parts, axis=1))


HEURISTICS = {method.__name__: method for method in (genetic, scatter, grasp, tabu, hybrid)}
METHODS = HEURISTICS | {"exhaustive": exhaustive}


def best_of(problem: Problem, structures: list[np.ndarray]) -> SearchResult:
    """Pool independent searches: each equation takes the best subset that any of them found."""
    space = Zeros(problem)
    found = [(bits[None], space.score(np.arange(space.parts), bits)[None]) for bits in structures]
    return problem.fit(survivors(found, best=1)[0][0])


def solve(
    problem: Problem,
    method: str = "hybrid",
    seed: int = 0,
    evaluations: int | None = None,
    zeros: bool = True,
) -> SearchResult:
    """Run one search, with a progress bar if it lasts."""
    check_choice("method", method, METHODS)
    check_count("seed", seed, least=0)
    space = Zeros(problem) if zeros else Configurations(problem)
    if evaluations is None:
        scans = 2000 if space.length <= SHORT else 600 + space.length
        evaluations = space.scan_cost * (scans if zeros else 300)
    check_count("evaluations", evaluations, least=max(20, space.scan_cost), most=MOST_EVALUATIONS)
    if method == "exhaustive":
        evaluations = 2**space.length
        if space.parts * evaluations > MOST_ENUMERATED:
            raise InputError(
                f"method 'exhaustive' would score {space.parts} x 2^{space.length} candidates, and "
                f"its limit is {MOST_ENUMERATED:,}. Use 'hybrid', fewer series or fewer lags."
            )
    with Progress(desc=f"Search ({method})", total=evaluations) as progress:
        search = Search(space, evaluations, seed, progress)
        with suppress(Spent):
            METHODS[method](search)
    trace = pd.Series(search.trace, name="score").rename_axis("evaluations")
    return replace(problem.fit(space.structure(search.best)), trace=trace)

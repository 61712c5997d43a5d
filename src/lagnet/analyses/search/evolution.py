"""Coefficients found by a metaheuristic, to compare with least squares."""

import numpy as np
import pandas as pd

from lagnet.var.search.problem import Problem

CHILDREN, PARENTS = 20, 5


def evolve_coefficients(
    problem: Problem, generations: int = 400, seed: int = 0
) -> tuple[np.ndarray, pd.Series]:
    """The full model's slopes by an evolution strategy, a genetic algorithm for real numbers.

    Children mutate both the coefficients and the step size, and the best are averaged. Also returns
    the excess of the best score over that of least squares, an equation, by evaluations spent.
    """
    rng, factor = np.random.default_rng(seed), problem.factor
    size, targets = factor.projected.shape
    least, each = np.diag(factor.rest), np.arange(targets)
    units = np.sqrt(np.diag(problem.moments.yy)[:, None] / np.diag(problem.moments.xx))
    centre, step = np.zeros((targets, size)), np.full((targets, 1), 0.01)
    best, gaps, trace = centre.copy(), np.full(targets, np.inf), {}
    for generation in range(1, generations + 1):
        steps = step * rng.lognormal(0, (2 * size) ** -0.5, (CHILDREN, targets, 1))
        children = centre + steps * units * rng.standard_normal((CHILDREN, targets, size))
        missed = factor.projected.T - children @ factor.triangle.T
        excess = np.log1p((missed**2).sum(axis=2) / least)
        chosen = np.argsort(excess, axis=0)[:PARENTS]
        centre, step = children[chosen, each].mean(axis=0), steps[chosen, each].mean(axis=0)
        better = excess.min(axis=0) < gaps
        best[better], gaps = children[chosen[0], each][better], np.minimum(gaps, excess.min(axis=0))
        trace[generation * CHILDREN] = gaps.mean()
    return best.T, pd.Series(trace).rename_axis("evaluations")

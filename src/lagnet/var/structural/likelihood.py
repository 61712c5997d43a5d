"""Maximum likelihood for A and B, for many covariances or starting points at once.

With W = inv(B) A, a change in one free entry changes W by p q' W for two vectors p and q. The
score, the information and the Hessian are all products of these, with no Kronecker product, and
every step is measured relative to W, so that nothing depends on the data's units.
"""

import numpy as np

from lagnet.errors import InputError, listing
from lagnet.var.structural.pattern import Pattern

STARTS = 12
SCORING_STEPS = 12  # then Newton's, which stay quick where the restrictions fit badly
TOLERANCE = 1e-9  # on a step's relative change in W
SINGULAR = 1e-12


def estimate(pattern: Pattern, sigma: np.ndarray, iterations: int) -> np.ndarray:
    """Check that the pattern is identified, then find the highest peak from several starts."""
    if pattern.cholesky:
        return refit(pattern, sigma[None], pattern.entries, iterations)[0]
    pattern.check_order()
    starts = pattern.starts(sigma, 3 if pattern.one_peak else STARTS)
    _check_rank(pattern, starts[1:])
    if pattern.one_peak:
        starts = _regressions(pattern, starts[0], sigma)[None]
    else:
        starts = starts[np.isfinite(misfit(starts, sigma))]
    found, converged = climb(pattern, starts, sigma, iterations)
    if not converged.any():
        raise InputError(
            f"The structural model did not converge in {iterations} iterations. Raise iterations, "
            "free any variance that is fixed far from the data's scale, or fix more entries: "
            "effects that run both ways between two series are often too weakly identified."
        )
    heights = np.where(converged, misfit(found, sigma), np.inf)
    best = found[[np.argmax(heights <= heights.min() + 1e-10)]]  # of equal peaks, the first
    if len(loose := _undetermined(pattern, best[0])):
        raise InputError(
            f"The pattern is identified in general, but these data do not determine "
            f"{listing(loose)}. Fix one of them."
        )
    return pattern.normalise(best)[0]


def refit(pattern: Pattern, sigmas: np.ndarray, start: np.ndarray, iterations: int) -> np.ndarray:
    """The estimates near `start` for each covariance, NaN where they do not converge."""
    found = np.repeat(start[None], len(sigmas), axis=0)
    if pattern.cholesky:
        found[:, 1] = np.linalg.cholesky(sigmas)
        return found
    together = max(1, 200_000 // (1 + len(pattern.free[0])) ** 2)
    for first in range(0, len(sigmas), together):
        part = slice(first, first + together)
        found[part], converged = climb(pattern, found[part], sigmas[part], iterations)
        found[part][~converged] = np.nan
    return pattern.normalise(found)


def misfit(points: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """The likelihood-ratio statistic per observation, infinite where A or B is singular."""
    regular = np.isfinite(np.linalg.slogdet(points)[1]).all(axis=1)
    if not regular.all():
        points = np.where(regular[:, None, None, None], points, np.eye(sigma.shape[-1]))
    w = np.linalg.solve(points[:, 1], points[:, 0])
    shocks = w @ sigma @ w.mT
    value = shocks.trace(axis1=1, axis2=2) - np.linalg.slogdet(shocks)[1] - sigma.shape[-1]
    return np.where(regular, value, np.inf)


def climb(
    pattern: Pattern, starts: np.ndarray, sigma: np.ndarray, iterations: int
) -> tuple[np.ndarray, np.ndarray]:
    """Go uphill from each start. Returns where each ended, and whether that is a peak."""
    points, sigma = starts.copy(), np.broadcast_to(sigma, starts[:, 0].shape)
    heights, converged = misfit(points, sigma), np.zeros(len(points), bool)
    active, (matrix, row, column) = np.arange(len(points)), pattern.free
    for iteration in range(iterations):
        step, size = _step(pattern, points[active], sigma[active], iteration >= SCORING_STEPS)
        converged[active] = size < TOLERANCE
        step /= np.maximum(1, size / 2)[:, None]
        waiting, stuck = active, np.zeros(len(points), bool)
        for _ in range(20):
            trial = points[waiting]
            trial[:, matrix, row, column] += step
            reached = misfit(trial, sigma[waiting])
            better = reached <= heights[waiting] * (1 + 1e-11) + 1e-11
            points[waiting[better]], heights[waiting[better]] = trial[better], reached[better]
            waiting, step = waiting[~better], step[~better] / 3
            if not len(waiting):
                break
        stuck[waiting] = True
        active = active[~(converged | stuck)[active]]
        if not len(active):
            break
    return points, converged


def std_errors(pattern: Pattern, point: np.ndarray, nobs: int) -> np.ndarray:
    """From the expected information, laid out like the pattern, with zero for fixed entries."""
    variances = np.zeros_like(point)
    if pattern.cholesky:
        squares = point[1] ** 2
        variances[1] = np.tril(squares[:, ::-1].cumsum(axis=1)[:, ::-1] - squares / 2)
    else:
        information, scale = _information(pattern, point)
        variances[pattern.free] = np.diag(np.linalg.inv(information)) / scale**2
    return np.sqrt(variances / nobs)


def _regressions(pattern: Pattern, start: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """Each equation by least squares, which is the peak wherever its variance is free."""
    (a, b), unit = start, np.eye(len(sigma))
    slopes = np.isnan(pattern.entries[0]) & (unit == 0)
    grams = np.where(slopes[:, :, None] & slopes[:, None], sigma, unit)
    a = a - np.linalg.solve(grams, (a @ sigma * slopes)[..., None])[..., 0]
    spread = np.sqrt(np.vecdot(a @ sigma, a))
    b = np.where(np.isnan(pattern.entries[1]), spread * unit, b)
    scale = np.where(pattern.pinned[0].any(axis=1), 1, b.diagonal() / spread)
    return np.stack([a * scale[:, None], b])


def _directions(pattern: Pattern, points: np.ndarray) -> tuple[np.ndarray, ...]:
    """W, then p and q of unit length for each free entry, and the length that p q' had."""
    matrix, row, column = pattern.free
    inverses = np.linalg.inv(points)
    sides = np.empty_like(points)
    sides[:, 0], sides[:, 1] = inverses[:, 0] @ points[:, 1], -np.eye(points.shape[-1])
    p, q = inverses[:, 1].mT[:, row], sides[:, matrix, column]
    p_size, q_size = np.sqrt(np.vecdot(p, p)), np.sqrt(np.vecdot(q, q))
    w = inverses[:, 1] @ points[:, 0]
    return w, p / p_size[..., None], q / q_size[..., None], p_size * q_size


def _step(
    pattern: Pattern, points: np.ndarray, sigma: np.ndarray, newton: bool
) -> tuple[np.ndarray, np.ndarray]:
    """A step uphill in the free entries, and its length in the units of `_directions`."""
    w, p, q, scale = _directions(pattern, points)
    weighted = q @ (w @ sigma @ w.mT)
    score, cross = np.vecdot(p, q - weighted)[..., None], q @ p.mT
    if newton:
        in_b = pattern.free[0][:, None]
        mixed = in_b * cross * (p @ weighted.mT)
        hessian = (p @ p.mT) * (weighted @ q.mT) + (1 - in_b - in_b.T) * cross * cross.mT
        curvatures, axes = np.linalg.eigh(hessian + mixed + mixed.mT)
        step = axes @ (axes.mT @ score / (np.abs(curvatures)[..., None] + SINGULAR))
    else:
        information = (p @ p.mT) * (q @ q.mT) + cross * cross.mT
        step = np.linalg.solve(information + 1e-9 * np.eye(p.shape[1]), score)
    step = step[..., 0]
    return step / scale, np.sqrt(np.vecdot(step, step))


def _information(pattern: Pattern, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    _, p, q, scale = (part[0] for part in _directions(pattern, point[None]))
    return (p @ p.T) * (q @ q.T) + (q @ p.T) * (p @ q.T), scale


def _undetermined(pattern: Pattern, point: np.ndarray) -> np.ndarray:
    """The free entries that can move together without changing the covariance."""
    information = _information(pattern, point)[0]
    if not (np.linalg.eigvalsh(information) < SINGULAR).any():
        return np.array([])
    curvatures, axes = np.linalg.eigh(information)
    return pattern.labels()[(np.abs(axes[:, curvatures < 2 * SINGULAR]) > 1e-4).any(axis=1)]


def _check_rank(pattern: Pattern, points: np.ndarray) -> None:
    """The rank condition holds either almost everywhere or nowhere, so scattered points test it."""
    sizes = np.abs(points[0]).max(axis=2, keepdims=True)
    for letter, matrix in zip(pattern.letters, points[0] / (sizes + (sizes == 0)), strict=True):
        sizes = np.abs(matrix).max(axis=0)
        if np.linalg.matrix_rank(matrix / (sizes + (sizes == 0))) < len(matrix):
            raise InputError(
                f"{letter} is singular whatever its free entries are. Give every row and column "
                "an entry of its own that is free or not zero, usually on the diagonal."
            )
    if all(len(_undetermined(pattern, point)) for point in points):
        raise InputError(
            f"The model is not identified (rank condition): "
            f"{listing(_undetermined(pattern, points[0]))} can change together without changing "
            "the covariance. Fix one of them, and free another entry instead if need be."
        )

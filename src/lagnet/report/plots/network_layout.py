"""Where a network's names and arrows go. Lengths are in points, and y runs down the page.

Each connected component is laid out alone, so that distances on the page follow distances in the
graph (Gansner, Koren and North, 2004, "Graph drawing by stress majorization"). The components are
then packed from the top. No two boxes overlap, and the same edges always give the same picture.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array, csgraph
from scipy.spatial.distance import cdist, pdist

CROWDED = (
    24  # a component of more nodes, or too wide for the page, is spread evenly over an ellipse
)
DENSE = 150  # among more arrows than this, no path is clear of other boxes
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def arrange(pairs: np.ndarray, sizes: np.ndarray, width: float, tallest: float) -> np.ndarray:
    """The centres of boxes of these `sizes`, which the (source, target) `pairs` join.

    The picture is at most `width` wide. A component is squeezed towards the height `tallest`, but
    the picture grows past it where the boxes need the room.
    """
    graph = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(sizes),) * 2).tocsr()
    count, component = csgraph.connected_components(graph, directed=False)
    groups = sorted((np.flatnonzero(component == k) for k in range(count)), key=len, reverse=True)
    line = sizes[:, 1].min()
    centres, extents = np.empty_like(sizes), np.empty((count, 2))
    for k, nodes in enumerate(groups):
        steps = csgraph.shortest_path(graph[nodes][:, nodes], directed=False, unweighted=True)
        boxes, points = sizes[nodes], _by_stress(steps)
        needed = np.ptp(points[:, 0]) * (boxes[:, 0].mean() + 1.2 * line) + boxes[:, 0].max()
        if len(nodes) > CROWDED or (len(nodes) > 3 and needed > width):
            found = _evenly(points, boxes, width, tallest * len(nodes) / len(sizes))
        else:
            found = _loosely(points, boxes, width, (steps == 1).sum() // 2)
        hubs_first = np.argsort(-(steps == 1).sum(axis=1), kind="stable")
        found = _apart(found, boxes + 0.3 * line, hubs_first, width)
        centres[nodes] = found - (found - boxes / 2).min(axis=0)
        extents[k] = (centres[nodes] + boxes / 2).max(axis=0)
    for nodes, corner in zip(groups, _packed(extents, width, line), strict=True):
        centres[nodes] += corner
    centres[:, 0] += (width - (centres + sizes / 2)[:, 0].max()) / 2
    return centres


def routes(pairs: np.ndarray, centres: np.ndarray, sizes: np.ndarray, points: int) -> np.ndarray:
    """Each arrow's path from its source's box to its target's, as edge x point x 2.

    A path bends if there is an arrow back, or if it would run through a third box.
    """
    start, end = centres[pairs[:, 0]], centres[pairs[:, 1]]
    across = (end - start)[:, ::-1] * [1, -1]

    def curve(bend: np.ndarray, at: np.ndarray) -> np.ndarray:
        along = start[:, None] + at[..., None] * (end - start)[:, None]
        return along + (4 * at * (1 - at) * bend[:, None])[..., None] * across[:, None]

    def inside(path: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        return (np.abs(path - centres[nodes, None]) < sizes[nodes, None] / 2 + 1).all(axis=2)

    mutual = np.isin(pairs @ [len(sizes), 1], pairs @ [1, len(sizes)])
    least = np.where(mutual, 3.5 / np.hypot(*across.T), 0)
    bend = least
    if len(pairs) <= DENSE:
        options = np.array([least, least + 0.1, least + 0.2, *np.outer([-0.1, -0.2], ~mutual)])
        options = np.where(mutual, np.maximum(options, least), options)
        paths = np.array([curve(option, np.linspace(0, 1, 30)[None]) for option in options])
        hit = (np.abs(paths[..., None, :] - centres) < sizes / 2 + 1).all(axis=-1).any(axis=2)
        bend = options[hit.sum(axis=2).argmin(axis=0), np.arange(len(pairs))]
    fine = np.linspace(0, 1, 400)
    path = curve(bend, fine[None])
    first = fine[inside(path, pairs[:, 0]).argmin(axis=1)]
    last = fine[::-1][inside(path[:, ::-1], pairs[:, 1]).argmin(axis=1)]
    return curve(bend, np.linspace(first, np.maximum(last, first + 0.01), points, axis=1))


def _by_stress(steps: np.ndarray) -> np.ndarray:
    """Points whose distances are near `steps`, with the two most distant ones side by side."""
    if len(steps) == 2:
        return np.array([[0.0, 0.0], [1.0, 0.0]])
    squares = steps**2 - (steps**2).mean(axis=0)
    inner = squares.mean(axis=1, keepdims=True) - squares
    points = noise = np.random.default_rng(0).normal(size=(len(steps), 2))
    for _ in range(12):  # classical scaling; a solver's eigenvectors are arbitrary where they tie
        points = np.linalg.qr(inner @ points)[0]
    points = points * steps.mean() * np.sqrt(len(steps)) / 2 + 0.05 * noise
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    wanted, total = weights * steps, weights.sum(axis=1, keepdims=True)
    for _ in range(200 if len(steps) <= CROWDED else 60):
        push = wanted / np.maximum(cdist(points, points), 1e-9)
        moved = ((weights - push) @ points + push.sum(axis=1, keepdims=True) * points) / total
        points = 0.2 * points + 0.8 * moved
    left, right = np.unravel_index(steps.argmax(), steps.shape)
    plane = points @ [1, 1j]
    plane *= np.exp(-1j * np.angle(plane[right] - plane[left]))
    return np.column_stack([plane.real, plane.imag]).round(4)


def _loosely(points: np.ndarray, sizes: np.ndarray, width: float, links: int) -> np.ndarray:
    """Stretch the points so that an arrow of a few lines' length fits between two boxes."""
    line, spans = sizes[:, 1].min(), np.ptp(points, axis=0)
    zoom = np.clip(max(0.8 / (pdist(points).min() + 1e-9), 1.2 * links / len(points) - 0.5), 1, 3.5)
    across = min(zoom * (sizes[:, 0].mean() + 2.5 * line), (width - sizes[:, 0].max()) / spans[0])
    down = zoom * 2.9 * line if spans[1] > 0.15 else 0  # a chain is drawn straight
    return (points - points.min(axis=0)) * [across, down] + sizes.max(axis=0) / 2


def _evenly(points: np.ndarray, sizes: np.ndarray, width: float, tallest: float) -> np.ndarray:
    """Move the points, as little as can be, onto a sunflower's seeds that fill an ellipse."""
    places = np.arange(len(points))
    rays = np.column_stack([np.cos(GOLDEN_ANGLE * places), np.sin(GOLDEN_ANGLE * places)])
    rays /= np.linalg.norm(rays, ord=3, axis=1, keepdims=True)  # for fuller corners
    disc = np.sqrt(places / len(points))[:, None] * rays
    chosen = linear_sum_assignment(cdist(points - points.mean(axis=0), disc, "sqeuclidean"))[1]
    area = sizes.prod(axis=1).sum()
    height = max(
        min(max(6.5 * area / width, 0.55 * width), tallest), 2.2 * area / width, 5 * sizes[0, 1]
    )
    room = np.array([width, height])
    return disc[chosen] * (room - sizes.mean(axis=0) * 1.5) / 2 + room / 2


def _apart(wanted: np.ndarray, sizes: np.ndarray, order: np.ndarray, width: float) -> np.ndarray:
    """Put each box in turn at the nearest spot that the earlier ones have left free."""
    step = sizes[:, 1].min() / 4
    offsets = step * np.mgrid[-24:25, -24:25].reshape(2, -1).T
    offsets = offsets[np.argsort((offsets**2).sum(axis=1), kind="stable")]
    placed = wanted.copy()
    for count, node in enumerate(order):
        others, half = order[:count], sizes[node, 0] / 2
        reach = (sizes[others] + sizes[node]) / 2
        near = (np.abs(placed[others] - wanted[node]) < reach + 24 * step + half).all(axis=1)
        for batch in offsets[:1], offsets[1:200], offsets[200:]:
            spots = wanted[node] + batch
            spots[:, 0] = spots[:, 0].clip(half, width - half)
            clash = (np.abs(spots[:, None] - placed[others[near]]) < reach[near]).all(axis=2)
            if len(free := spots[~clash.any(axis=1)]):
                placed[node] = free[0]
                break
        else:
            placed[node] = spots[0, 0], (placed[others] + reach)[:, 1].max()
    return placed


def _packed(extents: np.ndarray, width: float, line: float) -> np.ndarray:
    """Each rectangle's corner: the highest and then the leftmost free one, on columns."""
    gap = np.array([1.2, 0.8]) * line
    columns = max(int((width + gap[0]) / (np.median(extents[-9:, 0]) * 1.1 + gap[0])), 1)
    columns = columns if len(extents) > 2 else 60
    pitch = (width + gap[0]) / columns
    floor, corners = np.zeros(columns), np.empty_like(extents)
    for k, (across, down) in enumerate(extents + gap):
        span = min(int(np.ceil(across / pitch)), columns)
        tops = np.lib.stride_tricks.sliding_window_view(floor, span).max(axis=1)
        first = tops.argmin()
        corners[k] = first * pitch + (span * pitch - across) / 2, tops[first]
        floor[first : first + span] = tops[first] + down
    return corners - corners.min(axis=0)

"""Lay out the boxes of a network, with linked ones close together and no overlaps.

Nothing here is random, so a network is drawn the same way every time.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

from annograph.core.evidence import incidence

Points = NDArray[np.float64]

_GAP = np.array([10.0, 9.0])
_STRETCH = np.array([1.1, 0.9])
"""Boxes are wider than they are tall, and so is a page."""
_UPRIGHT = np.array([1.4, 0.65])
"""What a layout is stretched by when it is turned, since boxes need more room side by side."""
_SHORTEST_EDGE = 88
_ITERATIONS = 30
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def arrange(sizes: Points, edges: Sequence[tuple[int, int]], width: float) -> Points:
    """Return the centres of boxes with these widths and heights, within a total `width`.

    Earlier boxes are moved less.
    """
    width = max(width, sizes[:, 0].max() + 2 * _GAP[0])
    distances = _path_lengths(len(sizes), edges)
    component_of = np.isfinite(distances).argmax(axis=1)
    components = [np.flatnonzero(component_of == first) for first in np.unique(component_of)]
    components.sort(key=len, reverse=True)
    centres, extents = np.zeros_like(sizes), []
    for component in components:
        boxes = sizes[component]
        wanted = _stress_layout(distances[np.ix_(component, component)], boxes)
        positions = _remove_overlaps(_narrowed(wanted, boxes, width), boxes, width)
        centres[component] = positions - (positions - boxes / 2).min(axis=0)
        extents.append((centres[component] + boxes / 2).max(axis=0))
    corners = pack_in_rows(np.array(extents), 16, width)
    for component, corner in zip(components, corners, strict=True):
        centres[component] += corner
    return centres


def pack_in_rows(sizes: Points, gap: float, most: float = np.inf) -> Points:
    """Pack rectangles in rows into a roughly square area, and return their top left corners."""
    row_width = max(sizes[:, 0].max(), min(1.4 * np.sqrt((sizes + gap).prod(axis=1).sum()), most))
    corners, x, y, tallest = [], 0.0, 0.0, 0.0
    for width, height in sizes.tolist():
        if x + width > row_width:
            x, y, tallest = 0.0, y + tallest + gap, 0.0
        corners.append((x, y))
        x, tallest = x + width + gap, max(tallest, height)
    return np.array(corners)


def _path_lengths(count: int, edges: Sequence[tuple[int, int]]) -> Points:
    """Count the fewest edges between each pair of nodes. Unconnected pairs get infinity."""
    first, second = np.array(edges, int).reshape(-1, 2).T
    adjacency = incidence(first, second, (count, count))
    return np.asarray(shortest_path(adjacency, "D", directed=False, unweighted=True))


def _stress_layout(distances: Points, sizes: Points) -> Points:
    """Position nodes by stress majorisation, so that distances approach the path lengths."""
    count = len(distances)
    if count == 1:
        return np.zeros((1, 2))
    weights = 1 / np.maximum(distances, 1) ** 2 - np.eye(count)
    # Adding a constant makes the Laplacian invertible, and keeps the centre at zero.
    inverse_laplacian = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / count)
    weighted_distances = weights * distances
    positions = _initial_positions(distances)
    for _ in range(_ITERATIONS):
        ratios = weighted_distances / (np.abs(positions[:, None] - positions) + 1e-9)
        positions = inverse_laplacian @ (ratios.sum(axis=1) * positions - ratios @ positions)
    # A few far nodes would shrink the whole picture, so they are moved inwards.
    far = np.abs(positions) / np.sqrt((np.abs(positions) ** 2).mean())
    positions /= np.maximum(far, 1) ** 0.6
    positions *= np.exp(-0.5j * np.angle((positions**2).sum()))
    points = np.column_stack([positions.real, positions.imag])
    # An even disc has a root mean square radius of sqrt(area / 2π); the boxes fill part of it.
    radius = np.sqrt(2.1 * (sizes + _GAP).prod(axis=1).sum() / (2 * np.pi))
    unit = max(radius / np.sqrt((np.abs(positions) ** 2).mean()), _SHORTEST_EDGE)
    # Rounding keeps floating-point noise from changing the layout.
    return np.asarray(np.round(points * unit * _STRETCH))


def _initial_positions(distances: Points) -> NDArray[np.complex128]:
    """Use the distances to two pairs of far-apart nodes as coordinates, as complex numbers.

    A small spiral separates the nodes that would coincide.
    """
    a = distances[0].argmax()
    b = distances[a].argmax()
    nearest = np.minimum(distances[a], distances[b])
    c = nearest.argmax()
    d = np.minimum(nearest, distances[c]).argmax()
    index = np.arange(len(distances))
    spiral = np.sqrt(index / len(distances)) * np.exp(1j * _GOLDEN_ANGLE * index)
    return np.asarray(distances[a] - distances[b] + 1j * (distances[c] - distances[d]) + spiral)


def _narrowed(points: Points, sizes: Points, width: float) -> Points:
    """Centre the boxes on x = 0, and trade the width that they lack for height."""
    reach = (width - sizes[:, 0]) / 2
    if np.ptp(points[:, 0]) > 1.3 * width:
        # The long axis of a wide layout fits better upright.
        points = points[:, ::-1] * _UPRIGHT
    points = points - [(points[:, 0].min() + points[:, 0].max()) / 2, 0]
    squeeze = max((np.abs(points[:, 0]) / reach).max(), 1)
    return np.asarray(np.trunc(points * [1 / squeeze, np.sqrt(squeeze)]))


def _remove_overlaps(wanted: Points, sizes: Points, width: float) -> Points:
    """Move each box in turn to the nearest position at which it overlaps no earlier box."""
    positions = wanted.copy()
    x, y = positions.T
    clear_x, clear_y = ((sizes[:, None] + sizes) / 2 + _GAP).T
    for i in range(1, len(positions)):
        ring = 0
        while True:
            dx, dy = _spiral_offsets(ring)
            blocked = (np.abs(dx + (x[i] - x[:i])) < clear_x[i, :i]) & (
                np.abs(dy + (y[i] - y[:i])) < clear_y[i, :i]
            )
            blocked = blocked.any(axis=1) | (2 * np.abs(x[i] + dx[:, 0]) > width - sizes[i, 0])
            if not blocked[best := blocked.argmin()]:
                positions[i] += dx[best, 0], dy[best, 0]
                break
            ring += 1
    return positions


@cache
def _spiral_offsets(ring: int) -> tuple[Points, Points]:
    """Return the x and y offsets of one ring of a spiral, in order of increasing length."""
    index = np.arange(48 * ring**2, 48 * (ring + 1) ** 2)[:, None]
    moves = 5 * np.sqrt(index) * np.exp(1j * _GOLDEN_ANGLE * index)
    return np.round(moves.real * _STRETCH[0]), np.round(moves.imag * _STRETCH[1])

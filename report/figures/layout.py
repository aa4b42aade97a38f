"""Places for the boxes of a network: linked ones close together, and none on another.

Nothing here is random, so a network is drawn the same way every time.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

_GAP = np.array([10.0, 9.0])
_STRETCH = np.array([1.1, 0.9])
"""Boxes are wider than they are tall, and so is a page."""
_SHORTEST_EDGE = 88
_ROUNDS = 30
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def arrange(sizes: Points, edges: Sequence[tuple[int, int]]) -> Points:
    """The centres of boxes of these widths and heights. Earlier boxes get the better places."""
    steps = _steps_between(len(sizes), edges)
    part_of = np.isfinite(steps).argmax(axis=1)
    parts = [np.flatnonzero(part_of == first) for first in np.unique(part_of)]
    parts.sort(key=len, reverse=True)
    centres, extents = np.zeros_like(sizes), []
    for part in parts:
        boxes = sizes[part]
        places = _separate(_relax(steps[np.ix_(part, part)], boxes), boxes)
        centres[part] = places - (places - boxes / 2).min(axis=0)
        extents.append((centres[part] + boxes / 2).max(axis=0))
    for part, corner in zip(parts, shelve(np.array(extents), 16), strict=True):
        centres[part] += corner
    return centres


def shelve(sizes: Points, gap: float) -> Points:
    """The top left corners of rectangles set in rows, to fill a roughly square space."""
    room = max(sizes[:, 0].max(), 1.4 * np.sqrt((sizes + gap).prod(axis=1).sum()))
    corners, x, y, tallest = [], 0.0, 0.0, 0.0
    for width, height in sizes.tolist():
        if x + width > room:
            x, y, tallest = 0.0, y + tallest + gap, 0.0
        corners.append((x, y))
        x, tallest = x + width + gap, max(tallest, height)
    return np.array(corners)


def _steps_between(count: int, edges: Sequence[tuple[int, int]]) -> Points:
    """The fewest edges from each node to each other, or infinity."""
    linked = np.eye(count, dtype=np.float32)
    for a, b in edges:
        linked[a, b] = linked[b, a] = 1
    reached = np.eye(count, dtype=bool)
    steps = np.where(reached, 0, np.inf)
    for step in range(1, count):
        new = (reached @ linked > 0) & ~reached
        if not new.any():
            break
        steps[new] = step
        reached |= new
    return steps


def _relax(steps: Points, sizes: Points) -> Points:
    """Stress majorisation: distances on the page approach those in the network."""
    count = len(steps)
    if count == 1:
        return np.zeros((1, 2))
    weights = 1 / np.maximum(steps, 1) ** 2 - np.eye(count)
    # Adding a constant makes the Laplacian invertible, and keeps the centre at zero.
    solve = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / count)
    pull = weights * steps
    places = _first_guess(steps)
    for _ in range(_ROUNDS):
        push = pull / (np.abs(places[:, None] - places) + 1e-9)
        places = solve @ (push.sum(axis=1) * places - push @ places)
    # A few far nodes would shrink the whole picture, so they are drawn in.
    far = np.abs(places) / np.sqrt((np.abs(places) ** 2).mean())
    places /= np.maximum(far, 1) ** 0.6
    places *= np.exp(-0.5j * np.angle((places**2).sum()))
    points = np.column_stack([places.real, places.imag])
    # An even disc has a root mean square radius of sqrt(area / 2π); the boxes fill part of it.
    radius = np.sqrt(2.1 * (sizes + _GAP).prod(axis=1).sum() / (2 * np.pi))
    unit = max(radius / np.sqrt((np.abs(places) ** 2).mean()), _SHORTEST_EDGE)
    # Rounding keeps the last digits of the arithmetic from deciding anything.
    return np.asarray(np.round(points * unit * _STRETCH))


def _first_guess(steps: Points) -> NDArray[np.complex128]:
    """Distances to two pairs of far-apart nodes as coordinates, with a spiral to part equals."""
    a = steps[0].argmax()
    b = steps[a].argmax()
    nearest = np.minimum(steps[a], steps[b])
    c = nearest.argmax()
    d = np.minimum(nearest, steps[c]).argmax()
    turn = np.arange(len(steps))
    spiral = np.sqrt(turn / len(steps)) * np.exp(1j * _GOLDEN_ANGLE * turn)
    return np.asarray(steps[a] - steps[b] + 1j * (steps[c] - steps[d]) + spiral)


def _separate(wanted: Points, sizes: Points) -> Points:
    """Put each box in turn at the free place nearest to the one that it wants."""
    places = wanted.copy()
    x, y = places.T
    clear_x, clear_y = ((sizes[:, None] + sizes) / 2 + _GAP).T
    for i in range(1, len(places)):
        ring = 0
        while True:
            dx, dy = _moves(ring)
            blocked = (np.abs(dx + (x[i] - x[:i])) < clear_x[i, :i]) & (
                np.abs(dy + (y[i] - y[:i])) < clear_y[i, :i]
            )
            blocked = blocked.any(axis=1)
            if not blocked[best := blocked.argmin()]:
                places[i] += dx[best, 0], dy[best, 0]
                break
            ring += 1
    return places


@cache
def _moves(ring: int) -> tuple[Points, Points]:
    """The next stretch of a spiral of ever longer moves, as two columns."""
    turn = np.arange(48 * ring**2, 48 * (ring + 1) ** 2)[:, None]
    moves = 5 * np.sqrt(turn) * np.exp(1j * _GOLDEN_ANGLE * turn)
    return np.round(moves.real * _STRETCH[0]), np.round(moves.imag * _STRETCH[1])

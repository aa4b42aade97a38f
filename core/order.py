"""Sort the genes of a contrast in one direction, and give tied genes a common rank."""

from typing import NamedTuple

import numpy as np

from annograph.core.arrays import Floats, Integers
from annograph.core.options import Direction, Directions
from annograph.core.ranking import Ranking, oriented


class Order(NamedTuple):
    """The genes of a contrast, sorted in one direction."""

    genes: Integers
    """Rows of the ranking, best first."""
    ranks: Integers
    """The rank at each position, from 1. Tied genes all have the last rank of their block."""
    changed: int
    """The number of genes that changed in this direction. They come first."""


def cap_infinite(values: Floats) -> Floats:
    """Replace infinities by the largest finite magnitude along the last axis, or by 1."""
    finite = np.where(np.isfinite(values), np.abs(values), 0)
    largest = finite.max(axis=-1, keepdims=True, initial=0)
    largest[largest == 0] = 1
    capped: Floats = np.clip(values, -largest, largest)
    return capped


def changed_directions(ranking: Ranking, wanted: Directions) -> list[Direction]:
    """List those of the wanted directions in which any gene has changed."""
    directions = ranking.directions(wanted)
    return [d for d in directions if (oriented(ranking.values, d) > 0).any()]


def order_genes(ranking: Ranking, direction: Direction, universe: Integers) -> Order:
    """Rank the measured rows in `universe` by value, and equal values by fold change."""
    values = oriented(ranking.values[universe], direction)
    best_first = np.argsort(-values)
    new = np.append(True, values[best_first[1:]] != values[best_first[:-1]])
    # A stable sort is several times slower, so only the tied genes get one.
    tied = np.flatnonzero(~(new & np.append(new[1:], True)))
    genes, effects = best_first[tied], np.zeros(len(tied))
    if ranking.effects is not None:
        effects = ranking.effects[universe[genes]]
        effects = oriented(np.nan_to_num(effects, posinf=np.inf, neginf=-np.inf), direction)
    within = np.lexsort((genes, -effects, -values[genes]))
    best_first[tied], effects = genes[within], effects[within]
    new[tied[1:]] |= effects[1:] != effects[:-1]
    # Tied genes enter together, so row order cannot change a result.
    ends = np.append(np.flatnonzero(new)[1:], len(values))
    ranks = np.repeat(ends, np.diff(ends, prepend=0))
    return Order(universe[best_first], ranks, int((values > 0).sum()))


def best_first(ranking: Ranking, direction: Direction) -> Integers:
    """List the genes that changed in this direction, in the order of `order_genes`."""
    changed = np.flatnonzero(oriented(ranking.values, direction) > 0)
    return order_genes(ranking, direction, changed).genes if len(changed) else changed

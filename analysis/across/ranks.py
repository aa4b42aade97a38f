"""Ranks of one contrast's values: scaled, in one byte each, and in each gene's own direction."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annograph.core.arrays import Floats, Integers
from annograph.core.options import Direction
from annograph.core.order import order_genes
from annograph.core.ranking import Ranking, oriented

BINS = 256
"""Bin 0 holds the unmeasured genes."""


def scaled_ranks(values: Floats) -> Floats:
    """Return ranks scaled to between -1 and 1. Tied values have their mean rank."""
    order = np.argsort(values)
    ranks = np.empty(len(values))
    ranks[order] = ranks_of_sorted(values[order])
    return ranks


def ranks_of_sorted(ordered: Floats) -> Floats:
    n = len(ordered)
    bounds = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    if len(bounds) > n:
        return np.arange(1 - n, n, 2) / max(n, 1)
    return np.repeat((bounds[:-1] + bounds[1:] - n) / n, np.diff(bounds))


def binned_ranks(values: NDArray[Any]) -> tuple[NDArray[np.uint8], float]:
    """Put the genes into bins by rank, and sum the squared differences from the bins' mean ranks.

    Tied genes share a bin. The sum cannot rise when only some of the genes are ranked.
    """
    measured = np.flatnonzero(~np.isnan(values))
    ranks, bins = scaled_ranks(values[measured]), np.zeros(len(values), np.uint8)
    bins[measured] = own = (1 + (ranks + 1) * ((BINS - 1) / 2)).astype(np.intp)
    errors = ranks - (np.bincount(own, ranks) / np.bincount(own).clip(1))[own]
    return bins, float(np.einsum("i,i", errors, errors)) * (len(measured) / 2) ** 2


def own_ranks(ranking: Ranking) -> Integers:
    """Rank each gene in the direction of its value. An unmeasured or unchanged one gets 0."""
    ranks = np.zeros(len(ranking.values), np.int64)
    for direction in ranking.directions("both"):
        genes = np.flatnonzero(has_direction(ranking.values, direction))
        order = order_genes(ranking, direction, genes)
        ranks[order.genes] = order.ranks
    return ranks


def has_direction(values: Floats, direction: Direction) -> NDArray[np.bool_]:
    """Tell which values have a rank in this direction. Without a sign, all measured ones do."""
    return ~np.isnan(values) if direction == "abs" else oriented(values, direction) > 0

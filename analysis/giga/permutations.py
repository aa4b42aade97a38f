"""Seeded shuffles of the universe, spread over threads."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numba import njit

from annograph.analysis.giga.index import Indices
from annograph.analysis.registry import GigaOptions
from annograph.core.arrays import Floats
from annograph.core.monitor import Advance
from annograph.core.threads import parallel_map

T = TypeVar("T")

CHUNK = 25


def map_shuffles(
    work: Callable[[Indices], T], genes: int, options: GigaOptions, advance: Advance
) -> list[T]:
    """Call `work` on chunks of shuffles, one shuffle a row. `advance` gets a total of 1."""

    def run(first: int) -> T:
        # Each chunk has its own seed, so the number of threads cannot change a result.
        count = min(CHUNK, options.permutations - first)
        orders = np.empty((count, genes), np.uint32)
        _shuffle(np.random.default_rng([options.seed, first]).random(orders.shape), orders)
        result = work(orders)
        advance(count / options.permutations)
        return result

    return parallel_map(run, range(0, options.permutations, CHUNK))


def adjusted_p(null: Floats, scores: Floats) -> Floats:
    """The share of the shuffles' sorted best scores that are as low, counting the real one too."""
    return (1 + null.searchsorted(scores, side="right")) / (1 + len(null))


@njit(cache=True, nogil=True)
def _shuffle(draws: Floats, orders: Indices) -> None:
    """Fisher and Yates's shuffle, a row at a time."""
    for row in range(len(orders)):
        order = orders[row]
        for gene in range(len(order)):
            place = np.uint32(draws[row, gene] * (gene + 1))
            order[gene] = order[place]
            order[place] = gene

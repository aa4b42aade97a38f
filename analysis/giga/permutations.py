"""Seeded permutations of the genes, computed on several threads."""

from collections.abc import Callable

import numpy as np
from numba import njit

from annograph.analysis.giga.index import Indices
from annograph.analysis.registry import GigaOptions
from annograph.core.arrays import Floats
from annograph.core.monitor import Advance
from annograph.core.threads import parallel_map

CHUNK = 25


def map_permutations[T](
    work: Callable[[Indices], T], genes: int, options: GigaOptions, advance: Advance
) -> list[T]:
    """Call `work` on each chunk of permutations, which has one permutation in each row.

    The amounts that are passed to `advance` add up to 1.
    """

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
    """Return permutation p-values: (1 + the null scores that are as low) / (1 + all of them).

    `null` is the sorted best score of each permutation, so the p-values are family-wise.
    """
    return (1 + null.searchsorted(scores, side="right")) / (1 + len(null))


@njit(cache=True, nogil=True)
def _shuffle(draws: Floats, orders: Indices) -> None:
    """Fill each row of `orders` by a Fisher-Yates shuffle, from uniform `draws`."""
    for row in range(len(orders)):
        order = orders[row]
        for gene in range(len(order)):
            other = np.uint32(draws[row, gene] * (gene + 1))
            order[gene] = order[other]
            order[other] = gene

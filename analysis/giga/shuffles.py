"""Seeded shuffles of the universe, spread over threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numba import config, njit

from annograph.analysis.giga.bigraph import Indices
from annograph.core.arrays import Floats
from annograph.core.options import GigaOptions
from annograph.core.progress import Advance

T = TypeVar("T")

THREADS: int = config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
_CHUNK = 25


def map_shuffles(
    work: Callable[[Indices], T], genes: int, options: GigaOptions, advance: Advance
) -> list[T]:
    """Call `work` on chunks of shuffles, one shuffle a row. `advance` gets a total of 1."""

    def run(first: int) -> T:
        # Each chunk has its own seed, so the number of threads cannot change a result.
        count = min(_CHUNK, options.permutations - first)
        orders = np.empty((count, genes), np.uint32)
        _shuffle(np.random.default_rng([options.seed, first]).random(orders.shape), orders)
        result = work(orders)
        advance(count / options.permutations)
        return result

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(0, options.permutations, _CHUNK)))


def adjusted_p(best_of_shuffles: Floats, scores: Floats) -> Floats:
    """The share of shuffles that score as well, the real ranking counting as one of them."""
    if not len(best_of_shuffles):
        return np.full(len(scores), np.nan)
    as_good = np.searchsorted(np.sort(best_of_shuffles), scores, side="right")
    return (1 + as_good) / (1 + len(best_of_shuffles))


@njit(cache=True, nogil=True)
def _shuffle(draws: Floats, orders: Indices) -> None:
    """Fisher and Yates's shuffle, which takes a third of the time of numpy's here."""
    for row in range(len(orders)):
        order = orders[row]
        for gene in range(len(order)):
            place = np.uint32(draws[row, gene] * (gene + 1))
            order[gene] = order[place]
            order[place] = gene

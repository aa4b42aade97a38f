"""The prefilter's pass down ranked lists, in which GiGA's permutations spend their time."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from annograph.analysis.giga.index import Indices
from annograph.core.arrays import Flags, Integers

BLOCK = 32
"""So many of a gene's nodes are copied at once."""
_GROUP = 32
"""So many consecutive genes are first tested at the best of their ranks."""

Blocks = NDArray[np.void]


def as_blocks(nodes: Indices) -> Blocks:
    """View an array as overlapping records, so that record i has `BLOCK` nodes from the ith on.

    numba copies a record with vector instructions, but a slice one number at a time.
    """
    block = np.dtype([("nodes", nodes.dtype, BLOCK)])
    return np.ndarray(len(nodes) - BLOCK + 1, block, nodes.data, strides=nodes.strides)


@njit(cache=True, nogil=True)
def scan_lists(
    graph: tuple[tuple[Indices, Blocks], Integers, int],
    prefilter: tuple[Indices, Integers],
    orders: Indices,
    found: tuple[Flags, Integers, Integers],
    scratch: tuple[Indices, Indices, Indices, Blocks],
) -> None:
    """Go down each ranked list, and fill in `passed`, `adjusted_ranks` and `position_of`.

    A node's slot in `table` advances by one with each of its hits. A loop over each gene's few
    nodes would end unpredictably, which stalls the processor, so they are first put in one row.
    """
    (nodes_of, degrees, links), (slots, table) = graph, prefilter
    (passed, adjusted_ranks, position_of), (next_slot, ends, nodes, blocks) = found, scratch
    for row in range(len(orders)):
        ranks, links_so_far = adjusted_ranks[row], 0
        for position, gene in enumerate(orders[row]):
            links_so_far += degrees[gene]
            ranks[position] = max(position + 1, math.ceil(links_so_far * len(degrees) / links))
            position_of[row, gene] = position
        _line_up(nodes_of, orders[row], blocks, ends)
        for node in range(len(slots)):
            next_slot[node] = slots[node]
        start = np.uint64(0)
        for first in range(0, len(ends), _GROUP):
            best, end = ranks[first], np.uint64(ends[min(first + _GROUP, len(ends)) - 1])
            for link in range(start, end):
                slot = next_slot[nodes[link]]
                next_slot[nodes[link]] = slot + 1
                if best <= table[slot]:
                    position = first
                    while ends[position] <= link:
                        position += 1
                    passed[row, nodes[link]] |= ranks[position] <= table[slot]
            start = end


@njit(cache=True, nogil=True)
def _line_up(
    nodes_of: tuple[Indices, Blocks], genes: Indices, nodes: Blocks, ends: Indices
) -> None:
    """Put the genes' nodes one after another. Both arrays of nodes end in a spare block."""
    (starts, items), filled, block = nodes_of, np.uint64(0), np.uint64(BLOCK)
    for position, gene in enumerate(genes):
        source, end, target = np.uint64(starts[gene]), np.uint64(starts[gene + 1]), filled
        filled += end - source
        ends[position] = filled
        while source < end:
            nodes[target] = items[source]
            source, target = source + block, target + block

"""Which evidence nodes are surprising enough to link their genes, and up to which rank."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from annograph.analysis.giga.bigraph import Bigraph, Indices, Lists, ranges
from annograph.core.arrays import Flags, Floats, Integers

OPENING_LEVEL = 0.01
"""Divided by the number of evidence nodes, the largest tail at which a node opens."""


class Openings(NamedTuple):
    """The nodes that open on some walks down a ranking without ties.

    Ties only put off a test, so no other node can open on the same walks with ties.
    """

    walks: Integers
    nodes: Integers
    positions: Lists
    """Of each node's genes, in order, as far as the walk goes."""
    open_until: Integers
    """For each of those genes, the last rank at which the node is open with it and those before."""


class Surprise:
    """The test of a bigraph's nodes, as a table of the last open reach by size and count."""

    def __init__(self, graph: Bigraph) -> None:
        self._graph = graph
        self._sizes = graph.genes_of.lengths
        sizes, kinds = np.unique(self._sizes, return_inverse=True)
        self._slots = (np.cumsum(sizes) - sizes)[kinds].astype(np.uint32)
        self._table = np.zeros(sizes.sum(), np.int32)
        level = math.log(OPENING_LEVEL / max(int(np.count_nonzero(self._sizes)), 1))
        _tabulate(graph.log_factorials, sizes, level, self._table)

    def reach(self, order: Indices) -> Integers:
        """At each position, its rank or the genes' share of all links, whichever is more."""
        degrees = self._graph.degrees
        share: Integers = -(-np.cumsum(degrees[order]) * len(degrees) // degrees.sum())
        return np.maximum(share, np.arange(1, len(order) + 1))

    def openings(self, orders: Indices, depth: int) -> Openings:
        """Walk the first `depth` genes of each row, which holds the whole universe."""
        graph = self._graph
        opened = np.zeros((len(orders), len(self._sizes)), np.bool_)
        _count(
            graph.nodes_of,
            graph.degrees,
            graph.degrees.sum(),
            self._slots,
            self._slots.copy(),
            self._table,
            orders,
            depth,
            opened,
        )
        walks, nodes = np.divmod(np.flatnonzero(opened), len(self._sizes))
        parts = [
            self._members(orders[walk, :depth], nodes[walks == walk]) for walk in np.unique(walks)
        ]
        counts, positions, until = np.zeros((3, 0), np.intp)
        if parts:
            counts, positions, until = map(np.concatenate, zip(*parts, strict=True))
        return Openings(walks, nodes, Lists.of(counts, positions), until)

    def _members(self, order: Indices, nodes: Integers) -> tuple[Integers, Integers, Integers]:
        depth = len(order)
        position = np.full(len(self._graph), depth)
        position[order] = np.arange(depth)
        genes = self._graph.genes_of.take(nodes)
        positions = position[genes.items]
        keys = (genes.owners() * depth + positions)[positions < depth]
        owners, positions = np.divmod(np.sort(keys), depth)
        counts = np.bincount(owners, minlength=len(nodes))
        last_reach = self._table[ranges(self._slots[nodes], counts)]
        return counts, positions, np.searchsorted(self.reach(order), last_reach, side="right")


@njit(cache=True, nogil=True)
def log_tail(log_factorials: Floats, size: int, hits: int, reach: int) -> float:
    """The logarithm of P(X >= hits) for a node of `size` genes, or 0 if no more than expected."""
    f, total = log_factorials, len(log_factorials) - 1
    if hits * total <= size * reach:
        return 0.0
    inside = f[reach] - f[hits] - f[reach - hits]
    outside = f[total - reach] - f[size - hits] - f[total - reach - size + hits]
    term, terms = 1.0, 1.0
    for k in range(hits, min(size, reach)):
        term *= (size - k) * (reach - k) / ((k + 1) * (total - reach - size + k + 1))
        terms += term
        if term < 1e-12 * terms:
            break
    return float(inside + outside - (f[total] - f[size] - f[total - size]) + math.log(terms))


@njit(cache=True, nogil=True)
def _tabulate(log_factorials: Floats, sizes: Integers, level: float, table: Integers) -> None:
    total, slot = len(log_factorials) - 1, 0
    for size in sizes:
        reach, step = 0, 0
        for hits in range(2, size + 1):
            # The last reach grows smoothly with the count, so the last step is a close guess.
            before, reach = reach, min(max(reach + step, hits - 1), total)
            while reach >= hits and log_tail(log_factorials, size, hits, reach) > level:
                reach -= 1
            while log_tail(log_factorials, size, hits, reach + 1) <= level:
                reach += 1
            table[slot + hits - 1], step = reach, reach - before
        slot += size


@njit(cache=True, nogil=True)
def _count(
    nodes_of: Lists,
    degrees: Integers,
    links: int,
    slots: Indices,
    filled: Indices,
    table: Integers,
    orders: Indices,
    depth: int,
    opened: Flags,
) -> None:
    starts, nodes = nodes_of
    for walk in range(len(orders)):
        for node in range(len(slots)):
            filled[node] = slots[node]
        held = 0
        for position in range(depth):
            gene = orders[walk, position]
            held += degrees[gene]
            reach = max(position + 1, math.ceil(held * len(degrees) / links))
            for link in range(starts[gene], starts[gene + 1]):
                node = nodes[np.uint32(link)]
                slot = filled[node]
                filled[node] = slot + 1
                if reach <= table[slot]:
                    opened[walk, node] = True

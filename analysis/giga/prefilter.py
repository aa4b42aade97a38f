"""How surprising an evidence node is: the hypergeometric tail of its genes near the top.

The tail is taken at a rank's reach, which is the larger of the rank and the share of all links that
the genes up to it hold, so that well-studied genes count for more.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from annograph.analysis.giga.index import Bigraph, Indices, Lists, ranges
from annograph.analysis.iga.mhg import last_rank, log_tail
from annograph.core.arrays import Flags, Floats, Integers

OPENING_LEVEL = 0.2
"""Divided by the number of evidence nodes, the largest tail at which a node opens."""
SHORTEST_CUT = 4


class OpenNodes(NamedTuple):
    """The nodes that are surprising at some rank of some walks down a ranking."""

    walks: Integers
    nodes: Integers
    positions: Lists
    """Of each node's genes, in order, as far as its walk goes."""
    reach: Integers
    """Of each node's walk, at each cut."""

    @classmethod
    def join(cls, parts: Sequence["OpenNodes"], walks_each: int) -> "OpenNodes":
        return cls(
            np.concatenate([part.walks + walks_each * n for n, part in enumerate(parts)]),
            np.concatenate([part.nodes for part in parts]),
            Lists.of(
                np.concatenate([part.positions.lengths for part in parts]),
                np.concatenate([part.positions.items for part in parts]),
            ),
            np.concatenate([part.reach for part in parts]),
        )


def halvings(genes: int) -> Integers:
    """The ranks at which open nodes are scored: ..., an eighth, a quarter and half of the genes."""
    cuts = genes >> np.arange(1, genes.bit_length())
    return cuts[cuts >= min(SHORTEST_CUT, cuts[0])][::-1].copy()


class Surprise:
    """The test that opens a node, as a table of the last open reach by size and count."""

    def __init__(self, graph: Bigraph) -> None:
        self._graph = graph
        self.tested = int(np.count_nonzero(graph.sizes))
        sizes, kinds = np.unique(graph.sizes, return_inverse=True)
        self._slots = (np.cumsum(sizes) - sizes)[kinds].astype(np.uint32)
        self._table = np.zeros(sizes.sum(), np.int32)
        _tabulate(graph.log_factorials, sizes, math.log(OPENING_LEVEL / self.tested), self._table)

    def open_nodes(self, orders: Indices, cuts: Integers) -> OpenNodes:
        """The nodes that open on a walk down each row, which has no ties."""
        return self._walk(orders, cuts)[0]

    def open_with_ties(self, order: Indices, ranks: Integers, cuts: Integers) -> OpenNodes:
        """The same for one walk. Ties only put off a test, so they open no further node."""
        untied, (reach,) = self._walk(order[np.newaxis, : len(ranks)], cuts)
        positions = untied.positions
        last_reach = self._table[ranges(self._slots[untied.nodes], positions.lengths)]
        rows = np.unique(positions.owners()[reach[ranks[positions.items] - 1] <= last_reach])
        return OpenNodes(
            untied.walks[rows], untied.nodes[rows], positions.take(rows), untied.reach[rows]
        )

    def _walk(self, orders: Indices, cuts: Integers) -> tuple[OpenNodes, Integers]:
        """The open nodes, and each walk's reach at each position."""
        graph, depth = self._graph, orders.shape[1]
        opened = np.zeros((len(orders), len(graph.sizes)), np.bool_)
        reach = np.empty(orders.shape, np.int32)
        places = np.full((len(orders), len(graph)), depth, np.int32)
        _count(
            graph.nodes_of,
            graph.degrees,
            graph.degrees.sum(),
            self._slots,
            self._slots.copy(),
            self._table,
            orders,
            opened,
            reach,
            places,
        )
        walks, nodes = np.divmod(np.flatnonzero(opened), len(graph.sizes))
        genes = graph.genes_of.take(nodes)
        owners = genes.owners()
        positions = places[walks[owners], genes.items]
        owners, members = np.divmod(np.sort((owners * depth + positions)[positions < depth]), depth)
        inside = Lists.of(np.bincount(owners, minlength=len(nodes)), members)
        return OpenNodes(walks, nodes, inside, reach[walks[:, np.newaxis], cuts - 1]), reach


def cut_tails(
    graph: Bigraph, opened: OpenNodes, rows: Integers, taken: Flags, cuts: Integers
) -> Floats:
    """Rows of `opened` by cuts: the log tails, without the genes at the positions `taken`."""
    sizes, hits = graph.sizes[opened.nodes[rows]], np.zeros((len(rows), len(cuts)), np.intp)
    _count_within(opened.positions, rows, taken, cuts, sizes, hits)
    return log_tails(graph.log_factorials, sizes[:, np.newaxis], hits, opened.reach[rows])


def log_tails(
    log_factorials: Floats, sizes: Integers | int, hits: Integers, reach: Integers | int
) -> Floats:
    """Each log P(X >= hits), or 0 for hits that link nothing or are no more than expected."""
    cases = np.empty((3, *hits.shape), np.intp)
    cases[0], cases[1], cases[2] = sizes, hits, reach
    tails = np.zeros(hits.size)
    _log_tails(log_factorials, cases.reshape(3, hits.size), tails)
    return tails.reshape(hits.shape)


@njit(cache=True, nogil=True)
def _log_tails(log_factorials: Floats, cases: Integers, tails: Floats) -> None:
    for case in range(len(tails)):
        size, hits, reach = cases[0, case], cases[1, case], cases[2, case]
        if hits > 1 and hits * (len(log_factorials) - 1) > size * reach:
            tails[case] = log_tail(hits, reach, size, log_factorials)


@njit(cache=True, nogil=True)
def _count_within(
    positions: Lists, rows: Integers, taken: Flags, cuts: Integers, sizes: Integers, hits: Integers
) -> None:
    starts, members = positions
    for index, row in enumerate(rows):
        for position in members[starts[row] : starts[row + 1]]:
            if taken[position]:
                sizes[index] -= 1
                continue
            column = len(cuts) - 1
            while column >= 0 and position < cuts[column]:
                hits[index, column] += 1
                column -= 1


@njit(cache=True, nogil=True)
def _tabulate(log_factorials: Floats, sizes: Integers, level: float, table: Integers) -> None:
    total, slot = len(log_factorials) - 1, 0
    for size in sizes:
        reach, step = 0, 0
        for hits in range(2, size + 1):
            # The last reach grows smoothly with the count, so the last step is a close guess.
            low = max(reach, hits - 1)
            step = last_rank(hits, level, size, low, reach + step, total, log_factorials) - reach
            reach += step
            table[slot + hits - 1] = reach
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
    opened: Flags,
    reach: Integers,
    places: Integers,
) -> None:
    starts, nodes = nodes_of
    for walk in range(len(orders)):
        for node in range(len(slots)):
            filled[node] = slots[node]
        held = 0
        for position, gene in enumerate(orders[walk]):
            held += degrees[gene]
            here = max(position + 1, math.ceil(held * len(degrees) / links))
            reach[walk, position], places[walk, gene] = here, position
            for link in range(starts[gene], starts[gene + 1]):
                node = nodes[np.uint32(link)]
                slot = filled[node]
                filled[node] = slot + 1
                if here <= table[slot]:
                    opened[walk, node] = True

"""Find the evidence nodes that are enriched at the top of a ranked list, as candidate seeds.

A node passes the prefilter if its hypergeometric p-value is small enough at any rank. P-values are
computed at the degree-adjusted rank: the larger of the rank itself, and the number of genes of
average degree that would have as many links as the genes up to that rank. Well-annotated genes at
the top of a list therefore do not make all their nodes look enriched.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from annograph.analysis.giga.index import EvidenceIndex, Indices, RaggedArray, concatenated_ranges
from annograph.analysis.giga.scan import BLOCK, as_blocks, scan_lists
from annograph.analysis.iga.mhg import last_rank, log_tail
from annograph.core.arrays import Flags, Floats, Integers
from annograph.core.disk_cache import Parts

PREFILTER_ALPHA = 0.2
"""A node passes if its p-value is at most this, divided by the number of nodes."""
SMALLEST_CUTOFF = 4


class Candidates(NamedTuple):
    """The evidence nodes that pass the prefilter, with an entry for each ranked list and node."""

    list_numbers: Integers
    """The ranked list in which the node passes, such as the number of a permutation."""
    nodes: Integers
    positions: RaggedArray
    """The sorted positions of the node's genes in the searched part of that list."""
    adjusted_ranks: Integers
    """The degree-adjusted rank of each cutoff in that list."""

    def arrays(self) -> Parts:
        """Return the plain arrays, by name."""
        fields = self._asdict()
        return fields.pop("positions")._asdict() | fields  # type: ignore[no-any-return]

    @classmethod
    def from_arrays(cls, arrays: Parts, prefix: str) -> Candidates:
        """Reverse `arrays`, whose names have been given a prefix."""
        names = "list_numbers", "nodes", "adjusted_ranks", *RaggedArray._fields
        lists, nodes, ranks, starts, items = (arrays[prefix + name] for name in names)
        return cls(lists, nodes, RaggedArray(starts, items), ranks)

    @classmethod
    def join(cls, parts: Sequence[Candidates], lists_per_part: int) -> Candidates:
        """Concatenate the candidates of consecutive chunks of ranked lists."""
        return cls(
            np.concatenate(
                [part.list_numbers + lists_per_part * n for n, part in enumerate(parts)]
            ),
            np.concatenate([part.nodes for part in parts]),
            RaggedArray.from_lengths(
                np.concatenate([part.positions.lengths for part in parts]),
                np.concatenate([part.positions.items for part in parts]),
            ),
            np.concatenate([part.adjusted_ranks for part in parts]),
        )


def rank_cutoffs(genes: int) -> Integers:
    """Return the ranks at which candidates are scored: ..., N/8, N/4 and N/2 for N genes."""
    cutoffs = genes >> np.arange(1, genes.bit_length())
    return cutoffs[cutoffs >= min(SMALLEST_CUTOFF, cutoffs[0])][::-1].copy()


class Prefilter:
    """Tests every evidence node at every rank, by table look-up.

    For each node size and hit count, the table holds the largest degree-adjusted rank at which the
    hypergeometric p-value passes.
    """

    def __init__(self, graph: EvidenceIndex) -> None:
        self._graph = graph
        self.tested = int(np.count_nonzero(graph.sizes))
        sizes, size_index = np.unique(graph.sizes, return_inverse=True)
        self._slots = (np.cumsum(sizes) - sizes)[size_index].astype(np.uint32)
        self._nodes = np.pad(graph.nodes_of.items, (0, BLOCK))
        self._table = np.zeros(sizes.sum(), np.int32)
        _tabulate(graph.log_factorials, sizes, math.log(PREFILTER_ALPHA / self.tested), self._table)

    def candidates(self, orders: Indices, cutoffs: Integers) -> Candidates:
        """Find the candidates of each row of `orders`, which is a ranked list without ties."""
        return self._scan(orders, cutoffs)[0]

    def candidates_with_ties(
        self, order: Indices, ranks: Integers, cutoffs: Integers
    ) -> Candidates:
        """Find the candidates of one ranked list that may have ties.

        Ties only worsen a gene's rank, so these are a subset of the candidates without ties.
        """
        untied, (adjusted_ranks,) = self._scan(order[np.newaxis, : len(ranks)], cutoffs)
        positions = untied.positions
        slots = concatenated_ranges(self._slots[untied.nodes], positions.lengths)
        passes = adjusted_ranks[ranks[positions.items] - 1] <= self._table[slots]
        rows = np.unique(positions.item_rows()[passes])
        return Candidates(
            untied.list_numbers[rows],
            untied.nodes[rows],
            positions.take(rows),
            untied.adjusted_ranks[rows],
        )

    def _scan(self, orders: Indices, cutoffs: Integers) -> tuple[Candidates, Integers]:
        """Return the candidates, and the degree-adjusted rank at each position of each list."""
        graph, depth = self._graph, orders.shape[1]
        passed = np.zeros((len(orders), len(graph.sizes)), np.bool_)
        adjusted_ranks = np.empty(orders.shape, np.int32)
        position_of = np.full((len(orders), len(graph)), depth, np.int32)
        ends, nodes_in_order = np.empty(depth, np.uint32), np.empty_like(self._nodes)
        nodes_of = graph.nodes_of.starts, as_blocks(self._nodes)
        scan_lists(
            (nodes_of, graph.degrees, int(graph.degrees.sum())),
            (self._slots, self._table),
            orders,
            (passed, adjusted_ranks, position_of),
            (self._slots.copy(), ends, nodes_in_order, as_blocks(nodes_in_order)),
        )
        list_numbers, nodes = np.divmod(np.flatnonzero(passed), len(graph.sizes))
        genes = graph.genes_of.take(nodes)
        item_rows = genes.item_rows()
        positions = position_of[list_numbers[item_rows], genes.items]
        # One sort of a combined key orders the positions within every candidate.
        keys = np.sort((item_rows * depth + positions)[positions < depth])
        item_rows, positions = np.divmod(keys, depth)
        members = RaggedArray.from_lengths(np.bincount(item_rows, minlength=len(nodes)), positions)
        at_cutoffs = adjusted_ranks[list_numbers[:, np.newaxis], cutoffs - 1]
        return Candidates(list_numbers, nodes, members, at_cutoffs), adjusted_ranks


def log_p_at_cutoffs(
    graph: EvidenceIndex, candidates: Candidates, rows: Integers, taken: Flags, cutoffs: Integers
) -> Floats:
    """Compute the log p-value of the candidates in `rows` at each rank cutoff.

    The genes at the positions `taken` already belong to a module, and are left out.
    """
    sizes, hits = graph.sizes[candidates.nodes[rows]], np.zeros((len(rows), len(cutoffs)), np.intp)
    _count_within(candidates.positions, rows, taken, cutoffs, sizes, hits)
    return enrichment_log_p(
        graph.log_factorials, sizes[:, np.newaxis], hits, candidates.adjusted_ranks[rows]
    )


def enrichment_log_p(
    log_factorials: Floats, sizes: Integers | int, hits: Integers, ranks: Integers | int
) -> Floats:
    """Compute the hypergeometric log P(X >= hits) for nodes of these sizes at these ranks.

    It is 0 for fewer than two hits, and for no more hits than expected.
    """
    cases = np.empty((3, *hits.shape), np.intp)
    cases[0], cases[1], cases[2] = sizes, hits, ranks
    log_p = np.zeros(hits.size)
    _enrichment_log_p(log_factorials, cases.reshape(3, hits.size), log_p)
    return log_p.reshape(hits.shape)


@njit(cache=True, nogil=True)
def _enrichment_log_p(log_factorials: Floats, cases: Integers, log_p: Floats) -> None:
    for case in range(len(log_p)):
        size, hits, rank = cases[0, case], cases[1, case], cases[2, case]
        if hits > 1 and hits * (len(log_factorials) - 1) > size * rank:
            log_p[case] = log_tail(hits, rank, size, log_factorials)


@njit(cache=True, nogil=True)
def _count_within(
    positions: RaggedArray,
    rows: Integers,
    taken: Flags,
    cutoffs: Integers,
    sizes: Integers,
    hits: Integers,
) -> None:
    """Count each candidate's hits at each cutoff, and subtract its taken genes from `sizes`."""
    starts, members = positions
    for index, row in enumerate(rows):
        for position in members[starts[row] : starts[row + 1]]:
            if taken[position]:
                sizes[index] -= 1
                continue
            column = len(cutoffs) - 1
            while column >= 0 and position < cutoffs[column]:
                hits[index, column] += 1
                column -= 1


@njit(cache=True, nogil=True)
def _tabulate(log_factorials: Floats, sizes: Integers, log_alpha: float, table: Integers) -> None:
    """Fill the table of `Prefilter`: for each size in turn, an entry for each hit count."""
    total, slot = len(log_factorials) - 1, 0
    for size in sizes:
        rank, step = 0, 0
        for hits in range(2, size + 1):
            # The rank grows smoothly with the hit count, so the previous step is a good guess.
            low = max(rank, hits - 1)
            step = last_rank(hits, log_alpha, size, low, rank + step, total, log_factorials) - rank
            rank += step
            table[slot + hits - 1] = rank
        slot += size

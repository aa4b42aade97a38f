"""The search of the 2004 paper, in which every evidence node links its genes.

The neighbourhood of a gene at rank m is its connected component among the top m genes, so one
union-find pass in rank order expands every local minimum at once.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from annograph.analysis.giga.index import EvidenceIndex, Indices, RaggedArray
from annograph.analysis.giga.module import DIGITS, Module, RankedList, log_all_within
from annograph.analysis.giga.permutations import adjusted_p, map_permutations
from annograph.analysis.registry import GigaOptions
from annograph.core.arrays import Flags, Floats, Integers
from annograph.core.monitor import Advance


class Groups(NamedTuple):
    """The connected components, each recorded at every rank at which it grows.

    Genes are given as positions in the ranked list.
    """

    first: Integers
    size: Integers
    rank: Integers
    log_p: Floats
    next_gene: Integers
    """A linked list of each component's genes. They stay consecutive when components merge."""
    minima: Flags
    """Marks the local minima: the genes that have no better-ranked neighbour."""


class ClassicSearch:
    """Finds the most significant neighbourhood of each local minimum."""

    def __init__(self, graph: EvidenceIndex, options: GigaOptions) -> None:
        self._graph, self._options = graph, options

    def null_distribution(self, ends: list[Integers], advance: Advance) -> Floats:
        """Return the best log p of each permutation of the genes, sorted.

        `ends` has the ranks of each searched direction, so that permutations keep the contrast's
        ties. The first is applied from the top of a permutation, and the second from its bottom.
        """

        def best(order: Indices) -> float:
            ranked_lists = map(RankedList, (order, order[::-1].copy()), ends, strict=False)
            groups = (self._grow(ranked, best_only=True) for ranked in ranked_lists)
            return min(float(found.log_p.min(initial=0)) for found in groups)

        def best_of_each(orders: Indices) -> list[float]:
            return [best(order) for order in orders]

        chunks = map_permutations(best_of_each, len(self._graph), self._options, advance)
        return np.sort([score for chunk in chunks for score in chunk])

    def modules(self, ranked: RankedList, null: Floats) -> list[Module]:
        """List the distinct neighbourhoods with p < 1/N, by increasing p."""
        first, size, rank, log_p, next_gene, unreported = self._grow(ranked)
        below = np.flatnonzero(log_p < round(-math.log(len(self._graph)), DIGITS))
        adjusted = adjusted_p(null, log_p) if len(null) else np.full(len(log_p), np.nan)
        modules = []
        # In this order, the first group that holds a local minimum is its neighbourhood.
        for group in below[np.lexsort((first[below], rank[below], log_p[below]))]:
            genes = np.empty(size[group], np.intp)
            _list_genes(next_gene, first[group], genes)
            if len(anchors := genes[unreported[genes]]):
                unreported[anchors] = False
                modules.append(
                    Module(np.sort(genes), anchors.min(), len(genes), rank[group], adjusted[group])
                )
        return modules

    def _grow(self, ranked: RankedList, best_only: bool = False) -> Groups:
        """Find the components of 2 to `max_size` genes.

        With `best_only`, stop as soon as no later component can have a smaller p-value.
        """
        graph, count = self._graph, len(ranked.order)
        component_of_node = np.full(len(graph.sizes), -1, np.intp)
        forest, found = np.empty((5, count), np.intp), np.empty((3, count), np.intp)
        log_p, minima = np.empty(count), np.zeros(count, np.bool_)
        count = _grow(
            graph.nodes_of,
            ranked,
            graph.log_factorials,
            self._options.max_size,
            best_only,
            component_of_node,
            forest,
            found,
            log_p,
            minima,
        )
        first, size, rank = found[:, :count]
        return Groups(first, size, rank, log_p[:count].round(DIGITS), forest[0], minima)


@njit(cache=True, nogil=True)
def _grow(
    nodes_of: RaggedArray,
    ranked: RankedList,
    log_factorials: Floats,
    max_size: int,
    best_only: bool,
    component_of_node: Integers,
    forest: Integers,
    found: Integers,
    log_p: Floats,
    minima: Flags,
) -> int:
    """Add the genes in rank order to a union-find forest, and count the components recorded."""
    (starts, nodes), (order, ranks) = nodes_of, ranked
    next_gene, parent, size, last, scored = forest[0], forest[1], forest[2], forest[3], forest[4]
    count, block, best = 0, 0, 0.0
    for gene in range(len(order)):
        parent[gene], size[gene], last[gene], scored[gene] = gene, 1, gene, 0
        root, rank = gene, ranks[gene]
        for node in nodes[starts[order[gene]] : starts[order[gene] + 1]]:
            other = root if component_of_node[node] < 0 else _root(parent, component_of_node[node])
            if other != root:
                root, other = min(root, other), max(root, other)
                parent[other], next_gene[last[root]] = root, other
                last[root] = last[other]
                size[root] += size[other]
            component_of_node[node] = root
        # Tied genes enter together, so groups are scored only at the end of a block.
        if gene + 1 < rank:
            continue
        for tied in range(block, rank):
            root = _root(parent, tied)
            minima[tied] = root == tied
            if 2 <= size[root] <= max_size and scored[root] != rank:
                scored[root] = rank
                found[0, count], found[1, count], found[2, count] = root, size[root], rank
                log_p[count] = log_all_within(log_factorials, size[root], rank)
                best = min(best, log_p[count])
                count += 1
        block = rank
        if best_only and rank >= max_size and log_all_within(log_factorials, max_size, rank) > best:
            break
    return count


@njit(cache=True, nogil=True)
def _root(parent: Integers, gene: int) -> int:
    while parent[gene] != gene:
        parent[gene] = parent[parent[gene]]
        gene = parent[gene]
    return gene


@njit(cache=True, nogil=True)
def _list_genes(next_gene: Integers, gene: int, genes: Integers) -> None:
    for index in range(len(genes)):
        genes[index] = gene
        gene = next_gene[gene]

"""The search of the paper: every evidence node links its genes.

The neighbourhood of a gene at rank m is its connected component among the top m genes, so one
union-find pass in rank order expands every local minimum at once.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from annograph.analysis.giga.index import Bigraph, Indices, Lists
from annograph.analysis.giga.module import DIGITS, Module, Walk, log_all_within
from annograph.analysis.giga.permutations import adjusted_p, map_shuffles
from annograph.analysis.registry import GigaOptions
from annograph.core.arrays import Flags, Floats, Integers
from annograph.core.monitor import Advance


class Groups(NamedTuple):
    """Each connected group as it stands after a rank that changed it. Genes are positions."""

    first: Integers
    size: Integers
    rank: Integers
    log_p: Floats
    following: Integers
    """The next gene of its group. A group's genes stay in a row when it joins another."""
    minima: Flags
    """The genes that begin a group, as nothing links them to a better rank."""


class ClassicSearch:
    """The regulated neighbourhoods of one bigraph's local minima."""

    def __init__(self, graph: Bigraph, options: GigaOptions) -> None:
        self._graph, self._options = graph, options

    def null(self, ends: list[Integers], advance: Advance) -> Floats:
        """Each shuffle's best log p, sorted, with these ranks from its top and from its bottom."""

        def best(order: Indices) -> float:
            walks = map(Walk, (order, order[::-1].copy()), ends)
            return min(float(self._grow(w, best_only=True).log_p.min(initial=0)) for w in walks)

        def best_of_each(orders: Indices) -> list[float]:
            return [best(order) for order in orders]

        chunks = map_shuffles(best_of_each, len(self._graph), self._options, advance)
        return np.sort([score for chunk in chunks for score in chunk])

    def modules(self, walk: Walk, null: Floats) -> list[Module]:
        """Each distinct neighbourhood with p < 1/N, by increasing p."""
        first, size, rank, log_p, following, waiting = self._grow(walk)
        below = np.flatnonzero(log_p < round(-math.log(len(self._graph)), DIGITS))
        adjusted = adjusted_p(null, log_p) if len(null) else np.full(len(log_p), np.nan)
        modules = []
        # In this order, the first group that holds a local minimum is its neighbourhood.
        for group in below[np.lexsort((first[below], rank[below], log_p[below]))]:
            genes = np.empty(size[group], np.intp)
            _follow(following, first[group], genes)
            if len(anchors := genes[waiting[genes]]):
                waiting[anchors] = False
                modules.append(
                    Module(np.sort(genes), anchors.min(), len(genes), rank[group], adjusted[group])
                )
        return modules

    def _grow(self, walk: Walk, best_only: bool = False) -> Groups:
        """The groups of 2 to `max_size` genes, or only as many as it takes to find the best."""
        graph, count = self._graph, len(walk.order)
        arrived = np.full(len(graph.sizes), -1, np.intp)
        forest, found = np.empty((5, count), np.intp), np.empty((3, count), np.intp)
        log_p, minima = np.empty(count), np.zeros(count, np.bool_)
        count = _grow(
            graph.nodes_of,
            walk,
            graph.log_factorials,
            self._options.max_size,
            best_only,
            arrived,
            forest,
            found,
            log_p,
            minima,
        )
        first, size, rank = found[:, :count]
        return Groups(first, size, rank, log_p[:count].round(DIGITS), forest[0], minima)


@njit(cache=True, nogil=True)
def _grow(
    nodes_of: Lists,
    walk: Walk,
    log_factorials: Floats,
    max_size: int,
    best_only: bool,
    arrived: Integers,
    forest: Integers,
    found: Integers,
    log_p: Floats,
    minima: Flags,
) -> int:
    (starts, nodes), (order, ranks) = nodes_of, walk
    following, parent, size, last, scored = forest[0], forest[1], forest[2], forest[3], forest[4]
    count, block, best = 0, 0, 0.0
    for gene in range(len(order)):
        parent[gene], size[gene], last[gene], scored[gene] = gene, 1, gene, 0
        root, rank = gene, ranks[gene]
        for node in nodes[starts[order[gene]] : starts[order[gene] + 1]]:
            other = root if arrived[node] < 0 else _root(parent, arrived[node])
            if other != root:
                root, other = min(root, other), max(root, other)
                parent[other], following[last[root]] = root, other
                last[root] = last[other]
                size[root] += size[other]
            arrived[node] = root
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
def _follow(following: Integers, gene: int, genes: Integers) -> None:
    for index in range(len(genes)):
        genes[index] = gene
        gene = following[gene]

"""One union-find pass down a ranking, which expands every local minimum at once."""

from typing import NamedTuple

import numpy as np
from numba import njit

from annograph.analysis.giga.bigraph import Indices, Lists
from annograph.core.arrays import Flags, Floats, Integers

DIGITS = 8
"""Logarithms of p that agree to this many decimals are equal."""


class Components(NamedTuple):
    """Each connected group as it stands after a rank that changed it. Genes are positions."""

    first: Integers
    size: Integers
    rank: Integers
    log_p: Floats
    following: Integers
    """The next gene of its group. A group's genes stay in a row when it joins another."""
    minima: Flags
    """The genes that begin a group, as nothing links them to a better rank."""

    def genes(self, index: int) -> Integers:
        genes = np.empty(self.size[index], np.intp)
        _follow(self.following, self.first[index], genes)
        return np.sort(genes)


def grow_components(
    nodes_of: Lists,
    slots: Indices,
    open_until: Integers,
    order: Indices,
    ranks: Integers,
    log_factorials: Floats,
    max_size: int,
    best_only: bool = False,
) -> Components:
    """The groups of 2 to `max_size` genes that form as the genes of `order` arrive at `ranks`.

    A node links its first k genes if the last arrives by rank `open_until[slots[node] + k - 1]`.
    With `best_only`, the pass ends where no group can beat the best so far.
    """
    found = np.empty((3, len(order)), np.intp)
    log_p = np.empty(len(order))
    forest = np.empty((5, len(order)), np.intp)
    minima = np.zeros(len(order), np.bool_)
    progress = np.stack([slots, slots, slots])
    members = np.empty(len(open_until), np.intp)
    count = _grow(
        nodes_of,
        progress,
        open_until,
        members,
        order,
        ranks,
        log_factorials,
        max_size,
        best_only,
        forest,
        found,
        log_p,
        minima,
    )
    first, size, rank = found[:, :count]
    return Components(first, size, rank, log_p[:count].round(DIGITS), forest[0], minima)


@njit(cache=True, nogil=True)
def log_all_within(log_factorials: Floats, genes: int, rank: int) -> float:
    """The logarithm of p = C(m, n) / C(N, n): that n genes all have rank m or better."""
    total = len(log_factorials) - 1
    within = log_factorials[rank] - log_factorials[rank - genes]
    return float(within - (log_factorials[total] - log_factorials[total - genes]))


@njit(cache=True, nogil=True)
def _root(parent: Integers, gene: int) -> int:
    while parent[gene] != gene:
        parent[gene] = parent[parent[gene]]
        gene = parent[gene]
    return gene


@njit(cache=True, nogil=True)
def _grow(
    nodes_of: Lists,
    progress: Indices,
    open_until: Integers,
    members: Integers,
    order: Indices,
    ranks: Integers,
    log_factorials: Floats,
    max_size: int,
    best_only: bool,
    forest: Integers,
    found: Integers,
    log_p: Floats,
    minima: Flags,
) -> int:
    following, parent, size, last, scored = forest[0], forest[1], forest[2], forest[3], forest[4]
    starts, nodes = nodes_of
    slots, filled, linked = progress[0], progress[1], progress[2]
    count, block, best = 0, 0, 0.0
    for gene in range(len(order)):
        rank = ranks[gene]
        parent[gene], size[gene], last[gene], scored[gene] = gene, 1, gene, 0
        for node in nodes[starts[order[gene]] : starts[order[gene] + 1]]:
            members[filled[node]] = gene
            filled[node] += 1
            if rank > open_until[filled[node] - 1]:
                continue
            for slot in range(max(linked[node], slots[node] + 1), filled[node]):
                one, other = _root(parent, members[slot - 1]), _root(parent, members[slot])
                if one != other:
                    one, other = min(one, other), max(one, other)
                    parent[other], following[last[one]] = one, other
                    last[one] = last[other]
                    size[one] += size[other]
            linked[node] = filled[node]
        if gene + 1 < len(order) and ranks[gene + 1] == rank:
            continue
        # Tied genes enter together, so groups are scored only at the end of a block.
        for arrived in range(block, gene + 1):
            root = _root(parent, arrived)
            minima[arrived] = root == arrived
            if 2 <= size[root] <= max_size and scored[root] != rank:
                scored[root] = rank
                found[0, count], found[1, count], found[2, count] = root, size[root], rank
                log_p[count] = log_all_within(log_factorials, size[root], rank)
                best = min(best, log_p[count])
                count += 1
        block = gene + 1
        if best_only and rank >= max_size and log_all_within(log_factorials, max_size, rank) > best:
            break
    return count


@njit(cache=True, nogil=True)
def _follow(following: Integers, gene: int, genes: Integers) -> None:
    for index in range(len(genes)):
        genes[index] = gene
        gene = following[gene]

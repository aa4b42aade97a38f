"""Grow a module from a significant evidence node, its seed."""

import numpy as np
from scipy import sparse

from annograph.analysis.giga.index import EvidenceIndex, Indices
from annograph.analysis.giga.module import DIGITS, Module, RankedList
from annograph.analysis.giga.prefilter import enrichment_log_p
from annograph.core.arrays import Floats, Integers, Sparse

MIN_FOLD_ENRICHMENT = 1.25
"""The core extends down the ranked list while the seed's genes are enriched by this factor."""
TOP_FRACTION = 0.2
"""Only genes in this top fraction of the ranked list can join a core."""


class Growth:
    """Grows the modules of one ranked list, one after another. No gene is in two of them."""

    def __init__(self, graph: EvidenceIndex, ranked: RankedList, max_size: int) -> None:
        self._graph, self._ranked, self._max_size = graph, ranked, max_size
        self.taken = np.zeros(len(ranked.ranks), np.bool_)
        top = np.searchsorted(ranked.ranks, TOP_FRACTION * len(graph), side="right")
        starts, nodes = graph.nodes_of.take(ranked.order[:top])
        shape = (top, len(graph.sizes))
        self._top: Sparse = sparse.csr_array((np.ones(len(nodes)), nodes, starts), shape)

    def grow(self, seed: int, members: Indices, p_adjusted: float) -> Module:
        """Grow the module of the node `seed`, and mark its genes as taken.

        `members` are the positions of the seed's genes in the ranked list.
        """
        ranks = self._ranked.ranks
        taken = self.taken[members]
        core = self._core(self._graph.sizes[seed] - taken.sum(), members[~taken].astype(np.intp))
        genes = core[: _count_whole_ties(ranks[core], self._max_size, minimum=2)]
        group = core
        if len(core) < self._max_size:
            neighbours, distances = self._neighbours(core)
            # The seed node still holds at least half of the genes.
            neighbours = neighbours[: _count_whole_ties(distances, len(core))]
            added = _count_whole_ties(distances[: len(neighbours)], self._max_size - len(core))
            genes = np.sort(np.concatenate([core, neighbours[:added]]))
            group = np.concatenate([core, neighbours])
        self.taken[genes] = True
        return Module(genes, genes[0], len(group), ranks[group.max()], p_adjusted)

    def _core(self, size: int, members: Integers) -> Integers:
        """Return the seed's leading edge, extended for as long as its genes stay enriched.

        The leading edge is its genes up to the rank with the smallest hypergeometric p-value.
        """
        graph, ranks = self._graph, self._ranked.ranks[members]
        hits = np.searchsorted(ranks, ranks[1:], side="right")
        log_p = enrichment_log_p(graph.log_factorials, size, hits, ranks[1:]).round(DIGITS)
        surplus_hits = hits * len(graph) - MIN_FOLD_ENRICHMENT * size * ranks[1:]
        return members[: hits[max(log_p.argmin(), surplus_hits.argmax())]]

    def _neighbours(self, core: Integers) -> tuple[Integers, Floats]:
        """Return the genes that can join the core and their distances from it, the nearest first.

        A gene's distance is its relative rank divided by its squared affinity, which measures how
        much evidence it shares with the core.
        """
        graph, genes = self._graph, self._ranked.order[core]
        nodes, hits = graph.shared_by(genes)
        others = graph.sizes[nodes] - 1
        # A core gene's affinity leaves out the gene itself, to be comparable with other genes'.
        typical = (hits * (hits - 1) ** 2 / others).sum() / len(core)
        weights = np.zeros(len(graph.sizes))
        weights[nodes] = hits**2 / others / typical
        affinity = np.asarray(self._top @ weights) ** 2
        affinity[core[core < len(affinity)]] = 0
        near = np.flatnonzero((affinity > 0) & ~self.taken[: len(affinity)])
        distances = (self._ranked.ranks[near] / len(graph) / affinity[near]).round(DIGITS)
        nearest = np.argsort(distances, kind="stable")
        nearest = nearest[distances[nearest] <= TOP_FRACTION]
        return near[nearest], distances[nearest]


def _count_whole_ties(keys: Integers | Floats, limit: int, minimum: int = 0) -> int:
    """Count the first sorted keys that fit in `limit` without splitting a block of ties.

    If those are fewer than `minimum`, count to the end of the block that reaches it.
    """
    fitting = len(keys) if len(keys) <= limit else np.searchsorted(keys, keys[limit])
    return int(fitting if fitting >= minimum else np.searchsorted(keys, keys[minimum - 1], "right"))

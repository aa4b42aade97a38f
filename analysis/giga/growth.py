"""How a module grows from a significant evidence node."""

import numpy as np
from scipy import sparse

from annograph.analysis.giga.index import Bigraph, Indices
from annograph.analysis.giga.module import DIGITS, Module, Walk
from annograph.analysis.giga.prefilter import log_tails
from annograph.core.arrays import Floats, Integers, Sparse

DENSITY = 1.25
"""A seed node's genes count for as long as they come this many times as densely as by chance."""
JOINING_SHARE = 0.2
"""No gene joins from below this share of the ranking, however close it is to the core."""


class Growth:
    """Takes the modules of one walk in turn. No gene is in two of them."""

    def __init__(self, graph: Bigraph, walk: Walk, max_size: int) -> None:
        self._graph, self._walk, self._max_size = graph, walk, max_size
        self.taken = np.zeros(len(walk.ranks), np.bool_)
        top = np.searchsorted(walk.ranks, JOINING_SHARE * len(graph), side="right")
        starts, nodes = graph.nodes_of.take(walk.order[:top])
        shape = (top, len(graph.sizes))
        self._top: Sparse = sparse.csr_array((np.ones(len(nodes)), nodes, starts), shape)

    def take(self, seed: int, members: Indices, p_adjusted: float) -> Module:
        """The module of a node whose genes stand at the positions `members`."""
        ranks = self._walk.ranks
        taken = self.taken[members]
        core = self._core(self._graph.sizes[seed] - taken.sum(), members[~taken].astype(np.intp))
        genes = core[: _whole_blocks(ranks[core], self._max_size, least=2)]
        group = core
        if len(core) < self._max_size:
            neighbours, distances = self._neighbours(core)
            # The seed node still holds at least half of the genes.
            neighbours = neighbours[: _whole_blocks(distances, len(core), least=0)]
            room = _whole_blocks(distances[: len(neighbours)], self._max_size - len(core), least=0)
            genes = np.sort(np.concatenate([core, neighbours[:room]]))
            group = np.concatenate([core, neighbours])
        self.taken[genes] = True
        return Module(genes, genes[0], len(group), ranks[group.max()], p_adjusted)

    def _core(self, size: int, members: Integers) -> Integers:
        """A node's genes up to their most surprising rank, and on for as long as they are dense."""
        graph, ranks = self._graph, self._walk.ranks[members]
        hits = np.searchsorted(ranks, ranks[1:], side="right")
        tails = log_tails(graph.log_factorials, size, hits, ranks[1:]).round(DIGITS)
        excess = hits * len(graph) - DENSITY * size * ranks[1:]
        return members[: hits[max(tails.argmin(), excess.argmax())]]

    def _neighbours(self, core: Integers) -> tuple[Integers, Floats]:
        """The genes that share enough of the core's evidence for their rank, the nearest first."""
        graph, genes = self._graph, self._walk.order[core]
        nodes, hits = graph.shared_by(genes)
        others = graph.sizes[nodes] - 1
        # A core gene's affinity leaves out the gene itself, as an outsider's does.
        typical = (hits * (hits - 1) ** 2 / others).sum() / len(core)
        weights = np.zeros(len(graph.sizes))
        weights[nodes] = hits**2 / others / typical
        affinity = np.asarray(self._top @ weights) ** 2
        affinity[core[core < len(affinity)]] = 0
        near = np.flatnonzero((affinity > 0) & ~self.taken[: len(affinity)])
        distances = (self._walk.ranks[near] / len(graph) / affinity[near]).round(DIGITS)
        nearest = np.argsort(distances, kind="stable")
        nearest = nearest[distances[nearest] <= JOINING_SHARE]
        return near[nearest], distances[nearest]


def _whole_blocks(keys: Integers | Floats, most: int, least: int) -> int:
    """How many sorted keys fit in `most` with no equal ones split, but `least` or more."""
    fitting = len(keys) if len(keys) <= most else np.searchsorted(keys, keys[most])
    return int(fitting if fitting >= least else np.searchsorted(keys, keys[least - 1], "right"))

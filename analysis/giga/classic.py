"""The search of the paper: every evidence node links its genes."""

import math

import numpy as np

from annograph.analysis.giga.bigraph import Bigraph, Indices
from annograph.analysis.giga.components import DIGITS, Components, grow_components
from annograph.analysis.giga.module import Module, Walk
from annograph.analysis.giga.shuffles import adjusted_p, map_shuffles
from annograph.core.arrays import Floats, Integers
from annograph.core.options import GigaOptions
from annograph.core.progress import Advance


class ClassicSearch:
    """The regulated neighbourhoods of one bigraph's local minima."""

    def __init__(self, graph: Bigraph, options: GigaOptions) -> None:
        self._graph, self._options = graph, options
        self._always = np.full(len(graph.genes_of.items), len(graph))

    def shuffle(self, ends: list[Integers], advance: Advance) -> Floats:
        """Each shuffle's best log p, with these ranks from its top and from its bottom."""

        def best(order: Indices) -> float:
            walks = map(Walk, (order, order[::-1].copy()), ends)
            return min(float(self._grow(walk, True).log_p.min(initial=0)) for walk in walks)

        chunks = map_shuffles(
            lambda orders: [best(order) for order in orders],
            len(self._graph),
            self._options,
            advance,
        )
        return np.concatenate([[], *chunks])

    def modules(self, walk: Walk, null: Floats) -> list[Module]:
        """Each distinct neighbourhood with p < 1/N, by increasing p."""
        groups = self._grow(walk)
        below = np.flatnonzero(groups.log_p < round(-math.log(len(self._graph)), DIGITS))
        adjusted = adjusted_p(null, groups.log_p)
        waiting, modules = groups.minima, []
        # In this order, the first group that holds a local minimum is its neighbourhood.
        for index in below[
            np.lexsort((groups.first[below], groups.rank[below], groups.log_p[below]))
        ]:
            genes = groups.genes(index)
            if len(anchors := genes[waiting[genes]]):
                waiting[anchors] = False
                scores = groups.rank[index], groups.log_p[index], adjusted[index]
                modules.append(Module(genes, anchors[0], None, len(genes), *scores))
        return modules

    def _grow(self, walk: Walk, best_only: bool = False) -> Components:
        graph = self._graph
        links = graph.nodes_of, graph.genes_of.starts, self._always
        return grow_components(
            *links, *walk, graph.log_factorials, self._options.max_size, best_only
        )

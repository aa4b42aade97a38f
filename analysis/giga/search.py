"""The default search: a module grows from evidence that is itself surprising."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter

import numpy as np

from annograph.analysis.giga.bigraph import Bigraph, Indices
from annograph.analysis.giga.growth import Growth
from annograph.analysis.giga.module import DIGITS, Module, Walk
from annograph.analysis.giga.shuffles import CHUNK, adjusted_p, map_shuffles
from annograph.analysis.giga.surprise import OpenNodes, Surprise, cut_tails, halvings
from annograph.core.arrays import Floats, Integers
from annograph.core.options import GigaOptions
from annograph.core.progress import Advance


class DefaultSearch:
    """The significant modules of any ranking of one bigraph's genes.

    It keeps the few nodes that open in each shuffle. Scoring them again at a contrast's own cuts
    gives that contrast's null, whatever its ties are and wherever it crosses zero.
    """

    def __init__(self, graph: Bigraph, options: GigaOptions, depth: int, advance: Advance) -> None:
        self._graph, self._options = graph, options
        self._surprise, self._halvings = Surprise(graph), halvings(len(graph))

        def open_ends(orders: Indices) -> list[OpenNodes]:
            ends = [orders, orders[:, ::-1]] if options.direction == "both" else [orders]
            tops = (np.ascontiguousarray(end[:, :depth]) for end in ends)
            return [self._surprise.open_nodes(top, self._halvings) for top in tops]

        chunks = map_shuffles(open_ends, len(graph), options, advance)
        self._shuffled = [OpenNodes.join(end, CHUNK) for end in zip(*chunks, strict=True)]

    def modules(self, walks: list[Walk]) -> list[list[Module]]:
        """For each end of a ranking, its modules, the most significant first."""
        if self._options.permutations:
            adjust = partial(adjusted_p, self._null(walks))
            return [self._search(walk, _score, adjust) for walk in walks]
        # Without shuffles, Bonferroni's bound over every tail that is looked at takes their place.
        tests = self._surprise.tested * len(self._halvings) * len(walks)
        return [
            self._search(walk, _lowest, lambda tails: np.minimum(np.exp(tails) * tests, 1))
            for walk in walks
        ]

    def _cuts(self, ranks: Integers) -> Integers:
        """The halvings, each moved to the end of its tied block and stopped at zero."""
        return ranks.take(self._halvings - 1, mode="clip")

    def _null(self, walks: list[Walk]) -> Floats:
        """Each shuffle's best score at the cuts of these walks, sorted."""
        best = np.zeros(self._options.permutations)
        for opened, walk in zip(self._shuffled, walks, strict=False):
            cuts = self._cuts(walk.ranks)
            # At a moved cut a lower bound stands in for the reach, which can only raise a p-value.
            reach = np.maximum(opened.reach * (cuts >= self._halvings), cuts)
            rows, taken = np.arange(len(opened.nodes)), np.zeros(len(self._graph), np.bool_)
            tails = cut_tails(self._graph, opened._replace(reach=reach), rows, taken, cuts)
            np.minimum.at(best, opened.walks, _score(tails))
        return np.sort(best)

    def _search(
        self, walk: Walk, score: Callable[[Floats], Floats], adjust: Callable[[Floats], Floats]
    ) -> list[Module]:
        graph, options, cuts = self._graph, self._options, self._cuts(walk.ranks)
        opened = self._surprise.open_with_ties(walk.order, walk.ranks, cuts)
        growth = Growth(graph, walk, options.max_size)
        # Specific nodes go first, or a broad one would take their best genes under a vague label.
        breadth = np.maximum(graph.sizes[opened.nodes], options.max_size)
        scores, changed = np.zeros(len(breadth)), np.arange(len(breadth))
        found: list[tuple[float, Module]] = []
        while True:
            scores[changed] = score(cut_tails(graph, opened, changed, growth.taken, cuts))
            p_values = adjust(scores)
            scores[p_values > options.alpha] = 0
            if not scores.any():
                return [module for _, module in sorted(found, key=itemgetter(0))]
            best = int((scores / breadth).argmin())
            module = growth.take(opened.nodes[best], opened.positions.row(best), p_values[best])
            found.append((scores[best], module))
            scores[best] = 0
            touched = np.zeros(len(graph.sizes), np.bool_)
            touched[graph.nodes_of.take(walk.order[module.genes]).items] = True
            changed = np.flatnonzero(touched[opened.nodes] & (scores < 0))


def _score(tails: Floats) -> Floats:
    """For each node, the lowest sum of its log tails at the j longest cuts, divided by j^(2/3).

    A sum is steadier than the one best tail. The divisor lets a broad, mild shift, which shows only
    at the long cuts, compete with a sharp one, which shows at all of them.
    """
    sums = np.cumsum(tails[:, ::-1], axis=1)
    return _lowest(sums / np.arange(1, tails.shape[1] + 1) ** (2 / 3))


def _lowest(tails: Floats) -> Floats:
    best: Floats = tails.min(axis=1)
    return best.round(DIGITS)

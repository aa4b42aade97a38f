"""The default search: a module grows from evidence that is itself surprising."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import itemgetter

import numpy as np

from annograph.analysis.giga.growth import Growth
from annograph.analysis.giga.index import Bigraph, Indices
from annograph.analysis.giga.module import DIGITS, Module, Walk
from annograph.analysis.giga.permutations import CHUNK, adjusted_p, map_shuffles
from annograph.analysis.giga.prefilter import OpenNodes, Surprise, cut_tails, halvings
from annograph.analysis.registry import GigaOptions
from annograph.core.arrays import Floats, Integers
from annograph.core.monitor import Advance
from annograph.core.options import Direction

CERTAIN = 0.001
"""Nodes with a one-sided p-value up to this count as equally significant."""
_STEPS = {"up": 1, "abs": 1, "down": -1}
_Map = Callable[[Floats], Floats]


class DefaultSearch:
    """The significant modules of any ranking of one bigraph's genes.

    It keeps the few nodes that open in each shuffle. Scoring them again at a contrast's own cuts
    gives that contrast's null, whatever its ties are and wherever it crosses zero.
    """

    def __init__(self, graph: Bigraph, options: GigaOptions, depth: int, advance: Advance) -> None:
        self._graph, self._options = graph, options
        self._surprise, self._halvings = Surprise(graph), halvings(len(graph))
        # A direction reads the same end of each shuffle, whether or not the other is searched too.
        steps = [1, -1] if options.direction == "both" else [_STEPS[options.direction]]

        def open_ends(orders: Indices) -> list[OpenNodes]:
            tops = (np.ascontiguousarray(orders[:, ::step][:, :depth]) for step in steps)
            return [self._surprise.open_nodes(top, self._halvings) for top in tops]

        ends = zip(*map_shuffles(open_ends, len(graph), options, advance), strict=True)
        self._shuffled = {
            step: OpenNodes.join(end, CHUNK) for step, end in zip(steps, ends, strict=False)
        }

    def modules(self, walks: Mapping[Direction, Walk]) -> list[list[Module]]:
        """For each end of a ranking, its modules, the most significant first."""
        if self._options.permutations:
            nulls = [self._null(direction, walk) for direction, walk in walks.items()]
            adjust = partial(adjusted_p, np.sort(np.min(nulls, axis=0)))
            return [
                self._search(walk, _score, partial(adjusted_p, np.sort(null)), adjust)
                for walk, null in zip(walks.values(), nulls, strict=True)
            ]
        # Without shuffles, Bonferroni's bound over every tail that is looked at takes their place.
        tests = self._surprise.tested * len(self._halvings)
        one_sided, adjust = partial(_bonferroni, tests), partial(_bonferroni, tests * len(walks))
        return [self._search(walk, _lowest, one_sided, adjust) for walk in walks.values()]

    def _cuts(self, ranks: Integers) -> Integers:
        """The halvings, each moved to the end of its tied block and stopped at zero."""
        return ranks.take(self._halvings - 1, mode="clip")

    def _null(self, direction: Direction, walk: Walk) -> Floats:
        """Each shuffle's best score in one direction, at the cuts of this walk."""
        opened, cuts = self._shuffled[_STEPS[direction]], self._cuts(walk.ranks)
        # At a moved cut a lower bound stands in for the reach, which can only raise a p-value.
        reach = np.maximum(opened.reach * (cuts >= self._halvings), cuts)
        rows, taken = np.arange(len(opened.nodes)), np.zeros(len(self._graph), np.bool_)
        tails = cut_tails(self._graph, opened._replace(reach=reach), rows, taken, cuts)
        best = np.zeros(self._options.permutations)
        np.minimum.at(best, opened.walks, _score(tails))
        return best

    def _search(self, walk: Walk, score: _Map, one_sided: _Map, adjust: _Map) -> list[Module]:
        """Take modules in an order that depends on neither alpha nor the other direction.

        Alpha then only filters them, so that a stricter one gives a subset of the same modules.
        """
        graph, options, cuts = self._graph, self._options, self._cuts(walk.ranks)
        opened = self._surprise.open_with_ties(walk.order, walk.ranks, cuts)
        growth = Growth(graph, walk, options.max_size)
        breadth = np.maximum(graph.sizes[opened.nodes], options.max_size)
        scores, changed = np.full(len(breadth), -np.inf), np.arange(len(breadth))
        found: list[tuple[float, Module]] = []
        while True:
            # Losing genes to a module never improves a score, so the search can stop at alpha.
            rescored = score(cut_tails(graph, opened, changed, growth.taken, cuts))
            scores[changed] = np.maximum(scores[changed], rescored)
            left = np.flatnonzero(scores < 0)
            p_values = adjust(scores[left])
            if not (p_values <= options.alpha).any():
                return [module for _, module in sorted(found, key=itemgetter(0))]
            # Of equally significant nodes the specific go first, or a broad one would take their
            # best genes.
            levels = np.maximum(one_sided(scores[left]), CERTAIN)
            first = np.lexsort((scores[left] / breadth[left], levels))[0]
            best = left[first]
            module = growth.take(opened.nodes[best], opened.positions.row(best), p_values[first])
            if module.p_adjusted <= options.alpha:
                found.append((scores[best], module))
            scores[best] = 0
            touched = np.zeros(len(graph.sizes), np.bool_)
            touched[graph.nodes_of.take(walk.order[module.genes]).items] = True
            changed = np.flatnonzero(touched[opened.nodes] & (scores < 0))


def _bonferroni(tests: int, log_tails: Floats) -> Floats:
    bounds: Floats = np.minimum(np.exp(log_tails) * tests, 1)
    return bounds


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

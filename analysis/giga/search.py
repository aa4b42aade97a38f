"""GiGA's default search, in which modules grow from significantly enriched evidence nodes."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import itemgetter

import numpy as np

from annograph.analysis.giga.growth import Growth
from annograph.analysis.giga.index import EvidenceIndex, Indices
from annograph.analysis.giga.module import DIGITS, Module, RankedList
from annograph.analysis.giga.permutations import CHUNK, adjusted_p, map_permutations
from annograph.analysis.giga.prefilter import Candidates, Prefilter, log_p_at_cutoffs, rank_cutoffs
from annograph.analysis.registry import GigaOptions
from annograph.core.arrays import Floats, Integers
from annograph.core.disk_cache import NoCache, Parts
from annograph.core.monitor import Advance
from annograph.core.options import Direction

P_VALUE_FLOOR = 0.001
"""When the next seed is chosen, one-sided p-values up to this count as equal."""
_STEPS = {"up": 1, "abs": 1, "down": -1}
"""The step with which each direction reads a permutation: from its top or from its bottom."""
_Map = Callable[[Floats], Floats]


class DefaultSearch:
    """Finds the significant modules of any contrast that has the same measured genes.

    The genes are permuted once, and the few nodes that pass the prefilter in each permutation are
    kept. Scoring those at a contrast's own rank cutoffs gives that contrast's null distribution,
    whatever its ties are and wherever its values cross zero.
    """

    def __init__(
        self,
        graph: EvidenceIndex,
        options: GigaOptions,
        depth: int,
        shuffles: NoCache,
        advance: Advance,
    ) -> None:
        self._graph, self._options = graph, options
        self._prefilter, self._rank_cutoffs = Prefilter(graph), rank_cutoffs(len(graph))
        # A direction always reads the same end of a permutation, even if it is searched alone.
        steps = [1, -1] if options.direction == "both" else [_STEPS[options.direction]]
        key = f"giga {graph.digest} {depth} {steps} {options.permutations} {options.seed}"
        self._null_candidates: Parts = {}
        if options.permutations:
            self._null_candidates = shuffles.get(key, lambda: self._permute(steps, depth, advance))

    def _permute(self, steps: list[int], depth: int, advance: Advance) -> Parts:
        """Find the candidates of all permutations, as the arrays of `Candidates` for each step."""

        def candidates_by_direction(orders: Indices) -> list[Candidates]:
            tops = (np.ascontiguousarray(orders[:, ::step][:, :depth]) for step in steps)
            return [self._prefilter.candidates(top, self._rank_cutoffs) for top in tops]

        chunks = map_permutations(candidates_by_direction, len(self._graph), self._options, advance)
        return {
            f"{step} {name}": array
            for step, end in zip(steps, zip(*chunks, strict=True), strict=True)
            for name, array in Candidates.join(end, CHUNK).arrays().items()
        }

    def modules(self, ranked_lists: Mapping[Direction, RankedList]) -> list[list[Module]]:
        """List the modules of each direction, the most significant first."""
        if self._options.permutations:
            nulls = [
                self._null_distribution(direction, ranked)
                for direction, ranked in ranked_lists.items()
            ]
            adjust = partial(adjusted_p, np.sort(np.min(nulls, axis=0)))
            return [
                self._search(ranked, _score, partial(adjusted_p, np.sort(null)), adjust)
                for ranked, null in zip(ranked_lists.values(), nulls, strict=True)
            ]
        # Without permutations, p-values are Bonferroni-corrected for all nodes and cutoffs.
        tests = self._prefilter.tested * len(self._rank_cutoffs)
        one_sided = partial(_bonferroni, tests)
        adjust = partial(_bonferroni, tests * len(ranked_lists))
        return [
            self._search(ranked, _lowest, one_sided, adjust) for ranked in ranked_lists.values()
        ]

    def _contrast_cutoffs(self, ranks: Integers) -> Integers:
        """Return the rank cutoffs, extended over ties and capped at the last searched rank."""
        return ranks.take(self._rank_cutoffs - 1, mode="clip")

    def _null_distribution(self, direction: Direction, ranked: RankedList) -> Floats:
        """Return each permutation's best score in one direction, at this list's rank cutoffs."""
        candidates = Candidates.from_arrays(self._null_candidates, f"{_STEPS[direction]} ")
        cutoffs = self._contrast_cutoffs(ranked.ranks)
        # Where a cutoff has moved, a lower bound replaces its degree-adjusted rank. That can only
        # raise a permutation p-value.
        adjusted_ranks = np.maximum(
            candidates.adjusted_ranks * (cutoffs >= self._rank_cutoffs), cutoffs
        )
        rows, taken = np.arange(len(candidates.nodes)), np.zeros(len(self._graph), np.bool_)
        log_p = log_p_at_cutoffs(
            self._graph, candidates._replace(adjusted_ranks=adjusted_ranks), rows, taken, cutoffs
        )
        best = np.zeros(self._options.permutations)
        np.minimum.at(best, candidates.list_numbers, _score(log_p))
        return best

    def _search(
        self, ranked: RankedList, score: _Map, one_sided: _Map, adjust: _Map
    ) -> list[Module]:
        """Grow modules in an order that depends on neither alpha nor the other direction.

        Alpha then only filters them, so that a stricter one gives a subset of the same modules.
        """
        graph, options, cutoffs = self._graph, self._options, self._contrast_cutoffs(ranked.ranks)
        candidates = self._prefilter.candidates_with_ties(ranked.order, ranked.ranks, cutoffs)
        growth = Growth(graph, ranked, options.max_size)
        size_penalty = np.maximum(graph.sizes[candidates.nodes], options.max_size)
        scores, changed = np.full(len(size_penalty), -np.inf), np.arange(len(size_penalty))
        found: list[tuple[float, Module]] = []
        while True:
            # Losing genes to a module never improves a score, so the search can stop at alpha.
            rescored = score(log_p_at_cutoffs(graph, candidates, changed, growth.taken, cutoffs))
            scores[changed] = np.maximum(scores[changed], rescored)
            remaining = np.flatnonzero(scores < 0)
            p_values = adjust(scores[remaining])
            if not (p_values <= options.alpha).any():
                return [module for _, module in sorted(found, key=itemgetter(0))]
            # Among equally significant nodes the small ones go first, since a large one would
            # take their best genes.
            one_sided_p = np.maximum(one_sided(scores[remaining]), P_VALUE_FLOOR)
            first = np.lexsort((scores[remaining] / size_penalty[remaining], one_sided_p))[0]
            best = remaining[first]
            module = growth.grow(
                candidates.nodes[best], candidates.positions.row(best), p_values[first]
            )
            if module.p_adjusted <= options.alpha:
                found.append((scores[best], module))
            scores[best] = 0
            touched = np.zeros(len(graph.sizes), np.bool_)
            touched[graph.nodes_of.take(ranked.order[module.genes]).items] = True
            changed = np.flatnonzero(touched[candidates.nodes] & (scores < 0))


def _bonferroni(tests: int, log_p: Floats) -> Floats:
    bounds: Floats = np.minimum(np.exp(log_p) * tests, 1)
    return bounds


def _score(log_p: Floats) -> Floats:
    """Score each node by the lowest sum of its log p at the j largest cutoffs, over j^(2/3).

    A sum varies less than the single best p-value. The divisor lets a broad, mild shift, which
    shows only at the large cutoffs, compete with a sharp one, which shows at all of them.
    """
    sums = np.cumsum(log_p[:, ::-1], axis=1)
    return _lowest(sums / np.arange(1, log_p.shape[1] + 1) ** (2 / 3))


def _lowest(log_p: Floats) -> Floats:
    best: Floats = log_p.min(axis=1)
    return best.round(DIGITS)

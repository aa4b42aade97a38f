"""Repeat the robustness checks of Gao et al. 2009 on a user's own contrasts."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from annograph.analysis.centrality.base import Centrality, shared_ranks
from annograph.analysis.centrality.graph import Bigraph, subgraph
from annograph.analysis.centrality.ksd import Ksd
from annograph.analysis.centrality.pagerank import Pagerank
from annograph.analysis.centrality.replicates import ReplicateRankings, replicate_sets
from annograph.analysis.registry import PagerankOptions, ValidateOptions
from annograph.core.arrays import Floats, Integers
from annograph.core.evidence import Evidence
from annograph.core.monitor import Advance, ignore, warn
from annograph.core.options import Direction
from annograph.core.ranking import Ranking

WRONG_PERCENTS = (5, 10, 20, 30, 40, 50)


class Check(NamedTuple):
    """A row of the result."""

    contrast: str
    direction: str
    check: str
    method: str
    top: int
    lists: int
    percent: float
    wrong_percent: int | None = None
    sd: float = np.nan


class _Ranked(NamedTuple):
    genes: Integers
    ranks: Integers


def validate(
    evidence: Evidence,
    rankings: Mapping[str, Ranking],
    options: ValidateOptions,
    advance: Advance = ignore,
) -> pd.DataFrame:
    """Return a row for each `contrast`, `direction`, `check` and `method`, with its `percent`.

    | `check` | `percent` of the `top` genes that |
    | --- | --- |
    | in all replicates | are in all of the replicates' `lists` |
    | in two replicates | two replicates share, on average |
    | overlap with KSD | KSD shares with PageRank, with equal weights and with the plain ranking |
    | ranking error | change when `wrong_percent` of genes get one wrong annotation: the mean and
      `sd` of `lists` repeats |

    Genes that tie at the end of a list are all in it. Only genes with evidence are ranked.
    """
    checks = _Checks(evidence, options)
    sets = replicate_sets(rankings)
    if not sets:
        warn(
            "There are no replicates to compare. Add a sample matrix, or select several "
            "contrasts that repeat one another."
        )
    rows: list[Check] = []
    share = 1 / max(len(rankings), 1)
    for replicates in sets:
        rows += checks.between_replicates(replicates)
    for name, ranking in rankings.items():
        rows += checks.within_contrast(name, ranking, lambda done: advance(done * share))
    return pd.DataFrame(rows, columns=Check._fields).astype({"wrong_percent": "Int64"})


def misannotate(graph: Bigraph, percent: float, generator: np.random.Generator) -> Bigraph:
    """Move one annotation of this share of the genes to a random term that is not their own.

    A gene's own terms are its strongest edges. As in the paper, its other edges stay.
    """
    matrix = graph.closeness
    genes, terms = matrix.shape
    strongest = np.maximum.reduceat(matrix.data, matrix.indptr[:-1])
    direct = np.flatnonzero(matrix.data == np.repeat(strongest, np.diff(matrix.indptr)))
    starts = np.searchsorted(direct, matrix.indptr)
    movable = np.flatnonzero(np.diff(starts) < terms)
    chosen = generator.permutation(movable)[: round(genes * percent / 100)]
    wrong, undecided = np.zeros(len(chosen), np.int32), np.arange(len(chosen))
    while len(undecided):
        wrong[undecided] = generator.integers(terms, size=len(undecided))
        rows = chosen[undecided]
        undecided = undecided[matrix[rows, wrong[undecided]] == strongest[rows]]
    kept = matrix.copy()
    kept.data[direct[generator.integers(starts[chosen], starts[chosen + 1])]] = 0
    added = sparse.csr_array((strongest[chosen], (chosen.astype(np.int32), wrong)), matrix.shape)
    moved = subgraph(kept.maximum(added), np.ones(genes, bool), np.ones(terms, bool))
    return moved._replace(genes=graph.genes, terms=graph.terms[moved.terms])


class _Checks:
    def __init__(self, evidence: Evidence, options: ValidateOptions) -> None:
        self._options = options
        self._ksd = Ksd(evidence, options)
        self._pagerank = Pagerank(evidence, PagerankOptions())

    def between_replicates(self, replicates: ReplicateRankings) -> Iterator[Check]:
        for direction, methods in self._replicate_lists(replicates).items():
            for top in sorted({self._options.top, max(self._options.top // 2, 1)}, reverse=True):
                for method, lists in methods.items():
                    in_all, in_two = _overlaps(lists, top)
                    for check, percent in ("all", in_all), ("two", in_two):
                        name = f"in {check} replicates"
                        yield Check(
                            replicates.name, direction, name, method, top, len(lists), percent
                        )

    def within_contrast(self, name: str, ranking: Ranking, advance: Advance) -> Iterator[Check]:
        graphs, magnitudes = self._ksd.graphs(ranking), self._ksd.magnitudes(ranking)
        top, repeats = self._options.top, self._options.repeats
        for direction, graph in graphs.items():
            weights = magnitudes[graph.genes]
            clean = self._both_methods(graph, weights)
            others = {
                "PageRank": clean["PageRank"],
                "KSD on equal weights": _ranked(self._ksd, graph, np.ones(len(weights))),
                "value": _Ranked(graph.genes, shared_ranks(weights, 0)),
            }
            for method, other in others.items():
                percent, _ = _overlaps([clean["KSD"], other], top)
                yield Check(name, direction, "overlap with KSD", method, top, 2, percent)
            for wrong in WRONG_PERCENTS:
                # Seeded here, so that a result does not depend on which other contrasts are chosen.
                generator = np.random.default_rng([self._options.seed, wrong])
                perturbed = [
                    self._both_methods(misannotate(graph, wrong, generator), weights)
                    for _ in range(repeats)
                ]
                for method, first in clean.items():
                    errors = [
                        100 - _overlaps([first, lists[method]], top)[0] for lists in perturbed
                    ]
                    mean, sd = float(np.mean(errors)), float(np.std(errors, ddof=1))
                    yield Check(
                        name, direction, "ranking error", method, top, repeats, mean, wrong, sd
                    )
                advance(1 / len(graphs) / len(WRONG_PERCENTS))
        if not graphs:
            advance(1)

    def _both_methods(self, graph: Bigraph, weights: Floats) -> dict[str, _Ranked]:
        methods = {"KSD": self._ksd, "PageRank": self._pagerank}
        return {name: _ranked(method, graph, weights) for name, method in methods.items()}

    def _replicate_lists(
        self, replicates: ReplicateRankings
    ) -> dict[Direction, dict[str, list[_Ranked]]]:
        """Rank each replicate's genes, for each direction and method. A list may be empty."""
        found: dict[Direction, dict[str, list[_Ranked]]] = {}
        first = next(iter(replicates.rankings))
        # The signs still say which genes are in a direction's graph.
        equal = [replace(r, values=np.sign(r.values)) for r in replicates.rankings[first]]
        for statistic, rankings in {**replicates.rankings, "equal weights": equal}.items():
            for replicate, ranking in enumerate(rankings):
                for direction, graph in self._ksd.graphs(ranking).items():
                    weights = self._ksd.magnitudes(ranking)[graph.genes]
                    lists = {f"KSD on {statistic}": _ranked(self._ksd, graph, weights)}
                    if rankings is not equal:
                        lists[statistic] = _Ranked(graph.genes, shared_ranks(weights, 0))
                    for method, ranked in lists.items():
                        empty_lists = [_Ranked(graph.genes[:0], graph.genes[:0])] * len(rankings)
                        found.setdefault(direction, {}).setdefault(method, empty_lists)[
                            replicate
                        ] = ranked
        for methods in found.values():
            for prefix in "KSD on ", "":
                names = [prefix + statistic for statistic in replicates.rankings]
                if len(names) > 1 and set(names) <= methods.keys():
                    together = [ranked for name in names for ranked in methods[name]]
                    methods[prefix + " and ".join(replicates.rankings)] = together
        return found


def _ranked(method: Centrality, graph: Bigraph, weights: Floats) -> _Ranked:
    return _Ranked(graph.genes, method.rank(graph, weights)[1][: len(graph.genes)])


def _overlaps(lists: list[_Ranked], top: int) -> tuple[float, float]:
    """Return the overlap of all top lists, and the mean overlap of two.

    Both are percentages of the mean length of a list.
    """
    counts = np.bincount(np.concatenate([genes[ranks <= top] for genes, ranks in lists]))
    n, size = len(lists), counts.sum() / len(lists)
    in_two = (counts * (counts - 1)).sum() / (n * (n - 1))
    return float(100 * (counts == n).sum() / size), float(100 * in_two / size)

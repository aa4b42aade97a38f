"""What KSD and PageRank share: one weighted bigraph a direction, and its table of ranks."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd

from annograph.analysis.centrality.graph import Bigraph, open_terms, subgraph
from annograph.analysis.order import oriented
from annograph.core.arrays import Floats, Integers
from annograph.core.evidence import Evidence
from annograph.core.monitor import Advance, ignore, warn
from annograph.core.options import Direction, Directions
from annograph.core.ranking import Ranking

_NUMBERS = {
    "index": np.int64,
    "score": np.float64,
    "z": np.float64,
    "rank": np.int64,
    "weight": np.float64,
    "degree": np.int64,
    "annotation_rank": np.int64,
}
_KINDS = pd.array(["gene", "term"], dtype="str")
_LIGHTEST = 1e-100
"""As a share of the heaviest gene. It keeps products of weights above zero."""


class Centrality(ABC):
    """Ranks the genes and terms of a contrast's bigraph by a score that a subclass computes."""

    rounding = 1e-12
    """Scores that differ by less than this share of their size are equal."""
    sign = 1
    """-1 where a smaller score is more central."""
    weighted = True
    """Whether the weights have any effect on the scores."""

    def __init__(self, evidence: Evidence, direction: Directions) -> None:
        self._evidence, self._direction = evidence, direction
        self._warned = False

    @abstractmethod
    def scores(self, graph: Bigraph, weights: Floats, advance: Advance = ignore) -> Floats:
        """The scores of the genes and then the terms. No weight is above 1."""

    def check(self, graph: Bigraph) -> None:  # noqa: B027
        """Refuse a graph that cannot be scored."""

    def term_z(self, ranking: Ranking, direction: Direction) -> Floats:
        """For each evidence node, the z that ranks it ahead of those that only have a score."""
        return np.full(self._evidence.matrix.shape[1], np.nan)

    def __call__(self, ranking: Ranking, advance: Advance = ignore) -> pd.DataFrame:
        """A row for each vertex with an edge, by direction, then kind, then rank."""
        graphs = self.graphs(ranking)
        magnitudes = self.magnitudes(ranking)
        parts = [
            self._columns(
                graph,
                magnitudes[graph.genes],
                self.term_z(ranking, direction)[graph.terms],
                lambda done: advance(done / len(graphs)),
            )
            for direction, graph in graphs.items()
        ]
        if not graphs:
            advance(1)
        sizes = np.array([graph.closeness.shape for graph in graphs.values()], int).reshape(-1, 2)
        directions = np.repeat(np.arange(len(graphs)), sizes.sum(axis=1))
        labels = {
            "direction": pd.array(list(graphs), dtype="str").take(directions),
            "kind": _KINDS.take(np.repeat(np.arange(sizes.size) % 2, sizes.ravel())),
        }
        numbers = {
            name: np.concatenate([np.empty(0, dtype), *(part[name] for part in parts)])
            for name, dtype in _NUMBERS.items()
        }
        return pd.DataFrame({**labels, **numbers}, copy=False)

    def graphs(self, ranking: Ranking) -> dict[Direction, Bigraph]:
        """The bigraph of each direction that has an edge."""
        terms = open_terms(self._evidence, ~np.isnan(ranking.values))
        graphs = {}
        for direction in ranking.directions(self._direction):
            graph = subgraph(self._evidence.matrix, oriented(ranking.values, direction) > 0, terms)
            if len(graph.genes):
                self.check(graph)
                graphs[direction] = graph
        return graphs

    def magnitudes(self, ranking: Ranking) -> Floats:
        """Each gene's |value|, with infinities capped at the largest finite one."""
        magnitudes = np.abs(ranking.values)
        infinite = np.isinf(magnitudes)
        if infinite.any():
            magnitudes[infinite] = magnitudes[np.isfinite(magnitudes)].max(initial=0) or 1
            if not self._warned:
                self._warned = True
                warn("Infinite values weigh as much as their contrast's largest finite one.")
        return magnitudes

    def rank(
        self, graph: Bigraph, weights: Floats, advance: Advance = ignore
    ) -> tuple[Floats, Integers]:
        """The score of each vertex, and its rank among those of its kind."""
        scores = self.scores(graph, np.maximum(weights / weights.max(), _LIGHTEST), advance)
        kinds = np.split(self.sign * scores, [len(graph.genes)])
        return scores, np.concatenate([shared_ranks(kind, self.rounding) for kind in kinds])

    def _columns(
        self, graph: Bigraph, weights: Floats, z: Floats, advance: Advance
    ) -> dict[str, Floats | Integers]:
        if self.weighted:
            scores, ranks = self.rank(graph, weights, lambda done: advance(done / 2))
            _, unweighted = self.rank(graph, np.ones(len(weights)), lambda done: advance(done / 2))
        else:
            scores, ranks = self.rank(graph, weights, advance)
            unweighted = ranks
        has_z, (gene_ranks, term_ranks) = ~np.isnan(z), np.split(ranks.copy(), [len(weights)])
        term_ranks[~has_z] = has_z.sum() + shared_ranks(-term_ranks[~has_z].astype(np.float64), 0)
        term_ranks[has_z] = shared_ranks(z[has_z], 1e-6)
        ranks = np.concatenate([gene_ranks, term_ranks])
        columns = {
            "index": np.concatenate([graph.genes, graph.terms]),
            "score": scores,
            "z": np.concatenate([np.full(len(weights), np.nan), z]),
            "rank": ranks,
            "weight": np.concatenate([weights, weights @ graph.closeness]),
            "degree": np.concatenate([np.diff(graph.closeness.indptr), graph.term_degrees]),
            "annotation_rank": unweighted,
        }
        vertices = np.arange(len(ranks))
        is_term = vertices >= len(weights)
        order = np.argsort((is_term * len(ranks) + ranks) * len(ranks) + vertices)
        return {name: column[order] for name, column in columns.items()}


def shared_ranks(scores: Floats, rounding: float) -> Integers:
    """1 for the highest score. Scores equal up to rounding share the best rank of their block."""
    order = np.argsort(-scores)
    ordered = scores[order]
    opens_block = -np.diff(ordered, prepend=np.inf) > rounding * np.abs(ordered)
    ranks = np.empty(len(scores), np.int64)
    ranks[order] = np.maximum.accumulate(opens_block * np.arange(1, len(scores) + 1))
    return ranks

"""What KSD and PageRank share: a weighted bigraph for each direction, and the table of ranks."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd

from annograph.analysis.centrality.graph import Bigraph, annotated_terms, subgraph
from annograph.core.arrays import Floats, Integers
from annograph.core.evidence import Evidence
from annograph.core.monitor import Advance, ignore, warn
from annograph.core.options import Direction, Directions
from annograph.core.order import cap_infinite
from annograph.core.ranking import Ranking, oriented

_NUMERIC_COLUMNS = {
    "index": np.int64,
    "score": np.float64,
    "z": np.float64,
    "rank": np.int64,
    "weight": np.float64,
    "degree": np.int64,
    "annotation_rank": np.int64,
}
_KINDS = pd.array(["gene", "term"], dtype="str")
_MIN_WEIGHT = 1e-100
"""Relative to the largest weight. It keeps products of weights from underflowing to zero."""


class Centrality(ABC):
    """Ranks the genes and terms of a contrast's bigraph by a score that a subclass computes."""

    rounding = 1e-12
    """The relative tolerance within which two scores are tied."""
    sign = 1
    """-1 where a smaller score is more central."""
    weighted = True
    """Whether the weights have any effect on the scores."""

    def __init__(self, evidence: Evidence, direction: Directions) -> None:
        self._evidence, self._direction = evidence, direction
        self._warned = False

    @abstractmethod
    def scores(self, graph: Bigraph, weights: Floats, advance: Advance = ignore) -> Floats:
        """Compute the scores of the genes, followed by the terms. No weight is above 1."""

    def check(self, graph: Bigraph) -> None:  # noqa: B027
        """Refuse a graph that cannot be scored."""

    def term_z(self, ranking: Ranking, direction: Direction) -> Floats:
        """Return a z-score for each evidence node, or NaN if it has none.

        Terms with a z-score are ranked by it, ahead of the others.
        """
        return np.full(self._evidence.matrix.shape[1], np.nan)

    def __call__(self, ranking: Ranking, advance: Advance = ignore) -> pd.DataFrame:
        """Return a row for each vertex with an edge, sorted by direction, kind and rank."""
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
            for name, dtype in _NUMERIC_COLUMNS.items()
        }
        return pd.DataFrame({**labels, **numbers}, copy=False)

    def graphs(self, ranking: Ranking) -> dict[Direction, Bigraph]:
        """Build the bigraph of each direction, and leave out those without edges."""
        terms = annotated_terms(self._evidence, ~np.isnan(ranking.values))
        graphs = {}
        for direction in ranking.directions(self._direction):
            graph = subgraph(self._evidence.matrix, oriented(ranking.values, direction) > 0, terms)
            if len(graph.genes):
                self.check(graph)
                graphs[direction] = graph
        return graphs

    def magnitudes(self, ranking: Ranking) -> Floats:
        """Return each gene's absolute value, with infinities capped at the largest finite one."""
        magnitudes = np.abs(ranking.values)
        if np.isinf(magnitudes).any():
            magnitudes = cap_infinite(magnitudes)
            if not self._warned:
                self._warned = True
                warn("Infinite values are given the weight of their contrast's largest finite one.")
        return magnitudes

    def rank(
        self, graph: Bigraph, weights: Floats, advance: Advance = ignore
    ) -> tuple[Floats, Integers]:
        """Return the score of each vertex, and its rank among the genes or among the terms."""
        scores = self.scores(graph, np.maximum(weights / weights.max(), _MIN_WEIGHT), advance)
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
    """Rank scores from the highest. Those equal within `rounding` share their best rank."""
    order = np.argsort(-scores)
    ordered = scores[order]
    starts_block = -np.diff(ordered, prepend=np.inf) > rounding * np.abs(ordered)
    ranks = np.empty(len(scores), np.int64)
    ranks[order] = np.maximum.accumulate(starts_block * np.arange(1, len(scores) + 1))
    return ranks

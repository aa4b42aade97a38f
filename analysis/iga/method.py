"""Run iGA, which tests each gene set for enrichment at the top of a ranked list."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annograph.analysis.differential.sample_test import label_p_values
from annograph.analysis.fdr import q_values
from annograph.analysis.giga.index import RaggedArray
from annograph.analysis.iga.mhg import enrichment
from annograph.analysis.registry import IgaOptions
from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.evidence import Evidence, incidence
from annograph.core.monitor import Advance, ignore
from annograph.core.options import Direction
from annograph.core.order import Order, order_genes
from annograph.core.ranking import Ranking
from annograph.core.threads import parallel_map

COLUMNS = [
    "direction",
    "node",
    "theme",
    "size",
    "hits",
    "threshold",
    "universe",
    "log10_pc",
    "log10_p",
    "q_value",
    "p_labels",
    "genes",
    "held_back",
]
THEME_OVERLAP = 0.5
"""A set joins a theme if the theme's best set has at least this fraction of its leading edge."""


class Iga:
    """Applies the exact minimum-hypergeometric test to each evidence node of a suitable size."""

    def __init__(self, evidence: Evidence, options: IgaOptions) -> None:
        options.check_sizes(options.min_size, options.max_size)
        self._matrix, self._name_weights = evidence.matrix, evidence.name_weights
        self._options = options

    def __call__(self, ranking: Ranking, advance: Advance = ignore) -> pd.DataFrame:
        """Return a row for each tested node and direction, by increasing p within a direction."""
        measured = ~np.isnan(ranking.values)
        sizes = (measured @ self._matrix).astype(np.int64)
        nodes = np.flatnonzero(
            (sizes >= self._options.min_size) & (sizes <= self._options.max_size)
        )
        matrix = self._matrix[:, nodes]
        universe = np.flatnonzero(measured & (np.diff(matrix.indptr) > 0))
        if ranking.replicated:
            self._options.check_permutations(self._options.sample_permutations)
        p_labels = label_p_values(ranking, matrix, self._options)
        orders = {
            direction: order
            for direction in (ranking.directions(self._options.direction) if len(nodes) else [])
            if (order := order_genes(ranking, direction, universe)).changed
        }

        def test(direction: Direction) -> pd.DataFrame:
            table = self._test(orders[direction], matrix, nodes, sizes[nodes], p_labels[direction])
            return table.assign(direction=direction)[COLUMNS]

        tables = parallel_map(test, list(orders))
        advance(1)
        if not tables:
            return pd.DataFrame(columns=COLUMNS).astype({"held_back": bool})
        return pd.concat(tables, ignore_index=True)

    def _test(
        self, order: Order, matrix: Sparse, nodes: Integers, sizes: Integers, p_labels: Floats
    ) -> pd.DataFrame:
        members = matrix[order.genes[: order.changed]].tocsc()
        found = enrichment(
            members.indptr, members.indices, sizes, order.ranks[: order.changed], len(order.genes)
        )
        # Rounding keeps nodes with equal p-values in their original order.
        rows = np.argsort(found.log_p.round(9), kind="stable")
        genes, starts = order.genes[members.indices], members.indptr[rows]
        ends = starts + found.hits[rows]
        hits = [genes[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        q = q_values(np.exp(found.log_p[rows]))
        enriched = (q <= self._options.alpha) & (ends > starts)
        held_back = enriched & (p_labels[rows] > self._options.alpha)
        # Supported rows come first, so that no held-back row leads their themes.
        significant = np.r_[np.flatnonzero(enriched & ~held_back), np.flatnonzero(held_back)]
        theme = np.full(len(rows), -1)
        weights = self._name_weights[nodes[rows[significant]]]
        naming_rows = _themes(
            [hits[row] for row in significant], weights, held_back[significant], matrix.shape[0]
        )
        theme[significant] = nodes[rows[significant[naming_rows]]]
        return pd.DataFrame(
            {
                "node": nodes[rows],
                "theme": theme,
                "size": sizes[rows],
                "hits": found.hits[rows],
                "threshold": found.threshold[rows],
                "universe": len(order.genes),
                "log10_pc": found.log_pc[rows] / np.log(10),
                "log10_p": found.log_p[rows] / np.log(10),
                "q_value": q,
                "p_labels": p_labels[rows],
                "genes": pd.Series(hits, dtype=object),
                "held_back": held_back,
            }
        )


def _themes(
    hits: list[Integers], weights: Floats, held_back: NDArray[np.bool_], genes: int
) -> Integers:
    """Group sets, given best first, into themes. Return the set that names each one's theme.

    `hits` has the leading edge of each set. A theme is named after the set whose leading edge is
    most like the best set's, by their Jaccard index times the weight of its kind. So ribosomal
    proteins are named after the ribosome, and not after a process that happens to have one more of
    them.
    """
    names = np.full(len(hits), -1)
    if not hits:
        return names
    counts = np.array([len(row) for row in hits])
    rows = np.repeat(np.arange(len(hits)), counts)
    links = incidence(np.concatenate(hits), rows, (genes, len(hits)))
    rows_of_gene = RaggedArray.from_lengths(np.diff(links.indptr), links.indices)
    for row, own in enumerate(hits):
        if names[row] < 0:
            shared = np.bincount(rows_of_gene.take(own).items, minlength=len(hits))
            members = (names < 0) & (shared >= THEME_OVERLAP * counts)
            similarity = weights * shared / (counts + len(own) - shared)
            names[members] = np.argmax(similarity * (members & (held_back == held_back[row])))
    return names

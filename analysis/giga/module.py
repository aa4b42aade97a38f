"""A module, and the evidence that explains it."""

from typing import NamedTuple

import numpy as np

from annograph.analysis.giga.bigraph import Bigraph, Indices
from annograph.core.arrays import Integers


class Walk(NamedTuple):
    """One end of a ranking, as far as it is searched."""

    order: Indices
    """The whole universe, best first."""
    ranks: Integers
    """Of the positions that are searched."""


class Module(NamedTuple):
    positions: Integers
    """Of its genes in the walk, in order."""
    anchor: int
    label: int | None
    """The node that it grew from."""
    connected: int
    threshold: int
    log_p: float
    p_adjusted: float


def explain(graph: Bigraph, genes: Indices, label: int | None) -> tuple[Integers, bool]:
    """The nodes that link two or more of `genes`, and whether those look like one family.

    The label comes first, then the nodes whose share of the module is the least likely by chance.
    """
    from annograph.analysis.giga.surprise import log_tail

    own = graph.nodes_of.take(genes)
    nodes, hits = np.unique(own.items.astype(np.intp), return_counts=True)
    nodes, hits = nodes[hits > 1], hits[hits > 1]
    sizes = (graph.genes_of.starts[nodes + 1] - graph.genes_of.starts[nodes]).astype(np.intp)
    tails = [
        log_tail(graph.log_factorials, s, k, len(genes)) for s, k in zip(sizes, hits, strict=True)
    ]
    kinds = {graph.nodes_of.row(gene).tobytes() for gene in genes}
    return nodes[np.lexsort((tails, nodes != label))], len(genes) >= 5 and 3 * len(kinds) <= len(
        genes
    )

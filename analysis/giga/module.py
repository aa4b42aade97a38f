"""A module, its p-value, and the evidence that explains it."""

from typing import NamedTuple

import numpy as np
from numba import njit

from annograph.analysis.giga.bigraph import Bigraph, Indices
from annograph.analysis.giga.surprise import log_tails
from annograph.core.arrays import Floats, Integers

DIGITS = 8
"""Logarithms that agree to this many decimals are equal."""
SMALLEST_FAMILY = 5


class Walk(NamedTuple):
    """One end of a ranking."""

    order: Indices
    """The whole universe, best first."""
    ranks: Integers
    """Of the positions that are searched. Tied genes have the last rank of their block."""


class Module(NamedTuple):
    """The best genes of a connected group. Genes are positions in a walk."""

    genes: Integers
    anchor: int
    connected: int
    threshold: int
    p_adjusted: float
    label: int | None = None
    """The evidence node that it grew from."""


@njit(cache=True, nogil=True)
def log_all_within(log_factorials: Floats, genes: int, rank: int) -> float:
    """The logarithm of p = C(m, n) / C(N, n): that n genes all have rank m or better."""
    total = len(log_factorials) - 1
    within = log_factorials[rank] - log_factorials[rank - genes]
    return float(within - (log_factorials[total] - log_factorials[total - genes]))


def linking_nodes(graph: Bigraph, genes: Indices, label: int | None) -> Integers:
    """The nodes of two or more of `genes`: the label, then the least likely by chance first."""
    nodes, hits = graph.shared_by(genes)
    tails = log_tails(graph.log_factorials, graph.sizes[nodes], hits, len(genes))
    return nodes[np.lexsort((tails.round(DIGITS), nodes != label))]


def is_family(graph: Bigraph, genes: Indices) -> bool:
    """Whether half of the genes only repeat another's annotations.

    Genes with one evidence node do not count: they cannot differ, whatever they are.
    """
    if len(genes) < SMALLEST_FAMILY:
        return False
    starts, nodes = graph.nodes_of
    spans = zip(starts[genes].tolist(), starts[genes + 1].tolist(), strict=True)
    annotations = [nodes[start:end].tobytes() for start, end in spans if end - start > 1]
    return 2 * (len(annotations) - len(set(annotations))) >= len(genes)

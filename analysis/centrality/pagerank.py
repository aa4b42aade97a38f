"""PageRank and GeneRank on the bigraph that KSD ranks."""

from collections.abc import Callable

import numpy as np

from annograph.analysis.centrality.base import Centrality
from annograph.analysis.centrality.graph import Bigraph
from annograph.analysis.registry import PagerankOptions
from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence
from annograph.core.monitor import Advance, ignore, parameter

_MOST_STEPS = 20_000


class Pagerank(Centrality):
    """The solution of x = (1 − d) r + d W D⁻¹ x, for the damping d.

    The walk restarts (r) at any vertex alike or, for GeneRank, at genes in proportion to their
    weights. A step from a term and on from a gene ends at a term, so the terms' scores solve a
    small system of their own, and the genes' follow from them.
    """

    def __init__(self, evidence: Evidence, options: PagerankOptions) -> None:
        super().__init__(evidence, options.direction)
        self._options = options

    def scores(self, graph: Bigraph, weights: Floats, advance: Advance = ignore) -> Floats:
        to_genes, to_terms, d = graph.closeness, graph.closeness.T, self._options.damping
        genes, terms = to_genes.shape
        restart = np.ones(genes + terms)
        if self._options.generank:
            restart = np.concatenate([weights, np.zeros(terms)])
        gene_restart, term_restart = np.split((1 - d) * restart / restart.sum(), [genes])
        reach: Floats = to_genes.sum(axis=1)
        degrees = np.asarray(weights @ to_genes)

        def from_terms(scores: Floats) -> Floats:
            return np.asarray(d * weights * (to_genes @ (scores / degrees)))

        def from_genes(scores: Floats) -> Floats:
            return np.asarray(d * (to_terms @ (scores / reach)))

        inflow = term_restart + from_genes(gene_restart)
        term_scores = _settle(lambda x: from_genes(from_terms(x)), inflow, d)
        advance(1)
        return np.concatenate([gene_restart + from_terms(term_scores), term_scores])


def _settle(walk: Callable[[Floats], Floats], inflow: Floats, d: float) -> Floats:
    """The x = inflow + walk(x), by Chebyshev's iteration: the walk's eigenvalues are in [0, d²].

    It takes no inner products. On long vectors BLAS shares those among threads, which wait for
    each other whenever the cores are busy.
    """
    centre, radius = 1 - d * d / 2, d * d / 2
    scores, left = np.zeros_like(inflow), inflow
    step, ratio, enough = inflow / centre, radius / centre, 1e-15 * inflow.sum()
    for _ in range(_MOST_STEPS):
        scores, left = scores + step, left - step + walk(step)
        if np.abs(left).sum() <= enough:
            return scores
        scale = 1 / (2 * centre - radius * ratio)
        step = scale * (radius * ratio * step + 2 * left)
        ratio = radius * scale
    raise InputError(
        f"PageRank does not settle with damping {d}. Use a smaller {parameter('damping')}."
    )

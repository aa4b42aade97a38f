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

_MAX_ITERATIONS = 20_000


class Pagerank(Centrality):
    """The solution of x = (1 − d) r + d W D⁻¹ x, for the damping d.

    The restart distribution r is uniform or, for GeneRank, proportional to the genes' weights.
    Two steps of the random walk lead from a term to a term, so the terms' scores solve a small
    system of their own, and the genes' scores follow from them.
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
        gene_degrees: Floats = to_genes.sum(axis=1)
        term_degrees = np.asarray(weights @ to_genes)

        def from_terms(scores: Floats) -> Floats:
            return np.asarray(d * weights * (to_genes @ (scores / term_degrees)))

        def from_genes(scores: Floats) -> Floats:
            return np.asarray(d * (to_terms @ (scores / gene_degrees)))

        inflow = term_restart + from_genes(gene_restart)
        term_scores = _solve(lambda x: from_genes(from_terms(x)), inflow, d)
        advance(1)
        return np.concatenate([gene_restart + from_terms(term_scores), term_scores])


def _solve(transition: Callable[[Floats], Floats], inflow: Floats, d: float) -> Floats:
    """Solve x = inflow + transition(x) by Chebyshev iteration, for eigenvalues in [0, d²].

    This method needs no inner products. On long vectors BLAS shares those among threads, which wait
    for each other whenever the cores are busy.
    """
    centre, radius = 1 - d * d / 2, d * d / 2
    scores, residual = np.zeros_like(inflow), inflow
    step, ratio, tolerance = inflow / centre, radius / centre, 1e-15 * inflow.sum()
    for _ in range(_MAX_ITERATIONS):
        scores, residual = scores + step, residual - step + transition(step)
        if np.abs(residual).sum() <= tolerance:
            return scores
        scale = 1 / (2 * centre - radius * ratio)
        step = scale * (radius * ratio * step + 2 * residual)
        ratio = radius * scale
    raise InputError(
        f"PageRank does not converge with damping {d}. Use a smaller {parameter('damping')}."
    )

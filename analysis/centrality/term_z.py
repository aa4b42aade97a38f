"""How much deeper a term lies among an experiment's top genes than among random ones.

A term's depth follows its number of genes, so depth alone gives every experiment the same
functions. Here it is taken in the bigraphs of the top genes at a few rank cutoffs, less the median
term's, and standardised over random orders of the genes.
"""

import numpy as np

from annograph.analysis.cache import Cache
from annograph.analysis.centrality.closed_form import column_depths
from annograph.analysis.order import order_genes
from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.evidence import HUB_GENES, Evidence
from annograph.core.options import Direction
from annograph.core.ranking import Ranking

SHUFFLES = 100
CUTOFFS = (1 / 4, 1 / 16, 1 / 64)
"""As shares of the measured genes that have evidence."""
FEWEST_GENES = 3


class TermZ:
    """The z of each evidence node: the smaller of those with and without the c^k links.

    With them, related terms support each other. Without them, a term has to owe its place to its
    own genes, and not to those of its siblings.
    """

    def __init__(self, evidence: Evidence, seed: int) -> None:
        self._matrix, self._seed, self._cache = evidence.matrix, seed, Cache()
        self._direct = _direct(evidence.matrix) if evidence.direct is None else evidence.direct

    def __call__(self, ranking: Ranking, direction: Direction) -> Floats:
        """NaN for a node with too few or too many measured genes of its own."""
        measured = ~np.isnan(ranking.values) & (np.diff(self._matrix.indptr) > 0)
        key, universe = np.packbits(measured).tobytes(), np.flatnonzero(measured)
        sizes, graphs = self._cache.get(key, lambda: self._graphs(universe))
        terms = np.flatnonzero(sizes)
        order = order_genes(ranking, direction, universe)
        # A cutoff takes whole blocks of tied genes, and stops where the values reach zero.
        places = np.ceil(np.multiply(CUTOFFS, len(universe))).astype(int) - 1
        cutoffs = order.ranks[np.minimum(places, order.changed - 1)]
        mean, sd = self._cache.get(
            (key, cutoffs.tobytes()), lambda: self._null(graphs, universe, cutoffs, sizes[terms])
        )
        z = np.full(len(sizes), np.nan)
        z[terms] = ((_excess_depth(graphs, order.genes, cutoffs) - mean) / sd).min(axis=0)
        # In a short list one gene of a small term is many standard deviations, and yet no finding.
        hits = np.bincount(self._direct[order.genes[: cutoffs[0]]].indices, minlength=len(sizes))
        z[hits < 2] = np.minimum(z[hits < 2], 0)
        return np.where((sizes >= FEWEST_GENES) & (sizes <= HUB_GENES), z, np.nan)

    def _graphs(self, universe: Integers) -> tuple[Integers, list[Sparse]]:
        """Each term's number of genes, and the graphs of the terms that have any."""
        sizes = np.bincount(self._direct[universe].indices, minlength=self._matrix.shape[1])
        related = self._matrix.nnz > self._direct.nnz
        matrices = [self._matrix, self._direct][: 1 + related]
        return sizes, [matrix[:, np.flatnonzero(sizes)] for matrix in matrices]

    def _null(
        self, graphs: list[Sparse], universe: Integers, cutoffs: Integers, sizes: Integers
    ) -> tuple[Floats, Floats]:
        generator = np.random.default_rng(self._seed)
        orders = (generator.choice(universe, cutoffs[0], replace=False) for _ in range(SHUFFLES))
        null = np.array([_excess_depth(graphs, genes, cutoffs) for genes in orders])
        # With a short list, perhaps no shuffle reaches a small term. Terms of like size stand in.
        variances, alike = null.var(axis=0, ddof=1), np.unique(sizes, return_inverse=True)[1]
        typical = np.array([np.bincount(alike, own) / np.bincount(alike) for own in variances])
        sd = np.maximum(np.sqrt(variances), np.sqrt(typical[:, alike]) / 2)
        return null.mean(axis=0), np.where(sd > 1e-12, sd, np.inf)


def _excess_depth(graphs: list[Sparse], genes: Integers, cutoffs: Integers) -> Floats:
    """Graphs by terms: the depth above the median term's, summed over the cutoffs."""
    tops = (graph[genes[: cutoffs[0]]] for graph in graphs)
    depths = np.array([[column_depths(top, cutoff) for cutoff in cutoffs] for top in tops])
    excess: Floats = (depths - np.median(depths, axis=2, keepdims=True)).sum(axis=1)
    return excess


def _direct(matrix: Sparse) -> Sparse:
    """In a table of c^k weights every gene has links of weight 1, which are its own annotations."""
    own = matrix.copy()
    own.data[own.data != 1] = 0
    own.eliminate_zeros()
    return own if (np.diff(own.indptr) > 0)[np.diff(matrix.indptr) > 0].all() else matrix

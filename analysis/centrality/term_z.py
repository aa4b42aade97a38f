"""The z-score of a term's depth among the top genes, against permutations of the genes.

A term's depth follows its number of genes, so depth alone ranks the same functions first in every
experiment. Here depth is computed in the bigraphs of the top genes at a few rank cutoffs, centred
on the median term, and standardised by its null distribution.
"""

from typing import NamedTuple

import numpy as np

from annograph.analysis.centrality.closed_form import column_depths
from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.cache import Cache
from annograph.core.disk_cache import Parts, digest
from annograph.core.evidence import HUB_GENES, Evidence
from annograph.core.options import Direction
from annograph.core.order import order_genes
from annograph.core.ranking import Ranking

PERMUTATIONS = 100
CUTOFFS = (1 / 4, 1 / 16, 1 / 64)
"""The rank cutoffs, as fractions of the measured genes that have evidence."""
MIN_GENES = 3


class _Restricted(NamedTuple):
    """What the contrasts with the same measured genes share."""

    sizes: Integers
    graphs: list[Sparse]
    digest: str
    nulls: Cache
    """The null distribution at each choice of cutoffs."""


class TermZ:
    """Computes each term's z-score with and without the c^k links, and takes the smaller.

    With those links, related terms support each other. Without them, a term scores only by its own
    genes, and not by those of its siblings.
    """

    def __init__(self, evidence: Evidence, seed: int) -> None:
        self._evidence, self._matrix, self._seed = evidence, evidence.matrix, seed
        self._direct = _direct(evidence.matrix) if evidence.direct is None else evidence.direct

    def __call__(self, ranking: Ranking, direction: Direction) -> Floats:
        """Return each term's z-score, or NaN if it has too few or too many measured genes."""
        measured = ~np.isnan(ranking.values) & (np.diff(self._matrix.indptr) > 0)
        universe = np.flatnonzero(measured)
        sizes, graphs, name, nulls = self._evidence.memory.get(
            (TermZ, np.packbits(measured).tobytes()), lambda: self._restrict(universe)
        )
        terms = np.flatnonzero(sizes)
        order = order_genes(ranking, direction, universe)
        # A cutoff takes whole blocks of tied genes, and stops where the values reach zero.
        positions = np.ceil(np.multiply(CUTOFFS, len(universe))).astype(int) - 1
        cutoffs = order.ranks[np.minimum(positions, order.changed - 1)]
        key = f"ksd {name} {cutoffs.tolist()} {self._seed}"
        null = nulls.get(
            key,
            lambda: self._evidence.shuffles.get(
                key, lambda: self._null_mean_and_sd(graphs, universe, cutoffs, sizes[terms])
            ),
        )
        z = np.full(len(sizes), np.nan)
        depths = _centred_depth(graphs, order.genes, cutoffs)
        z[terms] = ((depths - null["mean"]) / null["sd"]).min(axis=0)
        # One gene, or one pair of paralogs, can give a small term a large z, which is not evidence.
        hits = np.bincount(self._direct[order.genes[: cutoffs[0]]].indices, minlength=len(sizes))
        z[hits < MIN_GENES] = np.minimum(z[hits < MIN_GENES], 0)
        return np.where((sizes >= MIN_GENES) & (sizes <= HUB_GENES), z, np.nan)

    def _restrict(self, universe: Integers) -> _Restricted:
        """Count each term's genes, and restrict the matrices to the terms that have any."""
        sizes = np.bincount(self._direct[universe].indices, minlength=self._matrix.shape[1])
        related = self._matrix.nnz > self._direct.nnz
        matrices = [self._matrix, self._direct][: 1 + related]
        graphs = [matrix[:, np.flatnonzero(sizes)] for matrix in matrices]
        arrays = (array for graph in graphs for array in (graph.indptr, graph.indices, graph.data))
        return _Restricted(sizes, graphs, digest(universe, sizes, *arrays), Cache())

    def _null_mean_and_sd(
        self, graphs: list[Sparse], universe: Integers, cutoffs: Integers, sizes: Integers
    ) -> Parts:
        generator = np.random.default_rng(self._seed)
        orders = (
            generator.choice(universe, cutoffs[0], replace=False) for _ in range(PERMUTATIONS)
        )
        null = np.array([_centred_depth(graphs, genes, cutoffs) for genes in orders])
        # In a short list a small term may have no hit in any permutation, and so no variance.
        # The terms of the same size give a lower bound.
        variances, size_class = null.var(axis=0, ddof=1), np.unique(sizes, return_inverse=True)[1]
        class_variances = np.array(
            [np.bincount(size_class, row) / np.bincount(size_class) for row in variances]
        )
        sd = np.maximum(np.sqrt(variances), np.sqrt(class_variances[:, size_class]) / 2)
        return {"mean": null.mean(axis=0), "sd": np.where(sd > 1e-12, sd, np.inf)}


def _centred_depth(graphs: list[Sparse], genes: Integers, cutoffs: Integers) -> Floats:
    """For each graph and term, sum over the cutoffs its depth minus the median term's."""
    tops = (graph[genes[: cutoffs[0]]] for graph in graphs)
    depths = np.array([[column_depths(top, cutoff) for cutoff in cutoffs] for top in tops])
    centred: Floats = (depths - np.median(depths, axis=2, keepdims=True)).sum(axis=1)
    return centred


def _direct(matrix: Sparse) -> Sparse:
    """Recover the direct annotations from c^k weights: the links of weight 1.

    If some gene has no such link, the weights are of another kind, and all links count as direct.
    """
    direct = matrix.copy()
    direct.data[direct.data != 1] = 0
    direct.eliminate_zeros()
    return direct if (np.diff(direct.indptr) > 0)[np.diff(matrix.indptr) > 0].all() else matrix

"""The evidence matrix restricted to the measured genes, and indexed for GiGA's searches."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import gammaln

from annograph.core.arrays import Flags, Floats, Integers, Sparse
from annograph.core.disk_cache import digest

Indices = NDArray[np.uint32]
"""Unsigned, so that numba need not check for negative indices."""


class RaggedArray(NamedTuple):
    """Rows of different lengths in one flat array, like the indices of a CSR matrix."""

    starts: Indices
    items: Indices

    @classmethod
    def from_lengths(cls, lengths: Integers, items: Integers | Indices) -> RaggedArray:
        starts = np.zeros(len(lengths) + 1, np.uint32)
        np.cumsum(lengths, out=starts[1:])
        return cls(starts, items.astype(np.uint32))

    @property
    def lengths(self) -> Integers:
        return np.diff(self.starts).astype(np.intp)

    def row(self, row: int) -> Indices:
        return self.items[self.starts[row] : self.starts[row + 1]]

    def take(self, rows: Integers | Indices) -> RaggedArray:
        lengths = (self.starts[rows + 1] - self.starts[rows]).astype(np.intp)
        return RaggedArray.from_lengths(
            lengths, self.items[concatenated_ranges(self.starts[rows], lengths)]
        )

    def item_rows(self) -> Integers:
        """Return the row that each item belongs to."""
        return np.repeat(np.arange(len(self.starts) - 1), self.lengths)


def concatenated_ranges(starts: Integers | Indices, lengths: Integers) -> Integers:
    """Concatenate the integer ranges that have these starts and lengths."""
    shifts: Integers = np.repeat(starts + lengths - np.cumsum(lengths), lengths)
    return shifts + np.arange(len(shifts))


@dataclass(frozen=True)
class EvidenceIndex:
    """The links between genes and evidence nodes, for look-up from either side.

    Genes are numbered within the universe. Evidence nodes keep their column numbers.
    """

    universe: Integers
    """The rows of the measured genes that have evidence."""
    matrix: Sparse
    """The evidence matrix in its original shape, without the links that were dropped."""
    nodes_of: RaggedArray
    """For each gene, its evidence nodes of two or more genes."""
    genes_of: RaggedArray
    """For each evidence node, its genes."""
    sizes: Integers
    """The number of genes of each node, or 0 if it has fewer than two."""
    degrees: Integers
    """How many evidence nodes each gene has, those of one gene included."""
    log_factorials: Floats

    def __len__(self) -> int:
        return len(self.universe)

    @cached_property
    def digest(self) -> str:
        """A checksum of all that a null distribution depends on here."""
        return digest(*self.nodes_of, self.sizes, self.degrees)

    def shared_by(self, genes: Indices) -> tuple[Integers, Integers]:
        """Return the nodes that link two or more of these genes, and how many each links."""
        nodes, hits = np.unique(self.nodes_of.take(genes).items, return_counts=True)
        return nodes[hits > 1].astype(np.intp), hits[hits > 1]


def restrict(matrix: Sparse, measured: Flags, max_evidence: int) -> EvidenceIndex:
    """Drop unmeasured genes, then nodes of more than `max_evidence` genes."""
    kept = np.repeat(measured, np.diff(matrix.indptr)) & (matrix.data != 0)
    sizes = np.bincount(matrix.indices[kept], minlength=matrix.shape[1])
    kept &= (sizes <= max_evidence)[matrix.indices]
    remaining = _keep_links(matrix, kept)
    degrees = np.diff(remaining.indptr)
    universe = np.flatnonzero(degrees)
    shared = _keep_links(remaining, (sizes > 1)[remaining.indices])[universe]
    by_node = shared.tocsc()
    return EvidenceIndex(
        universe,
        remaining,
        RaggedArray.from_lengths(np.diff(shared.indptr), shared.indices),
        RaggedArray.from_lengths(np.diff(by_node.indptr), by_node.indices),
        np.diff(by_node.indptr).astype(np.intp),
        degrees[universe].astype(np.intp),
        gammaln(np.arange(1.0, len(universe) + 2)),
    )


def _keep_links(matrix: Sparse, kept: Flags) -> Sparse:
    links = np.flatnonzero(kept)
    starts = np.searchsorted(links, matrix.indptr).astype(matrix.indices.dtype)
    return sparse.csr_array((np.ones(len(links)), matrix.indices[links], starts), matrix.shape)

"""The part of the evidence that one set of measured genes leaves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import gammaln

from annograph.core.arrays import Flags, Floats, Integers, Sparse

Indices = NDArray[np.uint32]
"""Unsigned, which spares the kernels a test for negative indices at each step."""


class Lists(NamedTuple):
    """Lists of different lengths, end to end."""

    starts: Indices
    items: Indices

    @classmethod
    def of(cls, lengths: Integers, items: Integers | Indices) -> "Lists":
        starts = np.zeros(len(lengths) + 1, np.uint32)
        np.cumsum(lengths, out=starts[1:])
        return cls(starts, items.astype(np.uint32))

    @property
    def lengths(self) -> Integers:
        return np.diff(self.starts).astype(np.intp)

    def row(self, row: int) -> Indices:
        return self.items[self.starts[row] : self.starts[row + 1]]

    def take(self, rows: Integers | Indices) -> "Lists":
        lengths = (self.starts[rows + 1] - self.starts[rows]).astype(np.intp)
        return Lists.of(lengths, self.items[ranges(self.starts[rows], lengths)])

    def owners(self) -> Integers:
        """The list that each item is in."""
        return np.repeat(np.arange(len(self.starts) - 1), self.lengths)


def ranges(starts: Integers | Indices, lengths: Integers) -> Integers:
    """The ranges with these starts and lengths, end to end."""
    shifts: Integers = np.repeat(starts + lengths - np.cumsum(lengths), lengths)
    return shifts + np.arange(len(shifts))


@dataclass(frozen=True)
class Bigraph:
    """Genes are numbered within the universe. Evidence nodes keep their columns."""

    universe: Integers
    """The rows of the measured genes that have evidence."""
    matrix: Sparse
    """All rows and columns, with only the links that remain."""
    nodes_of: Lists
    """For each gene, its evidence nodes of two or more genes."""
    genes_of: Lists
    sizes: Integers
    """How many genes each node has, or 0 if it links none."""
    degrees: Integers
    """How many evidence nodes each gene has, those of one gene included."""
    log_factorials: Floats

    def __len__(self) -> int:
        return len(self.universe)

    def shared_by(self, genes: Indices) -> tuple[Integers, Integers]:
        """The nodes that link two or more of these genes, and how many each links."""
        nodes, hits = np.unique(self.nodes_of.take(genes).items, return_counts=True)
        return nodes[hits > 1].astype(np.intp), hits[hits > 1]


def restrict(matrix: Sparse, measured: Flags, max_evidence: int) -> Bigraph:
    """Drop unmeasured genes, then nodes of more than `max_evidence` genes."""
    kept = np.repeat(measured, np.diff(matrix.indptr)) & (matrix.data != 0)
    sizes = np.bincount(matrix.indices[kept], minlength=matrix.shape[1])
    kept &= (sizes <= max_evidence)[matrix.indices]
    remaining = _keep_links(matrix, kept)
    degrees = np.diff(remaining.indptr)
    universe = np.flatnonzero(degrees)
    shared = _keep_links(remaining, (sizes > 1)[remaining.indices])[universe]
    by_node = shared.tocsc()
    return Bigraph(
        universe,
        remaining,
        Lists.of(np.diff(shared.indptr), shared.indices),
        Lists.of(np.diff(by_node.indptr), by_node.indices),
        np.diff(by_node.indptr).astype(np.intp),
        degrees[universe].astype(np.intp),
        gammaln(np.arange(1.0, len(universe) + 2)),
    )


def _keep_links(matrix: Sparse, kept: Flags) -> Sparse:
    links = np.flatnonzero(kept)
    starts = np.searchsorted(links, matrix.indptr).astype(matrix.indices.dtype)
    return sparse.csr_array((np.ones(len(links)), matrix.indices[links], starts), matrix.shape)

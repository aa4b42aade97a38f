"""The bigraph of genes and evidence, as the analyses take it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from annograph.core.arrays import Floats, Sparse
from annograph.core.cache import Cache
from annograph.core.disk_cache import NoCache

HUB_GENES = 500
"""A term with more genes is too general to relate other terms, or to be a finding of KSD."""

NAME_WEIGHTS = {"complex": 2, "regulation": 0.7, "substrate": 0.7, "partners": 0.7}
"""How well each kind of evidence node names a group of genes; other kinds weigh 1. A complex is
annotated to every process that it serves, so those fit its genes as well as its own name does."""

_MEMORY = 2**28
_BYTES_PER_LINK = 24


@dataclass(frozen=True)
class Evidence:
    """A matrix of genes by evidence nodes. Their order is independent of the input files."""

    matrix: Sparse
    """1 for a link. Only an export of "close" terms, as for KSD, also has the weights c^k."""
    genes: pd.DataFrame
    """`id` and `symbol` of each row, and perhaps `subunit`: whether GO has it in a complex."""
    nodes: pd.DataFrame
    """`id` and `name` of each column, and perhaps its `kind`, such as "complex" or "set". For
    activity also its `source`, and `unlimited`: whether it is scored at any size by default."""
    direct: Sparse | None = None
    """The genes' own annotations, where `matrix` holds c^k links as well."""
    weights: Sparse | None = None
    """The links of `matrix` with their signed weights, if any set has such weights."""
    shuffles: NoCache = field(default_factory=NoCache)
    """Where analyses keep their null distributions. Other evidence may share it."""

    @cached_property
    def memory(self) -> Cache:
        """Where analyses keep their indexes, for as long as this very object is in use.

        An entry may be about as large as the matrix.
        """
        return Cache(min(max(_MEMORY // (_BYTES_PER_LINK * self.matrix.nnz + 1), 4), 64))

    @property
    def signed(self) -> Sparse:
        """The weight of each link, which is 1 in a plain set."""
        return self.matrix if self.weights is None else self.weights

    @property
    def kinds(self) -> pd.Series[str]:
        return self.nodes.reindex(columns=["kind"])["kind"].astype("str")

    @cached_property
    def name_weights(self) -> Floats:
        codes, kinds = pd.factorize(self.kinds, use_na_sentinel=False)
        return np.asarray([NAME_WEIGHTS.get(kind, 1) for kind in kinds], np.float64)[codes]


def incidence(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Sparse:
    """Make a binary sparse matrix from coordinates, which may repeat."""
    coordinates = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    matrix: Sparse = sparse.coo_array(
        (np.ones(len(coordinates[0])), coordinates), shape=shape
    ).tocsr()
    matrix.data[:] = 1
    return matrix

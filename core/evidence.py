"""The bigraph of genes and evidence, as the analyses take it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from annograph.core.arrays import Sparse

HUB_GENES = 500
"""A term with more genes is too general to relate other terms, or to be a finding of KSD."""


@dataclass(frozen=True)
class Evidence:
    """Genes by evidence nodes. Both are in an order that depends on no file's rows."""

    matrix: Sparse
    """1 for a link; c^k where a gene reaches a term only through the ontology."""
    genes: pd.DataFrame
    """`id` and `symbol` of each row, and perhaps `subunit`: whether GO has it in a complex."""
    nodes: pd.DataFrame
    """`id` and `name` of each column, and perhaps its `kind`, such as "complex" or "set"."""
    direct: Sparse | None = None
    """The genes' own annotations, where `matrix` holds c^k links as well."""


def incidence(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Sparse:
    """A matrix with 1 at each given place, however often that place is given."""
    places = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    matrix: Sparse = sparse.coo_array((np.ones(len(places[0])), places), shape=shape).tocsr()
    matrix.data[:] = 1
    return matrix

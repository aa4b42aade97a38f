"""A Series of scores and a table of evidence, checked and lined up for an analysis."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence, incidence
from annograph.core.ranking import Ranking
from annograph.core.text import listing


class Aligned(NamedTuple):
    evidence: Evidence
    ranking: Ranking
    input_ids: NDArray[Any]


def align(scores: "pd.Series[Any]", evidence: pd.DataFrame, *, weighted: bool) -> Aligned:
    """Order the scores as the evidence's genes. Of a gene's several scores, keep the strongest."""
    if not isinstance(scores, pd.Series):
        raise InputError(f"scores must be a Series indexed by gene, not a {type(scores).__name__}.")
    bigraph = to_evidence(evidence, weighted=weighted)
    values = _numbers(scores, "scores")
    if len(np.unique(values[~np.isnan(values)])) < 2:
        raise InputError("the scores are all equal or missing, so they rank nothing.")
    strongest = np.lexsort((-values, -np.abs(values)))
    names = scores.index.astype("str")[strongest]
    first = ~names.duplicated()
    found = names[first].get_indexer(pd.Index(bigraph.genes["id"]))
    if (found < 0).all():
        raise InputError(
            f"no gene of the scores ({listing(scores.index[:3])}) is in the evidence "
            f"({listing(bigraph.genes['id'][:3])}). Name the genes alike in both."
        )
    rows = np.where(found < 0, -1, strongest[first][found])
    return Aligned(bigraph, Ranking(values).take(rows), scores.index.to_numpy(object)[rows])


def to_evidence(table: pd.DataFrame, *, weighted: bool) -> Evidence:
    if not isinstance(table, pd.DataFrame) or not {"gene", "evidence"} <= set(table.columns):
        raise InputError("evidence must be a DataFrame with the columns gene and evidence.")
    table = table.dropna(subset=["gene", "evidence"])
    if table.empty:
        raise InputError("the evidence has no rows. Give one for each link of a gene.")
    (rows, genes), (columns, nodes) = (
        pd.factorize(table[column].astype("str"), sort=True) for column in ("gene", "evidence")
    )
    shape = len(genes), len(nodes)
    if weighted and "weight" in table:
        matrix = _weighted_matrix(rows, columns, _numbers(table["weight"], "weights"), shape)
    else:
        matrix = incidence(rows, columns, shape)
    some_row = np.empty(len(nodes), np.int64)
    some_row[columns] = np.arange(len(columns))
    about = table.iloc[some_row].reindex(columns=["name", "kind"]).astype("str")
    about = about.reset_index(drop=True).assign(id=nodes)
    about["name"] = about["name"].fillna(about["id"])
    return Evidence(matrix, pd.DataFrame({"id": genes, "symbol": genes}), about)


def _numbers(column: "pd.Series[Any]", what: str) -> Floats:
    try:
        return column.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"the {what} must be numbers: {error}.") from None


def _weighted_matrix(
    rows: Integers, columns: Integers, weights: Floats, shape: tuple[int, int]
) -> Sparse:
    """Make the matrix of weights. A repeated link keeps its largest weight."""
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("each weight must be a finite number, zero or above.")
    coordinates = rows.astype(np.int32), columns.astype(np.int32)
    matrix: Sparse = sparse.coo_array((weights, coordinates), shape=shape).tocsr()
    if matrix.nnz < len(weights):
        largest = pd.Series(weights).groupby(rows * shape[1] + columns).max()
        matrix.data[:] = largest.to_numpy()
    matrix.eliminate_zeros()
    return matrix

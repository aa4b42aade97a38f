"""Scores and a table of evidence, checked and lined up for an analysis."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence, incidence
from annograph.core.ranking import Ranking
from annograph.core.text import listing
from annograph.core.threads import parallel_map


class Aligned(NamedTuple):
    evidence: Evidence
    ranking: Ranking
    input_ids: NDArray[Any]


def align(scores: pd.Series[Any], evidence: pd.DataFrame, *, weighted: bool) -> Aligned:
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
    _check_shared(scores.index, bigraph, found)
    rows = np.where(found < 0, -1, strongest[first][found])
    return Aligned(bigraph, Ranking(values).take(rows), scores.index.to_numpy(object)[rows])


def align_columns(
    scores: pd.Series[Any] | pd.DataFrame, evidence: Evidence
) -> tuple[pd.Index[Any], Floats, Integers]:
    """Return the contrasts' names, their values as rows, and each evidence gene's column or -1."""
    if isinstance(scores, pd.Series):
        scores = scores.to_frame("scores" if scores.name is None else scores.name)
    if not isinstance(scores, pd.DataFrame) or scores.empty:
        raise InputError(
            "scores must be a Series indexed by gene, or a DataFrame with a row for each gene and "
            "a column for each contrast."
        )
    if not scores.columns.is_unique:
        twice = scores.columns[scores.columns.duplicated()][0]
        raise InputError(f"the scores have two columns {twice}. Give each contrast its own name.")
    values, names = _numbers(scores, "scores"), scores.index.astype("str")
    if not names.is_unique:
        by_gene = pd.DataFrame(values).groupby(names.to_numpy(), dropna=False)
        low, high = by_gene.min(), by_gene.max()
        values, names = np.where(high >= -low, high, low), high.index
    columns = names.get_indexer(pd.Index(evidence.genes["id"]))
    if (columns < 0).all() and scores.columns.isin(evidence.genes["id"]).any():
        raise InputError("the scores have a column for each gene. Give their transpose, scores.T.")
    _check_shared(names, evidence, columns)
    return scores.columns.to_flat_index(), values.T, columns


def to_signed_evidence(table: pd.DataFrame) -> Evidence:
    """Read links with signed weights. One without a weight has 1, and one with 0 is no link."""
    given = set(table.columns) if isinstance(table, pd.DataFrame) else set()
    if {"source", "target"} <= given and given.isdisjoint(["gene", "evidence"]):
        table = table.rename(columns={"source": "evidence", "target": "gene"})
    table = _links(table)
    if "weight" not in given and (other := given & {"mor", "sign", "likelihood"}):
        raise InputError(f"the evidence has {min(other)} but no weight. Rename it, or drop it.")
    weights = _numbers(table["weight"], "weights") if "weight" in given else np.ones(len(table))
    if np.isinf(weights).any() or not weights.any():
        raise InputError("the weights must be finite numbers, and not all zero.")
    rows, columns, genes, nodes = _index(table, by_source=True)
    evidence = Evidence(incidence(rows, columns, (len(genes), len(nodes))), genes, nodes)
    matrix = _signed_matrix(rows, columns, np.nan_to_num(weights, nan=1), evidence)
    terms = evidence.kinds.isin(["term", "complex", "regulation"])
    nodes = evidence.nodes.assign(source=evidence.nodes["source"].fillna(""), unlimited=~terms)
    return replace(evidence, matrix=abs(matrix.sign()), nodes=nodes, weights=matrix)


def to_evidence(table: pd.DataFrame, *, weighted: bool) -> Evidence:
    table = _links(table)
    rows, columns, genes, nodes = _index(table, by_source=False)
    shape = len(genes), len(nodes)
    if not weighted or "weight" not in table:
        return Evidence(incidence(rows, columns, shape), genes, nodes)
    weights = _numbers(table["weight"], "weights")
    return Evidence(_weighted_matrix(rows, columns, weights, shape), genes, nodes)


def _check_shared(names: pd.Index[Any], evidence: Evidence, found: Integers) -> None:
    if (found < 0).all():
        raise InputError(
            f"no gene of the scores ({listing(names[:3])}) is in the evidence "
            f"({listing(evidence.genes['id'][:3])}). Name the genes alike in both."
        )


def _links(table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or not {"gene", "evidence"} <= set(table.columns):
        raise InputError("evidence must be a DataFrame with the columns gene and evidence.")
    if table["gene"].hasnans or table["evidence"].hasnans:
        table = table.dropna(subset=["gene", "evidence"])
    if table.empty:
        raise InputError("the evidence has no rows. Give one for each link of a gene.")
    return table


def _index(
    table: pd.DataFrame, *, by_source: bool
) -> tuple[Integers, Integers, pd.DataFrame, pd.DataFrame]:
    """Return each link's row and column, and the tables of genes and nodes.

    With `by_source`, sets of two sources stay apart even if they have one id.
    """
    (rows, genes), (columns, nodes) = parallel_map(_factorize, [table["gene"], table["evidence"]])
    if by_source and "source" in table:
        sources = pd.factorize(table["source"], sort=True, use_na_sentinel=False)[0]
        columns, pairs = pd.factorize(sources * len(nodes) + columns, sort=True)
        nodes = nodes[pairs % len(nodes)]
    some_row = np.empty(len(nodes), np.int64)
    some_row[columns] = np.arange(len(columns))
    described = ["name", "kind", "source"]
    about = table.filter(described).iloc[some_row].reindex(columns=described).astype("str")
    about = about.reset_index(drop=True).assign(id=nodes)
    about["name"] = about["name"].fillna(about["id"])
    return rows, columns, pd.DataFrame({"id": genes, "symbol": genes}), about


def _factorize(names: pd.Series[Any]) -> tuple[Integers, pd.Index[str]]:
    """Number the names in sorted order. `pd.factorize` would copy all the numbers twice more."""
    encoded = pa.table({"names": names.astype("str")})[0].dictionary_encode().combine_chunks()
    ranks, distinct = pd.Index(encoded.dictionary, dtype="str").factorize(sort=True)
    return ranks.astype(np.int32).take(encoded.indices.to_numpy()), distinct


def _numbers(column: pd.Series[Any] | pd.DataFrame, what: str) -> Floats:
    try:
        if np.all(column.dtypes == np.float64):
            return column.to_numpy()
        return column.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"the {what} must be numbers: {error}.") from None


def _signed_matrix(rows: Integers, columns: Integers, weights: Floats, links: Evidence) -> Sparse:
    """Make the matrix of signed weights. A link may repeat only with the same weight."""
    if links.matrix.nnz < len(weights):
        distinct = pd.DataFrame({"row": rows, "column": columns, "w": weights}).drop_duplicates()
        for link in distinct.index[distinct.duplicated(["row", "column"])]:
            raise InputError(
                f"the evidence gives {links.genes['id'][rows[link]]} two weights in "
                f"{links.nodes['id'][columns[link]]}. Keep one row for each gene and set."
            )
        rows, columns, weights = (
            rows[distinct.index],
            columns[distinct.index],
            weights[distinct.index],
        )
    coordinates = rows.astype(np.int32), columns.astype(np.int32)
    matrix: Sparse = sparse.coo_array((weights, coordinates), shape=links.matrix.shape).tocsr()
    matrix.eliminate_zeros()
    return matrix


def _weighted_matrix(
    rows: Integers, columns: Integers, weights: Floats, shape: tuple[int, int]
) -> Sparse:
    """Make the matrix of weights. A repeated link keeps its largest weight."""
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            "each weight must be a finite number, zero or above. To use signed sets as plain "
            "ones, drop the column weight."
        )
    matrix: Sparse = sparse.coo_array((weights, (rows, columns)), shape=shape).tocsr()
    if matrix.nnz < len(weights):
        largest = pd.Series(weights).groupby(rows * np.int64(shape[1]) + columns).max()
        matrix.data[:] = largest.to_numpy()
    matrix.eliminate_zeros()
    return matrix

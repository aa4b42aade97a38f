"""The gene-function bigraph of Gao et al. 2009 (Algorithm 2), and its subgraph for a contrast."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from annograph.core.arrays import Flags, Floats, Integers, Sparse
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence
from annograph.core.monitor import parameter

MAX_EDGES = 100_000_000
"""1.2 GB as a matrix. Human molecular function stays below it with any number of levels."""

_Rows = tuple[Integers, Integers, Floats]
"""A sparse matrix as its row starts, columns and values. An entry may be repeated."""


class Bigraph(NamedTuple):
    """A weighted bipartite graph of genes and terms, in which every vertex has an edge."""

    closeness: Sparse
    genes: Integers
    """For each row of `closeness`, its row in the evidence matrix."""
    terms: Integers
    """For each column of `closeness`, its column in the evidence matrix."""
    term_degrees: Integers


def close_terms(direct: Sparse, term: Integers, ancestor: Integers, weight: Floats) -> Sparse:
    """Link each gene to each term by that term's largest closeness to one of the gene's own.

    Column `term[i]` of `direct` has the ancestor `ancestor[i]` at `weight[i]`, which is c^level.
    Two terms are as close as the smaller of their two weights to their best common ancestor.
    A term that no gene is annotated with gets no edges.
    """
    terms = direct.shape[1]
    annotated = np.bincount(direct.indices, minlength=terms) > 0
    kept = (weight > 0) & annotated[term]
    known, above = np.unique(ancestor[kept], return_inverse=True)
    # Evidence outside any ontology has no ancestors, and is still close to itself.
    below = np.concatenate([term[kept], np.arange(terms)])
    above = np.concatenate([above, len(known) + np.arange(terms)])
    weight = np.concatenate([weight[kept], np.ones(terms)])
    ancestors = len(known) + terms

    gene_ancestors = _max_min_product(direct, _by_row(below, above, weight, terms), ancestors)
    close = _max_min_product(gene_ancestors, _by_row(above, below, weight, ancestors), terms)
    close.sort_indices()
    return close


def annotated_terms(evidence: Evidence, measured: Flags) -> Flags:
    """Mark the terms that are annotated directly to measured genes: the paper's set F."""
    if evidence.direct is None:
        return np.ones(evidence.matrix.shape[1], np.bool_)
    return np.asarray(measured.astype(np.float64) @ evidence.direct > 0)


def subgraph(matrix: Sparse, genes: Flags, terms: Flags) -> Bigraph:
    """Select the edges between these genes and these terms, and drop vertices that have none."""
    rows = np.flatnonzero(genes)
    capacity = np.diff(matrix.indptr)[rows].sum()
    columns, values = np.empty(capacity, np.int32), np.empty(capacity)
    whole = matrix.indptr, matrix.indices, matrix.data
    ends, degrees = _select(whole, rows, terms, columns, values)
    linked, used = np.diff(ends, prepend=0) > 0, np.flatnonzero(degrees)
    starts = np.insert(ends[linked], 0, 0)
    closeness: Sparse = sparse.csr_array(
        (values[: starts[-1]], columns[: starts[-1]], starts), shape=(len(starts) - 1, len(used))
    )
    return Bigraph(closeness, rows[linked], used, degrees[used])


def _by_row(rows: Integers, columns: Integers, values: Floats, height: int) -> _Rows:
    order = np.argsort(rows, kind="stable")
    return np.searchsorted(rows[order], np.arange(height + 1)), columns[order], values[order]


def _max_min_product(first: Sparse, second: _Rows, width: int) -> Sparse:
    """Multiply two sparse matrices, with min in place of × and max in place of +."""
    starts = _count_product_entries(
        first.indptr, first.indices, second[0], second[1], width, MAX_EDGES
    )
    if starts[-1] > MAX_EDGES:
        raise InputError(
            f"linking genes to related terms gives more than {MAX_EDGES:,} edges, which is the "
            f"limit. Use fewer {parameter('levels')}, or one namespace, such as "
            f"{parameter(evidence='go:mf')}."
        )
    starts = starts.astype(np.int32)
    columns, values = _fill_product(first.indptr, first.indices, first.data, *second, starts, width)
    return sparse.csr_array((values, columns, starts), shape=(first.shape[0], width))


@njit(cache=True, nogil=True)
def _count_product_entries(
    starts: Integers, middles: Integers, onward: Integers, ends: Integers, width: int, limit: int
) -> Integers:
    totals = np.zeros(len(starts), np.int64)
    last_row = np.full(width, -1)
    for row in range(len(starts) - 1):
        total = totals[row]
        for middle in middles[starts[row] : starts[row + 1]]:
            for end in ends[onward[middle] : onward[middle + 1]]:
                total += last_row[end] != row
                last_row[end] = row
        totals[row + 1] = total
        if total > limit:
            totals[-1] = total
            break
    return totals


@njit(cache=True, nogil=True)
def _fill_product(
    starts: Integers,
    middles: Integers,
    first: Floats,
    onward: Integers,
    ends: Integers,
    second: Floats,
    totals: Integers,
    width: int,
) -> tuple[Integers, Floats]:
    columns, values = np.empty(totals[-1], np.int32), np.zeros(totals[-1])
    entry_of_column = np.full(width, -1)
    filled = 0
    for row in range(len(starts) - 1):
        for step in range(starts[row], starts[row + 1]):
            for next_step in range(onward[middles[step]], onward[middles[step] + 1]):
                end = ends[next_step]
                if entry_of_column[end] < totals[row]:
                    entry_of_column[end], columns[filled] = filled, end
                    filled += 1
                values[entry_of_column[end]] = max(
                    values[entry_of_column[end]], min(first[step], second[next_step])
                )
    return columns, values


@njit(cache=True, nogil=True)
def _select(
    matrix: _Rows, rows: Integers, wanted: Flags, new_columns: Integers, new_values: Floats
) -> tuple[Integers, Integers]:
    """Copy the wanted edges. Return where each row ends, and the degree of each column."""
    starts, columns, values = matrix
    ends, degrees = np.zeros(len(rows), np.int32), np.zeros(len(wanted), np.int64)
    # With unsigned indices numba need not check for negative ones.
    filled = np.uint64(0)
    for index, row in enumerate(rows):
        for edge in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column = np.uint32(columns[edge])
            new_columns[filled], new_values[filled] = column, values[edge]
            kept = wanted[column] & (values[edge] > 0)
            degrees[column] += kept
            filled += np.uint64(kept)
        ends[index] = filled
    renumbered = np.cumsum(degrees > 0) - 1
    for edge in range(filled):
        new_columns[edge] = renumbered[np.uint32(new_columns[edge])]
    return ends, degrees

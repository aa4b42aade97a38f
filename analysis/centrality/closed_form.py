"""Depth under the kernels K = I + tA, exactly, in time linear in the edges.

Seen from vertex m, every vertex but its neighbours is at distance √2, so α is β = 1/√2 plus a
correction d_j at each neighbour j. With the row sums r of K, and g_j = 1 − tA_mj,

    αᵀMα = β²(Σr − 2n r_m + n²) + 2β Σ d_j (r_j − r_m + n g_j)
           + 2 (Σ d_j)(Σ d_j g_j) − 2 Σ_{j<k} d_j d_k + 2t Σ_{j<k} d_j d_k A_jk.

The last sum runs over the triangles at m, and a bigraph has none.
"""

import numpy as np
from numba import njit
from scipy import sparse

from annograph.core.arrays import Floats, Integers, Sparse

COINCIDENT = 1e-12
"""A squared distance below this share of the kernel's largest entry is zero."""
_BETA = 0.5**0.5


def bigraph_quadratic_form(block: Sparse, weights: Floats, t: float) -> Floats:
    """Compute αᵀMα of the rows and then the columns. A row's edges are scaled by its weight."""
    rows, columns = block.shape
    return _quadratic_form(
        block.indptr, block.indices, block.data, weights, rows, rows + columns, t
    )


def column_depths(block: Sparse, rows: int) -> Floats:
    """Compute the columns' depths under I + A, in the bigraph of the first `rows` rows.

    All rows have the weight 1.
    """
    n = rows + block.shape[1]
    form = _quadratic_form(block.indptr, block.indices, block.data, np.ones(rows), rows, n, 1.0)
    return to_depth(form)[rows:]


def to_depth(form: Floats) -> Floats:
    """Convert each vertex's αᵀMα to its depth."""
    n = len(form)
    # The root would turn a rounding error of 1e-16 around zero into one of 1e-8.
    return 1 - np.sqrt(np.where(form > 1e-15 * n * n, form, 0)) / (n - 1)


def graph_quadratic_form(adjacency: Sparse, normalised: Sparse, t: float) -> Floats:
    """Compute αᵀMα of each vertex of a graph without self-loops, given as W and as A."""
    n = adjacency.shape[0]
    once = sparse.csr_array(sparse.triu(adjacency))
    form = _quadratic_form(once.indptr, once.indices, once.data, np.ones(n), 0, n, t)
    # With edges pointing to the end of higher degree, a hub's neighbours are never paired up.
    order = np.argsort(np.diff(adjacency.indptr))
    upward = sparse.csr_array(sparse.triu(normalised[order][:, order]))
    form[order] += 2 * _triangles(upward.indptr, upward.indices, t * upward.data)
    return form


@njit(cache=True, nogil=True, error_model="numpy")
def _correction(g: float) -> float:
    """Return d_j = α_j − β for a neighbour j, whose squared distance is 2g."""
    return float((1 / np.sqrt(2 * g) if 2 * g > COINCIDENT else 0.0) - _BETA)


@njit(cache=True, nogil=True, error_model="numpy")
def _inverse_root_degrees(
    starts: Integers, columns: Integers, values: Floats, weights: Floats, offset: int, n: int
) -> Floats:
    degrees = np.zeros(n)
    ends = degrees[offset:]
    for row in range(len(weights)):
        total, weight = 0.0, weights[row]
        for edge in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total += values[edge]
            ends[np.uint32(columns[edge])] += weight * values[edge]
        degrees[row] += weight * total
    return np.where(degrees > 0, 1 / np.sqrt(degrees), 0.0)


@njit(cache=True, nogil=True, error_model="numpy")
def _row_sums(
    starts: Integers, columns: Integers, values: Floats, left: Floats, right: Floats, n: int
) -> Floats:
    sums = np.ones(n)
    ends = sums[n - len(right) :]
    for row in range(len(left)):
        total, factor = 0.0, left[row]
        for edge in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column = np.uint32(columns[edge])
            entry = factor * values[edge] * right[column]
            total += entry
            ends[column] += entry
        sums[row] += total
    return sums


@njit(cache=True, nogil=True, error_model="numpy")
def _quadratic_form(
    starts: Integers,
    columns: Integers,
    values: Floats,
    weights: Floats,
    offset: int,
    n: int,
    t: float,
) -> Floats:
    """Compute αᵀMα without the sum over triangles.

    Each edge is given once, and joins vertex `row` to vertex `offset + column`.
    """
    scale = _inverse_root_degrees(starts, columns, values, weights, offset, n)
    left, right = t * weights * scale[: len(weights)], scale[offset:]
    r = _row_sums(starts, columns, values, left, right, n)
    # For each vertex: Σ d_j, Σ d_j g_j, and Σ d_j β(r_j − r_m) − Σ_{j<k} d_j d_k.
    sums = np.zeros((n, 3))
    ends, end_r = sums[offset:], r[offset:]
    for row in range(len(weights)):
        sum_d, sum_dg, sum_rest = sums[row, 0], sums[row, 1], sums[row, 2]
        factor, row_r = left[row], r[row]
        for edge in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column = np.uint32(columns[edge])
            g = 1 - factor * values[edge] * right[column]
            d, r_term = _correction(g), _BETA * (end_r[column] - row_r)
            sum_rest += d * (r_term - sum_d)
            sum_dg += d * g
            sum_d += d
            ends[column, 2] -= d * (r_term + ends[column, 0])
            ends[column, 1] += d * g
            ends[column, 0] += d
        sums[row, 0], sums[row, 1], sums[row, 2] = sum_d, sum_dg, sum_rest
    beta_term = (r.sum() - 2 * n * r + n * n) / 2
    form: Floats = beta_term + 2 * (sums[:, 1] * (_BETA * n + sums[:, 0]) + sums[:, 2])
    return form


@njit(cache=True, nogil=True, error_model="numpy")
def _triangles(starts: Integers, columns: Integers, entries: Floats) -> Floats:
    """Compute Σ_{j<k} d_j d_k K_jk of each vertex, from the upper triangle of K."""
    d = np.array([_correction(1 - entry) for entry in entries])
    sums = np.zeros(len(starts) - 1)
    edge_to = np.full(len(sums), -1)
    for m in range(len(sums)):
        for mj in range(starts[m], starts[m + 1]):
            edge_to[columns[mj]] = mj
        for mj in range(starts[m], starts[m + 1]):
            j = columns[mj]
            for jk in range(starts[j], starts[j + 1]):
                mk = edge_to[columns[jk]]
                if mk >= starts[m]:
                    sums[m] += d[mj] * d[mk] * entries[jk]
                    sums[j] += d[mj] * d[jk] * entries[mk]
                    sums[columns[jk]] += d[mk] * d[jk] * entries[mj]
    return sums

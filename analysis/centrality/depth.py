"""Kernelized spatial depth of the vertices of a graph (Gao et al. 2009, Algorithm 1).

The depth of vertex m among n is 1 − sqrt(αᵀMα) / (n − 1), where α_j is the inverse of the
distance from m to j under the kernel K (0 where they coincide) and
M_ij = K_mm + K_ij − K_mi − K_mj. The quadratic form αᵀMα is the squared length of the sum of the
unit vectors from m to the others.
"""

import threading
from typing import Any

import numpy as np
from scipy import sparse

from annograph.analysis.centrality.closed_form import (
    bigraph_quadratic_form,
    graph_quadratic_form,
    to_depth,
)
from annograph.analysis.centrality.kernels import (
    BigraphKernel,
    ExplicitKernel,
    complement_kernel,
    pairwise_quadratic_form,
    spectral_kernel,
)
from annograph.analysis.registry import DepthOptions
from annograph.core.arrays import Flags, Floats, Sparse
from annograph.core.errors import InputError
from annograph.core.monitor import Advance, ignore, parameter

MAX_VERTICES = 30_000
"""The largest graph for a kernel without a closed form."""
MAX_DECOMPOSED = 10_000
"""The largest eigendecomposition: of the smaller side of a bigraph, or all of another graph."""

# One dense kernel already uses every core, and several at once would multiply the memory.
_dense_kernel_lock = threading.Lock()


def depth(adjacency: Any, options: DepthOptions, advance: Advance = ignore) -> Floats:
    """Compute the depth of each vertex of a graph, given as a symmetric dense or sparse matrix.

    A larger depth is more central, except under the `laplacian` kernel. A vertex without edges
    counts, with a row of zeros in A = D^-1/2 W D^-1/2.
    """
    graph = _validated_adjacency(adjacency)
    n = graph.shape[0]
    if n < 2:
        advance(1)
        return np.ones(n)
    side = _bipartition(graph)
    if side is None:
        return to_depth(_non_bipartite_form(graph, options, advance))
    depths = np.empty(n)
    rows, columns = np.flatnonzero(side), np.flatnonzero(~side)
    found = bigraph_depth(graph[rows][:, columns], np.ones(len(rows)), options, advance)
    depths[np.concatenate([rows, columns])] = found
    return depths


def bigraph_depth(
    block: Sparse, weights: Floats, options: DepthOptions, advance: Advance = ignore
) -> Floats:
    """Compute the depths of the rows and then the columns. A row's weight scales its edges."""
    if (t := closed_form_t(options)) is not None:
        advance(1)
        return to_depth(bigraph_quadratic_form(block, weights, t))
    check_kernel_limits(sum(block.shape), min(block.shape), options)
    with _dense_kernel_lock:
        if options.kernel == "complement":
            return to_depth(
                pairwise_quadratic_form(complement_kernel(_bipartite_adjacency(block)), advance)
            )
        scaled = normalise((sparse.diags_array(weights) @ block).tocsr())
        rows, columns = block.shape
        if rows >= columns:
            return to_depth(pairwise_quadratic_form(BigraphKernel(scaled, options), advance))
        transposed = pairwise_quadratic_form(BigraphKernel(scaled.T.tocsr(), options), advance)
        return to_depth(np.roll(transposed, rows))


def closed_form_t(options: DepthOptions) -> float | None:
    """Return t if the kernel is a multiple of I + tA, which has a closed form, or else None."""
    if options.kernel == "laplacian":
        return -1.0
    return 1 / (options.a - 1) if options.kernel == "walk" and options.p == 1 else None


def check_kernel_limits(vertices: int, decomposed: int, options: DepthOptions) -> None:
    """Refuse a graph that is too large for a kernel without a closed form."""
    if vertices > MAX_VERTICES:
        size = f"{vertices:,} vertices, and the limit is {MAX_VERTICES:,}"
    elif decomposed > MAX_DECOMPOSED and options.kernel != "complement":
        size = f"{decomposed:,} eigenvectors to find, and the limit is {MAX_DECOMPOSED:,}"
    else:
        return
    power = f" with p = {options.p}" if options.kernel == "walk" else ""
    raise InputError(
        f"the graph is too large for the {options.kernel} kernel{power}: it has {size}. Use the "
        f"walk kernel with one step ({parameter(kernel='walk', p=1)}), which takes any size."
    )


def normalise(matrix: Sparse) -> Sparse:
    """Divide each entry by the square roots of its row sum and its column sum."""
    rows = np.repeat(np.sqrt(matrix.sum(axis=1)), np.diff(matrix.indptr))
    values = matrix.data / rows / np.sqrt(matrix.sum(axis=0))[matrix.indices]
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def _non_bipartite_form(graph: Sparse, options: DepthOptions, advance: Advance) -> Floats:
    n, t = graph.shape[0], closed_form_t(options)
    if t is None:
        check_kernel_limits(n, n, options)
        with _dense_kernel_lock:
            if options.kernel == "complement":
                return pairwise_quadratic_form(complement_kernel(graph), advance)
            return pairwise_quadratic_form(spectral_kernel(normalise(graph), options), advance)
    if not graph.diagonal().any():
        advance(1)
        return graph_quadratic_form(graph, normalise(graph), t)
    if n > MAX_VERTICES:
        raise InputError(
            f"the graph has self-loops and {n:,} vertices, and the limit with self-loops is "
            f"{MAX_VERTICES:,}. Set the diagonal to zero: the walk kernel then takes any size."
        )
    return pairwise_quadratic_form(
        ExplicitKernel((sparse.eye_array(n) + t * normalise(graph)).tocsr()), advance
    )


def _bipartite_adjacency(block: Sparse) -> Sparse:
    """Build the adjacency matrix of the bigraph between the rows and the columns."""
    return sparse.block_array([[None, block], [block.T.tocsr(), None]], format="csr", dtype=float)


def _bipartition(graph: Sparse) -> Flags | None:
    """Mark one side of a bipartite graph. Return None if the graph has a cycle of odd length."""
    from scipy.sparse.csgraph import connected_components

    # With two copies of each vertex and every edge crossing over, only an odd cycle joins them.
    first, second = connected_components(_bipartite_adjacency(graph), directed=False)[1].reshape(
        2, -1
    )
    return None if (first == second).any() else np.asarray(first < second)


def _validated_adjacency(adjacency: Any) -> Sparse:
    """Check the matrix, and return a sparse copy that is scaled so that no degree overflows."""
    try:
        given: Any = adjacency if sparse.issparse(adjacency) else np.asarray(adjacency)
        if given.dtype.kind == "c":
            raise TypeError
        given = given.astype(np.float64)
    except TypeError, ValueError:
        raise InputError("the adjacency matrix must be a square table of real numbers.") from None
    if given.ndim != 2 or given.shape[0] != given.shape[1]:
        raise InputError(
            f"the adjacency matrix has the shape {given.shape}. It must be square, with a row "
            "and a column for each vertex."
        )
    graph: Sparse = sparse.csr_array(given)
    graph.sum_duplicates()
    if not np.isfinite(graph.data).all() or (graph.data < 0).any():
        raise InputError(
            "the adjacency matrix has negative, missing or infinite weights. "
            "Give each edge a positive weight, and 0 where there is no edge."
        )
    graph.data /= graph.data.max(initial=0) or 1
    if ((abs(graph - graph.T) - 1e-6 * (graph + graph.T)).data > 0).any():
        raise InputError(
            "the adjacency matrix is not symmetric. Depth is defined on undirected graphs: "
            "add the matrix to its transpose."
        )
    # The sum drops stored zeros, and evens out the rounding error that is allowed above.
    return (graph + graph.T).tocsr()

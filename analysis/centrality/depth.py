"""Kernelised spatial depth of the vertices of a graph (Gao et al. 2009, Algorithm 1).

The depth of vertex m among n is 1 − sqrt(αᵀMα) / (n − 1), where α_j is the inverse of the
distance from m to j under the kernel K (0 where they coincide) and
M_ij = K_mm + K_ij − K_mi − K_mj. αᵀMα, here called the pull on m, is the squared length of the
sum of the unit vectors from m to the others.
"""

import threading
from typing import Any

import numpy as np
from scipy import sparse

from annograph.analysis.centrality.closed_form import bigraph_pull, from_pull, graph_pull
from annograph.analysis.centrality.kernels import (
    BigraphKernel,
    WholeKernel,
    complement_kernel,
    pairwise_pull,
    spectral_kernel,
)
from annograph.analysis.registry import DepthOptions
from annograph.core.arrays import Flags, Floats, Sparse
from annograph.core.errors import InputError
from annograph.core.monitor import Advance, ignore, parameter

MAX_VERTICES = 30_000
"""For a kernel without a closed form."""
MAX_DECOMPOSED = 10_000
"""For a kernel that needs eigenvectors: the smaller side of a bigraph, or all of another graph."""

# One dense kernel already uses every core, and several at once would multiply the memory.
_one_at_a_time = threading.Lock()


def depth(adjacency: Any, options: DepthOptions, advance: Advance = ignore) -> Floats:
    """The depth of each vertex of a graph, given as a symmetric matrix, dense or sparse.

    A larger depth is more central, except under the `laplacian` kernel. A vertex without edges
    counts, with a row of zeros in A = D^-1/2 W D^-1/2.
    """
    graph = _checked(adjacency)
    n = graph.shape[0]
    if n < 2:
        advance(1)
        return np.ones(n)
    side = _one_side(graph)
    if side is None:
        return from_pull(_graph_pull(graph, options, advance))
    depths = np.empty(n)
    rows, columns = np.flatnonzero(side), np.flatnonzero(~side)
    found = bigraph_depth(graph[rows][:, columns], np.ones(len(rows)), options, advance)
    depths[np.concatenate([rows, columns])] = found
    return depths


def bigraph_depth(
    block: Sparse, weights: Floats, options: DepthOptions, advance: Advance = ignore
) -> Floats:
    """The depths of the rows and then the columns; a row's edges are scaled by its weight."""
    if (t := step(options)) is not None:
        advance(1)
        return from_pull(bigraph_pull(block, weights, t))
    check_size(sum(block.shape), min(block.shape), options)
    with _one_at_a_time:
        if options.kernel == "complement":
            return from_pull(pairwise_pull(complement_kernel(_both_ways(block)), advance))
        scaled = normalise((sparse.diags_array(weights) @ block).tocsr())
        rows, columns = block.shape
        if rows >= columns:
            return from_pull(pairwise_pull(BigraphKernel(scaled, options), advance))
        turned = pairwise_pull(BigraphKernel(scaled.T.tocsr(), options), advance)
        return from_pull(np.roll(turned, rows))


def step(options: DepthOptions) -> float | None:
    """The t of a kernel that is a multiple of I + tA, and so has a closed form."""
    if options.kernel == "laplacian":
        return -1.0
    return 1 / (options.a - 1) if options.kernel == "walk" and options.p == 1 else None


def check_size(vertices: int, decomposed: int, options: DepthOptions) -> None:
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
    """Each entry over the square roots of its row's and its column's sums."""
    rows = np.repeat(np.sqrt(matrix.sum(axis=1)), np.diff(matrix.indptr))
    values = matrix.data / rows / np.sqrt(matrix.sum(axis=0))[matrix.indices]
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def _graph_pull(graph: Sparse, options: DepthOptions, advance: Advance) -> Floats:
    n, t = graph.shape[0], step(options)
    if t is None:
        check_size(n, n, options)
        with _one_at_a_time:
            if options.kernel == "complement":
                return pairwise_pull(complement_kernel(graph), advance)
            return pairwise_pull(spectral_kernel(normalise(graph), options), advance)
    if not graph.diagonal().any():
        advance(1)
        return graph_pull(graph, normalise(graph), t)
    if n > MAX_VERTICES:
        raise InputError(
            f"the graph has self-loops and {n:,} vertices, and the limit with self-loops is "
            f"{MAX_VERTICES:,}. Set the diagonal to zero: the walk kernel then takes any size."
        )
    return pairwise_pull(WholeKernel((sparse.eye_array(n) + t * normalise(graph)).tocsr()), advance)


def _both_ways(block: Sparse) -> Sparse:
    """The adjacency matrix of the bigraph between the rows and the columns."""
    return sparse.block_array([[None, block], [block.T.tocsr(), None]], format="csr", dtype=float)


def _one_side(graph: Sparse) -> Flags | None:
    """One side of a bigraph, or None for a graph with a cycle of odd length."""
    from scipy.sparse.csgraph import connected_components

    # With two copies of each vertex and every edge crossing over, only an odd cycle joins them.
    first, second = connected_components(_both_ways(graph), directed=False)[1].reshape(2, -1)
    return None if (first == second).any() else np.asarray(first < second)


def _checked(adjacency: Any) -> Sparse:
    """A copy with small weights, so that no degree overflows."""
    try:
        given: Any = adjacency if sparse.issparse(adjacency) else np.asarray(adjacency)
        if given.dtype.kind == "c":
            raise TypeError
        given = given.astype(np.float64)
    except (TypeError, ValueError):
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

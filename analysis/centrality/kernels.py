"""Depth under the kernels that have no closed form, from all pairs of vertices in row blocks."""

from typing import Protocol

import numpy as np
from scipy import sparse

from annograph.analysis.centrality.closed_form import COINCIDENT
from annograph.analysis.registry import DepthOptions
from annograph.core.arrays import Floats, Sparse
from annograph.core.monitor import Advance

_BLOCK_CELLS = 2**23
_ZERO_EIGENVALUE = 1e-11
"""An eigenvalue of the Laplacian below this is zero."""
_SMALLEST_SINGULAR = 1e-5


class KernelMatrix(Protocol):
    """A kernel matrix K, which need not be stored in full."""

    diagonal: Floats

    def rows(self, start: int, stop: int) -> Floats:
        """Return these rows of K as a new array."""

    def quadratic_forms(self, vectors: Floats) -> Floats:
        """Compute vᵀKv for each row v."""


class ExplicitKernel:
    """A kernel that is stored as one matrix, dense or sparse."""

    def __init__(self, matrix: Floats | Sparse) -> None:
        self._matrix = matrix
        self.diagonal: Floats = matrix.diagonal()

    def rows(self, start: int, stop: int) -> Floats:
        rows = self._matrix[start:stop]
        return rows.copy() if isinstance(rows, np.ndarray) else rows.toarray()

    def quadratic_forms(self, vectors: Floats) -> Floats:
        return _dots(np.asarray(vectors @ self._matrix), vectors)


class BigraphKernel:
    """f(A) for A = [[0, B], [Bᵀ, 0]], from the singular values σ and right vectors V of B.

    A has the eigenvalues ±σ and 0. With L = BV, and the even and odd parts of f written as
    f(0) + σ²e and σo, K = f(0) I + [[L e Lᵀ, L o Vᵀ], [V o Lᵀ, V σ²e Vᵀ]]. Nothing is divided by
    a small σ, so V can come from BᵀB, which is small where B has few columns.
    """

    def __init__(self, block: Sparse, options: DepthOptions) -> None:
        squared, self._right = np.linalg.eigh((block.T @ block).toarray())
        self._left: Floats = block @ self._right
        # e and o are flat near zero, where the differences below would be all rounding error.
        sigma = np.sqrt(squared.clip(_SMALLEST_SINGULAR**2, 1))
        plus, minus = _spectrum(sigma, options), _spectrum(-sigma, options)
        self._at_zero = float(_spectrum(np.zeros(1), options)[0])
        self._upper = ((plus + minus) / 2 - self._at_zero) / sigma**2
        self._cross = (plus - minus) / (2 * sigma)
        self._lower = self._upper * squared
        sides = (self._left, self._upper), (self._right, self._lower)
        self.diagonal: Floats = self._at_zero + np.concatenate(
            [np.einsum("ij,j,ij->i", vectors, factors, vectors) for vectors, factors in sides]
        )

    def rows(self, start: int, stop: int) -> Floats:
        split = len(self._left)
        upper = self._left[start:stop]
        lower = self._right[max(start - split, 0) : max(stop - split, 0)]
        to_left = np.vstack([upper * self._upper, lower * self._cross])
        to_right = np.vstack([upper * self._cross, lower * self._lower])
        rows = np.hstack([to_left @ self._left.T, to_right @ self._right.T])
        rows[np.arange(stop - start), np.arange(start, stop)] += self._at_zero
        return rows

    def quadratic_forms(self, vectors: Floats) -> Floats:
        split = len(self._left)
        y, z = vectors[:, :split] @ self._left, vectors[:, split:] @ self._right
        spectral: Floats = y**2 @ self._upper + 2 * (y * z) @ self._cross + z**2 @ self._lower
        return self._at_zero * _dots(vectors, vectors) + spectral


def spectral_kernel(normalised: Sparse, options: DepthOptions) -> ExplicitKernel:
    """Compute the kernel f(A) of any graph from the eigendecomposition of A."""
    eigenvalues, vectors = np.linalg.eigh(normalised.toarray())
    vectors *= np.sqrt(_spectrum(eigenvalues.clip(-1, 1), options))
    return ExplicitKernel(vectors @ vectors.T)


def complement_kernel(adjacency: Sparse) -> ExplicitKernel:
    """Compute nI − (D − W) of the unweighted graph.

    The paper also subtracts the matrix of ones, which changes no distance between vertices.
    """
    edges = adjacency.sign()
    return ExplicitKernel((edges + sparse.diags_array(edges.shape[0] - edges.sum(axis=1))).tocsr())


def pairwise_quadratic_form(kernel: KernelMatrix, advance: Advance) -> Floats:
    """Compute αᵀMα of each vertex m as vᵀKv with v = α − (Σα) e_m, so that M is never built."""
    n = len(kernel.diagonal)
    height = max(_BLOCK_CELLS // n, 1)
    zero = COINCIDENT * max(kernel.diagonal.max(), COINCIDENT**0.25)
    form = np.empty(n)
    for start in range(0, n, height):
        stop = min(start + height, n)
        diagonal_entries = np.arange(stop - start), np.arange(start, stop)
        squared = kernel.rows(start, stop)
        squared *= -2
        squared += kernel.diagonal
        squared += kernel.diagonal[start:stop, np.newaxis]
        squared[diagonal_entries] = 0
        squared[squared <= zero] = np.inf
        alpha = np.reciprocal(np.sqrt(squared, out=squared), out=squared)
        alpha[diagonal_entries] = -alpha.sum(axis=1)
        form[start:stop] = kernel.quadratic_forms(alpha)
        advance((stop - start) / n)
    return form


def _spectrum(eigenvalues: Floats, options: DepthOptions) -> Floats:
    """Compute the kernel's eigenvalues from those of A = I − ℒ."""
    laplacian = 1 - eigenvalues
    if options.kernel == "diffusion":
        return np.exp(-laplacian)
    if options.kernel == "pseudoinverse":
        return 1 / np.where(laplacian > _ZERO_EIGENVALUE, laplacian, np.inf)
    # Depth does not depend on the kernel's scale, and a^p would overflow.
    return (1 - laplacian / options.a) ** options.p


def _dots(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", first, second))

"""The test on samples: whether a gene set differs between conditions, judged by the replicates.

GiGA and iGA permute genes, which ignores the correlation between co-regulated genes. This test
keeps that correlation, and permutes or rotates the samples instead. A set's statistic is the sum of
its genes' squared moderated t in one direction. Its p-value is family-wise over all tested sets, by
the maximum-statistic method of Westfall and Young. In a weighted set each t² counts by the
magnitude of its weight, and a gene with a negative weight counts in the opposite direction.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from annograph.analysis.differential.linear_model import ROUNDING
from annograph.analysis.differential.null_distribution import SampleNull
from annograph.analysis.differential.statistics import moderate, row_means
from annograph.analysis.registry import EnrichmentOptions
from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.monitor import check_cancelled
from annograph.core.options import Direction
from annograph.core.ranking import Ranking, oriented

_Floats32 = NDArray[np.float32]

_BLOCK = EnrichmentOptions.permutations + 1
"""The number of contrasts in memory at once. The first block standardises each set's statistic."""
_CHUNK = 64
_TOLERANCE = 1e-4
"""Scores that differ by less than this are equal in single precision."""


def label_p_values(
    ranking: Ranking, sets: Sparse, options: EnrichmentOptions
) -> dict[Direction, Floats]:
    """Compute the p-value of each column of the gene-by-set matrix `sets`, in each direction.

    It is the fraction of the null contrasts, the observed one included, in which any set scores as
    high in any searched direction. Without replicates every p-value is NaN.
    """
    directions = ranking.directions(options.direction)
    design = ranking.design
    if design is None or ranking.expression is None or not ranking.replicated or not sets.nnz:
        return {direction: np.full(sets.shape[1], np.nan) for direction in directions}
    sample_null = SampleNull(design)
    contrasts = sample_null.contrasts(options.sample_permutations, options.seed)
    genes = np.flatnonzero(~np.isnan(ranking.values) & (np.diff(sets.indptr) > 0))
    expression = ranking.expression[np.ix_(genes, np.array(design.samples))]
    scoring = _SetStatistics(expression, sample_null, sets[genes], directions)

    first = scoring.statistics(contrasts[:_BLOCK])
    centre = first.mean(axis=1, keepdims=True)
    scale = np.maximum(first.std(axis=1, keepdims=True), 1e-3)
    observed = (scoring.winsorised(contrasts[:1]) - centre) / scale
    best = []
    for start in range(0, len(contrasts), _BLOCK):
        block = scoring.statistics(contrasts[start : start + _BLOCK]) if start else first
        block -= centre
        block /= scale
        best.append(block.max(axis=0))
    null = np.sort(np.concatenate(best))
    as_high = len(null) - null.searchsorted(observed.reshape(len(directions), -1) - _TOLERANCE)
    return dict(zip(directions, as_high / len(null), strict=True))


class _SetStatistics:
    """Computes the statistic of each set under any contrast of the samples."""

    def __init__(
        self,
        expression: Floats,
        sample_null: SampleNull,
        sets: Sparse,
        directions: list[Direction],
    ) -> None:
        residuals, degrees = sample_null.residuals(expression)
        squares = np.vecdot(residuals, residuals)
        squares *= squares > ROUNDING**2
        # The prior is fitted without the labels, so that it favours no comparison. Its trend is
        # over ranks, because in log ratios the most changed genes alone have extreme means.
        ranks = row_means(expression).argsort().argsort().astype(float)
        variances, degrees = moderate(squares / np.maximum(degrees, 1), degrees, ranks)
        lengths = np.sqrt(np.where(squares > 0, variances * degrees, np.inf))
        self._genes = (residuals / lengths[:, np.newaxis]).astype(np.float32)
        self._degrees = np.maximum(degrees - 1, 0).astype(np.float32)
        if (sets.data < 0).any():
            # A gene's negative links become positive links of a copy with the opposite values.
            opposite = sparse.csr_array((-sets).maximum(0))
            copied = np.flatnonzero(np.diff(opposite.indptr))
            sets = sparse.csr_array(sparse.vstack([sets.maximum(0), opposite[copied]]))
            self._genes = np.vstack([self._genes, -self._genes[copied]])
            self._degrees = np.concatenate([self._degrees, self._degrees[copied]])
        self._sets, self._members = sets, sets.T.tocsr()
        self._directions = directions

    def statistics(self, contrasts: Floats) -> _Floats32:
        """Return a matrix with a row for each direction and set, and a column for each contrast."""
        members, weights = self._members, self._members.data.astype(np.float32)
        sums = np.empty((len(self._directions), members.shape[0], len(contrasts)), np.float32)
        for start in range(0, len(contrasts), _CHUNK):
            check_cancelled()
            squares = self._signed_squares(contrasts[start : start + _CHUNK])
            up, down = _sum_by_sign(members.indptr, members.indices, weights, squares)
            for direction_sums, direction in zip(sums, self._directions, strict=True):
                counted = up + down if direction == "abs" else up if direction == "up" else down
                # The fourth root makes such sums nearly symmetric, so that small and large sets
                # compare fairly.
                direction_sums[:, start : start + _CHUNK] = np.sqrt(np.sqrt(counted))
        return sums.reshape(-1, len(contrasts))

    def winsorised(self, contrast: Floats) -> Floats:
        """Compute one contrast's statistics with each set's largest t² capped at twice its second.

        A single knocked-out gene then cannot make a set significant. Only the observed statistics
        are lowered, which keeps the test valid.
        """
        squares = self._signed_squares(contrast)[:, 0].astype(float)
        sums: list[Floats] = []
        for direction in self._directions:
            values = oriented(squares, direction).clip(0)
            order = np.argsort(-values)
            # Through the transpose, each set's genes come out strongest first.
            members = self._sets[order].tocsc()
            sorted_values = values[order[members.indices]]
            first, several = members.indptr[:-1], np.diff(members.indptr) > 1
            top = first[several]
            sorted_values[top] = np.minimum(sorted_values[top], 2 * sorted_values[top + 1])
            members.data = members.data * sorted_values
            sums.append(members.sum(axis=0))
        roots: Floats = np.concatenate(sums)[:, np.newaxis] ** 0.25
        return roots

    def _signed_squares(self, contrasts: Floats) -> _Floats32:
        """Compute t × |t| for each gene and contrast."""
        cosines = self._genes @ contrasts.T.astype(np.float32)
        # A constant just above 1 keeps t finite for a perfect fit.
        unexplained = np.float32(1.0001) - cosines * cosines
        squares: _Floats32 = self._degrees[:, np.newaxis] * cosines * np.abs(cosines) / unexplained
        return squares


@njit(cache=True, nogil=True, fastmath=True)
def _sum_by_sign(
    starts: Integers, genes: Integers, weights: _Floats32, signed: _Floats32
) -> tuple[_Floats32, _Floats32]:
    """Sum each set's positive values, and separately its negative ones, for each contrast."""
    zero, width = np.float32(0), signed.shape[1]
    up, down = np.zeros((2, len(starts) - 1, width), np.float32)
    for row in range(len(up)):
        set_up, set_down = up[row], down[row]
        for link in range(starts[row], starts[row + 1]):
            weight, values = weights[link], signed[genes[link]]
            for column in range(width):
                value = weight * values[column]
                set_up[column] += max(zero, value)
                set_down[column] -= min(zero, value)
    return up, down

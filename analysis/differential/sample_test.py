"""Whether a set of genes differs between conditions, judged by the replicates.

GiGA and iGA shuffle genes, which ignores that co-regulated genes move together. This test keeps
them together and changes the comparison of samples instead. A set's statistic is the sum of its
genes' squared moderated t in one direction. Its p-value is family-wise over all tested sets, by
the maximum-statistic method of Westfall and Young.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from annograph.analysis.differential.linear_model import ROUNDING
from annograph.analysis.differential.null_distribution import Relabelling
from annograph.analysis.differential.statistics import moderate, row_means
from annograph.analysis.order import oriented
from annograph.analysis.registry import EnrichmentOptions
from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.options import Direction
from annograph.core.ranking import Ranking

_Singles = NDArray[np.float32]

_BLOCK = EnrichmentOptions.permutations + 1
"""This many comparisons are held at once. The first of them set each statistic's scale."""
_CHUNK = 64
_SAME = 1e-4
"""Scores this close are one value in single precision."""


def label_p_values(
    ranking: Ranking, sets: Sparse, options: EnrichmentOptions
) -> dict[Direction, Floats]:
    """For each searched direction, the p-value of each column of `sets`, which is genes by sets.

    It is the share of relabellings, the observed one included, in which any set scores as high in
    any searched direction. Without replicates every p-value is NaN.
    """
    directions = ranking.directions(options.direction)
    design = ranking.design
    if design is None or ranking.expression is None or not ranking.replicated or not sets.nnz:
        return {direction: np.full(sets.shape[1], np.nan) for direction in directions}
    relabelling = Relabelling(design)
    contrasts = relabelling.contrasts(options.sample_permutations, options.seed)
    genes = np.flatnonzero(~np.isnan(ranking.values) & (np.diff(sets.indptr) > 0))
    expression = ranking.expression[np.ix_(genes, np.array(design.samples))]
    scoring = _Scoring(expression, relabelling, sets[genes], directions)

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
    as_high = len(null) - null.searchsorted(observed.reshape(len(directions), -1) - _SAME)
    return dict(zip(directions, as_high / len(null), strict=True))


class _Scoring:
    """The sets' statistics under any comparison of the samples."""

    def __init__(
        self,
        expression: Floats,
        relabelling: Relabelling,
        sets: Sparse,
        directions: list[Direction],
    ) -> None:
        residuals, freedom = relabelling.residuals(expression)
        squares = np.vecdot(residuals, residuals)
        squares *= squares > ROUNDING**2
        # The prior is fitted without the labels, so that it favours no comparison. Its trend is
        # over ranks, because in log ratios the most changed genes alone have extreme means.
        ranks = row_means(expression).argsort().argsort().astype(float)
        variances, freedom = moderate(squares / np.maximum(freedom, 1), freedom, ranks)
        lengths = np.sqrt(np.where(squares > 0, variances * freedom, np.inf))
        self._genes = (residuals / lengths[:, np.newaxis]).astype(np.float32)
        self._freedom = np.maximum(freedom - 1, 0).astype(np.float32)
        self._sets, self._members = sets, sets.T.tocsr()
        self._directions = directions

    def statistics(self, contrasts: Floats) -> _Singles:
        """The sets of each direction in turn, by contrasts."""
        members = self._members
        sums = np.empty((len(self._directions), members.shape[0], len(contrasts)), np.float32)
        for start in range(0, len(contrasts), _CHUNK):
            squares = self._signed_squares(contrasts[start : start + _CHUNK])
            up, down = _sum_by_sign(members.indptr, members.indices, squares)
            for own, direction in zip(sums, self._directions, strict=True):
                counted = up + down if direction == "abs" else up if direction == "up" else down
                # The fourth root makes such sums nearly symmetric, so that small and large sets
                # compare fairly.
                own[:, start : start + _CHUNK] = np.sqrt(np.sqrt(counted))
        return sums.reshape(-1, len(contrasts))

    def winsorised(self, contrast: Floats) -> Floats:
        """The same for one contrast, with each set's largest square at most twice its second.

        One knocked-out gene then makes no set differ. Only the observed statistics are lowered,
        which keeps the test valid.
        """
        squares = self._signed_squares(contrast)[:, 0].astype(float)
        sums: list[Floats] = []
        for direction in self._directions:
            values = oriented(squares, direction).clip(0)
            order = np.argsort(-values)
            # Through the transpose, each set's genes come out strongest first.
            members = self._sets[order].tocsc()
            members.data = values[order[members.indices]]
            first, several = members.indptr[:-1], np.diff(members.indptr) > 1
            top = first[several]
            members.data[top] = np.minimum(members.data[top], 2 * members.data[top + 1])
            sums.append(members.sum(axis=0))
        roots: Floats = np.concatenate(sums)[:, np.newaxis] ** 0.25
        return roots

    def _signed_squares(self, contrasts: Floats) -> _Singles:
        """Genes by contrasts: t times its absolute value."""
        cosines = self._genes @ contrasts.T.astype(np.float32)
        # The excess over 1 keeps t finite for a perfect fit.
        unexplained = np.float32(1.0001) - cosines * cosines
        squares: _Singles = self._freedom[:, np.newaxis] * cosines * np.abs(cosines) / unexplained
        return squares


@njit(cache=True, nogil=True, fastmath=True)
def _sum_by_sign(starts: Integers, genes: Integers, signed: _Singles) -> tuple[_Singles, _Singles]:
    """Sets by contrasts: the sums over the genes that go up, and over those that go down."""
    zero, width = np.float32(0), signed.shape[1]
    up, down = np.zeros((2, len(starts) - 1, width), np.float32)
    for row in range(len(up)):
        own_up, own_down = up[row], down[row]
        for gene in genes[starts[row] : starts[row + 1]]:
            values = signed[gene]
            for column in range(width):
                value = values[column]
                own_up[column] += max(zero, value)
                own_down[column] -= min(zero, value)
    return up, down

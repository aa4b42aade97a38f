"""Whether a set of genes differs between conditions, judged by the replicates.

GiGA and iGA shuffle genes, which ignores that co-regulated genes move together. This test keeps
them together and changes the comparison of samples instead. A set's statistic is the sum of its
genes' squared moderated t in one direction. Its p-value is family-wise over all tested sets, by
the maximum-statistic method of Westfall and Young.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from annograph.analysis.linear_model import ROUNDING
from annograph.analysis.relabelling import Relabelling
from annograph.analysis.statistics import moderate, row_means
from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.choices import Direction
from annograph.core.options import PERMUTATIONS, EnrichmentOptions
from annograph.core.ranking import Ranking

_Singles = NDArray[np.float32]

_BLOCK = PERMUTATIONS + 1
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
    contrasts = relabelling.contrasts(options.relabellings, options.seed)
    genes = np.flatnonzero(~np.isnan(ranking.values) & (np.diff(sets.indptr) > 0))
    expression = ranking.expression[np.ix_(genes, np.array(design.samples))]
    scoring = _Scoring(expression, relabelling, sets[genes], directions)

    first = scoring.statistics(contrasts[:_BLOCK])
    centre = first.mean(axis=1, keepdims=True)
    scale = np.maximum(first.std(axis=1, keepdims=True), 1e-3)
    observed = ((first[:, :1] - centre) / scale).reshape(len(directions), -1)
    best = []
    for start in range(0, len(contrasts), _BLOCK):
        block = scoring.statistics(contrasts[start : start + _BLOCK]) if start else first
        block -= centre
        block /= scale
        best.append(block.max(axis=0))
    null = np.sort(np.concatenate(best))
    as_high = len(null) - null.searchsorted(observed - _SAME)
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
        self._members = sets.T.tocsr()
        self._directions = directions

    def statistics(self, contrasts: Floats) -> _Singles:
        """The sets of each direction in turn, by contrasts."""
        members = self._members
        sums = np.empty((len(self._directions), members.shape[0], len(contrasts)), np.float32)
        for start in range(0, len(contrasts), _CHUNK):
            cosines = self._genes @ contrasts[start : start + _CHUNK].T.astype(np.float32)
            up, down = _sum_squared_t(members.indptr, members.indices, cosines, self._freedom)
            for own, direction in zip(sums, self._directions, strict=True):
                counted = up + down if direction == "abs" else up if direction == "up" else down
                # The fourth root makes such sums nearly symmetric, so that small and large sets
                # compare fairly.
                own[:, start : start + _CHUNK] = np.sqrt(np.sqrt(counted))
        return sums.reshape(-1, len(contrasts))


@njit(cache=True, nogil=True, error_model="numpy")
def _sum_squared_t(
    starts: Integers, genes: Integers, cosines: _Singles, freedom: _Singles
) -> tuple[_Singles, _Singles]:
    """Sets by contrasts: the sums over the genes that go up, and over those that go down."""
    signed, zero, width = np.empty_like(cosines), np.float32(0), cosines.shape[1]
    for gene in range(len(cosines)):
        for column in range(width):
            cosine = cosines[gene, column]
            # The excess over 1 keeps t finite for a perfect fit.
            unexplained = np.float32(1.0001) - cosine * cosine
            signed[gene, column] = freedom[gene] * cosine * abs(cosine) / unexplained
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

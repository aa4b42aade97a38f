"""Spearman's correlation of one contrast with many, over the genes that both measured.

One-byte ranks give an upper bound at a small part of the cost. Write a contrast's centred ranks as
y = m + e, where m is the mean rank of each gene's bin. Then x·y = x·m + x·e, and e sums to zero in
every bin, so x·e is at most |e| times the length of what varies of x within the bins.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from annograph.analysis.across.ranks import BINS, ranks_of_sorted, scaled_ranks
from annograph.core.arrays import Floats, Integers

_COUNT_BITS = 21
_ROUNDING = 1e-7


class Spearman:
    """Correlates rows with `query`. In both, NaN is not measured."""

    def __init__(self, query: Floats) -> None:
        measured = np.flatnonzero(~np.isnan(query))
        self._genes = measured[np.argsort(query[measured])]
        self._ordered = query[self._genes]
        self._ranks = ranks_of_sorted(self._ordered)

    def __call__(self, values: Floats) -> tuple[Floats, Integers]:
        """Return each row's correlation, and the number of shared genes."""
        correlations, shared = np.full(len(values), np.nan), np.zeros(len(values), np.int64)
        for row, own in enumerate(values):
            other, first = own.take(self._genes), self._ranks
            if not (known := ~np.isnan(other)).all():
                other, first = other[known], ranks_of_sorted(self._ordered[known])
            second, shared[row] = scaled_ranks(other), len(other)
            if scale := np.sqrt(np.einsum("i,i", first, first) * np.einsum("i,i", second, second)):
                correlations[row] = np.einsum("i,i", first, second) / scale
        return correlations.clip(-1, 1), shared

    def upper_bounds(
        self, bins: NDArray[np.uint8], errors: Floats, rows: Integers, columns: Integers, sign: int
    ) -> Floats:
        """Bound `sign` times the correlation of some `rows` of what `binned_ranks` gave.

        `columns` has the column of each of the query's genes, or -1.
        """
        columns = columns[self._genes]
        stored = (columns >= 0) & (columns < bins.shape[1])
        ends = np.append(np.flatnonzero(np.diff(self._ranks[stored])) + 1, stored.sum())
        sums, squares = _bin_sums(bins, rows, columns[stored], ends)
        sizes, sums = sums[:, 1:] % 2**_COUNT_BITS, (sums[:, 1:] >> _COUNT_BITS) / 2
        shared = sizes.sum(axis=1, keepdims=True)
        sums -= sizes * (shared / 2)
        means = sizes.cumsum(axis=1) - (sizes + shared) / 2
        between = np.einsum("ij,ij,ij->i", means, means, sizes)
        varying = (squares - np.einsum("ij,ij->i", sums, sums / sizes.clip(1))).clip(0)
        product = sign * np.einsum("ij,ij->i", sums, means) + np.sqrt(varying * errors[rows])
        with np.errstate(divide="ignore", invalid="ignore"):
            bounds = product / np.sqrt(squares * between) + _ROUNDING
        return np.asarray(np.nan_to_num(bounds, nan=0.0, posinf=1.0))


@njit(cache=True, nogil=True)
def _bin_sums(
    bins: NDArray[np.uint8], rows: Integers, columns: Integers, ends: Integers
) -> tuple[Integers, Floats]:
    """For each row and bin, count the shared genes and sum twice their ranks in the query.

    Both are in one integer, the count in its low bits. `columns` are the query's genes in order,
    and `ends` where each run of ties ends. Also return the query's centred sum of squared ranks.
    """
    sums, squares = np.zeros((len(rows), BINS), np.int64), np.zeros(len(rows))
    terms, measured = np.zeros(bins.shape[1], np.int64), np.zeros(bins.shape[1], np.bool_)
    square = 0.0
    for number, row in enumerate(rows):
        own, totals, differ = bins[row], sums[number], False
        for gene in range(len(own)):
            differ |= (own[gene] != 0) != measured[gene]
        # Neighbouring contrasts mostly measured the same genes, on which the query ranks alike.
        if differ:
            for gene in range(len(own)):
                measured[gene] = own[gene] != 0
            square = _rank_query(measured, columns, ends, terms)
        for gene in range(len(own)):
            totals[own[gene]] += terms[gene]
        squares[number] = square
    return sums, squares


@njit(cache=True, nogil=True)
def _rank_query(
    measured: NDArray[np.bool_], columns: Integers, ends: Integers, terms: Integers
) -> float:
    start, before, ties = 0, 0, 0.0
    for end in ends:
        tied = 0
        for position in range(start, end):
            tied += measured[columns[position]]
        for position in range(start, end):
            terms[columns[position]] = ((2 * before + tied) << _COUNT_BITS) + 1
        start, before, ties = end, before + tied, ties + float(tied) * tied * tied
    return (float(before) * before * before - ties) / 12

"""Activity scores: the t of a univariate linear model, for many contrasts and sets at once.

With r the correlation between a contrast's values and a set's weights over all n measured genes,
the score is r √((n − 2) / (1 − r²)) (Badia-i-Mompel et al. 2022). That needs only Σw, Σw² and Σwy,
so all sets are one sparse product.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import special

from annograph.analysis.across.orthologs import at_slots
from annograph.core.arrays import Flags, Floats, Integers, Sparse
from annograph.core.cache import Cache
from annograph.core.order import cap_infinite
from annograph.core.ranking import is_mostly_zero

BLOCK = 32
"""So many contrasts are scored together. Their values then fit the processor's cache."""
_ROUNDING = 1e-12


class SetScores(NamedTuple):
    """Matrices with a row for each contrast and a column for each set."""

    correlations: Floats
    """NaN where the values, or the weights of the measured genes, are all equal."""
    sizes: Integers
    """The number of measured members."""
    means: Floats
    """The mean value of the measured members, each times the sign of its weight."""
    measured: Integers
    """The number of measured genes, in a single column."""
    infinite: Flags
    """For each contrast, whether it has infinite values. They were capped."""
    mostly_zero: Flags
    """For each contrast, whether over half of its values are 0, as in a list with a background."""

    def scores(self) -> Floats:
        """Compute t. A perfect fit gets a large finite score."""
        unexplained = np.maximum(1 - self.correlations**2, np.finfo(float).eps)
        scores: Floats = self.correlations * np.sqrt(np.maximum(self.measured - 2, 0) / unexplained)
        return scores


class SetScorer:
    """Scores the columns of a gene-by-set matrix of weights."""

    def __init__(self, weights: Sparse) -> None:
        self.members = weights.T.tocsr()
        """The weights, as sets by genes."""
        self._shared = Cache(8)
        """What blocks with the same genes have in common."""
        self._plain = bool((self.members.data == 1).all())
        self._signs_only = bool((np.abs(self.members.data) == 1).all())
        if not self._plain:
            signs = self.members.sign()
            self._factors: tuple[Sparse, ...] = (
                abs(signs),
                self.members,
                self.members.power(2),
                signs,
            )

    def __call__(self, values: Floats, columns: Integers | None = None) -> SetScores:
        """Score contrasts, given as rows with NaN for an unmeasured gene.

        `columns` has the column of each gene of the weights, or -1. By default they are the first
        ones. All other columns count as genes that are in no set.
        """
        if columns is None:
            columns = np.arange(self.members.shape[1])
        columns = np.where(columns < values.shape[1], columns, -1)
        blocks = [
            self._block(np.ascontiguousarray(values[start : start + BLOCK], np.float64), columns)
            for start in range(0, max(len(values), 1), BLOCK)
        ]
        if len(blocks) == 1:
            return blocks[0]
        return SetScores._make(map(np.concatenate, zip(*blocks, strict=True)))

    def overlap_p_values(self, values: Floats, columns: Integers, found: SetScores) -> Floats:
        """Test the scores `found` by counting genes, in the contrasts that are mostly zero.

        A score there can rest on one gene, and is far from following the t distribution. This tests
        whether more members than expected changed in the direction of the score, or fewer against
        it. Binomial tails stand in for hypergeometric ones, as they also suit signed weights.
        The other contrasts get 0.
        """
        rows = found.mostly_zero
        members, *_, weights = (self.members,) * 2 if self._plain else self._factors
        signs, direction = np.sign(values[rows]), np.sign(found.correlations[rows])
        changed, sizes = (np.abs(signs) == 1).sum(axis=1, keepdims=True), found.sizes[rows]
        by_gene = np.ascontiguousarray(at_slots(signs, columns).T)
        known, by_gene = 1.0 - np.isnan(by_gene), np.nan_to_num(by_gene)
        # `net` counts the changed members that add to the score, minus those that take from it.
        hits, net = _sums(members, np.abs(by_gene)).T, direction * _sums(weights, by_gene).T
        balance = direction * _sums(weights, known).T * np.nansum(signs, axis=1, keepdims=True)
        trials = np.minimum(sizes, changed).clip(1)
        chance_for, chance_against = (
            (sizes * changed + side * balance) / (2 * found.measured[rows] * trials)
            for side in (1, -1)
        )
        more = special.bdtrc((hits + net) / 2 - 1, trials, chance_for)
        fewer = special.bdtr((hits - net) / 2, trials, chance_against)
        p = np.zeros_like(found.correlations)
        p[rows] = np.minimum(2 * np.minimum(more, fewer), 1)
        return p

    def _block(self, values: Floats, columns: Integers) -> SetScores:
        units, infinite = np.ones(len(values)), np.zeros(len(values), np.bool_)
        n, zeros, means, squares = _moments(values)
        if not np.isfinite(squares).all():
            values, infinite = cap_infinite(values), np.asarray(np.isinf(values).any(axis=1))
            units = np.fmax.reduce(np.abs(values), axis=1, initial=1)
            values /= units[:, np.newaxis]
            n, _, means, squares = _moments(values)
        order = self._shared.get(("order", columns.tobytes()), lambda: np.argsort(columns))
        centred, known = _centre(values, columns, order, means)
        products = _sums(self.members, centred)
        if self._plain:
            sizes = totals = total_squares = balance = _sums(self.members, known)
            signed = products
        else:
            sizes, totals, total_squares, balance = self._weight_sums(known)
            signed = products if self._signs_only else _sums(self._factors[-1], centred)
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = total_squares - totals**2 / n
            varies = (n > 2) & (squares > n * (_ROUNDING * means) ** 2)
            spread[spread <= _ROUNDING * total_squares] = np.nan
            correlations = products / np.sqrt(spread * np.where(varies, squares, np.nan))
            effects = np.where(sizes > 0, signed + balance * means, np.nan) * (units / sizes)
        counts = np.broadcast_to(sizes.astype(np.int32), products.shape)
        return SetScores(
            correlations.T,
            counts.T,
            effects.T,
            n[:, np.newaxis],
            infinite,
            is_mostly_zero(zeros, n),
        )

    def _weight_sums(self, known: Floats) -> list[Floats]:
        def compute() -> list[Floats]:
            return [_sums(factor, known) for factor in self._factors]

        return self._shared.get(known.tobytes(), compute) if known.shape[1] == 1 else compute()


def _sums(members: Sparse, block: Floats) -> Floats:
    """Multiply sets by genes with genes by contrasts. SciPy is the faster only for one column."""
    if block.shape[1] == 1:
        return np.asarray(members @ block)
    return np.asarray(_product(members.indptr, members.indices, members.data, block))


def p_values(scores: Floats, measured: Integers) -> Floats:
    """Compute the two-sided p-values of t in contrasts of `measured` genes. They are never 0.

    With many degrees of freedom t is transformed to a normal deviate (Hill 1970, Algorithm 395),
    which is several times faster than the incomplete beta function and agrees with it to 1e-10.
    """
    degrees = np.maximum(measured - 2.0, 1)
    ratio, a = scores**2 / degrees, degrees - 0.5
    y, b = a * np.log1p(ratio), 48 * a**2
    series = (((-0.4 * y - 3.3) * y - 24) * y - 85.5) / (0.8 * y**2 + (100 + b))
    p: Floats = special.erfc(((series + y + 3) / b + 1) * np.sqrt(y / 2))
    if (exact := (degrees < 1000) | (ratio > 0.02)).any():
        own = np.broadcast_to(degrees, scores.shape)[exact]
        p[exact] = 2 * special.stdtr(own, -np.abs(scores[exact]))
    return np.maximum(p, np.finfo(float).tiny)


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _moments(values: Floats) -> tuple[Integers, Integers, Floats, Floats]:
    """Count each row's numbers and its zeros, and compute the mean and the squares about it."""
    counts, zeros = np.zeros(len(values), np.int64), np.zeros(len(values), np.int64)
    means, squares = np.zeros(len(values)), np.zeros(len(values))
    for row in range(len(values)):
        own, count, zero, total, square = values[row], 0, 0, 0.0, 0.0
        for gene in range(len(own)):
            known = not np.isnan(own[gene])
            count += known
            zero += own[gene] == 0
            total += own[gene] if known else 0.0
        mean = total / max(count, 1)
        for gene in range(len(own)):
            deviation = 0.0 if np.isnan(own[gene]) else own[gene] - mean
            square += deviation * deviation
        counts[row], zeros[row], means[row], squares[row] = count, zero, mean, square
    return counts, zeros, means, squares


@njit(cache=True, nogil=True)
def _centre(
    values: Floats, columns: Integers, order: Integers, means: Floats
) -> tuple[Floats, Floats]:
    """Return the chosen genes' centred values, and 1 where they are measured, as genes by rows.

    If all rows have measured the same genes, the second matrix has only one column. The genes
    are visited in `order`, which is that of their columns, so that memory is read in sequence.
    """
    centred, known = np.zeros((len(columns), len(values))), np.zeros((len(columns), 1))
    alike = True
    for gene in order:
        column, count = columns[gene], 0
        for row in range(len(values) if column >= 0 else 0):
            if not np.isnan(values[row, column]):
                centred[gene, row] = values[row, column] - means[row]
                count += 1
        known[gene, 0] = count > 0
        alike &= count == 0 or count == len(values)
    if not alike:
        known = np.zeros(centred.shape)
        for gene in order:
            for row in range(len(values) if columns[gene] >= 0 else 0):
                known[gene, row] = not np.isnan(values[row, columns[gene]])
    return centred, known


@njit(cache=True, nogil=True, fastmath={"contract"})
def _product(starts: Integers, genes: Integers, weights: Floats, block: Floats) -> Floats:
    sums = np.zeros((len(starts) - 1, block.shape[1]))
    for row in range(len(sums)):
        own = sums[row]
        for link in range(starts[row], starts[row + 1]):
            weight, values = weights[link], block[genes[link]]
            for column in range(len(own)):
                own[column] += weight * values[column]
    return sums

"""Test what a group of contrasts shares, or how two groups differ, with studies as replicates."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri, stdtr

from annograph.analysis.across.ranks import scaled_ranks
from annograph.analysis.fdr import q_values
from annograph.core.arrays import Floats, Integers

FEWEST_UNITS = 3
_MAX_IMBALANCE = 2
_BLOCK_CELLS = 2**17
_ROUNDING = 1e-12


class Group(NamedTuple):
    """Some contrasts, and the independent units that they are averaged into."""

    rows: Integers
    """Their rows in the matrix of scores."""
    units: Integers
    """The number of each one's unit. A number that both groups have is a pair."""


def consensus(
    scores: Floats, group: Group, against: Group | None = None, *, independent: bool = True
) -> pd.DataFrame:
    """Test each column of a contrast-by-feature matrix, and list them strongest first.

    The result is indexed by column, and has those that three units of each group measured. Units
    that are not `independent` get only their means.
    """
    blocks = np.array_split(scores, 1 + scores.size // _BLOCK_CELLS, axis=1)
    table = pd.concat([_test(block, group, against) for block in blocks], ignore_index=True)
    table = table[np.minimum(table["n"], table["n_against" if against else "n"]) >= FEWEST_UNITS]
    if not independent:
        table = table.assign(t=np.nan, p_value=np.nan)
    difference = (table["mean"] - table["mean_against"].fillna(0)).abs()
    order = np.lexsort((-difference, table["p_value"].mask(np.isinf(table["t"]), 0)))
    return table.assign(q_value=q_values(table["p_value"].to_numpy())).iloc[order]


def normal_scores(values: Floats) -> Floats:
    """Replace one contrast's values by the normal quantiles of their ranks, (rank - 1/2) / n.

    Zero stays zero: the tied background of a gene list is neither up nor down.
    """
    scores, measured = np.full(len(values), np.nan), ~np.isnan(values)
    scores[measured] = ndtri((scaled_ranks(values[measured]) + 1) / 2)
    scores[values == 0] = 0
    return scores


class _Sample:
    """One group's unit means, with a row for every unit of either group."""

    def __init__(self, scores: Floats, group: Group, units: int) -> None:
        members = sparse.csr_array(
            (np.ones(len(group.rows)), (group.units, group.rows)), shape=(units, len(scores))
        )
        measured = ~np.isnan(scores)
        self.values: Floats = (members @ np.where(measured, scores, 0)) / (members @ measured)
        self.known = ~np.isnan(self.values)
        self.n = self.known.sum(axis=0)
        self.mean = np.nansum(self.values, axis=0) / self.n
        self.error = np.nansum((self.values - self.mean) ** 2, axis=0) / (self.n - 1) / self.n
        """The variance of the mean."""


@np.errstate(divide="ignore", invalid="ignore")
def _test(scores: Floats, group: Group, against: Group | None) -> pd.DataFrame:
    units = 1 + max(int(own.units.max()) for own in (group, against or group))
    first = _Sample(scores, group, units)
    table = pd.DataFrame({"n": first.n, "mean": first.mean, "n_against": 0, "mean_against": np.nan})
    difference, variance, degrees = first.mean, first.error, first.n - 1
    if against:
        second = _Sample(scores, against, units)
        table = table.assign(n_against=second.n, mean_against=second.mean)
        difference, (variance, degrees) = first.mean - second.mean, _two_samples(first, second)
    # Units that agree to the last digit give no estimate of the error, and so no p-value.
    exact = variance <= _ROUNDING * (difference**2 + first.error) + _ROUNDING**2
    t = np.where(exact, difference.round(9) * np.inf, difference / np.sqrt(variance))
    p_values = (2 * stdtr(degrees, -np.abs(t))).clip(np.finfo(float).tiny)
    return table.assign(t=t, p_value=np.where(exact, np.nan, p_values))


def _two_samples(first: _Sample, second: _Sample) -> tuple[Floats, Floats]:
    """Return the variance of the difference of two means, and its degrees of freedom.

    This is the t test for partially overlapping samples. It is Welch's where no unit is in both
    groups, and the paired test where all are.
    """
    paired = first.known & second.known
    rows = paired.any(axis=1)
    paired, pairs = paired[rows], paired.sum(axis=0)
    x, y = (np.where(paired, own.values[rows], 0) for own in (first, second))
    x, y = (paired * (own - own.sum(axis=0) / pairs) for own in (x, y))
    r = np.nan_to_num((x * y).sum(axis=0) / np.sqrt((x * x).sum(axis=0) * (y * y).sum(axis=0)))
    # The correlation of two pairs is always 1 or -1.
    r[pairs < FEWEST_UNITS] = 0
    unpaired = first.error + second.error
    covariance = r * pairs * np.sqrt(first.error * second.error / (first.n * second.n))
    welch = unpaired**2 / (first.error**2 / (first.n - 1) + second.error**2 / (second.n - 1))
    # Where a much smaller group happens to vary little, Welch's degrees of freedom rise to those
    # of the larger one. Among thousands of sets that always happens, and gives false findings.
    fewer, more = np.minimum(first.n, second.n), np.maximum(first.n, second.n)
    welch = np.where(more > _MAX_IMBALANCE * fewer, fewer - 1, welch)
    single = 1 - 2 * pairs / (first.n + second.n)
    return unpaired - 2 * covariance, single * welch + (1 - single) * (pairs - 1)

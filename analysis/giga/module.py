"""The input and output of both searches, and the p-value of a module."""

from typing import NamedTuple

from numba import njit

from annograph.analysis.giga.index import Indices
from annograph.core.arrays import Floats, Integers

DIGITS = 8
"""Log p-values are rounded to this many decimals, so that rounding error cannot break a tie."""


class RankedList(NamedTuple):
    """The genes of the universe, sorted in one direction."""

    order: Indices
    """The whole universe, best first."""
    ranks: Integers
    """The rank at each searched position. Tied genes have the last rank of their block."""


class Module(NamedTuple):
    """The best-ranked genes of a connected group, as positions in a ranked list.

    The whole group has `connected` genes, all at rank `threshold` or better.
    """

    genes: Integers
    anchor: int
    connected: int
    threshold: int
    p_adjusted: float


@njit(cache=True, nogil=True)
def log_all_within(log_factorials: Floats, genes: int, rank: int) -> float:
    """Return the log of C(m, n) / C(N, n), the probability that n genes all rank m or better."""
    total = len(log_factorials) - 1
    within = log_factorials[rank] - log_factorials[rank - genes]
    return float(within - (log_factorials[total] - log_factorials[total - genes]))

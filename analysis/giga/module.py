"""A module and its p-value."""

from typing import NamedTuple

from numba import njit

from annograph.analysis.giga.index import Indices
from annograph.core.arrays import Floats, Integers

DIGITS = 8
"""Logarithms that agree to this many decimals are equal."""


class Walk(NamedTuple):
    """One end of a ranking."""

    order: Indices
    """The whole universe, best first."""
    ranks: Integers
    """Of the positions that are searched. Tied genes have the last rank of their block."""


class Module(NamedTuple):
    """The best genes of a connected group. Genes are positions in a walk."""

    genes: Integers
    anchor: int
    connected: int
    threshold: int
    p_adjusted: float


@njit(cache=True, nogil=True)
def log_all_within(log_factorials: Floats, genes: int, rank: int) -> float:
    """The logarithm of p = C(m, n) / C(N, n): that n genes all have rank m or better."""
    total = len(log_factorials) - 1
    within = log_factorials[rank] - log_factorials[rank - genes]
    return float(within - (log_factorials[total] - log_factorials[total - genes]))

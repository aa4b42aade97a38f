"""The minimum-hypergeometric test: a set's best enrichment over all cutoffs, and its exact p.

Probabilities are natural logarithms throughout, so that none underflows.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import gammaln

from annograph.core.arrays import Floats, Integers
from annograph.core.threads import cores, parallel_map

_SAME = 1e-9
"""Logarithms this close are one value, up to rounding."""
_NEGLIGIBLE = 1e-13
_MEMBERS_PER_THREAD = 20_000


class Enrichment(NamedTuple):
    """For each set."""

    hits: Integers
    threshold: Integers
    log_pc: Floats
    log_p: Floats


def enrichment(
    starts: Integers, positions: Integers, sizes: Integers, ranks: Integers, universe: int
) -> Enrichment:
    """Test sets of `sizes` genes among `universe` at each cutoff in `ranks`.

    `ranks` holds the rank at each position that the test covers, tied positions having the last
    rank of their block. `positions[starts[i]:starts[i + 1]]` are set i's among them, ascending.
    """
    count = len(sizes)
    found = Enrichment(
        np.zeros(count, np.int64), np.zeros(count, np.int64), np.zeros(count), np.zeros(count)
    )
    cutoffs = np.zeros(len(ranks) + 1, np.int64)
    cutoffs[ranks] = ranks
    arguments = (
        starts.astype(np.int64),
        ranks[positions].astype(np.int64),
        sizes.astype(np.int64),
        np.maximum.accumulate(cutoffs),
        gammaln(np.arange(universe + 1) + 1.0),
        *found,
    )
    threads = min(cores(), 1 + len(positions) // _MEMBERS_PER_THREAD)
    parallel_map(lambda first: _test_sets(first, threads, *arguments), range(threads))
    return found


@njit(cache=True, nogil=True)
def _test_sets(
    first: int,
    step: int,
    starts: Integers,
    ranks: Integers,
    sizes: Integers,
    cutoffs: Integers,
    factorials: Floats,
    hits: Integers,
    threshold: Integers,
    log_pc: Floats,
    log_p: Floats,
) -> None:
    for node in range(first, len(sizes), step):
        members, size = ranks[starts[node] : starts[node + 1]], sizes[node]
        best = 0.0
        for k in range(1, len(members) + 1):
            rank = members[k - 1]
            if k < len(members) and members[k] == rank:
                continue
            # A tail is at least its first term, which is much cheaper.
            if _point(k, rank, size, factorials) < best:
                tail = log_tail(k, rank, size, factorials)
                if tail < best - _SAME:
                    best, hits[node], threshold[node] = tail, k, rank
        if hits[node]:
            log_pc[node] = best
            log_p[node] = _exact(best, size, cutoffs, factorials)


@njit(cache=True, nogil=True, inline="always")
def _choose(n: int, k: int, factorials: Floats) -> float:
    return factorials[n] - factorials[k] - factorials[n - k]  # type: ignore[no-any-return]


@njit(cache=True, nogil=True)
def _point(k: int, rank: int, size: int, factorials: Floats) -> float:
    """The chance that exactly k of a set's genes are at `rank` or better."""
    universe = len(factorials) - 1
    if k > rank or size - k > universe - rank:
        return -math.inf
    ways = _choose(rank, k, factorials) + _choose(universe - rank, size - k, factorials)
    return ways - _choose(universe, size, factorials)


@njit(cache=True, nogil=True, error_model="numpy")
def log_tail(k: int, rank: int, size: int, factorials: Floats) -> float:
    """The chance of k or more, summed away from the mean so that the terms shrink."""
    universe = len(factorials) - 1
    rest = universe - size - rank
    total = term = 1.0
    if k * universe > rank * size:
        for i in range(k, min(size, rank)):
            term *= (size - i) * (rank - i) / ((i + 1) * (rest + i + 1))
            total += term
            if term < _NEGLIGIBLE:
                break
        return _point(k, rank, size, factorials) + math.log(total)
    for i in range(k - 1, max(0, -rest), -1):
        term *= i * (rest + i) / ((size - i + 1) * (rank - i + 1))
        total += term
        if term < _NEGLIGIBLE:
            break
    return math.log1p(-math.exp(_point(k - 1, rank, size, factorials)) * total)


@njit(cache=True, nogil=True)
def last_rank(
    k: int, pc: float, size: int, low: int, guess: int, last: int, factorials: Floats
) -> int:
    """The worst rank from `low` to `last` at which k hits are as surprising as `pc`."""
    high, step = last + 1, 1
    while high - low > 1:
        if not low < guess < high:
            guess = (low + high) // 2
        if log_tail(k, guess, size, factorials) <= pc + _SAME:
            low, guess = guess, guess + step
        else:
            high, guess = guess, guess - step
        step = min(2 * step, last)
    return low


@njit(cache=True, nogil=True)
def _exact(pc: float, size: int, cutoffs: Integers, factorials: Floats) -> float:
    """The chance that a random set of this size reaches `pc` at any cutoff.

    Let b(k) be the last cutoff at which k hits reach it. A set does so just when, for some k,
    exactly k of its genes are within b(k). Splitting by the first such k gives
    p = Σ P(k within b(k)) f(k), with f(k) = 1 − Σ_{j<k} f(j) P(j within b(j) | k within b(k)).
    That takes size² steps however long the ranking is, and each f lies between 0 and 1.
    """
    last = len(cutoffs) - 1
    bounds, ways, first = np.zeros(size + 1, np.int64), np.zeros(size + 1), np.zeros(size + 1)
    total, rank, stride, lowest = 0.0, 0, 0, 1
    for k in range(1, min(size, last) + 1):
        previous = rank
        rank = last_rank(k, pc, size, max(rank, k - 1), min(rank + stride, last), last, factorials)
        stride, bound = rank - previous, cutoffs[rank]
        if bound < k:
            lowest += lowest == k
            continue
        share = math.exp(_point(k, bound, size, factorials) - pc)
        if bound == last and share < _NEGLIGIBLE * total:
            break
        bounds[k], ways[k], first[k] = bound, _choose(bound, k, factorials), 1.0
        for j in range(lowest, k):
            if bounds[j] and bound - bounds[j] >= k - j:
                between = _choose(bound - bounds[j], k - j, factorials)
                first[k] -= first[j] * math.exp(ways[j] + between - ways[k])
        total += share * first[k]
    return min(pc + math.log(total), 0.0)

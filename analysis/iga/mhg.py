"""The minimum-hypergeometric test: a set's best enrichment over all cutoffs, and its exact p.

Probabilities are natural logarithms throughout, so that none underflows.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from scipy.special import gammaln

from annograph.core.arrays import Floats, Integers
from annograph.core.threads import cores, parallel_map

_TOLERANCE = 1e-9
"""Logarithms that differ by less than this are treated as equal."""
_NEGLIGIBLE = 1e-13
_MEMBERS_PER_THREAD = 20_000
_LARGEST_EXPONENT = 48.0
_NEAR = 24
"""So many steps from rank to rank take as long as one hypergeometric tail."""


class Enrichment(NamedTuple):
    """For each set: its best cutoff, its hits and p-value there (PC), and its exact p-value."""

    hits: Integers
    threshold: Integers
    log_pc: Floats
    log_p: Floats


def enrichment(
    starts: Integers, positions: Integers, sizes: Integers, ranks: Integers, universe: int
) -> Enrichment:
    """Test sets of `sizes` genes among `universe` at each cutoff in `ranks`.

    `ranks` holds the rank at each position that the test covers, tied positions having the last
    rank of their block. `positions[starts[i]:starts[i + 1]]` are the sorted positions of set i.
    """
    count = len(sizes)
    found = Enrichment(
        np.zeros(count, np.int64), np.zeros(count, np.int64), np.zeros(count), np.zeros(count)
    )
    cutoffs = np.zeros(len(ranks) + 1, np.int64)
    cutoffs[ranks] = ranks
    arguments: tuple[Any, ...] = (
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
    log_factorials: Floats,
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
            if _log_pmf(k, rank, size, log_factorials) < best:
                tail = log_tail(k, rank, size, log_factorials)
                if tail < best - _TOLERANCE:
                    best, hits[node], threshold[node] = tail, k, rank
        if hits[node]:
            log_pc[node] = best
            log_p[node] = _exact_log_p(best, size, cutoffs, log_factorials)


@njit(cache=True, nogil=True, inline="always")
def _log_choose(n: int | np.uint64, k: int | np.uint64, log_factorials: Floats) -> float:
    return log_factorials[n] - log_factorials[k] - log_factorials[n - k]  # type: ignore[no-any-return]


@njit(cache=True, nogil=True)
def _log_pmf(k: int, rank: int, size: int, log_factorials: Floats) -> float:
    """Return the log probability that exactly k of a set's genes are at `rank` or better."""
    universe = len(log_factorials) - 1
    if k > rank or size - k > universe - rank:
        return -math.inf
    ways = _log_choose(rank, k, log_factorials) + _log_choose(
        universe - rank, size - k, log_factorials
    )
    return ways - _log_choose(universe, size, log_factorials)


@njit(cache=True, nogil=True, error_model="numpy")
def log_tail(k: int, rank: int, size: int, log_factorials: Floats) -> float:
    """Return the hypergeometric log P(X >= k), summed away from the mean so that terms shrink."""
    universe = len(log_factorials) - 1
    rest = universe - size - rank
    total = term = 1.0
    if k * universe > rank * size:
        for i in range(k, min(size, rank)):
            term *= (size - i) * (rank - i) / ((i + 1) * (rest + i + 1))
            total += term
            if term < _NEGLIGIBLE:
                break
        return _log_pmf(k, rank, size, log_factorials) + math.log(total)
    for i in range(k - 1, max(0, -rest), -1):
        term *= i * (rest + i) / ((size - i + 1) * (rank - i + 1))
        total += term
        if term < _NEGLIGIBLE:
            break
    return math.log1p(-math.exp(_log_pmf(k - 1, rank, size, log_factorials)) * total)


@njit(cache=True, nogil=True, error_model="numpy")
def last_rank(
    k: int, pc: float, size: int, low: int, guess: int, last: int, log_factorials: Floats
) -> int:
    """Find the largest rank from `low` to `last` at which k hits have a log p of at most `pc`.

    Newton's method, on the logarithms of both, comes near. From there p changes with each rank by
    the probability that the k-th hit is at just that rank.
    """
    high, rest = last + 1, len(log_factorials) - 1 - size + k
    while high - low > 1:
        rank = guess if low < guess < high else (low + high) // 2
        log_p = log_tail(k, rank, size, log_factorials)
        excess = log_p - pc - _TOLERANCE
        slope = math.exp(_log_pmf(k, rank, size, log_factorials) - log_p) * k / rank
        low, high = (rank, high) if excess <= 0 else (low, rank)
        if not abs(excess) < min(1, _NEAR * slope):
            guess = int(rank * math.exp(min(20, -excess / (slope * rank + 1e-300))))
            continue
        limit, p, step = math.exp(-excess), 1.0, slope
        while excess <= 0 and rank + 1 < high:
            step *= rank * (rest - rank) / ((rank - k + 1) * (rest + size - k - rank))
            if (p := p + step) > limit:
                break
            rank += 1
        while excess > 0 and p > limit and rank > low:
            p, rank = p - step, rank - 1
            step *= (rank - k + 1) * (rest + size - k - rank) / (rank * (rest - rank))
        return rank
    return low


@njit(cache=True, nogil=True)
def _exact_log_p(pc: float, size: int, cutoffs: Integers, log_factorials: Floats) -> float:
    """Return the log probability that a random set of this size reaches `pc` at any cutoff.

    Let b(k) be the last cutoff at which k hits reach it. A set does so just when, for some k,
    exactly k of its genes are within b(k). Splitting by the first such k gives
    p = Σ P(k within b(k)) f(k), with f(k) = 1 − Σ_{j<k} f(j) P(j within b(j) | k within b(k)).
    That takes size² steps however long the ranking is, and each f lies between 0 and 1.
    """
    last = len(cutoffs) - 1
    bounds, ways, first = np.zeros(size + 1, np.int64), np.zeros(size + 1), np.zeros(size + 1)
    logs = np.empty(size + 1)
    total, rank, stride, lowest = 0.0, 0, 0, 1
    for k in range(1, min(size, last) + 1):
        previous = rank
        rank = last_rank(
            k, pc, size, max(rank, k - 1), min(rank + stride, last), last, log_factorials
        )
        stride, bound = rank - previous, cutoffs[rank]
        if bound < k:
            lowest += lowest == k
            continue
        share = math.exp(_log_pmf(k, bound, size, log_factorials) - pc)
        if bound == last and share < _NEGLIGIBLE * total:
            break
        bounds[k], ways[k] = bound, _log_choose(bound, k, log_factorials)
        first[k] = 1 - _reached_before(k, lowest, bounds, ways, first, log_factorials, logs)
        total += share * first[k]
    return min(pc + math.log(total), 0.0)


@njit(cache=True, nogil=True, fastmath=True)
def _reached_before(
    k: int,
    lowest: int,
    bounds: Integers,
    ways: Floats,
    first: Floats,
    log_factorials: Floats,
    logs: Floats,
) -> float:
    """Compute Σ_{j<k} f(j) P(j within b(j) | k within b(k)). `logs` is scratch space."""
    # With unsigned indices numba need not check for negative ones.
    earlier, bound, total = range(np.uint64(lowest), np.uint64(k)), bounds[k], 0.0
    for j in earlier:
        gap, hits = np.uint64(bound - bounds[j]), np.uint64(k) - j
        logs[j] = -_LARGEST_EXPONENT
        if gap >= hits:
            logs[j] = ways[j] + _log_choose(gap, hits, log_factorials) - ways[k]
    for j in earlier:
        total += first[j] * _exp(min(max(logs[j], -_LARGEST_EXPONENT), 0.0))
    return total


@njit(cache=True, nogil=True, fastmath=True)
def _exp(x: float) -> float:
    """Compute e^x for -48 ≤ x ≤ 0 to 13 digits. Unlike `math.exp`, this compiles to vector code."""
    series = 1.0
    for n in range(12, 0, -1):
        series = 1 + series * x * (1 / (128 * n))
    for _ in range(7):
        series *= series
    return series

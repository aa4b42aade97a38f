"""How often a set is as strong in other experiments, which tells specific findings from common."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from annograph.core.arrays import Floats, Integers

FEWEST_EXPERIMENTS = 10
"""With fewer other experiments that score a set, there is no estimate."""


def seen_in(strengths: NDArray[np.float32], experiments: Integers, asked: Integers) -> Floats:
    """For some contrasts, compute the mean share of each other experiment's that are as strong.

    `strengths` has one set's |r| in every contrast, or NaN where it is not scored, and
    `experiments` each contrast's experiment as a number. `asked` are positions in both.
    """
    thresholds, of_asked = np.unique(strengths[asked], return_inverse=True)
    width, own = len(thresholds) + 1, experiments[asked]
    counts, totals, keys = _tally(strengths, experiments, thresholds, own)
    others = np.count_nonzero(counts) - 1
    if others < FEWEST_EXPERIMENTS:
        return np.full(len(asked), np.nan)
    shares = np.cumsum(totals[::-1])[::-1][of_asked + 1]
    # Keys sort by experiment and then by place, so they count within the contrast's own one.
    keys.sort()
    alike = keys.searchsorted((own + 1) * width) - keys.searchsorted(own * width + of_asked + 1)
    shares = (shares - alike / np.maximum(counts[own], 1)) / others
    return np.where(np.isnan(strengths[asked]), np.nan, shares.round(12).clip(0, 1) + 0.0)


@njit(cache=True, nogil=True)
def _tally(
    strengths: NDArray[np.float32],
    experiments: Integers,
    thresholds: NDArray[np.float32],
    own: Integers,
) -> tuple[Integers, Floats, Integers]:
    """Place each scored contrast after the thresholds that it is as strong as.

    Return each experiment's number of scored contrasts, each place's sum of their shares in their
    experiments, and a key of experiment and place for each contrast of the `own` experiments.
    """
    counts, width = np.zeros(experiments.max() + 1, np.int64), len(thresholds) + 1
    for contrast in range(len(strengths)):
        counts[experiments[contrast]] += not np.isnan(strengths[contrast])
    is_own = np.zeros(len(counts), np.bool_)
    for experiment in own:
        is_own[experiment] = True
    totals, keys, filled = np.zeros(width), np.empty(len(strengths), np.int64), 0
    for contrast in range(len(strengths)):
        strength, experiment = strengths[contrast], experiments[contrast]
        if np.isnan(strength):
            continue
        # This binary search has no branch for the processor to mispredict.
        place, left = 0, width
        while left > 1:
            half = left // 2
            place += half * (thresholds[place + half - 1] <= strength)
            left -= half
        totals[place] += 1 / counts[experiment]
        keys[filled] = experiment * width + place
        filled += is_own[experiment]
    return counts, totals, keys[:filled]

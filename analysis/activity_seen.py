"""How often a set is as strong in other experiments, which tells specific findings from common."""

import numpy as np
from numpy.typing import NDArray

from annograph.core.arrays import Floats, Integers

FEWEST_EXPERIMENTS = 10
"""With fewer other experiments that score a set, there is no estimate."""


def seen_in(strengths: NDArray[np.float32], experiments: Integers, asked: Integers) -> Floats:
    """For some contrasts, compute the mean share of each other experiment's that are as strong.

    `strengths` has one set's |r| in every contrast, or NaN where it is not scored, and
    `experiments` each contrast's experiment as a number. `asked` are positions in both.
    """
    scored = np.flatnonzero(~np.isnan(strengths))
    counts = np.bincount(experiments[scored], minlength=experiments.max() + 1)
    others = np.count_nonzero(counts) - 1
    if others < FEWEST_EXPERIMENTS:
        return np.full(len(asked), np.nan)
    thresholds, of_asked = np.unique(strengths[asked], return_inverse=True)
    # A contrast is as strong as the thresholds before its place.
    places, numbers = thresholds.searchsorted(strengths[scored], "right"), experiments[scored]
    totals = np.bincount(places, 1 / counts[numbers], len(thresholds) + 1)
    shares = np.cumsum(totals[::-1])[::-1][of_asked + 1]
    # Keys sort by experiment and then by place, so they count within the contrast's own one.
    width, own = len(thresholds) + 1, experiments[asked]
    keys = np.sort((numbers * width + places)[np.bincount(own, minlength=len(counts))[numbers] > 0])
    alike = keys.searchsorted((own + 1) * width) - keys.searchsorted(own * width + of_asked + 1)
    shares = (shares - alike / np.maximum(counts[own], 1)) / others
    return np.where(np.isnan(strengths[asked]), np.nan, shares.round(12).clip(0, 1) + 0.0)

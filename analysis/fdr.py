"""The false discovery rate."""

import numpy as np

from annograph.core.arrays import Floats


def q_values(p_values: Floats) -> Floats:
    """Return Benjamini-Hochberg adjusted p-values, never 0. NaN is not tested, and stays NaN."""
    tested = np.count_nonzero(~np.isnan(p_values))
    worst_first = np.argsort(p_values)[:tested][::-1]
    scaled = p_values[worst_first] * tested / np.arange(tested, 0, -1)
    adjusted = np.full(len(p_values), np.nan)
    adjusted[worst_first] = np.clip(np.minimum.accumulate(scaled), np.finfo(float).tiny, 1)
    return adjusted

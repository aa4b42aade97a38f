"""The false discovery rate."""

import numpy as np

from annograph.core.arrays import Floats


def q_values(p_values: Floats) -> Floats:
    """Return Benjamini-Hochberg adjusted p-values, never 0, along the last axis.

    NaN is not tested, and stays NaN.
    """
    order = np.argsort(np.fmin(p_values, 2))
    adjusted = np.empty(p_values.shape)
    np.put_along_axis(adjusted, order, sorted_q_values(np.take_along_axis(p_values, order, -1)), -1)
    return adjusted


def sorted_q_values(p_values: Floats) -> Floats:
    """Adjust p-values that increase along the last axis, with NaN anywhere between them."""
    tested = ~np.isnan(p_values)
    ranks = tested.cumsum(axis=-1, dtype=np.int32)
    scaled = p_values * ranks[..., -1:] / ranks
    adjusted = np.fmin.accumulate(scaled[..., ::-1], axis=-1)[..., ::-1]
    return np.where(tested, np.clip(adjusted, np.finfo(float).tiny, 1), np.nan)

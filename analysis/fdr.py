"""The false discovery rate."""

import math

import numpy as np

from annograph.core.arrays import Floats


def q_values(p_values: Floats) -> Floats:
    """Return Benjamini-Hochberg adjusted p-values, never 0, along the last axis.

    NaN is not tested, and stays NaN.
    """
    order = np.argsort(np.fmin(p_values, 2))
    # Flat positions are several times faster than `take_along_axis` and `put_along_axis`.
    rows = np.arange(math.prod(order.shape[:-1])).reshape(*order.shape[:-1], 1)
    order += rows * order.shape[-1]
    adjusted = np.empty(p_values.size)
    adjusted[order] = sorted_q_values(p_values.take(order))
    return adjusted.reshape(p_values.shape)


def sorted_q_values(p_values: Floats) -> Floats:
    """Adjust p-values that increase along the last axis, with NaN anywhere between them."""
    tested = ~np.isnan(p_values)
    ranks = tested.cumsum(axis=-1, dtype=np.int32)
    scaled = p_values * ranks[..., -1:] / ranks
    adjusted = np.fmin.accumulate(scaled[..., ::-1], axis=-1)[..., ::-1]
    return np.where(tested, np.clip(adjusted, np.finfo(float).tiny, 1), np.nan)

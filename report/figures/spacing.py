"""Move boxes along a line until they do not overlap."""

import numpy as np
from scipy.optimize import isotonic_regression

from annograph.core.arrays import Floats


def spread(wanted: Floats, sizes: Floats, low: float, high: float) -> Floats:
    """Return centres near the ascending `wanted` ones, from `low` and if possible up to `high`."""
    packed = np.cumsum(sizes) - sizes / 2
    # Boxes are in order and apart exactly when their shifts from `packed` never decrease.
    shifts = isotonic_regression(wanted - packed).x
    return np.asarray(packed + np.maximum(np.minimum(shifts, high - sizes.sum()), low))

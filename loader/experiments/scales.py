"""The scale of a sample matrix, and its values as normalised logarithms."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from annograph.analysis.normalisation import (
    PRIOR_COUNT,
    log_counts,
    log_intensities,
    size_factors,
)
from annograph.core.arrays import Floats
from annograph.core.choices import Scale
from annograph.core.errors import InputError, listing

LARGEST_LOG = 50
"""No measurement is 2^50 times its unit."""


class StatedScale(NamedTuple):
    """What a file says of its own values."""

    scale: Scale
    base: float = 2


class Logs(NamedTuple):
    values: Floats
    scale: Scale
    trend: bool
    """Whether the variance depends on the mean, as it does where small values were offset."""
    note: str


def as_logs(
    samples: pd.DataFrame, name: str, asked: Scale | None, stated: StatedScale | None
) -> Logs:
    """The matrix on the log2 scale. Infinite values, such as the log of 0, are not measured."""
    values = samples.to_numpy(np.float64, copy=True)
    values[np.isinf(values)] = np.nan
    if len(empty := samples.columns[~(np.abs(values) > 0).any(axis=0)]):
        raise InputError(
            f"{name} has no values other than 0 for {listing(empty)}. "
            "Leave such samples out of the sample sheet."
        )
    known = values[~np.isnan(values)]
    scale = asked or _recognise(known, name, stated)
    _check(known, name, scale)
    if scale == "log":
        base = stated.base if stated and stated.scale == "log" else 2
        note = "log2 values" if base == 2 else f"logarithms to base {base:.3g}, changed to base 2"
        return Logs(values * np.log2(base), scale, False, note)
    if scale == "linear":
        logs, offset = log_intensities(values)
        note = f"linear values, changed to log2{f' after adding {offset:.3g}' if offset else ''}"
        return Logs(logs, scale, offset > 0, note)
    factors = size_factors(values)
    if len(unread := samples.columns[np.isnan(factors)]):
        raise InputError(
            f"in {name}, {listing(unread)} cannot be normalised: the genes that most samples have "
            "are without reads. Leave such samples out of the sample sheet."
        )
    note = (
        f"counts, normalised by median ratio (size factors {factors.min():.2g} to "
        f"{factors.max():.2g}) and changed to log2 after adding {PRIOR_COUNT}"
    )
    return Logs(log_counts(values, factors), scale, True, note)


def _recognise(known: Floats, name: str, stated: StatedScale | None) -> Scale:
    """The scale that the values show. The file's word decides only what they leave open."""
    low, median, high = np.quantile(known, [0.02, 0.5, 0.99])
    # Quantifiers share out some reads, so not every count is a whole number.
    whole = known.min() >= 0 and np.mean(known[known > 0] % 1 == 0) > 0.5
    small = np.abs(known).max() <= LARGEST_LOG
    if high > LARGEST_LOG:
        return "counts" if whole and not (stated and stated.scale == "linear") else "linear"
    if small and (low < 0 or (not whole and median >= 3 and high <= 4 * median)):
        return "log"
    if stated and small and not whole:
        return stated.scale
    raise InputError(
        f"the values of {name} run from {known.min():.3g} to {known.max():.3g}, which does not "
        "show their scale. Add --scale log for logarithms, --scale linear for ratios, intensities "
        "or TPM, or --scale counts for reads."
    )


def _check(known: Floats, name: str, scale: Scale) -> None:
    low, high = known.min(), known.max()
    possible = {
        "log": max(high, -low) <= 10 * LARGEST_LOG,
        "linear": 0 < high < 1e100,
        "counts": low >= 0 and high < 1e100,
    }
    if not possible[scale]:
        raise InputError(
            f"the values of {name} run from {low:.3g} to {high:.3g}, which cannot be on the "
            f"{scale} scale. Check --scale, and name a code for missing values with --missing."
        )

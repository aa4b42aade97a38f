"""Detecting the scale of a sample matrix, and converting it to normalised log2 values."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from annograph.analysis.differential.normalisation import (
    PRIOR_COUNT,
    log_counts,
    log_intensities,
    size_factors,
)
from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.options import Scale
from annograph.core.text import listing
from annograph.loader.experiments.samples.log_base import log1p_base

LARGEST_LOG = 50
"""No measurement is 2^50 times its unit."""
_LARGEST_LN = 18
"""No gene has e^18 reads in a sample, or as many per million."""
_BASES = {"ln": math.e, "log10": 10}


class StatedScale(NamedTuple):
    """The scale that a file declares for its values."""

    scale: Scale
    base: float | None = 2
    """The base of its logarithms, or None if it is unknown and cannot be assumed to be 2."""


class Logs(NamedTuple):
    values: Floats
    scale: Scale
    trend: bool
    """Whether the variance depends on the mean, as it does where small values were offset."""
    note: str


def as_logs(
    samples: pd.DataFrame,
    name: str,
    requested: Scale | None,
    stated: StatedScale | None,
    cell_types: pd.Series[str] | None = None,
) -> Logs:
    """Convert the matrix to log2. Infinite values, such as the log of 0, become missing.

    Counts are normalised within each of the `cell_types`, which differ in depth and in genes.
    """
    values = samples.to_numpy(np.float64, copy=True)
    values[np.isinf(values)] = np.nan
    if len(empty := samples.columns[~(np.abs(values) > 0).any(axis=0)]):
        raise InputError(
            f"{name} has no values other than 0 for {listing(empty)}. "
            "Leave such samples out of the sample sheet."
        )
    scale, base = find_scale(values, name, requested, stated)
    if scale == "log":
        note = "log2 values" if base == 2 else f"logarithms to base {base:.3g}, changed to base 2"
        return Logs(values * np.log2(base), scale, False, note)
    if scale == "linear":
        logs, offset = log_intensities(values)
        note = f"linear values, changed to log2{f' after adding {offset:.3g}' if offset else ''}"
        return Logs(logs, scale, offset > 0, note)
    factors = np.empty(values.shape[1])
    types = np.zeros(len(factors)) if cell_types is None else cell_types.to_numpy()
    for own in pd.Series(types).groupby(types).indices.values():
        factors[own] = size_factors(values[:, own])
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


def find_scale(
    values: Floats, name: str, requested: Scale | None, stated: StatedScale | None
) -> tuple[Scale, float]:
    """Return whether the values are counts, linear or log, and the base if they are logarithms."""
    known = values[np.isfinite(values)]
    if requested in _BASES:
        _check(known, name, "log")
        return "log", _BASES[requested]
    base = (stated.base if stated and stated.scale == "log" else None) or log1p_base(values)
    scale = requested or _recognise(known, stated, base)
    if scale is None:
        raise InputError(
            f"the values of {name} run from {known.min():.3g} to {known.max():.3g}, which does "
            f"not show their scale. Add {parameter(scale='ln')} for natural logarithms, such as "
            f"log1p of scanpy and Seurat, {parameter(scale='log')} for log2, "
            f"{parameter(scale='log10')}, {parameter(scale='linear')} for ratios, intensities or "
            f"TPM, or {parameter(scale='counts')} for reads."
        )
    _check(known, name, scale)
    return scale, base or 2


def _recognise(known: Floats, stated: StatedScale | None, base: float | None) -> Scale | None:
    """Infer the scale from the values. The declared scale is used only if they are inconclusive."""
    low, median, high = np.quantile(known, [0.02, 0.5, 0.99])
    # Tools such as RSEM split reads between genes, so not every count is an integer.
    whole = known.min() >= 0 and np.mean(known[known > 0] % 1 == 0) > 0.5
    if high > LARGEST_LOG:
        return "counts" if whole and not (stated and stated.scale == "linear") else "linear"
    if whole or np.abs(known).max() > LARGEST_LOG:
        return None
    if low < 0 or base:
        return "log"
    # Zeros suggest log(x + 1), for which base e is as common as base 2.
    may_be_natural = np.mean(known == 0) > 0.001 or (stated is not None and stated.base is None)
    if median >= 3 and high <= 4 * median and not (may_be_natural and known.max() < _LARGEST_LN):
        return "log"
    return stated.scale if stated and stated.base else None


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
            f"{scale} scale. Check {parameter('scale')}, and name a code for missing values with "
            f"{parameter('missing')}."
        )

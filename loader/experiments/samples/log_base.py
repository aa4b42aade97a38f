"""Detecting the base of log-transformed counts, as in log(normalised count + 1)."""

import math

import numpy as np

from annograph.core.arrays import Floats

_BASES = (2, math.e, 10)
_SAMPLES = 24
_LEVELS = 30


def log1p_base(values: Floats) -> float | None:
    """Return the base (2, e or 10) whose inverse gives normalised counts, if exactly one does."""
    sampled = values[:, :: values.shape[1] // _SAMPLES + 1]
    sampled = np.where(np.isfinite(sampled), sampled, 0)
    if sampled.min() < 0 or not 0 < sampled.max() < 50 or (sampled % 1 == 0).all():
        return None
    inverses = {base: np.expm1(sampled * math.log(base)) for base in _BASES}
    for fits in (_are_scaled_counts, _have_one_total):
        if len(bases := [base for base, linear in inverses.items() if fits(linear)]) == 1:
            return bases[0]
    return None


def _are_scaled_counts(linear: Floats) -> bool:
    return 2 * sum(map(_are_multiples, linear.T)) > len(linear.T)


def _are_multiples(sample: Floats) -> bool:
    """Return whether a sample's commonest values are multiples of the value of a single read."""
    levels, uses = np.unique(sample[sample > 0], return_counts=True)
    levels = np.sort(levels[np.argsort(-uses, kind="stable")[:_LEVELS]])
    if len(levels) < 4:
        return False
    reads = levels / np.diff(levels, prepend=0)[:, None]
    whole = (np.abs(reads - np.round(reads)) < 0.02) & (reads > 0.5) & (reads < 1e5)
    return bool(whole.mean(axis=1).max() > 0.75)


def _have_one_total(linear: Floats) -> bool:
    """Return whether all samples have the same total, as counts per million and TPM do."""
    totals = linear.sum(axis=0)
    return len(totals) > 2 and bool(np.ptp(totals) < 0.002 * totals.mean())

"""Pseudobulk: combining the cells or technical replicates of each biological replicate."""

import math

import numpy as np
import pandas as pd
from scipy import sparse

from annograph.core.arrays import Floats, Integers
from annograph.core.errors import InputError
from annograph.core.options import Scale
from annograph.loader.experiments.samples.anndata import Matrix
from annograph.loader.experiments.samples.replicates import ReplicateDesign
from annograph.loader.experiments.samples.scales import StatedScale, find_scale

_MIN_CELLS = 50
_SAMPLED_COLUMNS = 200
_BLOCK = 500
"""The number of observations that are converted at once."""
_CELL_NAME = r"[ACGT]{12}|(?i:(?<![a-z])cell)[-_. ]?\d"


def are_cells(values: Matrix, names: pd.Index[str]) -> bool:
    """Return whether the columns are single cells: many, and either barcoded or sparse."""
    if len(names) < _MIN_CELLS:
        return False
    if names.str.contains(_CELL_NAME).mean() > 0.9:
        return True
    detected = (_sample_of_columns(values) != 0).mean(axis=1)
    detected = detected[detected > 0]
    if not len(detected):
        return False
    # However many rows are empty, bulk samples share thousands of genes that all of them detect.
    return bool(detected.mean() < 0.5 and np.mean(detected > 0.9) < 0.15)


def combine(
    values: Matrix,
    replicates: ReplicateDesign,
    name: str,
    requested: Scale | None,
    stated: StatedScale | None,
) -> tuple[Floats, Scale, str]:
    """Return a matrix of genes by replicates, its scale and a note. Logs are returned as log2.

    Counts are summed and other values are averaged. Cells are summed as counts if their
    normalisation can be undone, and otherwise averaged on the linear scale.
    """
    sampled = _sample_of_columns(values)
    known = sampled[np.isfinite(sampled)]
    if not known.any():
        raise InputError(f"{name} has no values other than 0. Check that it is the right matrix.")
    if replicates.cells and not requested and known.min() >= 0 and (known % 1 == 0).all():
        requested = "counts"
    scale, base = find_scale(sampled, name, requested, stated)
    if replicates.cells and known.min() < 0:
        raise InputError(
            f"{name} has negative values, as scaled cells do, and those cannot be summed. Give the "
            "counts or their log1p, as in adata.X = adata.layers['counts'] or adata.raw.to_adata()."
        )
    undone = base if replicates.cells and scale == "log" else None
    as_counts = replicates.cells and scale != "counts" and _has_counts(_linear(sampled, undone))
    scale = "counts" if as_counts else "linear" if undone else scale

    members = replicates.members.groupby(replicates.members.to_numpy()).indices
    combined = np.empty((values.shape[0], len(replicates.sheet)))
    for number, sample in enumerate(replicates.sheet.index):
        mean = _mean(values, np.asarray(members[sample]), undone, as_counts)
        # A count that is missing from one run is imputed as the mean of the other runs.
        combined[:, number] = mean * (len(members[sample]) if scale == "counts" else 1)
    note = _note(replicates, scale, undone, as_counts)
    return combined * (math.log2(base) if scale == "log" else 1), scale, note


def _mean(values: Matrix, columns: Integers, base: float | None, as_counts: bool) -> Floats:
    """Return each row's mean over the given columns, ignoring missing values."""
    total, measured = np.zeros((2, values.shape[0]))
    for block in np.array_split(columns, math.ceil(len(columns) / _BLOCK)):
        part = _linear(values[:, block], base)
        part = _counts(part) if as_counts else part
        missing = ~np.isfinite(part.data)
        measured += len(block) - np.bincount(part.indices[missing], minlength=len(total))
        part.data[missing] = 0
        total += part.sum(axis=1)
    mean: Floats = total / np.where(measured > 0, measured, np.nan)
    return mean


def _note(replicates: ReplicateDesign, scale: Scale, base: float | None, as_counts: bool) -> str:
    sizes = replicates.members.value_counts()[replicates.sheet.index]
    undone = [f"logarithms to base {base:.3g}"] if base else []
    undone += ["the normalisation"] if as_counts else []
    each = " to ".join(f"{size:,}" for size in sorted({sizes.min(), sizes.max()}))
    left = len(replicates.members) - sizes.sum()
    return (
        f"{'Summed' if scale == 'counts' else 'Averaged'} {sizes.sum():,} observations by "
        f"{replicates.column} into {len(sizes):,} samples of {each} each"
        f"{', after undoing ' if undone else ''}{' and '.join(undone)}."
        + (f" {left:,} are in no contrast." if left else "")
    )


def _sample_of_columns(values: Matrix) -> Floats:
    """Return evenly spaced columns as a dense array, for detecting the kind of matrix."""
    sampled = values[:, :: values.shape[1] // _SAMPLED_COLUMNS + 1]
    return np.asarray(sampled if isinstance(sampled, np.ndarray) else sampled.toarray(), np.float64)


def _linear(values: Matrix, base: float | None) -> sparse.csc_array:
    """Return a sparse copy, with log(x + 1) undone if its base is given."""
    part = sparse.csc_array(values, dtype=np.float64, copy=True)
    part.eliminate_zeros()
    if base:
        part.data = np.expm1(part.data * math.log(base))
    return part


def _counts(cells: sparse.csc_array) -> sparse.csc_array:
    """Recover counts by dividing each cell by its smallest value, which stands for one read."""
    lengths = np.diff(cells.indptr)
    smallest = np.fmin.reduceat(cells.data, cells.indptr[:-1][lengths > 0])
    reads = cells.data / np.repeat(smallest, lengths[lengths > 0])
    return sparse.csc_array((reads, cells.indices, cells.indptr), cells.shape)


def _has_counts(cells: sparse.csc_array) -> bool:
    reads = _counts(cells).data
    reads = reads[reads > 1]
    return len(reads) > 0 and bool(np.mean(np.abs(reads - np.round(reads)) < 0.05) > 0.95)
